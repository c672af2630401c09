/* A NULL world, registry, path or buffer, as a failed load leaves behind, in each public call. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <troupe/graph_document.h>
#include <troupe/import_tags.h>
#include <troupe/import_tiled.h>
#include <troupe/merge.h>
#include <troupe/reload.h>
#include <troupe/save.h>
#include <troupe/troupe.h>
#include <unistd.h>

TRP_EVENT(Rang);
TRP_DEFINE_TAG(Loud, "Loud", "");

TRP_CLASS(Bell, TrpActor);
struct Bell {
    TRP_EXTENDS(Bell, TrpActor);
    Rang on_rang;
};

static void bell_hear(Bell *self) {
    (void)self;
}

TRP_DEFINE(Bell, TRP_PROPERTIES(TRP_PROPERTY_OF(Bell, on_rang, Rang)), TRP_FUNCTION(bell_hear, void, hear));

static void do_nothing(TrpWorld *world, const void *data) {
    (void)world;
    (void)data;
}

static bool visit_nothing(void *user, const char *name, bool is_folder) {
    return user || name || is_folder;
}

typedef struct Fixture {
    Probe probe;
    TrpFileOptions files;
    TrpImportOptions import;
    TrpRegistry *registry;
    TrpWorld *world;
    TrpScene *scene;
    Bell *bell;
    TrpDocument *document;
    TrpBuffer text;
    FILE *printed; /* stands in for standard error, where the default log writes */
    int standard_error;
    off_t printed_before;
    TrpBuffer failures;
} Fixture;

static int set_up(void **state) {
    Fixture *f = *state = test_calloc(1, sizeof *f);
    f->import.files = f->files =
        (TrpFileOptions){.allocator = probe_allocator(&f->probe), .log = probe_log(&f->probe)};
    f->registry = trp_registry_create(&(TrpRegistryOptions){f->files.allocator, f->files.log});
    assert_true(trp_register_built_ins(f->registry) && trp_register(Bell, f->registry));
    f->world = trp_world_create(f->registry, NULL);
    f->scene = trp_scene_create(f->world, "main");
    f->bell = trp_spawn(f->world, trp_class(Bell, f->world), NULL);
    assert_true(trp_bind(Rang, &f->bell->on_rang, f->bell, "hear"));
    f->document = trp_document_create("prefab", &f->files);
    f->printed = tmpfile();
    f->standard_error = dup(STDERR_FILENO);
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    close(f->standard_error);
    fclose(f->printed);
    assert_string_equal(trp_buffer_text(&f->failures), "");
    assert_int_equal(f->text.length, 0);
    assert_int_equal(trp_world_object_count(f->world), 2);
    trp_document_free(f->document);
    trp_world_destroy(f->world);
    trp_registry_destroy(f->registry);
    assert_int_equal(f->probe.bytes, 0);
    test_free(f);
    return 0;
}

static void begin_call(Fixture *f) {
    probe_clear(&f->probe);
    f->printed_before = lseek(fileno(f->printed), 0, SEEK_CUR);
    dup2(fileno(f->printed), STDERR_FILENO);
}

static void end_call(Fixture *f, const char *call, bool gave_nothing, bool is_printed) {
    dup2(f->standard_error, STDERR_FILENO);
    bool printed = lseek(fileno(f->printed), 0, SEEK_CUR) > f->printed_before;
    bool logged = probe_find(&f->probe, TRP_BAD_CALL) != NULL;
    if (!gave_nothing || printed != is_printed || logged == is_printed) {
        trp_buffer_format(&f->failures, "%s\n", call);
    }
}

/* Each row is a call that must give zero, and report to the default log or to the one at hand. */
#define ROW(is_printed, text, ...) (begin_call(f), end_call(f, text, !(__VA_ARGS__), is_printed))
#define PRINTS(...) ROW(true, #__VA_ARGS__, __VA_ARGS__)
#define LOGS(...) ROW(false, #__VA_ARGS__, __VA_ARGS__)

static const TrpLocation nowhere = {0};
static const TrpSource scene_source = {"a.scene", "<scene/>", 0};

static void a_null_world(void **state) {
    Fixture *f = *state;
    TrpWorld *none = NULL;
    TrpActorClass cls = trp_class(TrpActor, f->world);
    TrpComponentClass part = trp_class_as(TrpComponent, trp_class(TrpSphereShape, f->world));
    TrpVec3 zero = {0, 0, 0};
    TrpRay ray = trp_ray_between(zero, zero);
    PRINTS(trp_world_user(none));
    PRINTS(trp_print(none, "line"), 0);
    PRINTS(trp_world_tick(none, 1), 0);
    PRINTS(trp_world_flush(none), 0);
    PRINTS(trp_world_time(none) != 0);
    PRINTS(trp_world_frame(none));
    PRINTS(trp_random(none) != 0);
    PRINTS(trp_random_below(none, 9));
    PRINTS(trp_world_object_count(none));
    PRINTS(trp_world_hash(none));
    PRINTS(trp_defer(none, do_nothing, NULL, 0));
    PRINTS(trp_scene_create(none, "main"));
    PRINTS(trp_scene_next(none, NULL));
    PRINTS(trp_scene_current(none));
    PRINTS(trp_spawn(none, cls, NULL));
    PRINTS(trp_spawn_deferred(none, cls, NULL));
    PRINTS(trp_spawn_many(none, cls, NULL, 2, NULL));
    PRINTS(trp_destroy_many(none, NULL, 0), 0);
    PRINTS(trp_first(TrpActor, none));
    PRINTS(trp_find(none, "a"));
    PRINTS(trp_broadcast(Rang, none, &f->bell->on_rang), 0);
    PRINTS(trp_snapshot_create(none));
    PRINTS(trp_snapshot_retake(NULL));
    PRINTS(trp_snapshot_restore(NULL));
    PRINTS(trp_cast_ray(none, ray, NULL).found);
    PRINTS(trp_cast_ray_all(none, ray, NULL, NULL, 0));
    PRINTS(trp_actors_in_sphere(none, zero, 1, NULL, NULL, 0));
    PRINTS(trp_actors_in_capsule(none, zero, zero, 1, NULL, NULL, 0));
    PRINTS(trp_actors_in_box(none, zero, trp_rotation(f->bell), zero, NULL, NULL, 0));
    PRINTS(trp_pick(none, &(TrpCamera){0}, (TrpVec2){0, 0}, NULL).found);
    PRINTS(trp_player_controller(none, 0));
    PRINTS(trp_player_pawn(none, 0));
    PRINTS(trp_player_character(none, 0));
    PRINTS(trp_request_component(none, cls, part));
    PRINTS(trp_withdraw_component(none, cls, part));
    PRINTS(trp_find_tagged(none, (TrpTag){0}));
    PRINTS(trp_find_matching(none, NULL));
    PRINTS(trp_report_stalls(none));
    PRINTS(trp_graph_debug(none, NULL), 0);
    PRINTS(trp_graph_debugger(none));
    PRINTS(trp_scene_load(none, "a.scene"));
    PRINTS(trp_scene_load_source(none, scene_source));
    PRINTS(trp_scene_document(NULL));
    PRINTS(trp_scene_save(NULL, "a.scene"));
    PRINTS(trp_world_save(none, "a.save"));
    PRINTS(trp_world_save_text(none, &f->text));
}

static void a_null_registry(void **state) {
    Fixture *f = *state;
    TrpRegistry *none = NULL;
    PRINTS(trp_world_create(none, NULL));
    PRINTS(trp_register(Bell, none));
    PRINTS(trp_register_built_ins(none));
    PRINTS(trp_register_gameplay(none));
    PRINTS(trp_register_collision(none));
    PRINTS(trp_register_tiled(none));
    PRINTS(trp_registry_tags(none));
    PRINTS(trp_tag(none, "Loud").id);
    PRINTS(trp_native_tag(none, &Loud).id);
    PRINTS(trp_type(float, none));
    PRINTS(trp_type_named(none, "float", TRP_ERROR, nowhere));
    PRINTS(trp_value_write(none, trp_type(int, f->world), &(int){1}, &f->text), 0);
    PRINTS(trp_class(Bell, none).cls);
    PRINTS(trp_class_named(TrpActor, none, "Bell").cls);
    PRINTS(trp_class_find(none, "Bell"));
    PRINTS(trp_class_next(none, NULL, NULL));
    PRINTS(trp_init_state_insert(none, "InitState.Armed", TRP_INIT_SPAWNED));
    PRINTS(trp_init_state_at(none, 0).id);
    PRINTS(trp_project_open(none, ".", NULL));
    PRINTS(trp_project_add(none, &scene_source, 1));
    PRINTS(trp_project_file_at(none, 0));
    PRINTS(trp_project_class_in(none, "a.prefab"));
    PRINTS(trp_project_check(none, NULL));
    PRINTS(trp_project_reload(none, NULL, 0));
    PRINTS(trp_project_reload_sources(none, &scene_source, 1));
    PRINTS(trp_world_load(none, "a.save", NULL));
    PRINTS(trp_world_load_source(none, scene_source, NULL));
}

static void a_null_dictionary_or_document(void **state) {
    Fixture *f = *state;
    TrpTag tag = {1};
    PRINTS(trp_tag_declare(NULL, "A", NULL, nowhere).id);
    PRINTS(trp_tag_find(NULL, "A").id);
    PRINTS(trp_tag_require(NULL, "A", TRP_ERROR, nowhere).id);
    PRINTS(*trp_tag_name(NULL, tag));
    PRINTS(*trp_tag_comment(NULL, tag));
    PRINTS(trp_tag_is_explicit(NULL, tag));
    PRINTS(trp_tag_parent(NULL, tag).id);
    PRINTS(trp_tag_count(NULL));
    PRINTS(trp_tag_at(NULL, 0).id);
    PRINTS(trp_tag_redirect(NULL, "A", "B", nowhere));
    PRINTS(trp_tag_check_redirects(NULL));
    PRINTS(trp_tag_redirect_count(NULL));
    PRINTS(trp_tag_redirect_at(NULL, 0).from);
    PRINTS(trp_tag_declare_native(NULL, &Loud).id);
    PRINTS(trp_tag_of_native(NULL, &Loud).id);
    PRINTS(trp_tag_query_create(NULL, NULL, 0));
    PRINTS(trp_tag_query_parse(NULL, "A", nowhere));
    PRINTS(trp_tag_query_write(NULL, &f->text), 0);
    PRINTS(trp_tag_file_declare(NULL, f->document));
    LOGS(trp_tag_declare_unreal_file(NULL, "a.ini", &f->files));
    PRINTS(trp_document_copy(NULL));
    PRINTS(trp_document_write(NULL, &f->text));
    PRINTS(trp_document_save(NULL, "a.prefab"));
    PRINTS(trp_import_save(NULL, "a.prefab"));
    PRINTS(trp_graph_show(NULL, &f->text));
    PRINTS(trp_merge(NULL, NULL, f->document, &f->text) != TRP_MERGE_FAILED);
    LOGS(trp_merge(NULL, f->document, NULL, &f->text) != TRP_MERGE_FAILED);
}

static void a_null_path(void **state) {
    Fixture *f = *state;
    TrpProjectInfo info;
    LOGS(trp_file_read(NULL, &f->text, &f->files));
    PRINTS(trp_file_read(NULL, &f->text, NULL));
    LOGS(trp_file_write(NULL, "", 0, &f->files));
    LOGS(trp_folder_list(NULL, visit_nothing, NULL, &f->files));
    LOGS(trp_path_resolve(&f->text, NULL, &f->files));
    LOGS(trp_path_kind(NULL, &f->files) != TRP_PATH_MISSING);
    PRINTS(*trp_path_name(NULL));
    PRINTS(trp_path_has_extension(NULL, ".scene"));
    PRINTS(trp_path_folder(&f->text, NULL), 0);
    PRINTS(trp_path_join(&f->text, NULL, "a"), 0);
    PRINTS(trp_path_join(&f->text, "a", NULL), 0);
    PRINTS(trp_path_relative(&f->text, NULL, "a"), 0);
    PRINTS(trp_path_relative(&f->text, "a", NULL), 0);
    PRINTS(trp_kind_by_extension(NULL) != TRP_XML_OTHER);
    LOGS(trp_document_create(NULL, &f->files));
    LOGS(trp_document_load(NULL, &f->files));
    LOGS(trp_document_save(f->document, NULL));
    LOGS(trp_project_find(NULL, &f->files, &info));
    trp_project_info_free(&info);
    LOGS(trp_project_open(f->registry, NULL, NULL));
    LOGS(trp_project_class_in(f->registry, NULL));
    LOGS(trp_scene_load(f->world, NULL));
    LOGS(trp_scene_save(f->scene, NULL));
    LOGS(trp_prefab_save(f->bell, "Chime", NULL));
    LOGS(trp_world_save(f->world, NULL));
    LOGS(trp_world_load(f->registry, NULL, NULL));
    LOGS(trp_project_reload(f->registry, (const char *[]){NULL}, 1));
    LOGS(trp_import_gltf(NULL, &f->import));
    LOGS(trp_import_tiled(NULL, NULL, &f->import));
    LOGS(trp_import_unreal_tags(NULL, &f->import));
    LOGS(trp_import_save(f->document, NULL));
    LOGS(trp_tag_declare_unreal_file(trp_registry_tags(f->registry), NULL, &f->files));
    LOGS(trp_merge_files(NULL, "a", "b", &f->files) != TRP_MERGE_FAILED);
    LOGS(trp_merge_files("a", NULL, "b", &f->files) != TRP_MERGE_FAILED);
    PRINTS(trp_merge_files_with("a", "b", NULL, NULL) != TRP_MERGE_FAILED);
}

static void a_null_buffer(void **state) {
    Fixture *f = *state;
    TrpVec3 zero = {0, 0, 0};
    const TrpElement *root = trp_document_root(f->document);
    PRINTS(trp_buffer_append(NULL, "a", 1), 0);
    PRINTS(trp_buffer_append(&f->text, NULL, 1), 0);
    PRINTS(trp_buffer_append_text(NULL, "a"), 0);
    PRINTS(trp_buffer_append_text(&f->text, NULL), 0);
    PRINTS(trp_buffer_format(NULL, "a"), 0);
    PRINTS(trp_buffer_reserve(NULL, 1));
    PRINTS(trp_buffer_commit(NULL, 0), 0);
    PRINTS(trp_buffer_truncate(NULL, 0), 0);
    PRINTS(*trp_buffer_text(NULL));
    LOGS(trp_print(f->world, NULL), 0);
    LOGS(trp_defer(f->world, do_nothing, NULL, 1));
    LOGS(trp_address(f->bell, NULL, NULL), 0);
    LOGS(trp_feature_explain(f->bell, "Hero", NULL));
    LOGS(trp_value_write(f->registry, trp_type(int, f->world), &(int){1}, NULL), 0);
    LOGS(trp_type_named(f->registry, NULL, TRP_ERROR, nowhere));
    LOGS(trp_set(f->bell, NULL, int, 1));
    LOGS(trp_property_set(f->bell, trp_class_property(trp_class(Bell, f->world).cls, "scale"),
                          NULL));
    LOGS(trp_string_set(f->bell, NULL, "a"));
    LOGS(trp_destroy_many(f->world, NULL, 1), 0);
    PRINTS(trp_clone_set(NULL, 1, NULL, NULL));
    LOGS(trp_overlapping_actors(f->bell, NULL, 1));
    LOGS(trp_cast_ray_all(f->world, trp_ray_between(zero, zero), NULL, NULL, 1));
    LOGS(trp_actors_in_sphere(f->world, zero, 1, NULL, NULL, 1));
    LOGS(trp_actors_in_sphere(f->world, zero, 1, &(TrpFilter){.also_ignore_count = 1}, NULL, 0));
    LOGS(trp_pick(f->world, NULL, (TrpVec2){0, 0}, NULL).found);
    PRINTS(!isnan(trp_camera_ray(NULL, (TrpVec2){0, 0}).direction.x));
    PRINTS(!isnan(trp_camera_project(NULL, zero).x));
    LOGS(trp_file_read("a", NULL, &f->files));
    LOGS(trp_file_write("a", NULL, 1, &f->files));
    LOGS(trp_path_resolve(NULL, ".", &f->files));
    PRINTS(trp_path_folder(NULL, "a"), 0);
    PRINTS(trp_path_join(NULL, "a", "b"), 0);
    PRINTS(trp_path_relative(NULL, "a", "b"), 0);
    LOGS(trp_document_parse("a", NULL, 1, &f->files));
    LOGS(trp_document_write(f->document, NULL));
    PRINTS(trp_element_text(root, NULL), 0);
    LOGS(trp_element_get_string(f->document, root, NULL, &(const char *){NULL}));
    LOGS(trp_graph_show(f->document, NULL));
    LOGS(trp_merge(NULL, f->document, f->document, NULL) != TRP_MERGE_FAILED);
    LOGS(trp_project_find(".", &f->files, NULL));
    LOGS(trp_project_add(f->registry, NULL, 1));
    LOGS(trp_world_save_text(f->world, NULL));
    LOGS(trp_project_reload_sources(f->registry, NULL, 1));
}

static void freeing_null_is_quiet(void **state) {
    Fixture *f = *state;
    begin_call(f);
    trp_world_destroy(NULL);
    trp_registry_destroy(NULL);
    trp_snapshot_destroy(NULL);
    trp_buffer_free(NULL);
    trp_document_free(NULL);
    trp_project_info_free(NULL);
    trp_tag_dictionary_destroy(NULL);
    trp_tag_query_destroy(NULL);
    dup2(f->standard_error, STDERR_FILENO);
    assert_int_equal(lseek(fileno(f->printed), 0, SEEK_CUR), 0);
}

static void a_registry_outlasts_its_worlds(void **state) {
    Fixture *f = *state;
    LOGS(trp_registry_destroy(f->registry), 0);
    trp_world_tick(f->world, 1);
    assert_ptr_equal(trp_first(Bell, f->world), f->bell);
}

int main(void) {
#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        CASE(a_null_world),
        CASE(a_null_registry),
        CASE(a_null_dictionary_or_document),
        CASE(a_null_path),
        CASE(a_null_buffer),
        CASE(freeing_null_is_quiet),
        CASE(a_registry_outlasts_its_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
