#include "desk.h"

#include "merge/stamp.h"

#include <stdlib.h>

void desk_write(Desk *desk, const char *const *files) {
    *desk = (Desk){.scratch = scratch_create(), .kept = json_array()};
    scratch_write(&desk->scratch, "troupe.xml", "<project/>\n");
    for (; *files; files += 2) {
        scratch_write(&desk->scratch, files[0], files[1]);
    }
}

void desk_write_imported(Desk *desk, const char *file, const char *text) {
    TrpDocument *document = trp_document_parse(file, text, strlen(text), NULL);
    TrpBuffer stamped = {0};
    assert_true(trp_stamp_write(document, &stamped));
    scratch_write(&desk->scratch, file, stamped.data);
    trp_buffer_free(&stamped);
    trp_document_free(document);
}

void desk_start(Desk *desk, TrpEditorOptions options) {
    options.path = options.path ? options.path : desk->scratch.folder;
    options.allocator = probe_allocator(&desk->probe);
    options.log = probe_log(&desk->probe);
    desk->editor = trp_editor_create(&options);
    assert_quiet(&desk->probe);
    assert_non_null(desk->editor);
}

void desk_open(Desk *desk, const char *const *files) {
    desk_write(desk, files);
    desk_start(desk, (TrpEditorOptions){0});
}

void desk_close(Desk *desk) {
    trp_editor_stop(desk->editor);
    json_decref(desk->kept);
    scratch_remove(&desk->scratch);
    assert_int_equal(desk->probe.bytes, 0);
}

static json_t *keep(Desk *desk, json_t *json) {
    assert_int_equal(json_array_append_new(desk->kept, json), 0);
    return json;
}

json_t *desk_respond(Desk *desk, const char *method, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_t *parameters = keep(desk, json_vsprintf(format, arguments));
    va_end(arguments);
    TrpBuffer message = {0};
    trp_buffer_format(&message, "{'jsonrpc':'2.0','id':1,'method':'%s','params':{%s}}", method,
                      json_string_value(parameters));
    for (char *quote = message.data; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    json_t *response = keep(desk, trp_editor_answer(desk->editor, message.data, message.length));
    trp_buffer_free(&message);
    return response;
}

json_t *expect_member(json_t *response, const char *name, const char *file, int line) {
    if (!json_object_get(response, name)) {
        fail_msg("%s:%d: no %s in %s", file, line, name, json_dumps(response, 0));
    }
    return json_object_get(response, name);
}

static const json_t *pick(const json_t *json, const char *step) {
    const char *equals = strchr(step, '=');
    for (size_t i = 0; equals && i < json_array_size(json); i++) {
        const json_t *item = json_array_get(json, i);
        if (trp_text_is(json_string_value(json_object_getn(item, step, (size_t)(equals - step))),
                        equals + 1)) {
            return item;
        }
    }
    return equals                ? NULL
           : json_is_array(json) ? json_array_get(json, strtoul(step, NULL, 10))
                                 : json_object_get(json, step);
}

static void add_text(const json_t *json, const char *path, TrpBuffer *text) {
    for (char step[64]; *path; path += *path == '.') {
        snprintf(step, sizeof step, "%.*s", (int)strcspn(path, "."), path);
        path += strlen(step);
        for (size_t i = 0; *step == '*' && i < json_array_size(json); i++) {
            trp_buffer_append_text(text, i ? " " : "");
            add_text(json_array_get(json, i), path + (*path == '.'), text);
        }
        if (*step == '*') {
            return;
        }
        json = pick(json, step);
    }
    char *dumped = json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
    trp_buffer_append_text(text, json_is_string(json) ? json_string_value(json)
                                 : dumped             ? dumped
                                                      : "(none)");
    free(dumped);
}

const char *at(Desk *desk, const json_t *json, const char *path) {
    TrpBuffer text = {0};
    add_text(json, path, &text);
    json_t *string = keep(desk, json_string(trp_buffer_text(&text)));
    trp_buffer_free(&text);
    return json_string_value(string);
}

const char *text_of(Desk *desk, const char *file) {
    return at(desk, ask(desk, "file.text", "'file':'%s'", file), "text");
}

const char *detail(Desk *desk, const char *file, const char *address, const char *property,
                   const char *member) {
    json_t *details = ask(desk, "object.details", "'file':'%s','address':'%s'", file, address);
    char step[64];
    snprintf(step, sizeof step, "name=%s", property);
    return at(desk, pick(json_object_get(details, "properties"), step), member);
}

void assert_saved_project_is_sound(Desk *desk) {
    Probe probe = {0};
    ask(desk, "project.save", "");
    TrpRegistry *registry = trp_registry_create(&(TrpRegistryOptions){.log = probe_log(&probe)});
    bool (*register_classes)(TrpRegistry *) = desk->editor->options.register_classes;
    bool is_sound = (!register_classes || register_classes(registry)) &&
                    trp_project_open(registry, desk->scratch.folder, NULL) &&
                    trp_project_check(registry, NULL);
    trp_registry_destroy(registry);
    assert_quiet(&probe);
    assert_true(is_sound);
}

void desk_scan(Desk *desk) {
    json_t *sink = desk->editor->sink = json_array();
    assert_true(trp_files_scan(desk->editor));
    json_decref(sink);
    desk->editor->sink = NULL;
}

const char *const random_files[RANDOM_FILES] = {"a.scene", "Big.prefab", "Part.prefab"};

void desk_open_for_random_edits(Desk *desk) {
    desk_open(desk,
              FILES(random_files[0],
                    "<scene><actor id='p' class='Big'/> <!-- p -->\r\n"
                    "   <actor class='Part' id='q'  ><set name='link' "
                    "ref='p/arm'/>\r\n<!--q--></actor></scene>",
                    random_files[1],
                    "<prefab name='Big' extends='Part'>\n\t<override target='arm'>\n\t\t<actor "
                    "id='x' class='Part'/>\n\t</override>\n</prefab>\n",
                    random_files[2],
                    "<prefab name=\"Part\">\n  <var name=\"link\" type=\"ref:Object\" "
                    "ref=\"arm\"/>\n\n  <actor id=\"arm\" class=\"Actor\"/>\n</prefab>\n"));
}

static const char *any_address(Desk *desk, const char *file, uint64_t *seed) {
    json_t *found = ask(desk, "choices.objects", "'file':'%s','class':'Object'", file);
    json_t *objects = json_object_get(found, "objects");
    uint32_t count = (uint32_t)json_array_size(objects);
    return count ? at(desk, json_array_get(objects, random_below(seed, count)), "address") : ".";
}

void desk_edit_at_random(Desk *desk, uint64_t *seed) {
    const char *file = random_files[random_below(seed, 5) / 2];
    static const char *const methods[] = {
        "object.add",      "object.add",       "object.rename", "object.reparent",
        "object.reparent", "object.duplicate", "object.delete", "object.set",
        "object.set",      "object.revert",    "object.apply",  "object.make_prefab"};
    static const char *const classes[] = {"Actor", "Part", "BoxShape"};
    const char *address = any_address(desk, file, seed), *other = any_address(desk, file, seed);
    bool is_link = random_below(seed, 2);
    desk_respond(desk, methods[random_below(seed, TRP_COUNT(methods))],
                 "'file':'%s','address':'%s','parent':'%s','before':'%s','class':'%s','name':'N%u',"
                 "'property':'%s','value':'%s','base':'Part.prefab'",
                 file, address, other, any_address(desk, file, seed),
                 classes[random_below(seed, 3)], random_below(seed, 1000),
                 is_link ? "link" : "scale", is_link ? other : "2 2 2");
}

void ask_and_agree(Desk *desk, const char *method, const char *file) {
    json_t *error = json_object_get(desk_respond(desk, method, "'file':'%s'", file), "error");
    if (error) {
        assert_string_equal(at(desk, error, "code"), "3");
        ask(desk, method, "'file':'%s','revert':%s,'discard':%s", file,
            at(desk, error, "data.revert"), at(desk, error, "data.discard"));
    }
}
