/* Former paths and ids: clashes between them, and chains of them through patches. */
#include "packing.h"

#include "bake/scenes.h"

/* Packs the files, on top of `base` unless that is NULL. NULL `words` expects no warning. */
#define expect_warning(base, words, ...) \
    expect_warning_in(base, words, (const char *const[]){__VA_ARGS__, NULL})

static void expect_warning_in(const TrpBuffer *base, const char *words, const char *const *texts) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "troupe.xml", "<project/>");
    write_file_list(&scratch, texts);
    Stage stage;
    stage_open(&stage, NULL);
    TrpBuffer pack = {0};
    assert_true(!base || open_bytes(&stage, base));
    assert_true(trp_project_pack(stage.registry, scratch.folder, NULL, &pack));
    assert_int_equal(stage.probe->warnings, words != NULL);
    if (words) {
        TrpCode code = strstr(words, ".scene") ? TRP_DUPLICATE_NAME : TRP_DUPLICATE_ID;
        assert_contains(assert_reported(stage.probe, code)->message, words);
    }
    probe_clear(stage.probe);
    stage_close(&stage);
    trp_buffer_free(&pack);
    scratch_remove(&scratch);
}

void a_former_path_or_id_that_is_in_use_draws_a_warning(void **state) {
    (void)state;
    const char *twins = "<prefab name='P' extends='Actor'><actor id='a' was='c' class='Actor'/>"
                        "<actor id='b' was='d c' class='Actor'/></prefab>";
    TrpBuffer base = pack_files(NULL, "cave.scene", "<scene/>");
    for (int is_patch = 0; is_patch < 2; is_patch++) {
        const TrpBuffer *below = is_patch ? &base : NULL;
        expect_warning(below, "was 'cave.scene', but", "cave.scene", "<scene/>", "old.scene",
                       "<scene was='./cave.scene'/>");
        expect_warning(below, "'a.scene' were 'cave.scene'", "a.scene", "<scene was='cave.scene'/>",
                       "b.scene", "<scene was='cave.scene'/>");
        expect_warning(below, "'b' was 'a', but", "l.scene",
                       "<scene><actor id='a' class='Actor'/><actor id='b' was='a' class='Actor'/>"
                       "</scene>");
        expect_warning(below, "both 'a' and 'b' were 'c'", "P.prefab", twins, "Q.prefab",
                       "<prefab name='Q' extends='P'/>", "l.scene",
                       "<scene><actor id='p' class='P'/></scene>");
        expect_warning(
            below, NULL, "l.scene",
            "<scene was='l.scene m.scene'><actor id='a' was='a b b' class='Actor'/></scene>");
    }
    trp_buffer_free(&base);
}

void a_patch_inherits_the_former_paths_of_what_it_replaces(void **state) {
    (void)state;
    TrpBuffer packs[] = {pack_files(NULL, "b.scene", "<scene was='a.scene'/>"),
                         pack_files(NULL, "c.scene", "<scene was='b.scene'/>"),
                         pack_files(NULL, "c.scene", "<scene name='No former paths'/>"),
                         pack_files(NULL, "d.scene", "<scene was='c.scene'/>")};
    const char *const today[] = {"b.scene", "c.scene", "c.scene", "d.scene"};
    Stage stage;
    stage_open(&stage, NULL);
    for (size_t i = 0; i < TRP_COUNT(packs); i++) {
        assert_true(open_bytes(&stage, &packs[i]));
        assert_string_equal(trp_scene_path_find(stage.registry, "a.scene"), today[i]);
        assert_string_equal(trp_scene_path_find(stage.registry, "b.scene"), today[i]);
        trp_buffer_free(&packs[i]);
    }
    stage_close(&stage);
}
