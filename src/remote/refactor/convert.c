#include "remote/refactor/convert.h"

#include "base/number.h"
#include "reflect/entries.h"
#include "remote/markup.h"
#include "xml/tree.h"

/* Room for any single value but a string. */
typedef union Single {
    float numbers[TRP_LARGEST_SINGLE / sizeof(float)];
    double number;
    TrpObjectClass cls;
} Single;

typedef struct Conversion {
    TrpSurvey *survey;
    TrpDocument *document; /* NULL in a trial */
} Conversion;

static TrpConverted convert(const Conversion *conversion, TrpElement *element, const TrpType *from,
                            const TrpType *to);

const TrpType *trp_type_at(TrpSurvey *survey, const TrpType *type, const char *path) {
    while (type && *path) {
        path += *path == '.';
        size_t length = strcspn(path, ".");
        const char *name = trp_names_find(&survey->registry->names, path, length);
        const TrpProperty *member =
            name && type->kind == TRP_TYPE_STRUCT ? trp_type_member(type, name) : NULL;
        type = member ? member->type : NULL;
        path += length;
    }
    return type;
}

/* ---- Single values ---- */

static TrpParsed parse(const Conversion *conversion, const TrpType *type, const char *text,
                       Single *value) {
    TrpEditor *editor = conversion->survey->editor;
    json_t *outer = editor->sink;
    editor->sink = NULL;
    TrpParsed parsed = trp_value_parse(conversion->survey->registry, (TrpStore){0}, type, text,
                                       value, "", TRP_NOWHERE);
    editor->sink = outer;
    return parsed;
}

static void write_single(const Conversion *conversion, TrpElement *element, const TrpType *type,
                         const Single *value) {
    TrpBuffer text = trp_editor_buffer(conversion->survey->editor);
    if (conversion->document) {
        trp_value_write(conversion->survey->registry, type, value, &text);
        conversion->document->failed |=
            text.failed && !trp_editor_ran_out(conversion->survey->editor);
        trp_element_set(conversion->document, element, "value", trp_buffer_text(&text));
    }
    trp_buffer_free(&text);
}

static void write_zero(const Conversion *conversion, TrpElement *element, const TrpType *type) {
    Single zero = {{0}};
    if (conversion->document) {
        trp_markup_clear_value(conversion->document, element);
    }
    if (trp_type_has_text(type) || type->kind == TRP_TYPE_REF) {
        trp_value_start(type, &zero);
        write_single(conversion, element, type, &zero);
    }
}

static bool counts(const TrpType *type) {
    return type && (type->kind == TRP_TYPE_BOOL || type->kind == TRP_TYPE_ENUM);
}

/* A bool and an enum's member stand for their numbers. */
static bool convert_count(const Conversion *conversion, const char *text, const TrpType *from,
                          const TrpType *to, Single *value) {
    char number[TRP_NUMBER_TEXT_SIZE];
    Single given = {{0}};
    if (parse(conversion, from, text, &given) != TRP_PARSED) {
        return false;
    }
    if (counts(from)) {
        trp_int_write(number, trp_integer_load(from, &given));
    } else {
        trp_double_write(number, trp_number_load(from, &given));
    }
    return parse(conversion, to, number, value) == TRP_PARSED;
}

/* A longer vector gets zeros, and a shorter one may drop only zeros. */
static bool resize_vector(const Conversion *conversion, const char *text, const TrpType *from,
                          const TrpType *to, Single *value) {
    bool fits = !trp_type_is(from, TRP_ROTATION) && !trp_type_is(to, TRP_ROTATION) &&
                parse(conversion, from, text, value) == TRP_PARSED;
    for (uint32_t i = to->count; i < from->count; i++) {
        fits = fits && value->numbers[i] == 0;
    }
    return fits;
}

static bool convert_text(const Conversion *conversion, TrpElement *element, const TrpType *from,
                         const TrpType *to) {
    const char *text = trp_element_get(element, "value");
    if (to->kind == TRP_TYPE_STRING || !text) {
        return to->kind == TRP_TYPE_STRING && (text || trp_element_get(element, "hex"));
    }
    Single value = {{0}};
    bool converts;
    if (from && from->kind != to->kind && (counts(from) || counts(to)) &&
        (counts(from) || trp_type_is_number(from)) && (counts(to) || trp_type_is_number(to))) {
        converts = convert_count(conversion, text, from, to, &value);
    } else if (from && from->kind == TRP_TYPE_VECTOR && to->kind == TRP_TYPE_VECTOR &&
               from->count != to->count) {
        converts = resize_vector(conversion, text, from, to, &value);
    } else {
        /* A class or a tag that is missing draws the same warning as before. */
        const TrpClass *named =
            to->kind == TRP_TYPE_CLASS ? trp_class_find(conversion->survey->registry, text) : NULL;
        TrpParsed parsed = named && trp_base_is_unknown(named)
                               ? TRP_PARSED_UNKNOWN
                               : parse(conversion, to, text, &value);
        return parsed == TRP_PARSED || (parsed == TRP_PARSED_UNKNOWN && from &&
                                        from->kind == to->kind && to->kind != TRP_TYPE_ENUM);
    }
    if (converts) {
        write_single(conversion, element, to, &value);
    }
    return converts;
}

/* One whose target is not known is left for baking to warn of. */
static bool reference_fits(const Conversion *conversion, const TrpElement *element,
                           const TrpType *to) {
    const char *address = trp_element_get(element, "ref");
    if (!address || !*address) {
        return address || trp_text_is(trp_element_get(element, "value"), "");
    }
    const TrpClass *cls = trp_survey_class_at(conversion->survey, address);
    return !cls || trp_base_is_unknown(cls) || trp_class_is_a(cls, to->cls);
}

/* ---- Structs and lists ---- */

static TrpConverted convert_members(const Conversion *conversion, TrpElement *element,
                                    const TrpType *from, const TrpType *to) {
    TrpConverted outcome = TRP_CONVERTED_WHOLE;
    for (TrpElement *set = element->first_child, *next; set; set = next) {
        const char *name = set->kind == TRP_XML_SET ? trp_element_get(set, "name") : NULL;
        const TrpType *was = name ? trp_type_at(conversion->survey, from, name) : NULL;
        const TrpType *is = name ? trp_type_at(conversion->survey, to, name) : NULL;
        TrpConverted own = is    ? convert(conversion, set, was, is)
                           : was ? TRP_NOT_CONVERTED
                                 : TRP_CONVERTED_WHOLE;
        next = set->next;
        outcome = own == TRP_CONVERTED_WHOLE ? outcome : TRP_CONVERTED_IN_PART;
        trp_element_detach(own == TRP_NOT_CONVERTED && conversion->document ? set : NULL);
    }
    return outcome;
}

static size_t count_children(const TrpElement *element, TrpElementKind kind) {
    size_t count = 0;
    TRP_EACH_CHILD_TAG (child, element) {
        count += child->kind == kind;
    }
    return count;
}

/* The items keep their positions, as they do when one cannot be read. */
static TrpConverted convert_items(const Conversion *conversion, TrpElement *element,
                                  const TrpType *from, const TrpType *to) {
    if (!trp_type_grows(to) && count_children(element, TRP_XML_ITEM) > to->count) {
        return TRP_NOT_CONVERTED;
    }
    TrpConverted outcome = TRP_CONVERTED_WHOLE;
    TRP_EACH_CHILD_TAG (item, element) {
        TrpConverted own = item->kind == TRP_XML_ITEM
                               ? convert(conversion, item, from ? from->item : NULL, to->item)
                               : TRP_CONVERTED_WHOLE;
        outcome = own == TRP_CONVERTED_WHOLE ? outcome : TRP_CONVERTED_IN_PART;
        if (own == TRP_NOT_CONVERTED) {
            write_zero(conversion, item, to->item);
        }
    }
    return outcome;
}

/* Two keys must not become one, so they keep their type or become text. */
static bool keeps_keys(const TrpType *from, const TrpType *to) {
    const TrpType *was = trp_key_member(from)->type, *is = trp_key_member(to)->type;
    return was == is || trp_type_accepts(is, was) ||
           (is->kind == TRP_TYPE_STRING && trp_type_has_text(was)) ||
           (is->kind == was->kind && trp_type_is_number(is) && is->size > was->size);
}

static TrpConverted convert_entries(const Conversion *conversion, TrpElement *element,
                                    const TrpType *from, const TrpType *to) {
    if (from && !keeps_keys(from, to)) {
        return TRP_NOT_CONVERTED;
    }
    const TrpType *was = from ? trp_value_member(from)->type : NULL;
    const TrpType *is = trp_value_member(to)->type;
    TrpConverted outcome = TRP_CONVERTED_WHOLE;
    TRP_EACH_CHILD_TAG (item, element) {
        bool is_short = trp_element_get(item, "key") != NULL;
        TrpConverted own =
            !is_short ? convert_members(conversion, item, from ? from->item : NULL, to->item)
            : item->first_child || item->attribute_count > 1 ? convert(conversion, item, was, is)
                                                             : TRP_CONVERTED_WHOLE;
        outcome = own == TRP_CONVERTED_WHOLE ? outcome : TRP_CONVERTED_IN_PART;
        if (own == TRP_NOT_CONVERTED) {
            write_zero(conversion, item, is);
        }
    }
    return outcome;
}

static bool has_key(const TrpElement *item) {
    TRP_EACH_CHILD_TAG (set, item) {
        if (trp_text_is(trp_element_get(set, "name"), "key")) {
            return true;
        }
    }
    return trp_element_get(item, "key") != NULL;
}

/* Moves the value, and the children other than `to` itself. */
static void move_value(TrpDocument *document, TrpElement *from, TrpElement *to) {
    static const char *const holders[] = {"value", "ref", "hex"};
    for (size_t i = 0; i < TRP_COUNT(holders); i++) {
        trp_element_set(document, to, holders[i], trp_element_get(from, holders[i]));
        trp_element_set(document, from, holders[i], NULL);
    }
    while (from->first_child && from->first_child != to &&
           trp_element_move(document, from->first_child, to, NULL)) {
    }
}

/* Empty text, or a null, becomes an empty list. */
static TrpConverted wrap_in_list(const Conversion *conversion, TrpElement *element,
                                 const TrpType *from, const TrpType *to) {
    if (trp_text_is(trp_element_get(element, "value"), "")) {
        write_zero(conversion, element, to);
        return TRP_CONVERTED_WHOLE;
    }
    TrpConverted outcome = convert(conversion, element, from, to->item);
    if (conversion->document && outcome != TRP_NOT_CONVERTED) {
        move_value(conversion->document, element,
                   trp_element_add(conversion->document, element, "item", NULL));
    }
    return outcome;
}

/* An object's <set> gives a struct's members one by one, so it cannot take a whole struct. */
static TrpConverted take_only_item(const Conversion *conversion, TrpElement *element,
                                   const TrpType *from, const TrpType *to) {
    TrpElement *item = trp_element_child(element, "item");
    bool is_on_object = element->kind == TRP_XML_SET && element->parent->kind != TRP_XML_NODE;
    if (count_children(element, TRP_XML_ITEM) > 1 ||
        (is_on_object && to->kind == TRP_TYPE_STRUCT)) {
        return TRP_NOT_CONVERTED;
    }
    if (!item) {
        write_zero(conversion, element, to);
        return TRP_CONVERTED_WHOLE;
    }
    TrpConverted outcome = convert(conversion, item, from ? from->item : NULL, to);
    if (conversion->document && outcome != TRP_NOT_CONVERTED) {
        move_value(conversion->document, item, element);
        trp_element_detach(item);
    }
    return outcome;
}

static TrpConverted convert(const Conversion *conversion, TrpElement *element, const TrpType *from,
                            const TrpType *to) {
    if (from == to) {
        return TRP_CONVERTED_WHOLE;
    }
    bool has_text = trp_element_get(element, "value") || trp_element_get(element, "ref") ||
                    trp_element_get(element, "hex");
    bool was_struct =
        from ? from->kind == TRP_TYPE_STRUCT : count_children(element, TRP_XML_SET) > 0;
    bool was_list = from ? trp_type_has_items(from) : !has_text && !was_struct;
    const TrpElement *first = trp_element_child(element, "item");
    bool was_map = from ? from->kind == TRP_TYPE_MAP
                        : first && (to->kind == TRP_TYPE_MAP ? has_key(first)
                                                             : !!trp_element_get(first, "key"));
    if (to->kind == TRP_TYPE_MAP && was_map) {
        return convert_entries(conversion, element, from, to);
    }
    if (to->kind == TRP_TYPE_MAP || was_map) {
        bool is_empty = was_list && !first && trp_type_grows(to);
        return is_empty ? TRP_CONVERTED_WHOLE : TRP_NOT_CONVERTED;
    }
    if (trp_set_appends(element) && !trp_type_grows(to)) {
        return TRP_NOT_CONVERTED;
    }
    /* With no type to go by, only the markup could bound the depth. */
    if (!from && was_list && !trp_type_has_items(to)) {
        return TRP_NOT_CONVERTED;
    }
    if (was_list || trp_type_has_items(to)) {
        return (!was_list                ? wrap_in_list
                : trp_type_has_items(to) ? convert_items
                                         : take_only_item)(conversion, element, from, to);
    }
    if (was_struct || to->kind == TRP_TYPE_STRUCT) {
        return was_struct && to->kind == TRP_TYPE_STRUCT
                   ? convert_members(conversion, element, from, to)
                   : TRP_NOT_CONVERTED;
    }
    bool converts = to->kind == TRP_TYPE_REF
                        ? reference_fits(conversion, element, to)
                        : trp_type_has_text(to) && !trp_element_get(element, "ref") &&
                              convert_text(conversion, element, from, to);
    return converts ? TRP_CONVERTED_WHOLE : TRP_NOT_CONVERTED;
}

TrpConverted trp_convert_value(TrpSurvey *survey, TrpDocument *document, TrpElement *element,
                               const TrpType *from, const TrpType *to) {
    return convert(&(Conversion){survey, document}, element, from, to);
}
