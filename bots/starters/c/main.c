// A whole bot, for any game. Make it clever by changing `choose`.

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Return one of the legal actions. To write to your log: fprintf(stderr, ...)
static const char *choose(const cJSON *view, const cJSON *legal) {
    return cJSON_GetArrayItem(legal, rand() % cJSON_GetArraySize(legal))->valuestring;
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        cJSON *message = cJSON_Parse(line);
        const char *type = cJSON_GetObjectItem(message, "type")->valuestring;
        if (strcmp(type, "start") == 0) {
            srand(cJSON_GetObjectItem(message, "bot_seed")->valueint);
        } else if (strcmp(type, "turn") == 0) {
            const cJSON *view = cJSON_GetObjectItem(message, "view");
            const cJSON *legal = cJSON_GetObjectItem(message, "legal");
            cJSON *reply = cJSON_CreateObject();
            cJSON_AddStringToObject(reply, "action", choose(view, legal));
            char *text = cJSON_PrintUnformatted(reply);
            puts(text); // standard output is for replies only
            fflush(stdout);
            free(text);
            cJSON_Delete(reply);
        }
        cJSON_Delete(message);
    }
    free(line);
}
