/* The description of a build's replicated classes, which a server compares with each client's. Each
 * line is a name, a tab, and what is said of it. */
#include "session.h"

#include <stdio.h>

static void describe_number(TrpNet *net, const char *label, double number, TrpBuffer *text) {
    trp_buffer_append_text(text, label);
    trp_value_write(trp_registry(net->world), trp_type(double, net->world), &number, text);
}

static void describe_type(TrpNet *net, const TrpType *type, const TrpProperty *property, int depth,
                          TrpBuffer *text) {
    trp_buffer_append_text(text, type->name);
    if (property->precision > 0) {
        describe_number(net, " in steps of ", property->precision, text);
    }
    while (trp_type_has_items(type)) {
        type = type->item;
    }
    for (uint32_t i = 0; type->kind == TRP_TYPE_ENUM && i < type->count; i++) {
        trp_buffer_format(text, "%s%s=%lld", i ? " " : " {", type->enumerators[i].name,
                          (long long)type->enumerators[i].value);
    }
    if (type->kind == TRP_TYPE_ENUM) {
        trp_buffer_format(text, "} as %u bytes", (unsigned)type->size);
    }
    if (type->kind == TRP_TYPE_STRUCT && depth < TRP_MAX_VALUE_DEPTH) {
        const char *before = "";
        trp_buffer_append_text(text, " {");
        for (uint32_t i = 0; i < type->count; i++) {
            if (trp_is_sent(type->members[i])) {
                trp_buffer_format(text, "%s%s: ", before, type->members[i]->name);
                describe_type(net, type->members[i]->type, type->members[i], depth + 1, text);
                before = ", ";
            }
        }
        trp_buffer_append_text(text, "}");
    }
}

/* Spawns are sent as differences from the defaults, so those must agree too. */
static void describe_default(TrpNet *net, const TrpNetSlot *slot, const TrpObject *defaults,
                             TrpBuffer *text) {
    const TrpType *type = slot->property->type;
    const void *value = (const char *)defaults + slot->property->offset;
    if (trp_type_has_text(type) && type->kind != TRP_TYPE_STRING) {
        trp_buffer_append_text(text, ", starting as '");
        trp_value_write(trp_registry(net->world), type, value, text);
        trp_buffer_append_text(text, "'");
        return;
    }
    size_t size = trp_net_encode(net, type, 0, value);
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++) {
        hash = (hash + net->value.room.items[i] + 1) * 0x9E3779B1u;
    }
    if (size) {
        trp_buffer_format(text, ", starting as #%08x", (unsigned)hash);
    }
}

void trp_schema_describe(TrpNet *net, const TrpNetClass *type, TrpBuffer *text) {
    const char *name = trp_class_name(type->cls);
    const TrpObject *defaults = trp_defaults((TrpObjectClass){type->cls});
    trp_buffer_format(text, "%s\ta replicated class that extends %s\n", name,
                      trp_class_name(trp_class_parent(type->cls)));
    TRP_EACH_ITEM (slot, type->slots) {
        if (slot->property && slot->property != slot[-1].property) {
            trp_buffer_format(text, "%s.%s\t", name, slot->property->name);
            describe_type(net, slot->property->type, slot->property, 0, text);
            trp_buffer_append_text(
                text, slot->property->replicated == TRP_TO_OWNER ? " for its owner" : "");
            if (trp_slot_has_default(slot, defaults)) {
                describe_default(net, slot, defaults, text);
            }
            trp_buffer_append_text(text, "\n");
        }
    }
    TRP_EACH_ITEM (each, type->functions) {
        const TrpType *parameters = (*each)->parameters;
        trp_buffer_format(text, "%s.%s()\trun on %s with (", name, (*each)->name,
                          trp_runs_on_name((*each)->runs_on));
        for (uint32_t i = 0; i < parameters->count; i++) {
            trp_buffer_append_text(text, i ? ", " : "");
            describe_type(net, parameters->members[i]->type, parameters->members[i], 0, text);
        }
        trp_buffer_append_text(text, ")\n");
    }
}

static int length_to(const char *text, const char *stops) {
    size_t length = strcspn(text, stops);
    return length < INT32_MAX ? (int)length : INT32_MAX;
}

static int shortened(int length) {
    return length < TRP_REASON_SIZE / 4 ? length : TRP_REASON_SIZE / 4;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line != 0);
}

/* What a description says of the thing that `line` is about, or NULL. */
static const char *find_said(const char *description, const char *line) {
    size_t length = strcspn(line, "\t\n");
    for (; *description; description = next_line(description)) {
        if (strncmp(description, line, length) == 0 && description[length] == '\t') {
            return description + length + 1;
        }
    }
    return NULL;
}

bool trp_schema_differs(const char *servers, const char *clients, char *why, size_t room) {
    size_t same = 0, line = 0;
    for (; servers[same] && servers[same] == clients[same]; same++) {
        line = servers[same] == '\n' ? same + 1 : line;
    }
    if (servers[same] == clients[same]) {
        return false;
    }
    servers += line;
    clients += line;
    const char *ours = *servers ? find_said(servers, servers) : NULL;
    const char *theirs = *servers ? find_said(clients, servers) : NULL;
    int name = shortened(length_to(servers, "\t"));
    if (ours && !theirs) {
        snprintf(why, room, "the server has %.*s, and the client does not", name, servers);
    } else if (!ours || !find_said(servers, clients)) {
        snprintf(why, room, "the client has %.*s, and the server does not",
                 shortened(length_to(clients, "\t\n")), clients);
    } else if (theirs - clients != ours - servers) {
        snprintf(why, room, "%.*s is declared in another order", name, servers);
    } else {
        /* Of a long text, the part around the difference. */
        size_t offset = same - line - (size_t)(ours - servers);
        offset = offset > TRP_REASON_SIZE / 5 ? offset - TRP_REASON_SIZE / 10 : 0;
        const char *gap = offset ? "..." : "";
        snprintf(why, room, "%.*s is %s%.*s on the server, and %s%.*s on the client", name, servers,
                 gap, shortened(length_to(ours + offset, "\n")), ours + offset, gap,
                 shortened(length_to(theirs + offset, "\n")), theirs + offset);
    }
    return true;
}
