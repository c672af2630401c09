/* Setting custom properties on the class that has them. The writers give false if a value does not
 * fit, and recurse only as deep as types nest. */
#include "import/spaces.h"
#include "import/tiled/importer.h"
#include "reflect/class.h"
#include "reflect/registry.h"
#include "reflect/value.h"
#include "xml/tree.h"

static void note_lack_of_memory(void *user, const TrpDiagnostic *diagnostic) {
    tiled_memory(user, diagnostic->code != TRP_OUT_OF_MEMORY);
}

/* Asks the reader that will load the prefab, so that whatever is set here loads. */
static bool write_text(Tiled *tiled, const TrpType *type, const char *text, TrpElement *element) {
    if (type->kind == TRP_TYPE_TAG && *text && !trp_tag_find(tiled->project->tags, text).id) {
        return false; /* the dictionary would report it to a log of its own */
    }
    union {
        TrpVec4 vector;
        uint64_t whole;
        double real;
        TrpObjectClass cls;
    } value;
    TrpLog log = tiled->project->log;
    tiled->project->log = (TrpLog){note_lack_of_memory, tiled};
    bool fits =
        type->kind == TRP_TYPE_STRING || trp_value_parse(tiled->project, (TrpStore){0}, type, text,
                                                         &value, "", TRP_NOWHERE) == TRP_PARSED;
    tiled->project->log = log;
    return fits && trp_element_set_string(tiled->prefab, element, text);
}

static const TrpClass *class_or_actor(const Tiled *tiled, const TrpClass *cls) {
    return cls ? cls : trp_class_find(tiled->project, "Actor");
}

static bool write_reference(Tiled *tiled, const TrpType *type, TiledNode property, TiledValue value,
                            TrpElement *element) {
    if (!value.object) {
        return value.number == 0 && trp_element_set(tiled->prefab, element, "value", "");
    }
    trp_tiled_check_target(tiled, property, value.object);
    return trp_class_is_a(class_or_actor(tiled, value.object->cls), type->cls) &&
           trp_element_set(tiled->prefab, element, "ref", value.object->id);
}

/* Tiled writes an enum of flags with commas between them, and no tag has a comma. */
static bool write_tags(Tiled *tiled, const TrpType *type, const char *text, TrpElement *element) {
    TrpBuffer tag = {.allocator = tiled->options->files.allocator};
    bool fits = true;
    while (fits && *(text += strspn(text, "," TRP_XML_SPACE))) {
        size_t length = strcspn(text, ",");
        trp_buffer_truncate(&tag, 0);
        trp_buffer_append(&tag, text, trp_trimmed_length(text, length));
        fits = write_text(tiled, type->item, tiled_text(tiled, &tag),
                          trp_element_add(tiled->prefab, element, "item", NULL));
        text += length;
    }
    trp_buffer_free(&tag);
    return fits;
}

/* A file may set a place once, and a former name can lead to it a second time. */
static bool take(Tiled *tiled, TrpMap *taken, uint32_t offset) {
    TrpMapEntry *entry = trp_map_add(&tiled->options->files.allocator, taken, offset + 1u);
    return tiled_memory(tiled, entry) && !entry->number++;
}

static bool write_value(Tiled *tiled, const TrpType *type, TiledNode property, TrpElement *element);

/* Under `owner`, a <set> for each member; a nested struct's are named after `prefix` and a dot. */
static bool write_members(Tiled *tiled, const TrpType *type, TiledNode property, const char *prefix,
                          TrpElement *owner) {
    const TrpAllocator *allocator = &tiled->options->files.allocator;
    TrpBuffer path = {.allocator = *allocator};
    TrpMap taken = {0};
    bool fits = trp_tiled_value(tiled, property).type == TRP_ENTRY_CLASS;
    TILED_EACH(tiled, part, tiled_child(property, "properties")) {
        const char *name = tiled_get(part, "name");
        const TrpProperty *member = fits && name ? trp_type_member(type, name) : NULL;
        fits = member && !member->transient && take(tiled, &taken, member->offset);
        if (!fits) {
            break;
        }
        trp_buffer_truncate(&path, 0);
        trp_buffer_format(&path, "%s%s%s", prefix, *prefix ? "." : "", member->name);
        fits = member->type->kind == TRP_TYPE_STRUCT
                   ? write_members(tiled, member->type, part, tiled_text(tiled, &path), owner)
                   : write_value(tiled, member->type, part,
                                 trp_element_add(tiled->prefab, owner, "set",
                                                 TRP_ATTRIBUTES("name", tiled_text(tiled, &path))));
    }
    trp_buffer_free(&path);
    trp_map_free(allocator, &taken);
    return fits;
}

static bool write_value(Tiled *tiled, const TrpType *type, TiledNode property,
                        TrpElement *element) {
    TiledValue value = trp_tiled_value(tiled, property);
    if (type->kind == TRP_TYPE_STRUCT) {
        return write_members(tiled, type, property, "", element);
    }
    if (value.type == TRP_ENTRY_OBJECT) {
        return type->kind == TRP_TYPE_REF && write_reference(tiled, type, property, value, element);
    }
    if (value.type < TRP_ENTRY_OBJECT) {
        return type->kind == TRP_TYPE_TAGS
                   ? write_tags(tiled, type, value.text, element)
                   : type->kind <= TRP_TYPE_CLASS && write_text(tiled, type, value.text, element);
    }
    bool fits = value.type == TRP_ENTRY_LIST &&
                (type->kind == TRP_TYPE_ARRAY || type->kind == TRP_TYPE_TAGS ||
                 (type->kind == TRP_TYPE_FIXED_ARRAY && value.number <= type->count));
    TILED_EACH(tiled, item, property) {
        fits = fits && write_value(tiled, type->item, item,
                                   trp_element_add(tiled->prefab, element, "item", NULL));
    }
    return fits;
}

/* The object's own place on the map decides its position and rotation. Where there is no class, a
 * name such as `scale` or `enabled` was not chosen with Actor in mind, and is the map's own. */
static bool may_set(const TrpClass *cls, const TrpProperty *outer, const TrpProperty *property) {
    return !property->transient &&
           (outer || (cls ? !trp_names_include("position rotation", property->name)
                          : strcmp(property->name, "tags") == 0));
}

/* `part` is the piece of `name` that is not in `outer`, or in the class if that is NULL. */
static void hint_at_property(Tiled *tiled, TiledNode property, const TrpClass *cls,
                             const TrpProperty *outer, const char *name, const char *part) {
    enum { MOST_SUGGESTIONS = 4096 }; /* each looks at every property of its class */
    TrpMap *seen = &tiled->unknown_properties;
    uint64_t key = trp_hash(name, strlen(name), trp_pointer_key(cls));
    if (seen->count == MOST_SUGGESTIONS || trp_map_find(seen, key) ||
        !tiled_memory(tiled, trp_map_add(&tiled->lasting, seen, key))) {
        return;
    }
    const TrpClass *owner = class_or_actor(tiled, cls);
    const TrpType *layout = outer ? outer->type : &owner->layout;
    TrpSuggestion suggestion = {.wanted = part};
    for (uint32_t i = 0; i < layout->count; i++) {
        if (may_set(cls, outer, layout->members[i])) {
            trp_suggestion_offer(&suggestion, layout->members[i]->name);
        }
    }
    if (*suggestion.hint) {
        tiled_report(tiled, TRP_NOTE, TRP_UNKNOWN_PROPERTY, property,
                     "%s has no property '%s', so it is kept in Properties%s", owner->name, name,
                     suggestion.hint);
    }
}

/* Follows a name with slashes or dots in it, and adds the name that files use to `path`. */
static const TrpProperty *find_place(Tiled *tiled, TiledNode property, const TrpClass *cls,
                                     const char *name, TrpBuffer *path, uint32_t *offset) {
    const TrpProperty *outer = NULL;
    for (const char *rest = name;; rest++) {
        size_t length = strcspn(rest, "/.");
        trp_buffer_truncate(&tiled->text, 0);
        trp_buffer_append(&tiled->text, rest, length);
        const char *part = tiled_text(tiled, &tiled->text);
        const TrpProperty *place = outer ? trp_type_member(outer->type, part)
                                         : trp_class_property(class_or_actor(tiled, cls), part);
        if (!place) {
            hint_at_property(tiled, property, cls, outer, name, part);
        }
        if (!place || !may_set(cls, outer, place)) {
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

TiledMatch trp_tiled_match(Tiled *tiled, TiledNode property, const char *name, TrpElement *actor,
                           const TrpClass *cls, TrpMap *taken) {
    TrpBuffer path = {.allocator = tiled->options->files.allocator};
    uint32_t offset = 0;
    const TrpProperty *place = find_place(tiled, property, cls, name, &path, &offset);
    TiledMatch match = TILED_UNMATCHED;
    if (place && place->type->kind == TRP_TYPE_STRUCT) {
        match = trp_tiled_value(tiled, property).type == TRP_ENTRY_CLASS ? TILED_STRUCT : match;
    } else if (place) {
        TrpElement *set = trp_element_add(tiled->prefab, actor, "set",
                                          TRP_ATTRIBUTES("name", tiled_text(tiled, &path)));
        if (write_value(tiled, place->type, property, set) && take(tiled, taken, offset)) {
            match = TILED_SET;
        } else {
            trp_element_detach(set);
        }
    }
    if (place && match == TILED_UNMATCHED) {
        tiled_report(tiled, TRP_WARNING, TRP_BAD_VALUE, property,
                     "this '%s' does not fit %s.%s, of type %s, or sets it a second time, so it is "
                     "kept in Properties; correct it in Tiled",
                     name, class_or_actor(tiled, cls)->name, trp_buffer_text(&path),
                     place->type->name);
    }
    tiled_memory(tiled, !path.failed);
    trp_buffer_free(&path);
    return match;
}
