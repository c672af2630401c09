#include "remote/conditions.h"

#include "base/number.h"
#include "graph/running.h"
#include "reflect/value.h"
#include "remote/text.h"

enum { LONGEST_WORD = 255, LONGEST_CONDITION = 1000 };
enum { BELOW = 1, SAME = 2, ABOVE = 4, UNORDERED = 8 };

static const struct Operator {
    const char *symbol;
    unsigned outcomes; /* that make it true */
} operators[] = {{"==", SAME},         {"!=", BELOW | ABOVE | UNORDERED},
                 {"<=", BELOW | SAME}, {">=", ABOVE | SAME},
                 {"<", BELOW},         {">", ABOVE},
                 {"=", SAME}};

typedef struct Test {
    char name[LONGEST_WORD + 1], value[LONGEST_WORD + 1];
    const struct Operator *compares; /* NULL for a name alone, which must not be zero */
    bool ends_group;                 /* `or` or the end follows */
} Test;

/* ---- Reading ---- */

static void skip_spaces(const char **text) {
    *text += strspn(*text, " \t");
}

/* A quoted text, or else all up to a space or an operator. */
static bool read_word(const char **text, char *word) {
    char quote[2] = {**text == '"' || **text == '\'' ? **text : '\0'};
    const char *start = *text + (*quote != '\0');
    size_t length = strcspn(start, *quote ? quote : " \t=!<>&|()");
    if (length > LONGEST_WORD || (*quote ? !start[length] : !length)) {
        return false;
    }
    memcpy(word, start, length);
    word[length] = '\0';
    *text = start + length + (*quote != '\0');
    skip_spaces(text);
    return true;
}

static bool take(const char **text, const char *symbol, bool is_word) {
    size_t length = strlen(symbol);
    if (strncmp(*text, symbol, length) != 0 || (is_word && (*text)[length] != ' ')) {
        return false;
    }
    *text += length;
    skip_spaces(text);
    return true;
}

/* Reads one test, and the word that joins it to the next. */
static bool read_test(const char **text, Test *test) {
    skip_spaces(text);
    test->compares = NULL;
    if (!read_word(text, test->name)) {
        return false;
    }
    for (size_t i = 0; !test->compares && i < TRP_COUNT(operators); i++) {
        test->compares = take(text, operators[i].symbol, false) ? &operators[i] : NULL;
    }
    if (test->compares && !read_word(text, test->value)) {
        return false;
    }
    test->ends_group = true;
    if (!**text) {
        return true;
    }
    test->ends_group = take(text, "or", true) || take(text, "||", false);
    return (test->ends_group || take(text, "and", true) || take(text, "&&", false)) && **text;
}

bool trp_condition_check(TrpEditor *editor, const char *condition) {
    Test test;
    bool is_good = strlen(condition) <= LONGEST_CONDITION;
    while (is_good && *condition) {
        is_good = read_test(&condition, &test);
    }
    return is_good ||
           trp_refuse(
               editor, TRP_BAD_VALUE,
               "a condition compares names with values, as in: health < 10 and mood == "
               "Angry. Put a value that has spaces in quotes, and keep it all under %d bytes",
               LONGEST_CONDITION);
}

/* ---- Working it out ---- */

typedef struct Operand {
    const TrpType *type; /* NULL if nothing has that name */
    const void *value;
} Operand;

static void note_fault(void *fault, const TrpDiagnostic *diagnostic) {
    if (!((TrpBuffer *)fault)->length) {
        trp_buffer_append_text(fault, diagnostic->message);
    }
}

/* A pin of the node; else a local variable, or another node's output; else a property. */
static Operand find_operand(const TrpStage *stage, const TrpGraphStep *step, const char *name,
                            const TrpLog *log) {
    for (size_t i = 0; i < step->pin_count; i++) {
        if (strcmp(step->pins[i].name, name) == 0) {
            return (Operand){step->pins[i].type, trp_graph_step_value(step, i)};
        }
    }
    TrpRunningCall call = trp_graph_running_call(stage->world, step->place);
    for (uint32_t i = 0; call.body && i < call.body->registers.count; i++) {
        const TrpRegister *named = &call.body->registers.items[i];
        if (trp_text_is(named->name, name)) {
            return (Operand){named->type, call.registers + named->offset};
        }
    }
    if (strcmp(name, "self") == 0) {
        return (Operand){trp_type(TrpObjectRef, stage->world), &step->object->handle_};
    }
    const TrpClass *cls = step->object->kind_->cls;
    TrpPath path;
    if (!cls) {
        (void)trp_error(log, TRP_BAD_VALUE, TRP_NOWHERE, "its object has been destroyed");
    }
    return cls && trp_path_find(cls->kind.registry, cls, &cls->layout, name, &path,
                                TRP_AS_ERROR(log, TRP_NOWHERE))
               ? (Operand){path.leaf->type, (const char *)step->object + path.offset}
               : (Operand){0};
}

static const TrpObject *target_of(const TrpStage *stage, Operand reference) {
    return trp_resolve_(stage->world, *(const TrpHandle *)reference.value & ~TRP_UNFIT_);
}

static bool read_number(const char *text, double *number) {
    const char *end = trp_double_read(text, number);
    return end && !*end;
}

/* `left` and the text are of one type, and can only be the same or not. */
static bool is_same(const TrpStage *stage, Operand left, const char *text, const TrpLog *log) {
    if (left.type->kind == TRP_TYPE_STRING) {
        return strcmp(trp_text(*(const TrpString *)left.value), text) == 0;
    }
    if (left.type->kind == TRP_TYPE_REF) {
        const TrpObject *target = target_of(stage, left);
        return target
                   ? target == trp_stage_look_up(stage, text) || strcmp(trp_name(target), text) == 0
                   : strcmp(text, "none") == 0 || strcmp(text, "null") == 0;
    }
    _Alignas(16) char right[TRP_LARGEST_SINGLE] = {0};
    return trp_value_parse_to(log, trp_registry(stage->world), (TrpStore){0}, left.type, text,
                              right, "the value", TRP_NOWHERE) == TRP_PARSED &&
           trp_value_equal(left.type, left.value, right);
}

static bool passes(const TrpStage *stage, const TrpGraphStep *step, const Test *test,
                   const TrpLog *log) {
    Operand left = find_operand(stage, step, test->name, log);
    double right;
    if (!left.type) {
        return false;
    }
    if (!test->compares) {
        return left.type->kind == TRP_TYPE_REF ? target_of(stage, left) != NULL
                                               : !trp_value_is_zero(left.type, left.value);
    }
    unsigned outcomes = test->compares->outcomes;
    if (trp_type_is_number(left.type) && read_number(test->value, &right)) {
        double number = trp_number_load(left.type, left.value);
        bool is_float = left.type->kind == TRP_TYPE_FLOAT && left.type->size == sizeof(float);
        right = is_float && fabs(right) < 1e38 ? (float)right : right;
        return outcomes & (number < right    ? BELOW
                           : number > right  ? ABOVE
                           : number == right ? SAME
                                             : UNORDERED);
    }
    bool orders = outcomes != SAME && !(outcomes & UNORDERED);
    if (orders || !(trp_type_has_text(left.type) || left.type->kind == TRP_TYPE_REF)) {
        return trp_error(log, TRP_BAD_VALUE, TRP_NOWHERE,
                         "'%s' is of type %s, so it cannot be %s '%s'", test->name, left.type->name,
                         test->compares->symbol, test->value);
    }
    return outcomes & (is_same(stage, left, test->value, log) ? SAME : UNORDERED);
}

bool trp_condition_holds(const TrpStage *stage, const char *condition, const TrpGraphStep *step,
                         TrpBuffer *fault) {
    const TrpLog log = {note_fault, fault};
    bool any = false, all = true;
    for (Test test; *condition && read_test(&condition, &test);) {
        all &= passes(stage, step, &test, &log);
        any |= all && test.ends_group;
        all |= test.ends_group;
    }
    return any || fault->length;
}
