// A whole bot, for any game. Make it clever by changing `choose`.

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Random;

public class Main {
    static final Random random = new Random();

    // Return one of the legal actions. To write to your log: System.err.println(view);
    static String choose(JsonObject view, JsonArray legal) {
        return legal.get(random.nextInt(legal.size())).getAsString();
    }

    public static void main(String[] args) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            JsonObject message = JsonParser.parseString(line).getAsJsonObject();
            String type = message.get("type").getAsString();
            if (type.equals("start")) {
                random.setSeed(message.get("bot_seed").getAsLong());
            } else if (type.equals("turn")) {
                String action = choose(message.getAsJsonObject("view"), message.getAsJsonArray("legal"));
                var reply = new JsonObject();
                reply.addProperty("action", action);
                System.out.println(reply); // standard output is for replies only
            }
        }
    }
}
