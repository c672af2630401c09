#include "definition/literal.h"

#include "reflect/bounds.h"
#include "reflect/entries.h"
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

/* An entry's value may be a whole struct. */
static bool assign_in_entry(TrpLiteralReader *reader, const TrpLiteral *member, TrpPath path,
                            void *entry) {
    TrpLiteral nameless = *member;
    nameless.name = NULL;
    return trp_literal_assign(reader, path.leaf == path.property ? &nameless : member, path, entry);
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
            done &= trp_type_is_entry(type) ? assign_in_entry(reader, member, path, value)
                                            : trp_literal_assign(reader, member, path, value);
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

/* ---- Maps ---- */

static const TrpLiteral *member_named(const TrpLiteral *literal, const char *name) {
    TRP_EACH_ITEM (member, literal->items) {
        if (member->name && strcmp(member->name, name) == 0) {
            return member;
        }
    }
    return NULL;
}

bool trp_item_is_known(TrpRegistry *registry, const TrpType *type, const char *text) {
    const TrpType *key = type->kind == TRP_TYPE_MAP      ? trp_key_member(type)->type
                         : trp_hides_unknown_items(type) ? type->item
                                                         : NULL;
    if (!key || !text || !trp_type_has_text(key) || key->kind == TRP_TYPE_STRING) {
        return true;
    }
    uint64_t room[TRP_LARGEST_SINGLE / sizeof(uint64_t)] = {0};
    bool ran_out = false;
    TrpLog quiet = trp_quiet_log(&ran_out);
    return trp_value_parse_to(&quiet, registry, (TrpStore){0}, key, text, room, "key",
                              TRP_NOWHERE) != TRP_PARSED_UNKNOWN;
}

/* Reads the item into the room just past the map's last entry. */
static bool read_entry(TrpLiteralReader *reader, const TrpLiteral *item, const TrpType *type,
                       TrpArray *map, const char *what) {
    const TrpLiteral *key = member_named(item, "key");
    if (!key) {
        return refuse(reader, item, type, what, type->ops_->form);
    }
    /* Whatever renames or copies objects looks for their addresses in `ref` alone. */
    if (trp_key_member(type)->type->kind == TRP_TYPE_REF && key->text && *key->text) {
        return refuse(reader, item, type, what,
                      "<set name=\"key\" ref=\"id\"/> inside each <item>, and its value likewise");
    }
    void *entry =
        memset((char *)map->items + (size_t)map->count * type->item->size, 0, type->item->size);
    bool done = (trp_value_start_in(reader->store, type->item, entry) ||
                 trp_out_of_memory(log_of(reader))) &&
                trp_literal_read(reader, item, type->item, entry, what);
    if (done && trp_item_is_known(reader->registry, type, key->text)) {
        if (trp_entries_admit(type, map)) {
            return true;
        }
        done = error_at(reader, item, TRP_DUPLICATE_SET,
                        "'%s' already has the key '%s'; a map holds each key once", what,
                        key->text ? key->text : key->ref);
    }
    trp_value_release(reader->store.allocator, type->item, entry);
    return done;
}

/* ---- Arrays ---- */

static bool read_item(TrpLiteralReader *reader, const TrpLiteral *item, const TrpType *type,
                      void *at, const char *what) {
    return (!trp_type_grows(type) || !type->item->plan_->has_start ||
            trp_value_start_in(reader->store, type->item, at) ||
            trp_out_of_memory(log_of(reader))) &&
           trp_literal_read(reader, item, type->item, at, what);
}

static bool read_items(TrpLiteralReader *reader, const TrpLiteral *literal, const TrpType *type,
                       void *value, const char *what) {
    size_t count = 0;
    TRP_EACH_ITEM (item, literal->items) {
        count += !item->name;
    }
    if (has_own_value(literal)) {
        return refuse(reader, literal, type, what, type->ops_->form);
    }
    if (!trp_type_grows(type) && count > type->count) {
        return refuse(reader, literal, type, what, "no more items than it holds");
    }
    uint32_t kept = literal->append ? ((TrpArray *)value)->count : 0;
    if (!(kept ? trp_value_resize(reader->store, type, value, kept + count)
               : trp_items_begin(reader->store, type, value, count))) {
        return trp_out_of_memory(log_of(reader));
    }
    if (type->kind == TRP_TYPE_MAP) {
        ((TrpArray *)value)->count = kept;
    } else if (!trp_type_grows(type)) {
        trp_value_start(type, value);
    }
    bool done = true;
    TRP_EACH_ITEM (item, literal->items) {
        if (!item->name && type->kind == TRP_TYPE_MAP) {
            done &= read_entry(reader, item, type, value, what);
        } else if (!item->name) {
            done &= read_item(reader, item, type, trp_value_part(type, value, kept).value, what);
            if (trp_item_is_known(reader->registry, type, item->text)) {
                kept++;
            } else {
                ((TrpArray *)value)->count--;
            }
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
    if (literal->append && !trp_type_grows(type)) {
        return error_at(reader, literal, TRP_BAD_VALUE,
                        "'%s' is of type %s, and only an array that grows can be appended to", what,
                        type->name);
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
    if (!trp_is_bounded(leaf)) {
        return true;
    }
    /* It is kept: C may assign any value, and whatever can be saved can be loaded. */
    bool is_outside = trp_find_out_of_bounds(leaf, leaf->type, value) == leaf;
    if (trp_find_bounded_nan(leaf, leaf->type, value) == leaf) {
        warning_at(reader, literal, TRP_BAD_VALUE, "NaN is not within the bounds of '%s'",
                   leaf->name);
    } else if (is_outside && trp_type_is_number(leaf->type)) {
        warning_at(reader, literal, TRP_BAD_VALUE, "%s is %s for '%s'", literal->text,
                   trp_number_load(leaf->type, value) < leaf->min ? "below the minimum"
                                                                  : "above the maximum",
                   leaf->name);
    } else if (is_outside) {
        warning_at(reader, literal, TRP_BAD_VALUE,
                   "'%s' holds a number that is below its minimum or above its maximum",
                   leaf->name);
    }
    return true;
}

bool trp_report_set_twice(const TrpLog *log, TrpLocation one, TrpLocation other, const char *what) {
    bool in_order = one.line != other.line ? one.line < other.line : one.column <= other.column;
    return trp_error(log, TRP_DUPLICATE_SET, in_order ? other : one,
                     "'%s' is already set on line %u; remove one of the two", what,
                     in_order ? one.line : other.line);
}
