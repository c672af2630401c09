#include "recipes.h"

#include "reflect/registry.h"

/* A method that is not here takes no parameters. One with a ? is given half of the time. */
static const char *const recipes[][2] = {
    {"project.save", "file"},
    {"file.create", "kind name folder extends?"},
    {"file.move", "moves"},
    {"folder.move", "folder to"},
    {"file.delete", "files"},
    {"file.users", "files"},
    {"import.run", "source file"},
    {"import.again", "file"},
    {"declaration.get", "file"},
    {"declaration.add", "file path tag options"},
    {"declaration.set", "file path options"},
    {"declaration.remove", "file path"},
    {"declaration.move_up", "file path"},
    {"grid.get", "class"},
    {"grid.set", "cells"},
    {"file.reload", "file"},
    {"file.unlink_import", "file"},
    {"file.text", "file"},
    {"tags.add", "name"},
    {"choices.classes", "file base purpose"},
    {"choices.objects", "file live class search"},
    {"choices.listeners", "file live address listener property"},
    {"outline.rows", "file live reveal search"},
    {"object.add", "file class parent name"},
    {"object.rename", "file address name"},
    {"object.reparent", "file addresses parent before?"},
    {"object.duplicate", "file addresses"},
    {"object.delete", "file addresses"},
    {"object.make_prefab", "file address name folder"},
    {"object.details", "file live address"},
    {"object.set", "file live address addresses? property value gesture? part?"},
    {"object.revert", "file address property"},
    {"object.apply", "file address property base"},
    {"view.actors", "file live"},
    {"view.changes", "file live"},
    {"view.cells", "file live address"},
    {"view.files", "file"},
    {"view.cancel", "file"},
    {"view.place", "file live tool placements gesture"},
    {"class.get", "file"},
    {"class.extend", "file base"},
    {"class.implement", "file interface remove"},
    {"variable.add", "file name type"},
    {"variable.change", "file member new_name? type? min?"},
    {"variable.remove", "file member"},
    {"function.set", "file name member? new_name? parameters? result?"},
    {"function.remove", "file member"},
    {"event.set", "file name member? new_name? parameters?"},
    {"event.remove", "file member"},
    {"dispatcher.set", "file name member? new_name? parameters?"},
    {"dispatcher.remove", "file member"},
    {"member.rename", "file member new_name"},
    {"member.forget", "file member"},
    {"member.uses", "file member"},
    {"graph.create", "file name"},
    {"graph.delete", "file member"},
    {"graph.get", "file graph"},
    {"graph.palette", "file graph pin search"},
    {"graph.targets", "file graph pin"},
    {"graph.add", "file graph pin? search node x y"},
    {"graph.wire", "file graph pin from to"},
    {"graph.remove", "file graph ids"},
    {"graph.move", "file graph moves gesture"},
    {"graph.set", "file graph pin value"},
    {"graph.set_type", "file graph node of"},
    {"graph.set_case", "file graph pin value"},
    {"graph.promote", "file graph pin name? x y"},
    {"graph.collapse", "file graph ids name x y"},
    {"graph.comment", "file graph id? text x"},
    {"graph.copy", "file graph ids"},
    {"graph.paste", "file graph ids text x y"},
    {"play.breakpoint", "file graph node enabled"},
    {"play.pins", "file graph"},
    {"play.start", "file"}};

/* By the name of a parameter or the kind of a value, where the editor has no list to offer. */
static const char *const stock[][2] = {
    {"name new_name",
     "['New','items','link','use','wake','P','life','score','count','target','parent','destroy',"
     "'tick','a','b','c','d','e','f','g','h','i','j','k','Mood.Glad','a <&\\u00e9>','']"},
    {"kind", "['prefab','scene','interface']"},
    {"folder", "['','','deep/er']"},
    {"source", "['town.tmx','P.prefab']"},
    {"path", "[[],[0],[0,0],[1]]"},
    {"options", "[{'name':'New'},{'name':'Quiet.Very'},{'abstract':'true'},{'state':'InitState."
                "GameplayReady','property':'score'}]"},
    {"declared", "['feature','gate','tag']"},
    {"cell", "[{'property':'score','value':'4'},{'property':'score','value':null},{'property':'"
             "stats.armor','value':'2'}]"},
    {"purpose", "['value','add','extend','interface']"},
    {"search", "['','a','set','cast','event','spawn','array']"},
    {"gesture", "['one','two']"},
    {"tool", "['translate','rotate','scale']"},
    {"matrix",
     "['1 0 0 0 1 0 0 0 1 1 2 3','0 2 0 -1 0 0 0 0 -3 0 0 0','0 0 0 0 0 0 0 0 0 1e17 0 0']"},
    {"live remove", "[false,false,false,true]"},
    {"enabled", "[true,true,false]"},
    {"type result of",
     "['int','int[]','bool','float','float[]','string','vec2','vec3','class:Actor[]',"
     "'quat','tags','ref:Actor','ref:P[]','class:P','Stats','Stats[]']"},
    {"parameters",
     "[[],[{'name':'by','type':'ref:Actor'}],[{'name':'a','type':'int'},{'name':'b','"
     "type':'tags'}],[{'name':'target','type':'float'}],[{'name':'count','type':'float'}]]"},
    {"part",
     "[{'axis':1},{'angle':1,'value':'30'},{'change':'remove','index':0},"
     "{'change':'move_up','index':1},{'change':'add','value':'1'},{'path':[0],'value':''}]"},
    {"x y", "[0,-8.5,1e300]"},
    {"bool", "['true','false']"},
    {"int float min", "['0','1','-7','2.5','1e30','nan']"},
    {"string text", "['','a','{a} {b}','{c} {b}','\\n<&\\u00e9\\u0001']"},
    {"vector", "['0 0 0','1 2 3','-1 1e30 inf','0 1 0 0','0 0 0 0']"},
    {"tag", "['','Mood.Calm','Quiet','Mood.Glad']"},
    {"function", "['wake','use','']"},
    {"junk", "[null,-1,1e300,'',[],{},true,'@1','.','a.b',[[null]],[{}]]"}};

/* ---- Asking ---- */

json_t *keep(Session *session, json_t *json) {
    json_array_append_new(session->kept, json);
    return json;
}

json_t *send_text(Session *session, const char *text, size_t length) {
    json_t *response = keep(session, trp_editor_answer(session->editor, text, length));
    const json_t *problem = json_object_get(json_object_get(response, "error"), "data");
    session->was_out_of_memory |=
        trp_text_is(trp_json_member(problem, "code", ""), "out-of-memory");
    return response;
}

static json_t *request_of(Session *session, const char *method, json_t *parameters) {
    return keep(session, json_pack("{ss si ss sO*}", "jsonrpc", "2.0", "id", 1, "method", method,
                                   "params", parameters));
}

json_t *send_request(Session *session, const json_t *request) {
    TrpBuffer text = {0};
    trp_json_write(request, &text);
    json_t *response = send_text(session, text.data, text.length);
    trp_buffer_free(&text);
    return response;
}

json_t *look_up(Session *session, const char *method, json_t *more, const char *member) {
    json_t *parameters = keep(session, json_copy(session->parameters));
    json_object_update(parameters, keep(session, more));
    return json_object_get(
        json_object_get(send_request(session, request_of(session, method, parameters)), "result"),
        member);
}

/* ---- Recipes ---- */

static size_t draw(Session *session, size_t count) {
    size_t byte = session->recipe < session->recipe_end ? *session->recipe++ : 0;
    return count > 256 ? byte * count / 256 : count ? byte % count : 0;
}

static json_t *one_of(Session *session, const json_t *items) {
    return json_array_get(items, draw(session, json_array_size(items)));
}

static json_t *from_stock(Session *session, const char *name) {
    char text[512] = "[]";
    for (size_t i = 0; i < TRP_COUNT(stock); i++) {
        if (trp_names_include(stock[i][0], name)) {
            snprintf(text, sizeof text, "%s", stock[i][1]);
        }
    }
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return one_of(session, keep(session, json_loads(text, 0, NULL)));
}

static json_t *an_address(Session *session) {
    json_t *objects = look_up(session, "choices.objects",
                              json_pack("{ss ss}", "class", "Object", "search", ""), "objects");
    json_t *object = json_array_get(objects, draw(session, json_array_size(objects) + 1));
    return object ? json_object_get(object, "address") : keep(session, json_string("."));
}

static json_t *a_class(Session *session) {
    json_t *classes = look_up(session, "choices.classes", NULL, "classes");
    return json_object_get(one_of(session, classes), "name");
}

/* The path of a file of one of those kinds. */
static json_t *a_file(Session *session, const char *kinds) {
    const json_t *files = look_up(session, "project.get", NULL, "files");
    json_t *paths = keep(session, json_array());
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *file = json_array_get(files, i);
        if (trp_names_include(kinds, trp_json_member(file, "kind", ""))) {
            json_array_append(paths, json_object_get(file, "path"));
        }
    }
    return one_of(session, paths);
}

/* The parameters that name one of the class's members of that kind, or for "member" of any. */
static json_t *a_member(Session *session, const char *kind) {
    static const char *const kinds[] = {"variable", "variable",   "function", "function",
                                        "event",    "dispatcher", "local",    "graph"};
    bool is_any = strcmp(kind, "member") == 0;
    char list[24];
    kind = is_any ? kinds[draw(session, TRP_COUNT(kinds))] : kind;
    snprintf(list, sizeof list, "%ss", kind);
    json_t *member = one_of(session, look_up(session, "class.get", NULL, list));
    const json_t *parameter =
        is_any && draw(session, 2) ? one_of(session, json_object_get(member, "parameters")) : NULL;
    return keep(session,
                json_pack("{ss sO* sO* sO*}", "kind", kind, "name",
                          json_is_string(member) ? member : json_object_get(member, "name"),
                          "graph", json_object_get(member, "graph"), "parameter",
                          json_object_get(parameter, "name")));
}

static json_t *a_node(Session *session, const char *list) {
    return one_of(session, look_up(session, "graph.get", NULL, list));
}

static json_t *a_pin(Session *session) {
    const json_t *node = a_node(session, "nodes");
    session->chosen = one_of(session, json_object_get(node, "pins"));
    return session->chosen
               ? keep(session, json_sprintf("%s.%s", trp_json_member(node, "id", ""),
                                            trp_json_member(session->chosen, "name", "")))
               : NULL;
}

static json_t *a_value(Session *session, const json_t *type) {
    const char *kind = trp_json_member(type, "kind", "string");
    const json_t *members = json_object_get(type, "members"), *item = json_object_get(type, "item");
    if (members || item) {
        json_t *value = keep(session, members ? json_object() : json_array());
        for (size_t i = 0; i < json_array_size(members); i++) {
            const json_t *member = json_array_get(members, i);
            json_object_set(value, trp_json_member(member, "name", ""),
                            a_value(session, json_object_get(member, "type")));
        }
        for (size_t left = item ? draw(session, 4) : 0; left; left--) {
            json_array_append(value, a_value(session, item));
        }
        return value;
    }
    if (strcmp(kind, "binding") == 0) {
        json_t *listener = an_address(session);
        return keep(session, json_pack("{sO sO}", "ref", listener, "function",
                                       from_stock(session, "function")));
    }
    return trp_names_include("ref", kind)     ? an_address(session)
           : trp_names_include("class", kind) ? a_class(session)
           : trp_names_include("enum", kind)  ? one_of(session, json_object_get(type, "options"))
                                              : from_stock(session, kind);
}

static json_t *an_item(Session *session, const char *list) {
    if (strcmp(list, "addresses") == 0) {
        return an_address(session);
    }
    if (strcmp(list, "files") == 0) {
        return a_file(session, "prefab scene interface");
    }
    if (strcmp(list, "cells") == 0) {
        json_t *cell = from_stock(session, "cell");
        json_object_set(cell, "class", a_class(session));
        return cell;
    }
    if (strcmp(list, "placements") == 0) {
        json_t *address = an_address(session);
        return keep(session, json_pack("{sO sO}", "address", address, "matrix",
                                       from_stock(session, "matrix")));
    }
    json_t *id = json_object_get(a_node(session, draw(session, 8) ? "nodes" : "comments"), "id");
    return strcmp(list, "ids") == 0
               ? id
               : keep(session, json_pack("{sO* sO}", "id", id, "x", from_stock(session, "x")));
}

/* What suits this method in particular, or NULL. */
static json_t *a_special(Session *session, const char *method, const char *name) {
    char group[16];
    snprintf(group, sizeof group, "%.*s", (int)strcspn(method, "."), method);
    if (strcmp(method, "folder.move") == 0) {
        static const char *const folders[] = {"kinds", "deep", "deep/er", "far/away"};
        return keep(session, json_string(folders[draw(session, TRP_COUNT(folders))]));
    }
    if (strcmp(method, "file.move") == 0) {
        const char *path = json_string_value(a_file(session, "prefab scene interface tags"));
        return keep(session, json_pack("[{ss? so}]", "file", path, "to",
                                       json_sprintf("%s%s", draw(session, 2) ? "deep/" : "",
                                                    path ? trp_path_name(path) : "")));
    }
    if (strcmp(name, "tag") == 0) {
        return from_stock(session, "declared");
    }
    if (strcmp(name, "file") == 0 && strcmp(group, "declaration") != 0 && draw(session, 16)) {
        return a_file(session, trp_names_include("function member", group) ? "prefab interface"
                               : trp_names_include("class variable event dispatcher graph", group)
                                   ? "prefab"
                                   : "prefab scene");
    }
    if (strcmp(name, "member") == 0) {
        return a_member(session, group);
    }
    if (strcmp(name, "graph") == 0) {
        return one_of(session, look_up(session, "class.get", NULL, "graphs"));
    }
    if (strcmp(name, "interface") == 0) {
        json_t *purpose = json_pack("{ss}", "purpose", "interface");
        return json_object_get(
            one_of(session, look_up(session, "choices.classes", purpose, "classes")), "name");
    }
    if (strcmp(method, "graph.set_case") == 0 && strcmp(name, "pin") == 0) {
        return json_object_get(a_node(session, "wires"), "from");
    }
    if (strcmp(method, "graph.set_case") == 0 && strcmp(name, "value") == 0) {
        return from_stock(session, "int");
    }
    if (strcmp(method, "object.apply") == 0 && strcmp(name, "base") == 0) {
        return json_object_get(one_of(session, json_object_get(session->chosen, "bases")), "file");
    }
    if (strcmp(method, "graph.add") == 0 && strcmp(name, "node") == 0) {
        return json_object_get(one_of(session, look_up(session, "graph.palette", NULL, "entries")),
                               "node");
    }
    return strcmp(method, "graph.paste") == 0 && strcmp(name, "text") == 0
               ? look_up(session, "graph.copy", NULL, "text")
               : NULL;
}

static json_t *a_parameter(Session *session, const char *name) {
    if (trp_names_include("addresses placements ids moves files cells", name)) {
        json_t *items = keep(session, json_array());
        for (size_t left = 1 + draw(session, 3); left; left--) {
            json_array_append(items, an_item(session, name));
        }
        return items;
    }
    if (trp_names_include("property", name)) {
        session->chosen = one_of(session, look_up(session, "object.details", NULL, "properties"));
        return json_object_get(session->chosen, "name");
    }
    return trp_names_include("file", name)
               ? json_object_get(one_of(session, look_up(session, "project.get", NULL, "files")),
                                 "path")
           : trp_names_include("address parent before reveal listener", name) ? an_address(session)
           : trp_names_include("class base extends", name)                    ? a_class(session)
           : trp_names_include("value", name)
               ? a_value(session, json_object_get(session->chosen, "type"))
           : trp_names_include("pin", name)  ? a_pin(session)
           : trp_names_include("from", name) ? json_object_get(session->parameters, "pin")
           : trp_names_include("to", name)
               ? one_of(session, look_up(session, "graph.targets", NULL, "pins"))
           : trp_names_include("node id", name)
               ? json_object_get(a_node(session, *name == 'n' ? "nodes" : "comments"), "id")
               : from_stock(session, name);
}

static const char *recipe_of(const char *method) {
    for (size_t i = 0; i < TRP_COUNT(recipes); i++) {
        if (strcmp(recipes[i][0], method) == 0) {
            return recipes[i][1];
        }
    }
    return NULL;
}

/* A `member` or a `part` stands for several parameters. */
static json_t *cook(Session *session, const char *method, const char *names, bool spoils) {
    session->chosen = NULL;
    session->parameters = keep(session, json_object());
    for (char name[16]; names && *names; names += strspn(names, "? ")) {
        snprintf(name, sizeof name, "%.*s", (int)strcspn(names, "? "), names);
        names += strlen(name);
        size_t way = spoils ? draw(session, 32) : 0;
        if (way == 29 || way == 30 || (*names == '?' && draw(session, 2))) {
            continue;
        }
        json_t *value = way == 31 ? from_stock(session, "junk") : a_special(session, method, name);
        value = value ? value : a_parameter(session, name);
        if (trp_names_include("member part", name)) {
            json_object_update(session->parameters, value);
        } else {
            json_object_set(session->parameters, name, value);
        }
    }
    return request_of(session, method, session->parameters);
}

json_t *follow_recipe(Session *session, const char *line, size_t length) {
    session->recipe = (const unsigned char *)line;
    session->recipe_end = session->recipe + length;
    const char *method = methods[draw(session, TRP_COUNT(methods))];
    return cook(session, method, recipe_of(method), true);
}

json_t *follow_recipe_for(Session *session, const char *method, const void *bytes, size_t length) {
    session->recipe = bytes;
    session->recipe_end = session->recipe + length;
    return recipe_of(method) ? cook(session, method, recipe_of(method), false) : NULL;
}
