#include "definition/literal.h"

#include "reflect/bounds.h"
#include "reflect/struct_hooks.h"

static const TrpLog *log_of(const TrpLiteralReader *reader) {
    return reader->log ? reader->log : &reader->registry->log;
}

#define error_at(reader, literal, code, ...) \
    trp_error(log_of(reader), code, (literal)->location, __VA_ARGS__)
#define warning_at(reader, literal, code, ...) \
    trp_warning(log_of(reader), code, (literal)->location, __VA_ARGS__)

static bool refuse(const TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                   const char *what, const char *form) {
    return error_at(reader, literal, TRP_BAD_VALUE, "'%s' is of type %s; write %s", what,
                    type->name, form);
}

/* Leaves `*cls` NULL unless the literal has a `ref` that leads somewhere. */
static bool find_target(const TrpLiteralReader *reader, const TrpLiteral *literal,
                        TrpHandle *handle, const TrpClass **cls) {
    bool has_address = literal->ref && *literal->ref;
    *cls = has_address && reader->find ? reader->find(reader->user, literal, handle) : NULL;
    return !has_address || reader->find ||
           error_at(reader, literal, TRP_BAD_VALUE, "a ref cannot stand here; use a variable");
}

static bool read_ref(const TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                     TrpHandle *value, const char *what) {
    if (literal->text ? *literal->text || literal->ref : !literal->ref) {
        return refuse(reader, literal, type, what, "ref=\"id\", or value=\"\" to clear it");
    }
    TrpHandle handle = 0;
    const TrpClass *cls;
    if (!find_target(reader, literal, &handle, &cls)) {
        return false;
    }
    *value = cls ? trp_ref_fit(type, handle, &cls->kind) : 0;
    return !cls || *value || trp_base_is_unknown(cls) ||
           error_at(reader, literal, TRP_WRONG_CLASS, "'%s' must refer to a %s, and '%s' is a %s",
                    what, type->cls->name, literal->ref, cls->name);
}

/* A binding that is unknown is left with no function. */
static bool read_binding(const TrpLiteralReader *reader, const TrpLiteral *literal,
                         const TrpType *type, TrpBinding *binding, const char *what) {
    const TrpClass *cls;
    if (!literal->text || !literal->ref) {
        return refuse(reader, literal, type, what, "<item ref=\"listener\" value=\"function\"/>");
    }
    if (!find_target(reader, literal, &binding->listener.handle, &cls)) {
        return false;
    }
    binding->function =
        cls ? trp_class_require_function(cls, literal->text,
                                         TRP_AS_WARNING(log_of(reader), literal->location))
            : NULL;
    return !binding->function || trp_function_can_listen(binding->function, type->signature) ||
           error_at(reader, literal, TRP_BAD_SIGNATURE,
                    "%s's '%s' cannot listen to '%s'; it must give nothing, and take the "
                    "event's parameters or the first few of them",
                    cls ? cls->name : "", literal->text, what);
}

static bool read_text(const TrpLiteralReader *reader, const TrpLiteral *literal,
                      const TrpType *type, void *value, const char *what) {
    if (!literal->text || literal->ref || (literal->is_string && type->kind != TRP_TYPE_STRING)) {
        return refuse(reader, literal, type, what, "value=\"...\", and no ref");
    }
    const TrpClass *named =
        type->kind == TRP_TYPE_CLASS ? trp_class_find(reader->registry, literal->text) : NULL;
    if (named && trp_base_is_unknown(named) && !trp_class_is_a(named, type->cls)) {
        return true; /* with its base here it may well fit, and its own file draws the warning */
    }
    return trp_value_parse_to(log_of(reader), reader->registry, reader->store, type, literal->text,
                              value, what, literal->location) != TRP_PARSED_BAD;
}

static bool has_own_value(const TrpLiteral *literal) {
    return (literal->text && *literal->text) || literal->ref;
}

static bool read_members(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                         void *value) {
    TrpRegistry *registry = reader->registry;
    TrpMap set_by = {0}; /* by offset plus one */
    bool done = true;
    TRP_EACH_ITEM (member, literal->items) {
        TrpPath path = {0};
        done &= !member->name || trp_literal_find(reader, member, NULL, type, &path);
        if (!path.leaf) {
            continue;
        }
        TrpMapEntry *entry = trp_map_add(&registry->allocator, &set_by, path.offset + 1u);
        if (!entry) {
            done = trp_out_of_memory(log_of(reader));
        } else if (entry->pointer) {
            done = trp_report_set_twice(log_of(reader), ((TrpLiteral *)entry->pointer)->location,
                                        member->location, path.leaf->name);
        } else {
            entry->pointer = member;
            done &= trp_literal_assign(reader, member, path, value);
        }
    }
    trp_map_free(&registry->allocator, &set_by);
    return done;
}

static bool read_struct(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                        void *value, const char *what) {
    const TrpProperty *meant = type->hooks ? trp_type_member(type, type->hooks->written) : NULL;
    bool done = !has_own_value(literal) ? read_members(reader, literal, type, value)
                : meant
                    ? read_text(reader, literal, meant->type, (char *)value + meant->offset, what)
                    : refuse(reader, literal, type, what, "a <set> inside it for each member");
    trp_struct_fill(type, value);
    return done;
}

static bool read_items(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                       void *value, const char *what) {
    size_t count = 0;
    TRP_EACH_ITEM (item, literal->items) {
        count += !item->name;
    }
    if (has_own_value(literal)) {
        return refuse(reader, literal, type, what, "an <item> for each of its items");
    }
    if (!trp_type_grows(type) && count > type->count) {
        return refuse(reader, literal, type, what, "no more items than it holds");
    }
    if (!trp_items_begin(reader->store, type, value, count)) {
        return trp_out_of_memory(log_of(reader));
    }
    trp_value_start(type, value);
    char *at = trp_value_items(type, value).items;
    bool done = true;
    TRP_EACH_ITEM (item, literal->items) {
        if (!item->name) {
            done &= trp_literal_read(reader, item, type->item, at, what);
            at += type->item->size;
        }
    }
    return (trp_items_end(reader->store, type, value) || trp_out_of_memory(log_of(reader))) && done;
}

bool trp_literal_read(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                      void *value, const char *what) {
    bool is_struct = type->kind == TRP_TYPE_STRUCT, is_array = trp_type_has_items(type);
    TRP_EACH_ITEM (item, literal->items) {
        if (!(item->name ? is_struct : is_array)) {
            warning_at(reader, item, TRP_UNKNOWN_MARKUP, "<%s> means nothing in a value of type %s",
                       item->name ? "set" : "item", type->name);
        }
    }
    if (is_struct) {
        return read_struct(reader, literal, type, value, what);
    }
    if (is_array) {
        return read_items(reader, literal, type, value, what);
    }
    if (type->kind == TRP_TYPE_BINDING) {
        return read_binding(reader, literal, type, value, what);
    }
    return type->kind == TRP_TYPE_REF ? read_ref(reader, literal, type, value, what)
                                      : read_text(reader, literal, type, value, what);
}

bool trp_literal_find(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpClass *cls,
                      const TrpType *layout, TrpPath *path) {
    const char *name = literal->name;
    if (!*name) {
        return error_at(reader, literal, TRP_BAD_DOCUMENT, "<set> needs name=\"...\"");
    }
    /* A scene sets the same few properties over and over, so recent ones are cached. */
    size_t mixed =
        (uintptr_t)layout / 8 % 251 + 5u * (unsigned char)name[0] + (unsigned char)name[1];
    TrpRecentPath *recent = &reader->recent[mixed % TRP_COUNT(reader->recent)];
    if (recent->layout == layout && strcmp(recent->name, name) == 0) {
        *path = recent->path;
    } else if (trp_path_find(reader->registry, cls, layout, name, path,
                             TRP_AS_WARNING(log_of(reader), literal->location))) {
        *recent = (TrpRecentPath){layout, name, *path};
    } else {
        path->leaf = NULL;
        return true;
    }
    if (path->property->was || path->leaf->was) {
        trp_path_note_renamed(log_of(reader), layout->name, name, *path, literal->location);
    }
    return true;
}

bool trp_literal_assign(TrpLiteralReader *reader, const TrpLiteral *literal, TrpPath path,
                        void *owner) {
    const TrpProperty *leaf = path.leaf;
    void *value = (char *)owner + path.offset;
    if (literal->name && leaf->type->kind == TRP_TYPE_STRUCT && !leaf->type->hooks) {
        return refuse(reader, literal, leaf->type, leaf->name,
                      "a <set> for each member, with a dot, as in stats.armor");
    }
    if (!trp_literal_read(reader, literal, leaf->type, value, leaf->name)) {
        return false;
    }
    trp_struct_fill(path.property->type, (char *)owner + path.property->offset);
    double number = trp_type_is_number(leaf->type) ? trp_number_load(leaf->type, value) : NAN;
    /* A float is compared with its bound as a float holds it: 0.1f is more than 0.1. */
    bool is_float = leaf->type->kind == TRP_TYPE_FLOAT && leaf->type->size == sizeof(float);
    if (trp_is_bounded(leaf) && trp_find_bounded_nan(leaf, leaf->type, value) == leaf) {
        warning_at(reader, literal, TRP_BAD_VALUE, "NaN is not within the bounds of '%s'",
                   leaf->name);
    } else if (number < (is_float ? (float)leaf->min : leaf->min) ||
               number > (is_float ? (float)leaf->max : leaf->max)) {
        /* It is kept: C may assign any value, and whatever can be saved can be loaded. */
        warning_at(reader, literal, TRP_BAD_VALUE, "%s is %s for '%s'", literal->text,
                   number < leaf->min ? "below the minimum" : "above the maximum", leaf->name);
    }
    return true;
}

bool trp_report_set_twice(const TrpLog *log, TrpLocation one, TrpLocation other, const char *what) {
    bool in_order = one.line != other.line ? one.line < other.line : one.column <= other.column;
    return trp_error(log, TRP_DUPLICATE_SET, in_order ? other : one,
                     "'%s' is already set on line %u; remove one of the two", what,
                     in_order ? one.line : other.line);
}
