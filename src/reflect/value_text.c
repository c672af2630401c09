/* Single values as the text that files hold. */
#include "base/number.h"
#include "reflect/channels.h"
#include "reflect/class.h"
#include "reflect/value.h"

#include <string.h>

static const char spaces[] = " \t\r\n";

static size_t write_number(char *text, const TrpType *type, const void *value) {
    switch (type->kind) {
    case TRP_TYPE_INT:
        return trp_int_write(text, trp_integer_load(type, value));
    case TRP_TYPE_UINT:
        return trp_uint_write(text, (uint64_t)trp_integer_load(type, value));
    case TRP_TYPE_FLOAT:
        return type->size == sizeof(float) ? trp_float_write(text, *(const float *)value)
                                           : trp_double_write(text, *(const double *)value);
    default: {
        size_t length = 0;
        for (uint32_t i = 0; i < type->count; i++) {
            length += trp_float_write(text + length, ((const float *)value)[i]);
            text[length++] = ' ';
        }
        return length - 1;
    }
    }
}

/* NULL for a value with no name, such as a mix of flags, which is then written as a number. */
static const char *enum_name(const TrpType *type, const void *value) {
    int64_t number = trp_integer_load(type, value);
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->enumerators[i].value == number) {
            return type->enumerators[i].name;
        }
    }
    return NULL;
}

void trp_value_write(const TrpRegistry *registry, const TrpType *type, const void *value,
                     TrpBuffer *text) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, type) ||
        !trp_check_given(&registry->log, value) || !trp_check_given(&registry->log, text)) {
        return;
    }
    const char *name = NULL;
    switch (type->kind) {
    case TRP_TYPE_BOOL:
        name = *(const bool *)value ? "true" : "false";
        break;
    case TRP_TYPE_STRING:
        trp_buffer_append(text, ((const TrpString *)value)->text,
                          ((const TrpString *)value)->length);
        return;
    case TRP_TYPE_TAG:
        name =
            ((const TrpTag *)value)->id ? trp_tag_name(registry->tags, *(const TrpTag *)value) : "";
        break;
    case TRP_TYPE_CLASS:
        name = trp_class_name(((const TrpObjectClass *)value)->cls);
        break;
    case TRP_TYPE_ENUM:
        name = enum_name(type, value);
        type = type->item;
        break;
    default:
        name = type->kind > TRP_TYPE_CLASS ? "" : NULL;
    }
    char *room = name ? NULL : trp_buffer_reserve(text, 4 * TRP_NUMBER_TEXT_SIZE);
    if (room) {
        trp_buffer_commit(text, write_number(room, type, value));
    } else if (name) {
        trp_buffer_append_text(text, name);
    }
}

typedef struct Parse {
    const TrpLog *log;
    TrpRegistry *registry;
    const TrpType *type;
    const char *text, *what;
    TrpLocation location;
} Parse;

static TrpParsed expected(const Parse *parse, const char *form) {
    (void)trp_error(parse->log, TRP_BAD_VALUE, parse->location,
                    "'%s' is of type %s, and '%.200s' is not; write %s", parse->what,
                    parse->type->name, parse->text, form);
    return TRP_PARSED_BAD;
}

static const char *skip_spaces(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) {
        text++;
    }
    return text;
}

static bool at_end(const char *rest) {
    return rest && !*skip_spaces(rest);
}

static bool same_ignoring_case(const char *a, const char *b) {
    for (; *a && (*a == *b || ((*a ^ *b) == 0x20 && (*a | 0x20) >= 'a' && (*a | 0x20) <= 'z'));
         a++) {
        b++;
    }
    return !*a && !*b;
}

static bool read_integer(const TrpType *type, const char *text, void *value) {
    int64_t number = 0;
    uint64_t positive = 0, stored = 0;
    bool is_signed = type->kind == TRP_TYPE_INT;
    const char *rest = is_signed ? trp_int_read(text, &number) : trp_uint_read(text, &positive);
    if (!at_end(rest)) {
        /* 3.0 and 1e3 are whole too, as long as a double holds them exactly. */
        double real;
        return at_end(trp_double_read(text, &real)) && fabs(real) < 0x1p53 &&
               trp_number_store(type, value, real);
    }
    number = is_signed ? number : (int64_t)positive;
    trp_integer_store(type, &stored, number);
    if (trp_integer_load(type, &stored) != number) {
        return false;
    }
    trp_integer_store(type, value, number);
    return true;
}

/* A comma may part the numbers, as long as it parts them all: "1,5 2 3" has a decimal comma. */
static bool read_floats(const char *text, uint32_t count, void *value) {
    float numbers[4];
    uint32_t commas = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *start = skip_spaces(text);
        if (i && *start == ',') {
            commas++;
            start = skip_spaces(start + 1);
        }
        if ((i && start == text) || !(text = trp_float_read(start, &numbers[i]))) {
            return false;
        }
    }
    if (!at_end(text) || (commas && commas != count - 1)) {
        return false;
    }
    memcpy(value, numbers, count * sizeof *numbers);
    return true;
}

static const char *vector_form(uint32_t count) {
    if (count == 2) {
        return "two numbers, such as 1 0.5";
    }
    return count == 3 ? "three numbers, such as 1 0.5 0" : "four numbers, such as 0 0 0 1";
}

/* Sets of channels are plain integers, in properties, variables and pins alike. */
static TrpParsed parse_integer(const Parse *parse, void *value) {
    const char *text = skip_spaces(parse->text);
    if (read_integer(parse->type, text, value)) {
        return TRP_PARSED;
    }
    if (strchr("0123456789+-.,", *text) || parse->type->size != sizeof(uint32_t) ||
        !trp_has_channels(parse->registry)) {
        return expected(parse, "a whole number in its range");
    }
    return trp_channels_read(parse->registry, parse->log, text, parse->what, parse->location, value)
               ? TRP_PARSED
               : TRP_PARSED_BAD;
}

static TrpParsed parse_float(const Parse *parse, void *value) {
    double number = 0;
    if (parse->type->size == sizeof(float)) {
        if (read_floats(parse->text, 1, value)) {
            return TRP_PARSED;
        }
    } else if (at_end(trp_double_read(skip_spaces(parse->text), &number))) {
        *(double *)value = number;
        return TRP_PARSED;
    }
    return expected(parse, "a number in its range, with a point for decimals, such as 1.5");
}

static TrpParsed parse_bool(const Parse *parse, const char *word, void *value) {
    bool yes = same_ignoring_case(word, "true") || strcmp(word, "1") == 0;
    if (!yes && !same_ignoring_case(word, "false") && strcmp(word, "0") != 0) {
        return expected(parse, "true or false");
    }
    *(bool *)value = yes;
    return TRP_PARSED;
}

static TrpParsed parse_enum(const Parse *parse, const char *word, void *value) {
    const TrpType *type = parse->type;
    const TrpEnumMember *found = NULL;
    TrpSuggestion suggestion = {.wanted = word};
    for (const TrpEnumMember *each = type->enumerators; each < type->enumerators + type->count;
         each++) {
        if (strcmp(each->name, word) == 0 || (!found && (trp_names_include(each->was, word) ||
                                                         same_ignoring_case(each->name, word)))) {
            found = each;
        }
    }
    if (found) {
        if (!same_ignoring_case(found->name, word)) {
            trp_note(parse->log, TRP_RENAMED, parse->location,
                     "%s's member '%s' is now called '%s'", type->name, word, found->name);
        }
        trp_integer_store(type, value, found->value);
    }
    if (found || read_integer(type->item, word, value)) {
        return TRP_PARSED;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        trp_suggestion_offer(&suggestion, type->enumerators[i].name);
    }
    trp_warning(parse->log, TRP_UNKNOWN_MEMBER, parse->location,
                "%s has no member '%s', so '%s' is left as it was%s", type->name, word, parse->what,
                suggestion.hint);
    return TRP_PARSED_UNKNOWN;
}

static TrpParsed parse_tag(const Parse *parse, const char *word, void *value) {
    TrpTag tag = {0};
    if (*word &&
        !(tag = trp_tag_require(parse->registry->tags, word, TRP_WARNING, parse->location)).id) {
        return TRP_PARSED_UNKNOWN;
    }
    *(TrpTag *)value = tag;
    return TRP_PARSED;
}

static TrpParsed parse_class(const Parse *parse, const char *word, void *value) {
    const TrpLog *log = parse->log;
    const TrpClass *cls = trp_class_find(parse->registry, word), *base = parse->type->cls;
    if (*word && !cls) {
        TrpSuggestion suggestion = trp_suggest_class(parse->registry, word);
        trp_warning(log, TRP_UNKNOWN_CLASS, parse->location,
                    "there is no class '%s', so '%s' is left as it was%s", word, parse->what,
                    suggestion.hint);
        return TRP_PARSED_UNKNOWN;
    }
    if (cls && !trp_class_is_a(cls, base)) {
        (void)trp_error(log, TRP_WRONG_CLASS, parse->location,
                        "'%s' takes %s or a class that %s it, and %s is not one", parse->what,
                        base->name, base->is_interface ? "implements" : "extends", cls->name);
        return TRP_PARSED_BAD;
    }
    if (cls && !trp_class_is_called(cls, word)) {
        trp_note(log, TRP_RENAMED, parse->location, "the class '%s' is now called '%s'", word,
                 cls->name);
    }
    ((TrpObjectClass *)value)->cls = cls;
    return TRP_PARSED;
}

/* The kinds that are written as one name, which may have spaces around it. */
static TrpParsed parse_word(const Parse *parse, void *value) {
    const char *word = skip_spaces(parse->text);
    size_t length = strlen(word);
    while (length && strchr(spaces, word[length - 1])) {
        length--;
    }
    if (word[length] && !(word = trp_intern_part(parse->registry, word, length))) {
        (void)trp_out_of_memory(parse->log);
        return TRP_PARSED_BAD;
    }
    switch (parse->type->kind) {
    case TRP_TYPE_BOOL:
        return parse_bool(parse, word, value);
    case TRP_TYPE_ENUM:
        return parse_enum(parse, word, value);
    case TRP_TYPE_TAG:
        return parse_tag(parse, word, value);
    default:
        return parse_class(parse, word, value);
    }
}

TrpParsed trp_value_parse_to(const TrpLog *log, TrpRegistry *registry, TrpStore store,
                             const TrpType *type, const char *text, void *value, const char *what,
                             TrpLocation location) {
    Parse parse = {log, registry, type, text, what, location};
    switch (type->kind) {
    case TRP_TYPE_INT:
    case TRP_TYPE_UINT:
        return parse_integer(&parse, value);
    case TRP_TYPE_FLOAT:
        return parse_float(&parse, value);
    case TRP_TYPE_VECTOR:
        return read_floats(text, type->count, value) ? TRP_PARSED
                                                     : expected(&parse, vector_form(type->count));
    case TRP_TYPE_STRING:
        return trp_string_assign(store, value, text, strlen(text)) || trp_out_of_memory(log)
                   ? TRP_PARSED
                   : TRP_PARSED_BAD;
    case TRP_TYPE_REF:
        return expected(&parse, "ref=\"id\" in place of value");
    case TRP_TYPE_STRUCT:
        return expected(&parse, "a <set> for each of its members");
    default:
        return type->kind <= TRP_TYPE_CLASS ? parse_word(&parse, value)
                                            : expected(&parse, "an <item> for each of its items");
    }
}
