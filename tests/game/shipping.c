#include "game/shipping.h"

#include "game/critters.h"

#include <troupe/travel.h>

void write_streamed_level(Scratch *project) {
    scratch_write(project, "field.scene",
                  "<scene><actor id='first' class='Pup'><set name='pal' ref='last'/></actor>"
                  "<actor id='dog' class='Dog'/><actor id='middle' class='Pup'/>"
                  "<actor id='last' class='Pup'><set name='pal' ref='dog'/></actor></scene>");
}

bool open_as_pack(TrpRegistry *registry, const Scratch *project) {
    Probe probe = {0};
    TrpRegistry *tool = trp_registry_create(&(TrpRegistryOptions){.log = probe_log(&probe)});
    TrpBuffer pack = {0};
    if (!register_critters(tool) || !trp_project_pack(tool, project->folder, NULL, &pack)) {
        assert_quiet(&probe);
    }
    bool done = trp_packs_open(registry, &(TrpPack){"game.pack", pack.data, pack.length, false}, 1);
    trp_registry_destroy(tool);
    trp_buffer_free(&pack);
    return done;
}

/* It is counted in objects, since two worlds must play alike. */
void act_on_streams(TrpWorld *world) {
    uint32_t choice = trp_random_below(world, 24);
    if (choice < 2) {
        trp_stream_scene(world, "field.scene", &(TrpStreamOptions){.objects = 1 + choice});
    } else if (choice == 2 && !trp_stream_cancel(world, "field.scene")) {
        trp_level_remove(world, "field.scene", trp_random_below(world, 2));
    }
}
