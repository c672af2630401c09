#include "packing.h"

void write_file_list(Scratch *scratch, const char *const *texts) {
    for (; *texts; texts += 2) {
        scratch_write(scratch, texts[0], texts[1]);
    }
}

bool open_bytes(Stage *stage, const TrpBuffer *pack) {
    return trp_packs_open(stage->registry,
                          &(TrpPack){"test.pack", trp_buffer_text(pack), pack->length, false}, 1);
}

TrpBuffer pack_folder(const char *folder, const TrpBuffer *base) {
    Stage stage;
    stage_open(&stage, NULL);
    TrpBuffer pack = {0};
    if ((base && !open_bytes(&stage, base)) ||
        !trp_project_pack(stage.registry, folder, NULL, &pack)) {
        assert_quiet(stage.probe);
    }
    stage_close(&stage);
    return pack;
}

TrpBuffer pack_file_list(const TrpBuffer *base, const char *const *texts) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "troupe.xml", "<project/>");
    write_file_list(&scratch, texts);
    TrpBuffer pack = pack_folder(scratch.folder, base);
    scratch_remove(&scratch);
    return pack;
}
