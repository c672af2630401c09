/* Real maps give the same prefab after Tiled itself has turned them and their tilesets into JSON.
 */
#define _POSIX_C_SOURCE 200809L

#include "tiled_level.h"

#include <stdlib.h>

#ifdef TILED_PATH
#include <sys/wait.h>
#include <unistd.h>

typedef struct Copy {
    Scratch *scratch;
    /* Paths in the real folder, each with a zero byte after it. */
    TrpBuffer folders, tilesets, maps;
    const char *folder;
} Copy;

/* Tiled counts a tileset's tiles from its image, so each gets a blank one of the stated size. */
static void make_image(Copy *copy, const TrpElement *image) {
    const char *width = trp_element_get(image, "width"), *height = trp_element_get(image, "height");
    if (!width || !height) {
        return;
    }
    TrpBuffer bytes = {0}, path = {0};
    trp_buffer_format(&bytes, "P4 %s %s\n", width, height);
    trp_buffer_format(&bytes, "%*s",
                      (int)((strtol(width, NULL, 10) + 7) / 8 * strtol(height, NULL, 10)), "");
    trp_path_join(&path, copy->folder, trp_element_get(image, "source"));
    scratch_write_bytes(copy->scratch, path.data, bytes.data, bytes.length);
    trp_buffer_free(&bytes);
    trp_buffer_free(&path);
}

/* Leaves out what Tiled 1.8 does not export: locks, the editor's settings, and the size of an image
 * layer's picture. */
static void copy_xml(Copy *copy, const char *from, const char *to) {
    TrpDocument *document = trp_document_load(from, NULL);
    TrpElement *settings = trp_element_child(trp_document_root(document), "editorsettings");
    if (settings) {
        trp_element_detach(settings);
    }
    for (TrpElement *at = trp_document_root(document); at;
         at = trp_element_walk(at, document->top)) {
        if (strcmp(at->name, "image") == 0 && strcmp(at->parent->name, "imagelayer") == 0) {
            trp_element_set(document, at, "width", NULL);
            trp_element_set(document, at, "height", NULL);
        } else if (strcmp(at->name, "image") == 0) {
            make_image(copy, at);
        } else if (trp_element_get(at, "locked")) {
            trp_element_set(document, at, "locked", NULL);
        }
    }
    assert_true(trp_document_save(document, to));
    trp_document_free(document);
}

static bool copy_entry(void *user, const char *name, bool is_folder) {
    Copy *copy = user;
    TrpBuffer path = {0}, real = {0}, bytes = {0};
    trp_path_join(&path, copy->folder, name);
    trp_path_join(&real, REAL_FOLDER, path.data);
    bool is_map = trp_path_has_extension(name, ".tmx"),
         is_tileset = trp_path_has_extension(name, ".tsx");
    if (is_folder || is_map || is_tileset) {
        trp_buffer_append(is_folder ? &copy->folders
                          : is_map  ? &copy->maps
                                    : &copy->tilesets,
                          path.data, path.length + 1);
    }
    if (is_map || is_tileset) {
        copy_xml(copy, real.data, scratch_write(copy->scratch, path.data, ""));
    } else if (!is_folder) {
        assert_true(trp_file_read(real.data, &bytes, NULL));
        scratch_write(copy->scratch, path.data, bytes.data);
    }
    trp_buffer_free(&path);
    trp_buffer_free(&real);
    trp_buffer_free(&bytes);
    return true;
}

#define EACH_PATH(at, list) \
    for (size_t at = 0; at < (list).length; at += strlen((list).data + at) + 1)

static void copy_real_files(Copy *copy) {
    trp_buffer_append(&copy->folders, "tiled", sizeof "tiled");
    EACH_PATH(at, copy->folders) {
        TrpBuffer folder = {0}, real = {0};
        trp_buffer_append_text(&folder, copy->folders.data + at);
        trp_path_join(&real, REAL_FOLDER, copy->folder = folder.data);
        assert_true(trp_folder_list(real.data, copy_entry, copy, NULL));
        trp_buffer_free(&folder);
        trp_buffer_free(&real);
    }
}

/* Tiled 1.8 exports without the project, and then drops the name of a value's class, and fails on
 * a reference inside one. So that name travels in the property's, and the reference as a number,
 * which is how later versions write it. */
static void hide_classes(const char *path) {
    TrpDocument *document = trp_document_load(path, NULL);
    for (TrpElement *at = document->top; at; at = trp_element_walk(at, document->top)) {
        const char *type = trp_element_get(at, "type"),
                   *custom = trp_element_get(at, "propertytype");
        bool is_member =
            strcmp(at->name, "property") == 0 && strcmp(at->parent->parent->name, "property") == 0;
        if (type && strcmp(type, "class") == 0 && !trp_element_child(at, "properties")) {
            trp_element_add(document, at, "properties", NULL); /* or it would read as a string */
        }
        if (is_member && type && strcmp(type, "object") == 0) {
            trp_element_set(document, at, "type", "int");
        } else if (custom && !is_member) {
            TrpBuffer name = {0};
            trp_buffer_format(&name, "%s@%s", trp_element_get(at, "name"), custom);
            trp_element_set(document, at, "name", name.data);
            trp_buffer_free(&name);
        }
    }
    assert_true(trp_document_save(document, path));
    trp_document_free(document);
}

/* Replaces the file with its JSON form, under the same name, so that the paths to it still hold. */
static void convert(Scratch *scratch, const char *option, const char *name) {
    const char *path = scratch_path(scratch, name);
    TrpBuffer output = {0}, json = {0}, mended = {0};
    trp_buffer_format(&output, "%s.json", path);
    hide_classes(path);
    pid_t child = fork();
    if (child == 0) {
        setenv("QT_QPA_PLATFORM", "offscreen", 1);
        setenv("XDG_CONFIG_HOME", scratch->folder, 1);
        setenv("XDG_RUNTIME_DIR", scratch->folder, 1);
        execl(TILED_PATH, TILED_PATH, option, "json", path, output.data, (char *)NULL);
        _exit(1);
    }
    int status = -1;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_true(trp_file_read(output.data, &json, NULL));
    for (const char *at = json.data; *at; at++) {
        trp_buffer_format(&mended, *at == '@' ? "\",\"propertytype\":\"" : "%c", *at);
    }
    scratch_write(scratch, name, mended.data);
    trp_buffer_free(&output);
    trp_buffer_free(&json);
    trp_buffer_free(&mended);
}

static void import_all(Level *level, const Copy *copy, TrpBuffer *text) {
    EACH_PATH(at, copy->maps) {
        TrpDocument *prefab =
            trp_import_tiled(scratch_path(&level->scratch, copy->maps.data + at), NULL,
                             &(TrpImportOptions){.files = probe_file_options(&level->probe)});
        assert_quiet(&level->probe);
        assert_true(trp_document_write(prefab, text));
        trp_document_free(prefab);
    }
}

static void compare_forms(void) {
    Level level;
    level_start(&level);
    Copy copy = {.scratch = &level.scratch};
    TrpBuffer from_xml = {0}, from_json = {0};
    copy_real_files(&copy);
    import_all(&level, &copy, &from_xml);
    EACH_PATH(at, copy.maps) {
        convert(&level.scratch, "--export-map", copy.maps.data + at);
    }
    EACH_PATH(at, copy.tilesets) {
        convert(&level.scratch, "--export-tileset", copy.tilesets.data + at);
    }
    import_all(&level, &copy, &from_json);
    assert_true(from_xml.length > 0);
    for (size_t at = 0; at <= from_xml.length; at++) {
        if (trp_buffer_text(&from_xml)[at] != trp_buffer_text(&from_json)[at]) {
            size_t start = at > 300 ? at - 300 : 0;
            fail_msg("from XML:\n%.600s\nfrom JSON:\n%.600s", from_xml.data + start,
                     from_json.data + start);
        }
    }
    TrpBuffer *buffers[] = {&from_xml, &from_json, &copy.folders, &copy.tilesets, &copy.maps};
    for (size_t i = 0; i < TRP_COUNT(buffers); i++) {
        trp_buffer_free(buffers[i]);
    }
    level_end(&level);
}
#endif

TEST(every_real_map_gives_the_same_prefab_from_json) {
#ifdef TILED_PATH
    if (trp_path_kind(REAL_FOLDER "/tiled", NULL) == TRP_PATH_FOLDER) {
        compare_forms();
        return;
    }
#endif
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_real_map_gives_the_same_prefab_from_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
