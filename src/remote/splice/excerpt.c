#include "remote/splice/excerpt.h"

#include "remote/refactor/addresses.h"

TrpPart *trp_declared_part(const TrpStage *stage, const char *address) {
    uint32_t node =
        address ? trp_baked_part(stage->baked, 0, address, strcspn(address, "/")) : TRP_NO_NODE;
    return node != TRP_NO_NODE ? &stage->tree.groups->parts[node] : NULL;
}

static bool list_declaration(TrpExcerpt *excerpt, TrpElement *original, TrpExtent extent) {
    TrpEditor *editor = excerpt->stage->editor;
    const char *id = trp_element_get(original, "id");
    return id && ((trp_map_add(&editor->io.allocator, &excerpt->ids, trp_first_id_key(id)) &&
                   trp_list_push(&editor->io.allocator, &excerpt->declarations,
                                 ((TrpExcerpted){original, extent}))) ||
                  trp_editor_ran_out(editor));
}

/* A move reaches outside the actor. So does a component in an override, whose own overrides are
 * about the actor's parts although it is on another actor. */
static bool can_copy(const TrpElement *element, TrpExtent extent) {
    return element->kind == TRP_XML_OVERRIDE
               ? !trp_element_get(element, "parent")
               : extent == TRP_COPY_WHOLE || element->kind != TRP_XML_COMPONENT ||
                     element->parent->kind == TRP_XML_ACTOR;
}

bool trp_excerpt_add(TrpExcerpt *excerpt, TrpElement *actor, TrpExtent extent) {
    const char *id = actor && actor->kind == TRP_XML_ACTOR ? trp_element_get(actor, "id") : NULL;
    if (!id || trp_map_find(&excerpt->ids, trp_first_id_key(id))) {
        return id != NULL;
    }
    if (!excerpt->document) {
        excerpt->document = trp_document_create("scene", &excerpt->stage->editor->io);
    }
    TrpDocument *document = excerpt->document;
    if (!document) {
        return false;
    }
    document->path = excerpt->stage->file->path;
    /* `holder` is the copy of `open`, the innermost original that the walk is inside. */
    TrpElement *holder = trp_document_root(document);
    const TrpElement *open = actor->parent;
    for (TrpElement *at = actor; at && holder;) {
        for (; open != at->parent; open = open->parent) {
            holder = holder->parent;
        }
        bool is_left_out = at != actor && extent != TRP_COPY_WHOLE && at->kind == TRP_XML_ACTOR;
        if (is_left_out || (extent == TRP_COPY_STUB && at->kind == TRP_XML_SET)) {
            at = trp_element_after(at, actor);
            continue;
        }
        if (!can_copy(at, extent) ||
            (trp_declares_node(at) && !list_declaration(excerpt, at, extent))) {
            return false;
        }
        TrpElement *copy = trp_markup_copy(document, holder, at, !trp_holds_node(at));
        if (trp_holds_node(at)) {
            holder = copy;
            open = at;
        }
        at = trp_holds_node(at) ? trp_element_walk(at, actor) : trp_element_after(at, actor);
    }
    return !document->failed;
}

/* An address that leads nowhere in the scene gets no stub, and so draws its warning here too. */
static bool add_stubs(TrpExcerpt *excerpt) {
    const TrpElement *root = trp_document_root(excerpt->document);
    bool done = true;
    for (const TrpElement *at = root; at && done; at = trp_element_walk(at, root)) {
        const char *address = trp_address_attribute(at) ? trp_element_get(at, "ref") : NULL;
        const TrpPart *target = address && !trp_map_find(&excerpt->ids, trp_first_id_key(address))
                                    ? trp_declared_part(excerpt->stage, address)
                                    : NULL;
        TrpElement *element = target ? target->element : NULL;
        done = !element ||
               trp_excerpt_add(excerpt, element->kind == TRP_XML_ACTOR ? element : element->parent,
                               TRP_COPY_STUB);
    }
    return done;
}

bool trp_excerpt_bake(TrpExcerpt *excerpt) {
    if (!excerpt->document || !add_stubs(excerpt)) {
        return false;
    }
    excerpt->baked =
        trp_project_bake_scene(trp_project_of(excerpt->stage->baked->registry), excerpt->document);
    excerpt->document = excerpt->baked ? excerpt->document : NULL;
    return excerpt->baked && trp_check_baked(excerpt->baked, excerpt->document);
}

void trp_excerpt_free(TrpExcerpt *excerpt) {
    const TrpAllocator *allocator = &excerpt->stage->editor->io.allocator;
    trp_document_free(excerpt->baked ? NULL : excerpt->document);
    trp_baked_release(excerpt->baked);
    trp_list_free(allocator, &excerpt->declarations);
    trp_map_free(allocator, &excerpt->ids);
}
