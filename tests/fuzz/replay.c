/* Stands in for libFuzzer: runs the target once on each file of each folder that is named. */
#include "fuzz.h"

#include <stdio.h>

typedef struct Replay {
    const char *folder;
    size_t count;
} Replay;

static bool replay_file(void *user, const char *name, bool is_folder) {
    Replay *replay = user;
    TrpBuffer path = {0}, bytes = {0};
    trp_path_join(&path, replay->folder, name);
    fprintf(stderr, "%s\n", trp_buffer_text(&path));
    bool is_read = !is_folder && trp_file_read(trp_buffer_text(&path), &bytes, NULL);
    if (is_read) {
        LLVMFuzzerTestOneInput((const uint8_t *)trp_buffer_text(&bytes), bytes.length);
        replay->count++;
    }
    trp_buffer_free(&path);
    trp_buffer_free(&bytes);
    return is_read;
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++) {
        Replay replay = {words[i], 0};
        if (!trp_folder_list(words[i], replay_file, &replay, NULL) || !replay.count) {
            return 1;
        }
    }
    return 0;
}
