#include "project/value_read.h"
#include "reflect/bounds.h"

#include "project/project.h"

static bool out_of_memory(const TrpValueReader *reader) {
    return trp_out_of_memory(&reader->registry->log);
}

static bool refuse(const TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                   const char *what, const char *form) {
    return trp_error_at(reader->document, element, TRP_BAD_VALUE, "'%s' is of type %s; write %s",
                        what, type->name, form);
}

/* Leaves `*cls` NULL unless the element has a `ref` that leads somewhere. */
static bool find_target(TrpValueReader *reader, const TrpElement *element, TrpHandle *handle,
                        const TrpClass **cls) {
    const char *address = trp_element_get(element, "ref");
    *cls = NULL;
    if (address && *address && !reader->find) {
        return trp_error_at(reader->document, element, TRP_BAD_VALUE,
                            "a ref cannot stand here; use a variable");
    }
    if (address && *address) {
        *cls = reader->find(reader, element, address, handle);
        reader->unknowns += !*cls;
    }
    return true;
}

static bool read_ref(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                     TrpHandle *value, const char *what) {
    const char *text = trp_element_get(element, "value"),
               *address = trp_element_get(element, "ref");
    if (text ? *text || address : !address) {
        return refuse(reader, element, type, what, "ref=\"id\", or value=\"\" to clear it");
    }
    TrpHandle handle = 0;
    const TrpClass *cls;
    if (!find_target(reader, element, &handle, &cls)) {
        return false;
    }
    *value = cls ? trp_ref_fit(type, handle, &cls->kind) : 0;
    reader->unknowns += cls && !*value;
    return !cls || *value || trp_base_is_unknown(cls) ||
           trp_error_at(reader->document, element, TRP_WRONG_CLASS,
                        "'%s' must refer to a %s, and '%s' is a %s", what, type->cls->name, address,
                        cls->name);
}

/* A binding that is unknown is left with no function. */
static bool read_binding(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                         TrpBinding *binding, const char *what) {
    const char *name = trp_element_get(element, "value");
    const TrpClass *cls;
    if (!name || !trp_element_get(element, "ref")) {
        return refuse(reader, element, type, what, "<item ref=\"listener\" value=\"function\"/>");
    }
    if (!find_target(reader, element, &binding->listener.handle, &cls)) {
        return false;
    }
    binding->function =
        cls ? trp_class_require_function(cls, name, TRP_WARNING,
                                         trp_element_location(reader->document, element))
            : NULL;
    reader->unknowns += cls && !binding->function;
    return !binding->function || trp_function_can_listen(binding->function, type->signature) ||
           trp_error_at(reader->document, element, TRP_BAD_SIGNATURE,
                        "%s's '%s' cannot listen to '%s'; it must give nothing, and take the "
                        "event's parameters or the first few of them",
                        cls ? cls->name : "", name, what);
}

static bool read_text(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                      void *value, const char *what) {
    const char *text = trp_element_get(element, "value");
    if (type->kind == TRP_TYPE_STRING &&
        !trp_element_get_string(reader->document, element, &reader->scratch, &text)) {
        return false;
    }
    if (!text || trp_element_get(element, "ref")) {
        return refuse(reader, element, type, what, "value=\"...\", and no ref");
    }
    const TrpClass *named =
        type->kind == TRP_TYPE_CLASS ? trp_class_find(reader->registry, text) : NULL;
    if (named && trp_base_is_unknown(named) && !trp_class_is_a(named, type->cls)) {
        reader->unknowns++;
        return true; /* with its base here it may well fit, and its own file draws the warning */
    }
    TrpParsed parsed = trp_value_parse(reader->registry, reader->store, type, text, value, what,
                                       trp_element_location(reader->document, element));
    reader->unknowns += parsed == TRP_PARSED_UNKNOWN;
    return parsed != TRP_PARSED_BAD;
}

static bool has_own_value(const TrpElement *element) {
    const char *text = trp_element_get(element, "value");
    return (text && *text) || trp_element_get(element, "ref") || trp_element_get(element, "hex");
}

static bool read_members(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                         void *value) {
    TrpMap set_by = {0}; /* by offset plus one */
    bool done = true;
    TRP_EACH_CHILD_TAG (set, element) {
        TrpPath path = {0};
        if (set->kind == TRP_XML_SET) {
            done &= trp_set_find(reader, set, NULL, type, &path);
        }
        TrpMapEntry *entry =
            path.leaf ? trp_map_add(&reader->registry->allocator, &set_by, path.offset + 1u) : NULL;
        if (entry && entry->pointer) {
            done = trp_report_set_twice(reader->document, entry->pointer, set, path.leaf->name);
        } else if (entry) {
            entry->pointer = set;
            done &= trp_set_read(reader, set, path, value);
        } else if (path.leaf) {
            done = out_of_memory(reader);
        }
    }
    trp_map_free(&reader->registry->allocator, &set_by);
    return done;
}

static bool read_items(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                       void *value, const char *what) {
    size_t count = 0;
    TRP_EACH_CHILD_TAG (item, element) {
        count += item->kind == TRP_XML_ITEM;
    }
    if (has_own_value(element)) {
        return refuse(reader, element, type, what, "an <item> for each of its items");
    }
    if (!trp_type_grows(type) && count > type->count) {
        return refuse(reader, element, type, what, "no more items than it holds");
    }
    trp_value_release(reader->store.allocator, type, value);
    memset(value, 0, type->size);
    if (trp_type_grows(type) && !trp_value_resize(reader->store, type, value, count)) {
        return out_of_memory(reader);
    }
    trp_value_start(type, value);
    char *at = trp_value_items(type, value).items;
    bool done = true;
    TRP_EACH_CHILD_TAG (item, element) {
        if (item->kind == TRP_XML_ITEM) {
            trp_check_own_attributes(reader->document, item);
            done &= trp_value_read(reader, item, type->item, at, what);
            at += type->item->size;
        }
    }
    return (type->kind < TRP_TYPE_TAGS || trp_set_tidy(reader->store.allocator, type, value) ||
            out_of_memory(reader)) &&
           done;
}

bool trp_value_read(TrpValueReader *reader, const TrpElement *element, const TrpType *type,
                    void *value, const char *what) {
    bool is_struct = type->kind == TRP_TYPE_STRUCT, is_array = type->kind > TRP_TYPE_STRUCT;
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        if (!(is_struct && child->kind == TRP_XML_SET) &&
            !(is_array && child->kind == TRP_XML_ITEM)) {
            trp_warn_of_markup(reader->document, child);
        }
    }
    if (is_struct) {
        return element->kind != TRP_XML_SET && !has_own_value(element)
                   ? read_members(reader, element, type, value)
                   : refuse(reader, element, type, what,
                            element->kind == TRP_XML_SET
                                ? "a <set> for each member, with a dot, as in stats.armor"
                                : "a <set> inside it for each member");
    }
    if (is_array) {
        return read_items(reader, element, type, value, what);
    }
    if (type->kind == TRP_TYPE_BINDING) {
        return read_binding(reader, element, type, value, what);
    }
    return type->kind == TRP_TYPE_REF ? read_ref(reader, element, type, value, what)
                                      : read_text(reader, element, type, value, what);
}

/* A file sets the same few properties over and over. */
static bool find_path(TrpValueReader *reader, const char *name, const TrpClass *cls,
                      const TrpType *layout, TrpPath *path, TrpLocation location) {
    size_t mixed =
        (uintptr_t)layout / 8 % 251 + 5u * (unsigned char)name[0] + (unsigned char)name[1];
    TrpRecentPath *recent = &reader->recent[mixed % TRP_COUNT(reader->recent)];
    if (recent->layout == layout && strcmp(recent->name, name) == 0) {
        *path = recent->path;
        return true;
    }
    if (!trp_path_find(reader->registry, cls, layout, name, path, TRP_WARNING, location)) {
        return false;
    }
    *recent = (TrpRecentPath){layout, name, *path};
    return true;
}

bool trp_set_find(TrpValueReader *reader, const TrpElement *set, const TrpClass *cls,
                  const TrpType *layout, TrpPath *path) {
    const char *name = trp_require_attribute(reader->document, set, "name");
    TrpLocation location = trp_element_location(reader->document, set);
    trp_check_own_attributes(reader->document, set);
    if (!name || !find_path(reader, name, cls, layout, path, location)) {
        *path = (TrpPath){0};
        reader->unknowns++;
        return name != NULL;
    }
    if (path->property->was || path->leaf->was) {
        trp_path_note_renamed(reader->registry, layout->name, name, *path, location);
    }
    return true;
}

bool trp_set_read(TrpValueReader *reader, const TrpElement *element, TrpPath path, void *owner) {
    const TrpProperty *leaf = path.leaf;
    void *value = (char *)owner + path.offset;
    if (!trp_value_read(reader, element, leaf->type, value, leaf->name)) {
        return false;
    }
    double number = trp_type_is_number(leaf->type) ? trp_number_load(leaf->type, value) : NAN;
    /* A float is compared with its bound as a float holds it: 0.1f is more than 0.1. */
    bool is_float = leaf->type->kind == TRP_TYPE_FLOAT && leaf->type->size == sizeof(float);
    if (trp_is_bounded(leaf) && trp_find_bounded_nan(leaf, leaf->type, value) == leaf) {
        trp_warning_at(reader->document, element, TRP_BAD_VALUE,
                       "NaN is not within the bounds of '%s'", leaf->name);
    } else if (number < (is_float ? (float)leaf->min : leaf->min) ||
               number > (is_float ? (float)leaf->max : leaf->max)) {
        /* It is kept: C may assign any value, and whatever can be saved can be loaded. */
        trp_warning_at(reader->document, element, TRP_BAD_VALUE, "%s is %s for '%s'",
                       trp_element_get(element, "value"),
                       number < leaf->min ? "below the minimum" : "above the maximum", leaf->name);
    }
    return true;
}

bool trp_report_set_twice(const TrpDocument *document, const TrpElement *first,
                          const TrpElement *again, const char *what) {
    return trp_error_at(document, again, TRP_DUPLICATE_SET,
                        "'%s' is already set on line %u; remove one of the two", what, first->line);
}
