/* Reading troupe.xml, or a file of tags, into literals: see trp_settings_apply. */
#include "project/input_keys.h"
#include "project/markup.h"
#include "project/project.h"

static bool is_known(const TrpElement *element) {
    return trp_may_hold(element->parent->kind, element->kind) && trp_element_is_tag(element);
}

static bool read_element(const TrpDocument *document, const TrpElement *element, TrpArena *arena,
                         int depth, TrpLiteral *literal) {
    uint32_t count = element->attribute_count;
    TRP_EACH_CHILD_TAG (child, element) {
        count += is_known(child);
    }
    TrpLiteral *item = trp_arena_new(arena, TrpLiteral, count);
    *literal = (TrpLiteral){element->name, .items = {{item, 0, 0}},
                            .location = trp_element_location(document, element)};
    for (size_t i = 0; item && i < element->attribute_count; i++) {
        item[literal->items.count++] =
            (TrpLiteral){element->attributes[i].name, .text = element->attributes[i].value};
    }
    bool done = item != NULL;
    TRP_EACH_CHILD_TAG (child, element) {
        if (done && is_known(child) && depth < TRP_MAX_VALUE_DEPTH) {
            done = read_element(document, child, arena, depth + 1, &item[literal->items.count++]);
        }
    }
    return done;
}

TrpLiteral *trp_settings_read(const TrpDocument *document, TrpArena *arena) {
    TrpLiteral *root = trp_arena_new(arena, TrpLiteral, 1);
    return (root && read_element(document, trp_document_root(document), arena, 0, root)) ||
                   trp_out_of_memory(&document->options.log)
               ? root
               : NULL;
}

bool trp_settings_declare(TrpRegistry *registry, const TrpDocument *settings) {
    TRP_EACH_CHILD_TAG (child, trp_document_root(settings)) {
        if (is_known(child)) {
            trp_check_markup(settings, child);
        }
    }
    TrpArena arena = {.allocator = registry->allocator};
    const TrpLiteral *root = trp_settings_read(settings, &arena);
    bool done = root && trp_settings_apply(registry, root);
    trp_arena_free(&arena);
    TRP_EACH_CHILD_TAG (child, trp_document_root(settings)) {
        done &=
            child->kind != TRP_XML_INPUT || trp_input_key_read(registry, &settings->options.log,
                                                               settings, child, &(TrpInputKey){0});
    }
    return done;
}
