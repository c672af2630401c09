/* Copying a game's definition into its registry, and checking that it is well formed. Each function
 * here works on a shallow copy, and replaces what that points to. */
#include "definition/fields.h"

typedef struct Keeper {
    TrpRegistry *registry;
    const char *name;     /* of the class */
    TrpLocation location; /* of the struct that is being copied */
    int depth;            /* of literals inside literals */
} Keeper;

#define refuse(keeper, format, ...) \
    trp_error(&(keeper)->registry->log, TRP_BAD_DECLARATION, (keeper)->location, \
              "in the definition of '%s', " format, (keeper)->name, __VA_ARGS__)

static bool keep_struct(Keeper keeper, const TrpTable *table, void *record);

static bool keep_text(const Keeper *keeper, const char **text) {
    return !*text || (*text = trp_intern(keeper->registry, *text)) != NULL;
}

static bool keep_list(const Keeper *keeper, const TrpRow *row, TrpArray *list) {
    if (list->count && !list->items) {
        return refuse(keeper, "the list `%s` has a count but no items", row->name);
    }
    size_t size = row->table->size;
    char *items =
        list->count ? trp_lasting(keeper->registry, list->count, size, _Alignof(void *)) : NULL;
    bool done = items || !list->count;
    *list = items ? (TrpArray){memcpy(items, list->items, list->count * size), list->count, 0}
                  : (TrpArray){0};
    for (uint32_t i = 0; done && i < list->count; i++, items += size) {
        const TrpLiteral *value = row->traits & TRP_ROW_NEEDED ? (void *)items : NULL;
        if (value && !(value->name && *value->name)) {
            Keeper at = {keeper->registry, keeper->name, .location = value->location};
            return refuse(&at, "%s needs a name", row->table->what);
        }
        done = keep_struct(*keeper, row->table, items);
    }
    return done;
}

static bool keep_field(const Keeper *keeper, const TrpTable *table, const TrpRow *row,
                       void *field) {
    const char **text = field;
    switch (row->kind) {
    case TRP_ROW_TEXT:
        return !(row->traits & TRP_ROW_NEEDED) || (*text && **text)
                   ? keep_text(keeper, text)
                   : refuse(keeper, "%s needs a `%s`", table->what, row->name);
    case TRP_ROW_NUMBER:
        return *(uint32_t *)field <= row->most ||
               refuse(keeper, "%s has an unknown `%s`", table->what, row->name);
    case TRP_ROW_LOCATION:
        return keep_text(keeper, &((TrpLocation *)field)->file);
    case TRP_ROW_STRUCT:
        return keep_struct(*keeper, row->table, field);
    case TRP_ROW_LIST:
        return keep_list(keeper, row, field);
    default:
        return true;
    }
}

/* What a game may leave out, or need not get right. */
static void complete(const TrpTable *table, void *record) {
    if (table == &trp_graph_table && !((TrpGraph *)record)->name) {
        ((TrpGraph *)record)->name = "";
    } else if (table == &trp_variable_table) {
        TrpVariable *variable = record;
        variable->value.name = NULL;
        variable->value.location = variable->location;
    }
}

static bool keep_struct(Keeper keeper, const TrpTable *table, void *record) {
    complete(table, record);
    const TrpRow *end = table->rows + table->count;
    for (const TrpRow *row = table->rows; row < end; row++) {
        if (row->kind == TRP_ROW_LOCATION) {
            memcpy(&keeper.location, (char *)record + row->offset, sizeof keeper.location);
        }
    }
    if (table == &trp_literal_table && keeper.depth++ > TRP_MAX_LITERAL_DEPTH) {
        return refuse(&keeper, "%s nests too deeply", table->what);
    }
    for (const TrpRow *row = table->rows; row < end; row++) {
        if (!keep_field(&keeper, table, row, (char *)record + row->offset)) {
            return false;
        }
    }
    const char *rule = table->check ? table->check(record) : NULL;
    return !rule || refuse(&keeper, "%s", rule);
}

bool trp_definition_keep(TrpRegistry *registry, const TrpDefinition *given,
                         TrpDefinition *definition) {
    *definition = *given;
    Keeper keeper = {registry, given->name ? given->name : "", .location = given->location};
    return *keeper.name ? keep_struct(keeper, &trp_definition_table, definition)
                        : refuse(&keeper, "%s needs a name", trp_definition_table.what);
}
