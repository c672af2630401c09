/* Setting custom properties on the class that has them. The writers give false if a value does not
 * fit, and recurse only as deep as types nest. */
#include "import/custom/custom.h"
#include "import/spaces.h"
#include "reflect/class.h"
#include "reflect/registry.h"
#include "reflect/value.h"
#include "xml/tree.h"

/* Asks the reader that will load the prefab, so that whatever is set here loads. */
static bool write_text(Importer *importer, const TrpType *type, const char *text,
                       TrpElement *element) {
    union {
        TrpVec4 vector;
        uint64_t whole;
        double real;
        TrpObjectClass cls;
    } value;
    bool ran_out = false;
    TrpLog quiet = trp_quiet_log(&ran_out);
    bool fits = type->kind == TRP_TYPE_STRING ||
                trp_value_parse_to(&quiet, importer->project, (TrpStore){0}, type, text, &value, "",
                                   TRP_NOWHERE) == TRP_PARSED;
    return importer_memory(importer, !ran_out) && fits &&
           trp_element_set_string(importer->prefab, element, text);
}

static const TrpClass *class_or_actor(const Importer *importer, const TrpClass *cls) {
    return cls ? cls : trp_class_find(importer->project, "Actor");
}

static bool write_reference(Importer *importer, const TrpType *type, SourceNode property,
                            CustomValue value, TrpElement *element) {
    if (!value.object) {
        return value.number == 0 && trp_element_set(importer->prefab, element, "value", "");
    }
    trp_custom_check_target(importer, property, value.object);
    return trp_class_is_a(class_or_actor(importer, value.object->cls), type->cls) &&
           trp_element_set(importer->prefab, element, "ref", value.object->id);
}

/* Tiled writes an enum of flags with commas between them, and no tag has a comma. */
static bool write_tags(Importer *importer, const TrpType *type, const char *text,
                       TrpElement *element) {
    TrpBuffer tag = {.allocator = importer->options->files.allocator};
    bool fits = true;
    while (fits && *(text += strspn(text, "," TRP_XML_SPACE))) {
        size_t length = strcspn(text, ",");
        trp_buffer_truncate(&tag, 0);
        trp_buffer_append(&tag, text, trp_trimmed_length(text, length));
        fits = write_text(importer, type->item, importer_text(importer, &tag),
                          trp_element_add(importer->prefab, element, "item", NULL));
        text += length;
    }
    trp_buffer_free(&tag);
    return fits;
}

/* A file may set a place once, and a former name can lead to it a second time. */
static bool take(Importer *importer, TrpMap *taken, uint32_t offset) {
    TrpMapEntry *entry = trp_map_add(&importer->options->files.allocator, taken, offset + 1u);
    return importer_memory(importer, entry) && !entry->number++;
}

static bool write_value(Importer *importer, const TrpType *type, SourceNode property,
                        TrpElement *element);

/* Under `owner`, a <set> for each member; a nested struct's are named after `prefix` and a dot. */
static bool write_members(Importer *importer, const TrpType *type, SourceNode property,
                          const char *prefix, TrpElement *owner) {
    const TrpAllocator *allocator = &importer->options->files.allocator;
    TrpBuffer path = {.allocator = *allocator};
    TrpMap taken = {0};
    bool fits = trp_custom_value(importer, property).type == TRP_ENTRY_CLASS;
    SOURCE_EACH(importer, part, source_child(property, "properties")) {
        const char *name = source_get(part, "name");
        const TrpProperty *member = fits && name ? trp_type_member(type, name) : NULL;
        fits = member && !member->transient && take(importer, &taken, member->offset);
        if (!fits) {
            break;
        }
        trp_buffer_truncate(&path, 0);
        trp_buffer_format(&path, "%s%s%s", prefix, *prefix ? "." : "", member->name);
        fits =
            member->type->kind == TRP_TYPE_STRUCT
                ? write_members(importer, member->type, part, importer_text(importer, &path), owner)
                : write_value(
                      importer, member->type, part,
                      trp_element_add(importer->prefab, owner, "set",
                                      TRP_ATTRIBUTES("name", importer_text(importer, &path))));
    }
    trp_buffer_free(&path);
    trp_map_free(allocator, &taken);
    return fits;
}

/* A number can stand for a bool, as in older Blender, or for `members` of one of Tiled's enums. */
static const char *text_for(const TrpType *type, SourceNode property, CustomValue value) {
    if (value.type != TRP_ENTRY_INT) {
        return value.text;
    }
    if (type->kind == TRP_TYPE_BOOL && (value.number == 0 || value.number == 1)) {
        return value.number != 0 ? "true" : "false";
    }
    const char *members = source_get(property, "members");
    bool takes_names = type->kind == TRP_TYPE_ENUM || type->kind == TRP_TYPE_TAG ||
                       type->kind == TRP_TYPE_TAGS || type->kind == TRP_TYPE_CLASS;
    return members && takes_names ? members : value.text;
}

static bool write_vector(Importer *importer, const TrpType *type, SourceNode list,
                         TrpElement *element) {
    TrpBuffer text = importer_buffer(importer);
    bool fits = true;
    SOURCE_EACH(importer, item, list) {
        CustomValue value = trp_custom_value(importer, item);
        fits = fits && (value.type == TRP_ENTRY_INT || value.type == TRP_ENTRY_FLOAT);
        trp_buffer_format(&text, "%s%s", text.length ? " " : "", value.text);
    }
    fits = fits && write_text(importer, type, importer_text(importer, &text), element);
    trp_buffer_free(&text);
    return fits;
}

static bool write_value(Importer *importer, const TrpType *type, SourceNode property,
                        TrpElement *element) {
    CustomValue value = trp_custom_value(importer, property);
    if (type->kind == TRP_TYPE_STRUCT) {
        return write_members(importer, type, property, "", element);
    }
    /* A string that is the name of a node says which `target` it could stand for. */
    if (type->kind == TRP_TYPE_REF && source_get(property, "target")) {
        value.type = TRP_ENTRY_OBJECT;
        value.number = (double)trp_source_whole(importer, property, "target", 1, INT32_MAX);
        value.object = trp_map_pointer(&importer->targets, (uint64_t)value.number);
    }
    if (value.type == TRP_ENTRY_OBJECT) {
        return type->kind == TRP_TYPE_REF &&
               write_reference(importer, type, property, value, element);
    }
    if (value.type < TRP_ENTRY_OBJECT) {
        const char *text = text_for(type, property, value);
        return type->kind == TRP_TYPE_TAGS
                   ? write_tags(importer, type, text, element)
                   : trp_type_has_text(type) && write_text(importer, type, text, element);
    }
    if (value.type == TRP_ENTRY_LIST && type->kind == TRP_TYPE_VECTOR) {
        return write_vector(importer, type, property, element);
    }
    bool fits = value.type == TRP_ENTRY_LIST &&
                (type->kind == TRP_TYPE_ARRAY || type->kind == TRP_TYPE_TAGS ||
                 (type->kind == TRP_TYPE_FIXED_ARRAY && value.number <= type->count));
    SOURCE_EACH(importer, item, property) {
        fits = fits && write_value(importer, type->item, item,
                                   trp_element_add(importer->prefab, element, "item", NULL));
    }
    return fits;
}

/* Where there is no class, a name such as `scale` or `enabled` was not chosen with Actor in mind,
 * and is the source's own. */
static bool may_set(const Importer *importer, const TrpClass *cls, const TrpProperty *outer,
                    const TrpProperty *property) {
    return !property->transient &&
           (outer || (cls ? !trp_names_include(importer->placement, property->name)
                          : strcmp(property->name, "tags") == 0));
}

/* `part` is the piece of `name` that is not in `outer`, or in the class if that is NULL. */
static void hint_at_property(Importer *importer, SourceNode property, const TrpClass *cls,
                             const TrpProperty *outer, const char *name, const char *part) {
    enum { MOST_SUGGESTIONS = 4096 }; /* each looks at every property of its class */
    TrpMap *seen = &importer->unknown_properties;
    uint64_t key = trp_hash(name, strlen(name), trp_pointer_key(cls));
    if (seen->count == MOST_SUGGESTIONS || trp_map_find(seen, key) ||
        !importer_memory(importer, trp_map_add(&importer->lasting, seen, key))) {
        return;
    }
    const TrpClass *owner = class_or_actor(importer, cls);
    const TrpType *layout = outer ? outer->type : &owner->layout;
    TrpSuggestion suggestion = {.wanted = part};
    for (uint32_t i = 0; i < layout->count; i++) {
        if (may_set(importer, cls, outer, layout->members[i])) {
            trp_suggestion_offer(&suggestion, layout->members[i]->name);
        }
    }
    if (*suggestion.hint) {
        importer_report(importer, TRP_NOTE, TRP_UNKNOWN_PROPERTY, property,
                        "%s has no property '%s', so it is kept in Properties%s", owner->name, name,
                        suggestion.hint);
    }
}

/* Follows a name with slashes or dots in it, and adds the name that files use to `path`. */
static const TrpProperty *find_place(Importer *importer, SourceNode property, const TrpClass *cls,
                                     const char *name, TrpBuffer *path, uint32_t *offset) {
    const TrpProperty *outer = NULL;
    for (const char *rest = name;; rest++) {
        size_t length = strcspn(rest, "/.");
        trp_buffer_truncate(&importer->text, 0);
        trp_buffer_append(&importer->text, rest, length);
        const char *part = importer_text(importer, &importer->text);
        const TrpProperty *place = outer ? trp_type_member(outer->type, part)
                                         : trp_class_property(class_or_actor(importer, cls), part);
        if (!place) {
            hint_at_property(importer, property, cls, outer, name, part);
        }
        if (!place || !may_set(importer, cls, outer, place)) {
            return NULL;
        }
        trp_buffer_format(path, "%s%s", path->length ? "." : "", place->name);
        *offset += place->offset;
        rest += length;
        if (!*rest || place->type->kind != TRP_TYPE_STRUCT) {
            return *rest ? NULL : place;
        }
        outer = place;
    }
}

CustomMatch trp_custom_match(Importer *importer, SourceNode property, const char *name,
                             TrpElement *actor, const TrpClass *cls, TrpMap *taken) {
    TrpBuffer path = {.allocator = importer->options->files.allocator};
    uint32_t offset = 0;
    const TrpProperty *place = find_place(importer, property, cls, name, &path, &offset);
    CustomMatch match = CUSTOM_UNMATCHED;
    if (place && place->type->kind == TRP_TYPE_STRUCT) {
        match =
            trp_custom_value(importer, property).type == TRP_ENTRY_CLASS ? CUSTOM_STRUCT : match;
    } else if (place) {
        TrpElement *set = trp_element_add(importer->prefab, actor, "set",
                                          TRP_ATTRIBUTES("name", importer_text(importer, &path)));
        if (write_value(importer, place->type, property, set) && take(importer, taken, offset)) {
            match = CUSTOM_SET;
        } else {
            trp_element_detach(set);
        }
    }
    if (place && match == CUSTOM_UNMATCHED) {
        importer_report(
            importer, TRP_WARNING, TRP_BAD_VALUE, property,
            "this '%s' does not fit %s.%s, of type %s, or sets it a second time, so it is "
            "kept in Properties; correct it and import again",
            name, class_or_actor(importer, cls)->name, trp_buffer_text(&path), place->type->name);
    }
    importer_memory(importer, !path.failed);
    trp_buffer_free(&path);
    return match;
}
