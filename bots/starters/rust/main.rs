// A whole bot, for any game. Make it clever by changing `choose`.

use rand::{rngs::StdRng, seq::SliceRandom, SeedableRng};
use serde::Deserialize;
use serde_json::{json, Value};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Message {
    Start { bot_seed: u64 },
    Turn { view: Value, legal: Vec<String> },
    #[serde(other)]
    Other,
}

// Return one of the legal actions. To write to your log: eprintln!("{_view}");
fn choose(_view: &Value, legal: &[String], random: &mut StdRng) -> String {
    legal.choose(random).unwrap().clone()
}

fn main() {
    let mut random = StdRng::seed_from_u64(0);
    for line in std::io::stdin().lines() {
        match serde_json::from_str(&line.unwrap()).unwrap() {
            Message::Start { bot_seed } => random = StdRng::seed_from_u64(bot_seed),
            Message::Turn { view, legal } => {
                let action = choose(&view, &legal, &mut random);
                println!("{}", json!({ "action": action })); // standard output is for replies only
            }
            Message::Other => {}
        }
    }
}
