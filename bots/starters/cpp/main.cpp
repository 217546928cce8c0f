// A whole bot, for any game. Make it clever by changing `choose`.

#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <vector>

using nlohmann::json;

std::mt19937 generator;

// Return one of the legal actions. To write to your log: std::cerr << view << '\n';
std::string choose(const json& view, const std::vector<std::string>& legal) {
    return legal[generator() % legal.size()];
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        const json message = json::parse(line);
        if (message["type"] == "start") {
            generator.seed(message["bot_seed"].get<unsigned>());
        } else if (message["type"] == "turn") {
            const json reply = {{"action", choose(message["view"], message["legal"])}};
            std::cout << reply << std::endl;  // standard output is for replies only
        }
    }
}
