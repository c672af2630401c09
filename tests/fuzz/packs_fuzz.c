/* A pack. Its size and checksum are put right first, so that changes reach the reader behind them.
 */
#include "fuzz.h"

#include "base/bytes.h"
#include "project/stage.h"

enum { SIZE = 12, CHECKSUM = 16, BODY = 24 };

static void mend_header(TrpBuffer *pack) {
    if (pack->length >= BODY) {
        uint32_t size = (uint32_t)pack->length;
        uint64_t checksum = trp_checksum(pack->data + BODY, pack->length - BODY);
        memcpy(pack->data + SIZE, &size, sizeof size);
        memcpy(pack->data + CHECKSUM, &checksum, sizeof checksum);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "none", "", 0);
    TrpBuffer mended = {0};
    trp_buffer_append(&mended, bytes, length);
    mend_header(&mended);
    TrpPack pack = {"game.pack", trp_buffer_text(&mended), mended.length, false};
    TrpRegistry *registry = run_registry(&run);
    if (registry && trp_register(Enemy, registry) &&
        explained(&run, trp_packs_open(registry, &pack, 1))) {
        TrpWorld *world = run_world(&run, registry);
        const char *path = trp_scene_path_at(registry, 0);
        if (world && path && explained(&run, trp_scene_open(world, path) != NULL)) {
            play_and_restore(&run, registry, world);
        }
        explained(&run, trp_packs_check(registry));
        explained(&run, trp_packs_open(registry, &pack, 1)); /* as a patch of itself */
        trp_world_destroy(world);
    }
    trp_registry_destroy(registry);
    trp_buffer_free(&mended);
    run_finish(&run);
    return 0;
}
