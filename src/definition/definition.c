/* Looking into definitions. */
#include "definition/definition.h"

#include "base/number.h"

char *trp_floats_write(char *text, TrpFloats floats) {
    _Static_assert(TRP_FLOATS_TEXT_SIZE >= TRP_MOST_FLOATS * TRP_NUMBER_TEXT_SIZE, "too small");
    size_t length = 0;
    for (size_t i = 0; i < floats.count; i++) {
        float number;
        memcpy(&number, (const char *)floats.bytes + i * sizeof number, sizeof number);
        text[length] = ' ';
        length += i != 0;
        length += trp_float_write(text + length, number);
    }
    text[length] = '\0';
    return text;
}

bool trp_problems_report(const TrpProblem *first, const TrpLog *log) {
    bool sound = true;
    for (const TrpProblem *problem = first; problem; problem = problem->next) {
        sound &= problem->diagnostic.severity != TRP_ERROR;
        trp_log_write(log, &problem->diagnostic);
    }
    return sound;
}

static uint64_t part_key(const TrpClass *cls, const char *id, size_t length) {
    return trp_hash(id, length, cls->number);
}

static void note_part(TrpPartFinder *finder, const TrpClass *cls, const char *id,
                      const TrpClass *part) {
    TrpRegistry *registry = cls->kind.registry;
    if (id && !trp_map_set_pointer(&registry->allocator, &finder->known,
                                   part_key(cls, id, strlen(id)), (void *)part)) {
        (void)trp_out_of_memory(&registry->log);
    }
}

static void note_parts(TrpPartFinder *finder, const TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    note_part(finder, cls, ".", cls);
    for (const TrpClass *base = cls; base; base = base->parent) {
        TRP_EACH_ITEM (component, base->components) {
            note_part(finder, cls, component->id, component->field->type->cls);
        }
        const TrpDefinition *definition = base == finder->cls ? finder->definition
                                          : base->defined     ? &base->defined->definition
                                                              : NULL;
        for (uint32_t i = 0; definition && i < definition->tree.count; i++) {
            const TrpTreeItem *item = &definition->tree.items[i];
            if (trp_item_declares(item)) {
                const TrpClass *part = trp_class_find(registry, item->class_name);
                note_part(finder, cls, item->id, part ? part : trp_class(TrpObject, registry).cls);
            }
        }
    }
}

const TrpClass *trp_part_class(TrpPartFinder *finder, const char *address) {
    for (const TrpClass *cls = finder->cls;; address++) {
        size_t length = strcspn(address, "/");
        if (!trp_map_find(&finder->known, part_key(cls, ".", 1))) {
            note_parts(finder, cls);
        }
        cls = trp_map_pointer(&finder->known, part_key(cls, address, length));
        address += length;
        if (!cls || !*address) {
            return cls;
        }
    }
}
