#include "remote/splice/mentions.h"

#include "remote/refactor/addresses.h"

static void note(TrpStage *stage, TrpElement *element, const char *address) {
    TrpMention *mention = address ? trp_arena_new(&stage->tree.arena, TrpMention, 1) : NULL;
    TrpMapEntry *entry = mention ? trp_map_add(&stage->editor->io.allocator, &stage->mentions,
                                               trp_first_id_key(address))
                                 : NULL;
    if (entry) {
        *mention = (TrpMention){element, entry->pointer};
        entry->pointer = mention;
    } else if (address) {
        (void)trp_editor_ran_out(stage->editor);
    }
}

static bool is_edit(const TrpElement *element) {
    return element->kind == TRP_XML_OVERRIDE || element->kind == TRP_XML_REMOVE;
}

/* Inside an actor, a target names one of that actor's parts, and so no id of the scene. */
void trp_mentions_note(TrpStage *stage, TrpElement *within) {
    for (TrpElement *at = within; at && stage->has_mentions; at = trp_element_walk(at, within)) {
        trp_element_look_ahead(at);
        const char *attribute = trp_address_attribute(at);
        note(stage, at, attribute ? trp_element_get(at, attribute) : NULL);
        note(stage, at,
             is_edit(at) && !trp_enclosing_actor(at) ? trp_element_get(at, "target") : NULL);
    }
}

void trp_mentions_prepare(TrpStage *stage) {
    if (!stage->has_mentions) {
        stage->has_mentions = true;
        trp_mentions_note(stage, trp_document_root(stage->tree.document));
    }
}

static bool names(const TrpElement *element, const char *attribute, uint64_t key) {
    const char *address = trp_element_get(element, attribute);
    return address && trp_first_id_key(address) == key;
}

/* Nothing is ever taken out of the index, so each entry is checked as it is read. */
const TrpMention *trp_mention_next(TrpStage *stage, const TrpElement *declaration,
                                   const TrpMention *after) {
    trp_mentions_prepare(stage);
    const char *id = trp_element_get(declaration, "id");
    uint64_t key = trp_first_id_key(id ? id : "");
    const TrpMention *mention = after ? after->next : trp_map_pointer(&stage->mentions, key);
    while (mention && !((is_edit(mention->element) || names(mention->element, "ref", key)) &&
                        trp_is_in_document(stage, mention->element))) {
        mention = mention->next;
    }
    return mention;
}

bool trp_is_edited_from_outside(TrpStage *stage, const TrpElement *declaration) {
    const TrpMention *mention = NULL;
    while ((mention = trp_mention_next(stage, declaration, mention)) &&
           !is_edit(mention->element)) {
    }
    return mention != NULL;
}

bool trp_is_in_document(const TrpStage *stage, const TrpElement *element) {
    while (element->parent) {
        element = element->parent;
    }
    return element == stage->tree.document->top;
}
