/* Matching live objects with baked nodes, and making up ids for those that are new. */
#include "project/tree_walk.h"
#include "project/tree_write.h"

static TrpGroup *add_group(TrpTreeWriter *writer, const TrpBaked *baked) {
    TrpGroup *group = trp_arena_new(&writer->arena, TrpGroup, 1);
    size_t count = (size_t)baked->nodes.count + (writer->groups ? 0 : writer->spare_nodes);
    TrpPart *parts = group ? trp_arena_new(&writer->arena, TrpPart, count) : NULL;
    if (!parts) {
        return NULL;
    }
    *group = (TrpGroup){.baked = baked, .parts = parts};
    for (uint32_t i = 0; i < baked->nodes.count; i++) {
        parts[i].group = group;
    }
    TrpGroup **link = writer->groups ? &writer->groups->next : &writer->groups;
    group->next = *link;
    *link = group;
    return group;
}

static TrpPart **slot_of(TrpTreeWriter *writer, uint32_t place) {
    TrpMapEntry *entry =
        trp_map_add(&writer->arena.allocator, &writer->part_of, trp_part_block_key(place));
    if (entry && !entry->pointer) {
        entry->pointer = trp_arena_new(&writer->arena, TrpPart *, TRP_BLOCK_SLOTS);
    }
    return entry && entry->pointer ? (TrpPart **)entry->pointer + place % TRP_BLOCK_SLOTS : NULL;
}

bool trp_tree_adopt(TrpTreeWriter *writer, TrpPart *part, const TrpObject *object) {
    TrpPart **slot = slot_of(writer, trp_place_of(object));
    if (slot) {
        *slot = part;
        part->object = object;
    }
    return slot || trp_out_of_memory(trp_world_log(writer->world));
}

/* Each object that came with `head` may stand for its part, if the walk meets it later. */
static bool claim_parts(TrpTreeWriter *writer, TrpGroup *group, const TrpObject *head) {
    for (uint32_t node = 0; node < group->baked->count; node++) {
        const TrpObject *object = group->baked->cls ? trp_live_part(head, node, &writer->text)
                                                    : trp_made_with(head, node);
        if (!object) {
            continue;
        }
        TrpPart **slot = slot_of(writer, trp_place_of(object));
        if (!slot) {
            return false;
        }
        *slot = *slot && (*slot)->object ? *slot : &group->parts[node];
    }
    return !writer->text.failed;
}

TrpMadeId trp_id_make(const char *word, uint64_t random) {
    enum { SUFFIX = 6, LONGEST_WORD = sizeof(TrpMadeId) - SUFFIX - 2 };
    static const char digits[] = "0123456789abcdefghjkmnpqrstvwxyz";
    TrpMadeId id = {0};
    size_t length = 0;
    for (const char *at = word; *at && length < LONGEST_WORD; at++) {
        bool is_letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
        id.text[length] = is_letter ? (char)(*at | 0x20) : *at;
        length += is_letter || (!(*at & 0x80) && trp_is_plain_name(id.text + length));
    }
    id.text[length++] = '-';
    for (size_t i = 0; i < SUFFIX; i++) {
        id.text[length + i] = digits[random >> 5 * i & 31];
    }
    return id;
}

/* Half of the 30 bits' values go to the roots of instances, by a shuffle of their serials, so those
 * need no record to stay apart. The other half are drawn, and recorded. */
enum { FIRST_DRAWN = 1 << 29 };

static uint64_t shuffle(uint64_t serial, uint64_t key) {
    for (int round = 0; round < 3; round++, key >>= 16) {
        serial = (serial + key) * 0x2C1B3C6Du % FIRST_DRAWN;
        serial ^= serial >> 15;
    }
    return serial;
}

static const char *make_id(TrpTreeWriter *writer, const TrpObject *object) {
    const char *given =
        writer->given_ids ? trp_map_pointer(writer->given_ids, trp_place_of(object)) : NULL;
    if (given) {
        return given;
    }
    TrpOrigin origin = trp_origin_of(object);
    uint64_t key = trp_hash(&(uint64_t){trp_world_id(writer->world)}, sizeof key, writer->seed);
    bool draws = object->node_ != origin.root || origin.serial >= FIRST_DRAWN;
    for (uint64_t attempt[] = {origin.serial, object->node_, 0};; attempt[2]++, draws = true) {
        uint64_t number = draws ? FIRST_DRAWN + trp_hash(attempt, sizeof attempt, key) % FIRST_DRAWN
                                : shuffle(origin.serial, key);
        TrpMapEntry *taken =
            draws ? trp_map_add(&writer->arena.allocator, &writer->ids, number) : NULL;
        if (draws && !taken) {
            return NULL;
        }
        TrpMadeId id = trp_id_make(object->kind_->cls->name, number);
        if (!(taken && taken->number++) &&
            trp_baked_find(writer->groups->baked, 0, id.text) == TRP_NO_NODE) {
            return trp_arena_text(&writer->arena, id.text, strlen(id.text));
        }
    }
}

bool trp_part_note_edit(TrpTreeWriter *writer, TrpPart *part, TrpEdit edit) {
    TrpEdit *kept = trp_arena_new(&writer->arena, TrpEdit, 1);
    if (kept) {
        *kept = edit;
        kept->next = part->edits;
        part->edits = kept;
    }
    return kept || trp_out_of_memory(trp_world_log(writer->world));
}

static void note_placing(const TrpTreeWalk *walk, TrpPart *part, TrpPart *parent,
                         TrpElement *nest) {
    const TrpElement *around = walk->element->parent;
    part->is_nested |=
        around != walk->root && (around->kind != TRP_XML_OVERRIDE || around->parent != walk->root);
    parent->is_scattered |= !nest || (parent->nest && parent->nest != nest);
    parent->nest = nest;
}

static bool note_element(TrpTreeWriter *writer, const TrpTreeWalk *walk) {
    TrpPart *parts = writer->groups->parts;
    TrpElement *element = walk->element;
    if (walk->node == TRP_NO_NODE) {
        return true;
    }
    TrpPart *part = &parts[walk->node];
    TrpPart *around = walk->holder != TRP_NO_NODE ? &parts[walk->holder] : NULL;
    if (trp_declares_node(element)) {
        part->element = element;
        if (around) {
            note_placing(walk, part, around, element->parent);
        }
    }
    if (element->kind != TRP_XML_OVERRIDE && element->kind != TRP_XML_REMOVE) {
        return true;
    }
    if (trp_element_get(element, "parent") && walk->node && walk->node < walk->baked->count) {
        note_placing(walk, part, &parts[trp_part_baked(part)->parent], NULL);
        part->is_loose = !trp_part_baked(part)->scope;
    }
    TrpEdit edit = {element, element->parent->kind == TRP_XML_OVERRIDE ? NULL : around,
                    element->attribute_count == 1 && !element->first_child, NULL};
    return trp_part_note_edit(writer, part, edit);
}

static bool note_elements(TrpTreeWriter *writer) {
    TrpTreeWalk walk = {.baked = writer->groups->baked,
                        .root = trp_document_root(writer->document)};
    bool done = true;
    writer->groups->parts[0].element = walk.root;
    while (trp_tree_step(&walk)) {
        done = done && note_element(writer, &walk);
    }
    return done && !walk.failed;
}

/* An object that no class brought along is new, and may bring parts of its own. */
static bool match_object(TrpTreeWriter *writer, const TrpObject *object) {
    TrpPart *part = trp_part_at(writer, trp_place_of(object));
    if (!part) {
        const TrpBaked *baked = trp_class_baked(object->kind_->cls);
        if (!baked) {
            return false;
        }
        TrpGroup *group = add_group(writer, baked);
        if (group && claim_parts(writer, group, object) && (group->id = make_id(writer, object))) {
            part = group->parts;
        }
    }
    if (!part || !trp_list_push(&writer->arena.allocator, &writer->in_order, part)) {
        return trp_out_of_memory(trp_world_log(writer->world));
    }
    part->object = object;
    return true;
}

bool trp_tree_match(TrpTreeWriter *writer, const TrpBaked *baked) {
    bool done = (add_group(writer, baked) && claim_parts(writer, writer->groups, writer->root)) ||
                trp_out_of_memory(trp_world_log(writer->world));
    TRP_EACH_IN_TREE (object, writer->root) {
        done = done && (trp_tree_leaves_out(writer, object) || match_object(writer, object));
    }
    return done && note_elements(writer);
}

void trp_part_address(const TrpPart *part, TrpBuffer *address) {
    const TrpGroup *group = part->group;
    uint32_t node = trp_part_node(part);
    if (group->id) {
        trp_buffer_append_text(address, group->id);
        trp_buffer_append(address, "/", node != 0);
    }
    if (node || !group->id) {
        trp_baked_address(group->baked, 0, node, address);
    }
}
