/* A binary save of the project in project.txt, whole or partial. Its size and checksums are put
 * right first, or no change to it would get past them. */
#include "fuzz.h"

#include "project/stage.h"
#include "save/binary.h"

static Run project;
static TrpRegistry *registry;

static void open_project(void) {
    run_start_project(&project);
    registry = run_registry(&project);
    require(&project, trp_register(Enemy, registry) &&
                          trp_project_open(registry, ".", &project.options.loader) &&
                          trp_project_check(registry, NULL));
}

static void load_partial(const TrpBuffer *save) {
    TrpWorld *world = run_world(&project, registry);
    if (world && trp_scene_open(world, "a.scene")) {
        uint64_t before = trp_world_hash(world);
        for (int copy = 0; copy < 2; copy++) {
            if (!trp_actor_load_bytes(world, save->data, save->length, NULL)) {
                require(&project, project.ran_out || copy || trp_world_hash(world) == before);
            }
        }
        play_and_restore(&project, registry, world);
    }
    trp_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    enum { UNTITLED_HEADER = 50, CHECKSUM = 8 };
    if (!registry) {
        open_project();
    }
    project.errors = 0;
    project.ran_out = false;
    TrpBuffer save = {0}, text = {0};
    bool is_untitled = length >= UNTITLED_HEADER + CHECKSUM && !bytes[40] && !bytes[41];
    trp_buffer_append(&save, (const char *)bytes, is_untitled ? length - CHECKSUM : length);
    if (is_untitled) {
        trp_header_end(&save, 0);
    }
    TrpSource source = {"game.save", trp_buffer_text(&save), save.length};
    TrpWorld *world = run_load_save(&project, registry, source);
    if (explained(&project, world != NULL)) {
        play_and_restore(&project, registry, world);
        trp_level_enter(world, "a.scene");
    } else {
        load_partial(&save);
    }
    explained(&project, trp_save_convert(registry, source, TRP_SAVE_TEXT, &text));
    trp_world_destroy(world);
    trp_buffer_free(&save);
    trp_buffer_free(&text);
    return 0;
}
