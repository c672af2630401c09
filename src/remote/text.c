#include "remote/text.h"

#include "tags/spelling.h"
#include "xml/tree.h"

json_t *trp_json_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string || !text) {
        return string;
    }
    TrpBuffer clean = {0};
    while (*text) {
        size_t length = trp_xml_text_length(text);
        trp_buffer_append(&clean, length ? text : "?", length ? length : 1);
        text += length ? length : 1;
    }
    string = clean.failed ? NULL : json_string(trp_buffer_text(&clean));
    trp_buffer_free(&clean);
    return string;
}

json_t *trp_json_take(TrpBuffer *text) {
    json_t *string = text->failed ? NULL : trp_json_text(trp_buffer_text(text));
    trp_buffer_truncate(text, 0);
    return string;
}

static int append(const char *bytes, size_t length, void *text) {
    trp_buffer_append(text, bytes, length);
    return 0;
}

void trp_json_write(const json_t *json, TrpBuffer *text) {
    if (json_dump_callback(json, append, text, JSON_COMPACT | JSON_REAL_PRECISION(9)) != 0) {
        text->failed = true;
    }
}

const char *trp_json_member(const json_t *object, const char *name, const char *otherwise) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : otherwise;
}

void trp_json_add(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

void trp_json_put(json_t **object, const char *name, json_t *value) {
    if (json_object_set_new(*object, name, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void trp_json_update(json_t **object, json_t *members) {
    if (json_object_update_new(*object, members) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

json_t *trp_json_enter(json_t *object, const char *name) {
    if (!json_object_get(object, name)) {
        json_object_set_new(object, name, json_object());
    }
    return json_object_get(object, name);
}

uint32_t trp_next_character(const char **text) {
    uint32_t first = (unsigned char)*(*text)++;
    uint32_t more = first < 0xC0 ? 0 : first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    uint32_t character = more ? first & (0x3Fu >> more) : first;
    for (; more && (**text & 0xC0) == 0x80; more--) {
        character = character << 6 | (*(*text)++ & 0x3F);
    }
    return character;
}

static uint32_t next_folded(const char **text) {
    uint32_t character = trp_next_character(text);
    return character >= 0x80 ? trp_fold_case(character)
                             : character | (character - 'A' < 26 ? 0x20 : 0);
}

bool trp_text_contains(const char *text, const char *part) {
    for (; text; text = *text ? text + 1 : NULL) {
        const char *at = text, *wanted = part;
        bool agrees = true;
        while (agrees && *wanted) {
            agrees = *at && next_folded(&at) == next_folded(&wanted);
        }
        if (agrees) {
            return true;
        }
    }
    return false;
}

bool trp_text_is(const char *text, const char *other) {
    return text && other && strcmp(text, other) == 0;
}
