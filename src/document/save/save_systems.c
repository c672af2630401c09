/* Writing what the modules keep: init states and requests, overlaps, and graphs that wait. */
#include "document/save/facts.h"
#include "document/save/saver.h"
#include "graph/waiting.h"
#include "world/overlap.h"

static void save_fact(void *user, const TrpGameplayFact *fact) {
    TrpSaver *saver = user;
    const TrpTagDictionary *tags = saver->world->registry->tags;
    TrpElement *element = trp_element_add(
        saver->document, saver->root, trp_fact_tags[fact->kind],
        TRP_ATTRIBUTES("name", fact->feature, "state",
                       fact->state.id ? trp_tag_name(tags, fact->state) : NULL, "function",
                       fact->function, "class", fact->actor_class ? fact->actor_class->name : NULL,
                       "component", fact->component_class ? fact->component_class->name : NULL,
                       "count", fact->count ? trp_whole_text(fact->count).text : NULL));
    trp_saver_set_address(saver, element, "object", fact->object);
    trp_saver_set_address(saver, element, "actor", fact->actor);
}

static void save_overlaps(TrpSaver *saver) {
    const TrpAllocator *allocator = &saver->world->heap.source;
    TrpOverlapList overlaps = {0};
    saver->document->failed |= !trp_overlaps_list(saver->world, allocator, &overlaps);
    TRP_EACH_ITEM (overlap, overlaps) {
        TrpElement *element = trp_element_add(saver->document, saver->root, "overlap", NULL);
        trp_saver_set_address(saver, element, "object", overlap->actors[0]);
        trp_saver_set_address(saver, element, "actor", overlap->actors[1]);
    }
    trp_list_free(allocator, &overlaps);
}

static void save_frame(TrpSaver *saver, TrpElement *call, const TrpWaitingFrame *frame) {
    const TrpBody *body = frame->body;
    TrpElement *element =
        trp_element_add(saver->document, call, "frame",
                        TRP_ATTRIBUTES("class", body->cls->name, "event", body->event, "place",
                                       trp_waiting_place(frame)));
    trp_saver_set_address(saver, element, "object", trp_resolve_(saver->world, frame->self));
    TRP_EACH_ITEM (each, body->registers) {
        const char *value = frame->registers + each->offset;
        if (!trp_value_is_zero(each->type, value)) {
            trp_value_write_into(&saver->values,
                                 trp_element_add(saver->document, element, "var",
                                                 TRP_ATTRIBUTES("name", each->name)),
                                 each->type, value, NULL);
        }
    }
}

void trp_save_systems(TrpSaver *saver) {
    trp_gameplay_visit(saver->world, save_fact, saver);
    save_overlaps(saver);
    size_t count = 0;
    const TrpWaitingCall *calls = trp_waiting_calls(saver->world, &count);
    for (size_t i = 0; i < count; i++) {
        TrpElement *call = trp_element_add(saver->document, saver->root, "call",
                                           TRP_ATTRIBUTES("due", trp_real_text(calls[i].due).text));
        for (const TrpWaitingFrame *frame = calls[i].outermost; frame; frame = frame->callee) {
            save_frame(saver, call, frame);
        }
    }
}
