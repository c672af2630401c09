/* Matching objects against the project: their classes, and the properties that those have. */
#include "document/xml/tree.h"
#include "import/tiled/importer.h"
#include "world/baked.h"

#include <troupe/collision.h>

/* Placing it would make the map contain itself. That can be known only when importing again. */
static bool holds_the_map(Tiled *tiled, const TrpBaked *baked) {
    const char *name = trp_element_get(trp_document_root(tiled->prefab), "name");
    const TrpClass *map = trp_class_find(tiled->project, name);
    for (uint32_t i = 0; map && i < baked->nodes.count; i++) {
        if (trp_class_is_a(baked->nodes.items[i].cls, map)) {
            return true;
        }
    }
    return false;
}

static const TrpClass *find_class(Tiled *tiled, TiledNode node, const char *name) {
    enum { MOST_SUGGESTIONS = 256 }; /* each looks at every class */
    const TrpClass *cls = trp_class_find(tiled->project, name);
    if (!cls) {
        TrpSuggestion suggestion = tiled->classes_by_name.count <= MOST_SUGGESTIONS
                                       ? trp_suggest_class(tiled->project, name)
                                       : (TrpSuggestion){0};
        if (*suggestion.hint) {
            tiled_report(tiled, TRP_NOTE, TRP_UNKNOWN_CLASS, node,
                         "the project has no class '%s', so such objects are plain actors%s", name,
                         suggestion.hint);
        }
        return NULL;
    }
    bool placeable = cls->is_actor && !cls->settings.abstract && !cls->settings.attached_in_c &&
                     cls->info != &trp_info_TrpScene;
    const TrpBaked *baked = placeable ? trp_class_baked(cls) : NULL;
    if (placeable && !baked) {
        (void)tiled_fail(tiled);
    } else if (baked && !holds_the_map(tiled, baked)) {
        return cls;
    }
    tiled_report(tiled, TRP_WARNING, TRP_NOT_SPAWNABLE, node,
                 "the class '%s' %s, so such objects are plain actors; rename one of the two", name,
                 baked ? "is or holds this map" : "is not an actor that can be placed");
    return NULL;
}

const TrpClass *trp_tiled_choose_class(Tiled *tiled, TiledNode node, const char *name) {
    if (!tiled->project || !name) {
        return NULL;
    }
    name = trp_names_add(&tiled->names, name, strlen(name));
    uint32_t known = tiled->classes_by_name.count;
    TrpMapEntry *entry =
        name ? trp_map_add(&tiled->lasting, &tiled->classes_by_name, trp_pointer_key(name)) : NULL;
    if (!tiled_memory(tiled, entry)) {
        return NULL;
    }
    if (tiled->classes_by_name.count != known) {
        entry->pointer = (void *)find_class(tiled, node, name);
    }
    return entry->pointer;
}

void trp_tiled_fit_bounds(Tiled *tiled, TrpElement *actor, const TrpClass *cls, TiledBox box) {
    const TrpBaked *baked = cls && (box.size.x > 0 || box.size.y > 0) ? cls->baked : NULL;
    uint32_t node = baked ? trp_baked_find(baked, 0, "bounds") : TRP_NO_NODE;
    if (!baked || node >= baked->count || baked->nodes.items[node].parent != 0 ||
        !trp_class_cast(TrpBoxShape, (TrpObjectClass){baked->nodes.items[node].cls}).cls) {
        return;
    }
    const TrpBoxShape *bounds = (const TrpBoxShape *)baked->nodes.items[node].image;
    float offset[] = {(float)box.center.x, bounds->super.offset.y, (float)box.center.y};
    float half[] = {(float)box.size.x / 2, bounds->half_extents.y, (float)box.size.y / 2};
    TrpElement *override =
        trp_element_add(tiled->prefab, actor, "override", TRP_ATTRIBUTES("target", "bounds"));
    trp_import_set_floats(tiled->prefab, override, "offset", offset, 3);
    trp_import_set_floats(tiled->prefab, override, "half_extents", half, 3);
}

/* ---- Values. These give false if one does not fit, and recurse only as deep as types nest. ----
 */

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

static bool write_reference(Tiled *tiled, const TrpType *type, TiledValue value,
                            TrpElement *element) {
    if (!value.object) {
        return value.number == 0 && trp_element_set(tiled->prefab, element, "value", "");
    }
    const TrpClass *cls = value.object->cls;
    return trp_class_is_a(cls ? cls : trp_class_find(tiled->project, "Actor"), type->cls) &&
           trp_element_set(tiled->prefab, element, "ref", value.object->id);
}

/* Tiled writes an enum of flags with commas between them, and no tag has a comma. */
static bool write_tags(Tiled *tiled, const TrpType *type, const char *text, TrpElement *element) {
    TrpBuffer tag = {.allocator = tiled->options->files.allocator};
    bool fits = true;
    while (fits && *(text += strspn(text, "," TRP_XML_SPACE))) {
        size_t length = strcspn(text, ",");
        trp_buffer_truncate(&tag, 0);
        trp_buffer_append(&tag, text, length);
        while (tag.length && strchr(TRP_XML_SPACE, tag.data[tag.length - 1])) {
            trp_buffer_truncate(&tag, tag.length - 1);
        }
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
        return type->kind == TRP_TYPE_REF && write_reference(tiled, type, value, element);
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

/* Follows a name with slashes or dots in it, and adds the name that files use to `path`. */
static const TrpProperty *find_place(Tiled *tiled, const TrpClass *cls, const char *name,
                                     TrpBuffer *path, uint32_t *offset) {
    const TrpProperty *place = NULL;
    for (;; name++) {
        size_t length = strcspn(name, "/.");
        trp_buffer_truncate(&tiled->text, 0);
        trp_buffer_append(&tiled->text, name, length);
        const char *part = tiled_text(tiled, &tiled->text);
        place = place ? trp_type_member(place->type, part) : trp_class_property(cls, part);
        if (!place || place->transient) {
            return NULL;
        }
        trp_buffer_format(path, "%s%s", path->length ? "." : "", place->name);
        *offset += place->offset;
        name += length;
        if (!*name || place->type->kind != TRP_TYPE_STRUCT) {
            /* The object's own place on the map decides these two. */
            return *name || trp_names_include("position rotation", trp_buffer_text(path)) ? NULL
                                                                                          : place;
        }
    }
}

TiledMatch trp_tiled_match(Tiled *tiled, TiledNode property, const char *name, TrpElement *actor,
                           const TrpClass *cls, TrpMap *taken) {
    TrpBuffer path = {.allocator = tiled->options->files.allocator};
    uint32_t offset = 0;
    const TrpProperty *place = find_place(tiled, cls, name, &path, &offset);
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
                     name, cls->name, trp_buffer_text(&path), place->type->name);
    }
    tiled_memory(tiled, !path.failed);
    trp_buffer_free(&path);
    return match;
}
