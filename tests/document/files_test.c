/* Files, folders, loaders and paths. */
#include "files/windows_names.h"
#include "support/platform.h"
#include "support/scratch.h"

#include <troupe/document.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#endif

static bool add_name(void *user, const char *name, bool is_folder) {
    trp_buffer_format(user, "%s%s ", name, is_folder ? "/" : "");
    return true;
}

static void assert_listing(const char *folder, const TrpFileOptions *options, const char *names) {
    TrpBuffer found = {0};
    assert_true(trp_folder_list(folder, add_name, &found, options));
    assert_string_equal(trp_buffer_text(&found), names);
    trp_buffer_free(&found);
}

#ifdef WRAPS_SYSTEM_CALLS
/* The wrapped call that fails, counting from 1, and the calls so far by their first letters. */
static size_t failing_call, call_count;
static char calls[64];

static bool fails(char letter) {
    if (call_count + 1 < sizeof calls) {
        calls[call_count] = letter;
    }
    if (++call_count != failing_call) {
        return false;
    }
    errno = ENOSPC;
    return true;
}

/* NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names */
ssize_t __real_write(int file, const void *bytes, size_t length);
int __real_fchmod(int file, mode_t mode);
int __real_fsync(int file);
int __real_close(int file);
int __real_rename(const char *from, const char *to);

ssize_t __wrap_write(int file, const void *bytes, size_t length) {
    return fails('w') ? -1 : __real_write(file, bytes, length < 2 ? length : 2);
}

int __wrap_fchmod(int file, mode_t mode) {
    return fails('m') ? -1 : __real_fchmod(file, mode);
}

int __wrap_fsync(int file) {
    return fails('s') ? -1 : __real_fsync(file);
}

int __wrap_close(int file) {
    int result = __real_close(file);
    return fails('c') ? -1 : result;
}

int __wrap_rename(const char *from, const char *to) {
    return fails('r') ? -1 : __real_rename(from, to);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */
#endif

TEST(a_failure_at_any_step_leaves_the_old_file) {
#ifdef WRAPS_SYSTEM_CALLS
    Scratch scratch = scratch_create();
    const char *path = scratch_write(&scratch, "slot", "old");
    const size_t steps = strlen("wwwmscr");
    for (failing_call = 1; failing_call <= steps + 1; failing_call++) {
        Probe probe = {0};
        TrpFileOptions options = probe_file_options(&probe);
        call_count = 0;
        bool renamed = failing_call > steps;
        assert_int_equal(trp_file_write(path, "newer", 5, &options), renamed);
        assert_int_equal(probe_find(&probe, TRP_WRITE_FAILED) == NULL, renamed);
        assert_string_equal(scratch_read(&scratch, "slot"), renamed ? "newer" : "old");
        assert_listing(scratch.folder, NULL, "slot ");
        assert_int_equal(probe.bytes, 0);
    }
    assert_string_equal(calls, "wwwmscrsc");
    failing_call = 0;
    scratch_remove(&scratch);
#else
    skip();
#endif
}

TEST(writing_keeps_permissions_and_links) {
#ifdef _WIN32
    skip();
#else
    Scratch scratch = scratch_create();
    const char *real = scratch_write(&scratch, "deep/real", "old");
    const char *link = scratch_path(&scratch, "link"), *ahead = scratch_path(&scratch, "ahead");
    assert_int_equal(chmod(real, 0640), 0);
    assert_int_equal(symlink("deep/real", link), 0);
    assert_int_equal(symlink("deep/later", ahead), 0);
    assert_true(trp_file_write(link, "new", 3, NULL));
    assert_true(trp_file_write(ahead, "made", 4, NULL));
    assert_string_equal(scratch_read(&scratch, "deep/real"), "new");
    assert_string_equal(scratch_read(&scratch, "deep/later"), "made");
    struct stat status;
    assert_int_equal(stat(real, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_listing(scratch.folder, NULL, "ahead deep/ link ");
    scratch_remove(&scratch);
#endif
}

TEST(a_pipe_is_written_to_and_not_replaced) {
#if defined(_WIN32) || defined(__EMSCRIPTEN__)
    skip();
#else
    Scratch scratch = scratch_create();
    const char *path = scratch_path(&scratch, "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    char text[8] = "";
    assert_true(trp_file_write(path, "abc", 3, NULL));
    assert_int_equal(read(reader, text, sizeof text), 3);
    assert_int_equal(trp_path_kind(path, NULL), TRP_PATH_STREAM);
    close(reader);
    scratch_remove(&scratch);
#endif
}

TEST(names_that_windows_misreads_are_known) {
    static const char *const bad[] = {
        "CON", "a/nul.scene", "Aux .tar.gz", "com1/a", "LPT9.x", "com\xC2\xB2", "conout$",
        "a:b", "a\\b",        "a?",          "a\tb",   "a.",     "a /b",        "../a"};
    static const char *const good[] = {".",       "a/b.scene", "console",        "com0",
                                       "com10.x", "a.con",     "auxiliary/nul2", " a b",
                                       ".git/a",  "/a//b/",    "\xE9\x9B\xAA"};
    for (size_t i = 0; i < TRP_COUNT(bad); i++) {
        assert_non_null(trp_windows_objection(bad[i]));
    }
    for (size_t i = 0; i < TRP_COUNT(good); i++) {
        assert_null(trp_windows_objection(good[i]));
    }
}

#ifdef _WIN32
static DWORD WINAPI close_soon(void *file) {
    Sleep(30);
    return (DWORD)fclose(file);
}

TEST(a_file_that_is_open_is_waited_for_and_then_left_whole) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    const char *path = scratch_write(&scratch, "held", "old");
    FILE *held = platform_open(path, false);
    assert_false(trp_file_write(path, "new", 3, &options));
    assert_contains(assert_reported(&probe, TRP_WRITE_FAILED)->message, "another program");
    assert_string_equal(scratch_read(&scratch, "held"), "old");
    assert_listing(scratch.folder, NULL, "held ");
    CloseHandle(CreateThread(NULL, 0, close_soon, held, 0, NULL));
    assert_true(trp_file_write(path, "new", 3, NULL));
    assert_string_equal(scratch_read(&scratch, "held"), "new");
    scratch_remove(&scratch);
}

TEST(devices_and_paths_past_max_path_work) {
    assert_int_equal(trp_path_kind("NUL", NULL), TRP_PATH_STREAM);
    assert_true(trp_file_write("NUL", "abc", 3, NULL));
    Scratch scratch = scratch_create();
    TrpBuffer name = {0}, bytes = {0};
    trp_buffer_format(&name, "%0150d/%0150d", 1, 2);
    const char *path = scratch_write(&scratch, name.data, "old");
    assert_true(trp_file_write(path, "new", 3, NULL) && trp_file_read(path, &bytes, NULL));
    assert_string_equal(bytes.data, "new");
    scratch_delete(&scratch, name.data);
    trp_buffer_free(&name);
    trp_buffer_free(&bytes);
    scratch_remove(&scratch);
}
#endif

TEST(what_cannot_be_read_or_written_is_reported) {
    Scratch scratch = scratch_create();
    Probe probe = {0};
    TrpFileOptions options = probe_file_options(&probe);
    const char *missing = scratch_path(&scratch, "no/file");
    assert_null(trp_document_load(missing, &options));
    assert_null(trp_document_load(scratch.folder, &options));
    assert_false(trp_folder_list(missing, add_name, NULL, &options));
    assert_false(trp_file_write(missing, "", 0, &options));
    assert_false(trp_file_write(scratch.folder, "", 0, &options));
    assert_int_equal(probe.errors, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(probe.recorded[i].code, i < 3 ? TRP_READ_FAILED : TRP_WRITE_FAILED);
    }
    assert_int_equal(trp_path_kind(missing, NULL), TRP_PATH_MISSING);

    const char *huge = scratch_path(&scratch, "huge");
    FILE *file = platform_open(huge, true);
    assert_int_equal(ftruncate(fileno(file), TRP_MAX_FILE_SIZE + 1L), 0);
    fclose(file);
    probe.allocations = 0;
    assert_null(trp_document_load(huge, &options));
    assert_reported(&probe, TRP_LIMIT_EXCEEDED);
    assert_int_equal(probe.allocations + probe.bytes, 0);
    scratch_remove(&scratch);
}

static int read_pack(void *user, const char *path, TrpBuffer *bytes) {
    if (strcmp(path, "pack/a.scene") != 0) {
        return ENOENT;
    }
    trp_buffer_append_text(bytes, user);
    return 0;
}

static int list_pack(void *user, const char *folder, TrpBuffer *names) {
    (void)user;
    if (strcmp(folder, "pack") != 0) {
        return ENOENT;
    }
    trp_buffer_append(names, "a.scene\0a/", sizeof "a.scene\0a/");
    return 0;
}

TEST(a_loader_stands_in_for_the_file_system) {
    TrpFileOptions options = {.loader = {read_pack, list_pack, "<scene/>"}};
    TrpDocument *document = trp_document_load("pack/a.scene", &options);
    assert_int_equal(trp_document_root(document)->kind, TRP_XML_SCENE);
    trp_document_free(document);
    assert_listing("pack", &options, "a/ a.scene ");
    assert_int_equal(trp_path_kind("pack", &options), TRP_PATH_FOLDER);
    assert_int_equal(trp_path_kind("pack/a.scene", &options), TRP_PATH_FILE);
    assert_int_equal(trp_path_kind(TESTS_FOLDER, &options), TRP_PATH_MISSING);
}

static bool use_files(Probe *probe) {
    Scratch scratch = scratch_create();
    TrpFileOptions options = probe_file_options(probe);
    TrpBuffer text = {.allocator = options.allocator}, names = {0};
    const char *path = scratch_write(&scratch, "caf\xC3\xA9", "<a></a>");
    TrpDocument *document = trp_document_load(path, &options);
    bool saved = document && trp_document_save(document, path);
    assert_string_equal(scratch_read(&scratch, "caf\xC3\xA9"), saved ? "<a/>\n" : "<a></a>");
    bool ok = saved && trp_path_resolve(&text, scratch.folder, &options) &&
              trp_folder_list(text.data, add_name, &names, &options);
    trp_document_free(document);
    trp_buffer_free(&text);
    trp_buffer_free(&names);
    scratch_remove(&scratch);
    return ok;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(use_files);
}

TEST(paths_join_and_relate) {
    static const struct {
        void (*call)(TrpBuffer *, const char *, const char *);
        const char *folder, *path, *expected;
    } cases[] = {
        {trp_path_join, "a/b/", "./c//d", "a/b/c/d"},
        {trp_path_join, ".", "c", "c"},
        {trp_path_join, "a", "../../../c", "../../c"},
        {trp_path_join, "/a", "../../c", "/c"},
        {trp_path_join, "a", "/c", "/c"},
        {trp_path_join, "a", "..", "."},
        {trp_path_relative, "/a/b", "/a/b/c", "c"},
        {trp_path_relative, "/", "/a", "a"},
        {trp_path_relative, "/a/b", "/a/bc/d", "../bc/d"},
        {trp_path_relative, ".", "a/b", "a/b"},
        {trp_path_relative, "/a/b/c", "/a", "../.."},
        {trp_path_relative, "a", "a", "."},
    };
    const char *const folders[][2] = {{"a/b.c", "a"}, {"b", "."}, {"/b", "/"}, {"/", "/"}};
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, ">");
    for (size_t i = 0; i < TRP_COUNT(cases); i++, trp_buffer_truncate(&text, 1)) {
        cases[i].call(&text, cases[i].folder, cases[i].path);
        assert_string_equal(text.data + 1, cases[i].expected);
    }
    for (size_t i = 0; i < TRP_COUNT(folders); i++, trp_buffer_truncate(&text, 1)) {
        trp_path_folder(&text, folders[i][0]);
        assert_string_equal(text.data + 1, folders[i][1]);
    }
    trp_buffer_free(&text);
    assert_string_equal(trp_path_name("a/b.c"), "b.c");
    assert_true(trp_path_has_extension("a/Fox.GLTF", ".gltf"));
    assert_false(trp_path_has_extension("gltf", ".gltf"));
    assert_false(trp_path_has_extension("a.gltf/b", ".gltf"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_at_any_step_leaves_the_old_file),
        cmocka_unit_test(writing_keeps_permissions_and_links),
        cmocka_unit_test(a_pipe_is_written_to_and_not_replaced),
        cmocka_unit_test(names_that_windows_misreads_are_known),
#ifdef _WIN32
        cmocka_unit_test(a_file_that_is_open_is_waited_for_and_then_left_whole),
        cmocka_unit_test(devices_and_paths_past_max_path_work),
#endif
        cmocka_unit_test(what_cannot_be_read_or_written_is_reported),
        cmocka_unit_test(a_loader_stands_in_for_the_file_system),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(paths_join_and_relate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
