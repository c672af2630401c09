/* Finding today's tree for each source of a difference, and today's node for each saved part. */
#include "world/pool.h"
#include "world/state/apply.h"

static bool can_have_objects(const TrpClass *cls) {
    return cls && !cls->is_interface &&
           (cls->is_actor || trp_fits_(&cls->kind, TRP_TARGET_(TrpComponent)));
}

/* NULL, with a warning, if the class is not here or can no longer be spawned. */
static const TrpClass *find_class(TrpApply *apply, const TrpSavedSource *source) {
    TrpLocation location = trp_apply_location(apply, source->line);
    const TrpClass *cls = trp_class_find(apply->world->registry, source->class_name);
    if (cls && !trp_class_is_called(cls, source->class_name)) {
        trp_note(&apply->log, TRP_RENAMED, location, "the class '%s' is now called '%s'",
                 source->class_name, cls->name);
    }
    if (can_have_objects(cls) && !trp_class_is_abstract(cls) && !apply->lacks_base(cls) &&
        cls->info != &trp_info_TrpScene) {
        return cls;
    }
    trp_warning(&apply->log, TRP_UNKNOWN_CLASS, location,
                "there is no class '%s' to spawn, so plain objects stand in for its own",
                source->class_name);
    return NULL;
}

/* False after an error. Leaves `baked` NULL if the source is not, or no longer, in a file. */
static bool find_in_file(TrpApply *apply, TrpMatch *match, bool is_actor) {
    const TrpSavedSource *source = match->saved;
    const TrpClass *prefab =
        source->root ? trp_class_find(apply->world->registry, source->prefab) : NULL;
    const TrpBaked *baked = source->level ? source->level->baked : NULL;
    if (!baked && can_have_objects(prefab) && !(baked = trp_class_baked(prefab))) {
        return false;
    }
    uint32_t root = baked && source->root ? trp_find_renamed(apply, baked, 0, source->root) : 0;
    if (baked && root < baked->count &&
        (!source->root || (root && baked->nodes.items[root].cls->is_actor == is_actor))) {
        match->baked = baked;
        match->root = root;
    } else if (source->root) {
        match->left_its_file = true;
        trp_report(&apply->log, trp_gone_severity(apply), TRP_UNKNOWN_ADDRESS,
                   trp_apply_location(apply, source->line),
                   "'%s' is no longer in its file, so its clones start from the class %s",
                   source->root, source->class_name);
    }
    return true;
}

/* Today's part at an address, or TRP_NO_NODE. */
static uint32_t find_part(const TrpMatch *match, const char *address, bool may_guess) {
    uint32_t node = match->root;
    if (address && match->is_missing) {
        node = TRP_NO_NODE;
    } else if (address && *address == '/') {
        node = match->left_its_file ? TRP_NO_NODE : trp_baked_find(match->baked, 0, address + 1);
    } else if (address) {
        node = may_guess ? trp_baked_find_below(match->baked, match->root, address)
                         : trp_baked_find(match->baked, match->root, address);
    }
    uint32_t part = node - match->root;
    return part < match->count && (part || !address) ? part : TRP_NO_NODE;
}

/* Most parts are where they were, so this spares a large level a search for each. */
static bool is_own_part_called(const TrpMatch *match, uint32_t part, const char *address) {
    const TrpBakedNode *nodes = match->baked->nodes.items + match->root;
    return part < match->count && address && nodes[part].scope == match->root &&
           strcmp(nodes[part].id, address) == 0;
}

/* A source without its tree may leave out the slash before what a file hung below the root. Such an
 * address is looked for last, and only among the nodes that no other has claimed. */
static void match_parts(TrpApply *apply, TrpMatch *match) {
    const TrpSavedSource *source = match->saved;
    memset(match->predecessors, 0xFF, match->count * sizeof *match->predecessors);
    match->predecessors[0] = 0;
    uint32_t matched = 1;
    for (int round = 0; round < 2 - source->has_tree; round++) {
        for (uint32_t i = 1; i < source->count; i++) {
            const char *address = source->parts[i].address;
            uint32_t part = !match->is_missing && is_own_part_called(match, i, address)
                                ? i
                                : find_part(match, address, round);
            if (part != TRP_NO_NODE && match->predecessors[part] == TRP_NO_NODE) {
                match->predecessors[part] = i;
                matched++;
            }
        }
    }
    if (matched < source->count && matched < match->count) {
        trp_follow_former_ids(apply, match);
    }
}

static bool match_overrides(TrpApply *apply, TrpMatch *match) {
    match->overrides = trp_apply_new(apply, const TrpRecord *, match->count);
    for (const TrpRecord *record = match->saved->overrides; match->overrides && record;
         record = record->next) {
        uint32_t part = find_part(match, record->part, false);
        if (part != TRP_NO_NODE) {
            match->overrides[part] = record;
        }
    }
    return match->overrides != NULL;
}

const TrpClass *trp_class_begun(TrpApply *apply, const char *lineage, const TrpClass *cls) {
    if (!lineage || trp_lineage_class(apply, lineage) == cls) {
        return cls;
    }
    for (const TrpClass *base; trp_lineage_next(apply->world->registry, &lineage, &base);) {
        if (trp_class_is_a(cls, base) && !base->is_interface) {
            return base;
        }
    }
    return cls->kind.lineage[0];
}

/* Text saves leave out the transforms that move nothing. */
static bool has_saved_transform(const TrpSavedPart *part, const TrpBakedNode *node) {
    const TrpActor *image = (const TrpActor *)node->image;
    TrpTransform now = {image->position_, image->rotation_, image->scale_};
    /* NOLINTNEXTLINE(*-memory-comparison): bits that differ only cost a closer look */
    return memcmp(&now, part->transform ? part->transform : &trp_unmoved, sizeof now) == 0;
}

static void compare_trees(TrpApply *apply, TrpMatch *match) {
    const TrpSavedSource *source = match->saved;
    const TrpBakedNode *nodes = match->baked->nodes.items + match->root;
    bool is_same = source->has_tree && source->count == match->count && !match->is_missing;
    for (uint32_t i = 0; i < match->count; i++) {
        uint32_t former = match->predecessors[i];
        const TrpSavedPart *part = former != TRP_NO_NODE ? &source->parts[former] : NULL;
        match->begun[i] = part ? trp_class_begun(apply, part->lineage, nodes[i].cls) : NULL;
        const TrpBakedNode *last = &nodes[nodes[i].end - match->root - 1];
        bool has_children =
            last != &nodes[i] && (last->cls->is_actor || last->parent != match->root + i);
        is_same = is_same && part && former == i &&
                  trp_lineage_class(apply, part->lineage) == nodes[i].cls &&
                  (!i || part->parent == nodes[i].parent - match->root) &&
                  (!nodes[i].cls->is_actor || (!part->transform && !has_children) ||
                   has_saved_transform(part, &nodes[i]));
    }
    match->is_unchanged = is_same;
}

static bool match_source(TrpApply *apply, TrpMatch *match, const TrpSavedInstance *instance) {
    match->saved = instance->source;
    if (!find_in_file(apply, match, instance->is_actor)) {
        return false;
    }
    if (!match->baked) {
        const TrpClass *cls = find_class(apply, match->saved);
        match->is_missing = !cls;
        match->baked =
            trp_class_baked(cls                  ? cls
                            : instance->is_actor ? trp_class(TrpActor, apply->world).cls
                                                 : trp_class(TrpComponent, apply->world).cls);
    }
    if (!match->baked) {
        return false;
    }
    match->count = match->baked->nodes.items[match->root].end - match->root;
    match->predecessors = trp_apply_new(apply, uint32_t, match->count);
    match->begun = trp_apply_new(apply, const TrpClass *, match->count);
    if (apply->work.failed) {
        return false;
    }
    match_parts(apply, match);
    compare_trees(apply, match);
    return !match->left_its_file || match_overrides(apply, match);
}

uint32_t trp_saved_part(TrpApply *apply, TrpMatch *match, const char *address, size_t length) {
    const TrpSavedSource *source = match->saved;
    if (!match->by_address.count && source->count > 1) {
        apply->work.failed |=
            !trp_map_reserve(&apply->work.storage, &match->by_address, source->count);
        for (uint32_t i = source->count - 1; i && !apply->work.failed; i--) {
            const char *each = source->parts[i].address;
            trp_map_set_number(&apply->work.storage, &match->by_address,
                               trp_hash(each, strlen(each), 0), i);
        }
    }
    const TrpMapEntry *listed = trp_map_find(&match->by_address, trp_hash(address, length, 0));
    return listed ? (uint32_t)listed->number : TRP_NO_NODE;
}

/* Today's tree has an index already, so the source needs one only where the two differ. */
static uint32_t search_listed(TrpApply *apply, TrpMatch *match, const char *address) {
    uint32_t part = match->by_address.count ? TRP_NO_NODE : find_part(match, address, false);
    uint32_t listed = part != TRP_NO_NODE ? match->predecessors[part] : TRP_NO_NODE;
    return listed != TRP_NO_NODE && strcmp(match->saved->parts[listed].address, address) == 0
               ? listed
               : trp_saved_part(apply, match, address, strlen(address));
}

TRP_ALWAYS_INLINE uint32_t find_listed(TrpApply *apply, TrpMatch *match, const char *address) {
    TrpRecentPart *recent = &apply->recent_parts[trp_recent_index(match, address)];
    if (recent->address != address || recent->match != match) {
        *recent = (TrpRecentPart){match, address, search_listed(apply, match, address)};
    }
    return recent->part;
}

static TrpFound find_in(TrpApply *apply, TrpRestored *instance, const char *address) {
    TrpMatch *match = instance->match;
    const TrpSavedSource *source = match->saved;
    uint32_t listed = address ? find_listed(apply, match, address) : 0;
    if (listed != TRP_NO_NODE) {
        TrpFormer *former = &instance->formers[listed];
        return (TrpFound){former, former->successor};
    }
    /* It was kept from a time when the tree had it, and may be back. */
    uint32_t part = find_part(match, address, !source->has_tree);
    return (TrpFound){NULL, part != TRP_NO_NODE && match->predecessors[part] == TRP_NO_NODE
                                ? &instance->targets[part]
                                : NULL};
}

/* Its targets are its objects as they are. NULL if memory runs out. */
static TrpRestored *match_bystander(TrpApply *apply, const TrpSavedInstance *saved) {
    TrpMatch *match = &apply->matches[saved->source->number - 1];
    TrpRestored *instance = trp_apply_new(apply, TrpRestored, 1);
    if (instance) {
        *instance = (TrpRestored){.saved = saved, .match = match, .stands_by = true};
    }
    apply->work.failed =
        apply->work.failed || !(match->saved || match_source(apply, match, saved)) ||
        !trp_match_instance(apply, instance) ||
        !trp_map_set_pointer(&apply->work.storage, &apply->bystanders, saved->serial, instance);
    for (uint32_t i = 0; !apply->work.failed && i < match->count; i++) {
        TrpTarget *target = &instance->targets[i];
        uint32_t place = target->former ? saved->places[trp_former_part(target->former)] : 0;
        target->fate = place ? TRP_FATE_LIVES : TRP_FATE_GONE;
        if (place) {
            target->object = target->former->object = trp_object_at(apply->world, place);
            target->begun = trp_target_node(target)->cls;
        }
    }
    return apply->work.failed ? NULL : instance;
}

static TrpRestored *find_instance(TrpApply *apply, uint64_t serial) {
    const TrpDifference *difference = apply->difference;
    const TrpSavedInstance *saved = trp_difference_find(difference, serial);
    if (saved) {
        return &apply->instances[saved - difference->instances.items];
    }
    saved = trp_instances_find(&difference->bystanders, serial);
    TrpRestored *known = saved ? trp_map_pointer(&apply->bystanders, serial) : NULL;
    return saved && !known ? match_bystander(apply, saved) : known;
}

TrpFound trp_apply_find(TrpApply *apply, TrpAddress address) {
    TrpRestored *instance = find_instance(apply, address.serial);
    return instance ? find_in(apply, instance, address.part) : (TrpFound){0};
}

static TrpTarget *find_renamed(TrpApply *apply, TrpAddress address) {
    TrpFound found = trp_apply_find(apply, address);
    const TrpFormer *root = found.target || !address.part
                                ? NULL
                                : trp_apply_find(apply, (TrpAddress){address.serial, NULL}).former;
    if (root && !root->instance->match->is_missing) {
        const TrpMatch *match = root->instance->match;
        bool is_from_top = *address.part == '/';
        uint32_t part = trp_find_renamed(apply, match->baked, is_from_top ? 0 : match->root,
                                         address.part + is_from_top) -
                        match->root;
        found.target = part && part < match->count ? &root->instance->targets[part] : NULL;
    }
    return trp_living(found.target);
}

/* See trp_capture_former_address. */
static void index_former_addresses(TrpApply *apply) {
    TrpDifference *work = &apply->work;
    work->failed |= !trp_map_add(&work->storage, &apply->former_addresses, 1);
    TRP_EACH_ITEM (entry, apply->difference->entries) {
        TrpAddress former = strcmp((*entry)->tag, "formerly") == 0 ? trp_entry_address(*entry, "as")
                                                                   : (TrpAddress){0};
        work->failed |=
            former.part &&
            !trp_map_set_number(&work->storage, &apply->former_addresses,
                                trp_hash(former.part, strlen(former.part), former.serial),
                                trp_entry_address(*entry, "object").serial);
    }
}

TrpTarget *trp_apply_target(TrpApply *apply, TrpAddress address) {
    TrpTarget *target = find_renamed(apply, address);
    if (!target && address.part && !apply->former_addresses.count) {
        index_former_addresses(apply);
    }
    for (const char *end = address.part; !target && end && *end;) {
        end += 1 + strcspn(end + 1, "/");
        const TrpMapEntry *moved =
            trp_map_find(&apply->former_addresses,
                         trp_hash(address.part, (size_t)(end - address.part), address.serial));
        target =
            moved ? find_renamed(apply, (TrpAddress){moved->number, *end ? end + 1 : NULL}) : NULL;
    }
    return target;
}

bool trp_address_is_taken(TrpApply *apply, const TrpRestored *instance, const char *address) {
    return trp_saved_part(apply, instance->match, address, strlen(address)) == TRP_NO_NODE &&
           find_part(instance->match, address, false) != TRP_NO_NODE;
}

static bool attach_record(TrpApply *apply, TrpRestored *instance, const TrpRecord *record) {
    TrpFound found = find_in(apply, instance, record->part);
    const TrpRecord *other = found.former   ? found.former->record
                             : found.target ? found.target->record
                                            : NULL;
    if (other && !other->is_destroyed && !record->is_destroyed) {
        return trp_apply_damaged(apply, record->line, "'%s' has a record on line %u too",
                                 record->part ? record->part : ".", other->line);
    }
    instance->has_unused_records |= !found.target;
    record = other && other->is_destroyed ? other : record;
    if (found.former) {
        found.former->record = record;
    }
    if (found.target) {
        found.target->record = record;
    }
    return true;
}

bool trp_match_instance(TrpApply *apply, TrpRestored *instance) {
    const TrpMatch *match = instance->match;
    instance->targets = trp_apply_new(apply, TrpTarget, match->count);
    instance->formers = trp_apply_new(apply, TrpFormer, match->saved->count);
    if (apply->work.failed) {
        return false;
    }
    for (uint32_t i = 0; i < match->saved->count; i++) {
        instance->formers[i].instance = instance;
    }
    for (uint32_t i = 0; i < match->count; i++) {
        TrpTarget *target = &instance->targets[i];
        target->instance = instance;
        if (match->predecessors[i] != TRP_NO_NODE) {
            target->former = &instance->formers[match->predecessors[i]];
            target->former->successor = target;
        }
    }
    bool done = true;
    for (const TrpRecord *record = instance->saved->records; done && record;
         record = record->next) {
        done = attach_record(apply, instance, record);
    }
    return done;
}

static uint32_t count_destroyed(const TrpSavedInstance *instance) {
    uint32_t count = 0;
    for (const TrpRecord *record = instance->records; record; record = record->next) {
        count += record->is_destroyed;
    }
    return count;
}

/* A few lines can name a large prefab many times, so the objects are counted before any is made. */
bool trp_match_sources(TrpApply *apply) {
    const TrpDifference *difference = apply->difference;
    apply->matches = trp_apply_new(apply, TrpMatch, difference->sources.count);
    apply->instances = trp_apply_new(apply, TrpRestored, difference->instances.count);
    apply->recent_parts = trp_apply_new(apply, TrpRecentPart, TRP_RECENT);
    if (apply->work.failed) {
        return false;
    }
    uint64_t total = 0;
    for (uint32_t i = 0; i < difference->instances.count; i++) {
        const TrpSavedInstance *saved = &difference->instances.items[i];
        TrpMatch *match = &apply->matches[saved->source->number - 1];
        if (!match->saved && !match_source(apply, match, saved)) {
            return false;
        }
        apply->instances[i] = (TrpRestored){.saved = saved, .match = match};
        uint32_t parts = match->count > saved->source->count ? match->count : saved->source->count;
        total += parts;
    }
    size_t expected = total < TRP_MAX_OBJECTS ? (size_t)total : 0;
    for (uint32_t i = 0; total > TRP_MAX_OBJECTS && i < difference->instances.count; i++) {
        const TrpRestored *instance = &apply->instances[i];
        uint32_t destroyed = count_destroyed(instance->saved);
        total -= destroyed < instance->match->count ? destroyed : instance->match->count;
    }
    return (total <= TRP_MAX_OBJECTS || trp_check_room(apply->world, total)) &&
           (trp_arena_expect(&apply->work.arena,
                             expected * (sizeof(TrpTarget) + sizeof(TrpFormer) + sizeof(void *) +
                                         sizeof(TrpResuming) + 1)) ||
            !(apply->work.failed = true));
}

static TrpFormer *parent_of_bystander(TrpApply *apply, const TrpFormer *former) {
    const TrpActor *parent = former->object ? trp_parent(former->object) : NULL;
    const TrpInstance *live = parent ? trp_instance_of(apply->world, &parent->super) : NULL;
    TrpRestored *instance = live ? find_instance(apply, live->serial) : NULL;
    return instance ? &instance->formers[parent->super.node_ - live->root] : NULL;
}

TrpFormer *trp_former_parent(TrpApply *apply, const TrpFormer *former) {
    if (former->instance->stands_by) {
        return parent_of_bystander(apply, former);
    }
    const TrpSavedSource *source = former->instance->match->saved;
    uint32_t part = trp_former_part(former);
    if (former->record && former->record->turn) {
        return trp_apply_find(apply, former->record->parent).former;
    }
    if (!part || source->has_tree) {
        return part ? &former->instance->formers[source->parts[part].parent] : NULL;
    }
    /* With no word on it, the tree is taken to be as it is today. */
    const TrpTarget *above = former->successor ? trp_file_parent(former->successor) : NULL;
    return former->successor ? above->former : former->instance->formers;
}

const char *trp_saved_lineage(const TrpRecord *record, const TrpFormer *former) {
    if (record && record->lineage) {
        return record->lineage;
    }
    return former ? former->instance->match->saved->parts[trp_former_part(former)].lineage : NULL;
}

const TrpClass *trp_lineage_class(TrpApply *apply, const char *lineage) {
    const TrpRegistry *registry = apply->world->registry;
    TrpMapEntry *known = lineage ? trp_map_find(&apply->lineages, trp_pointer_key(lineage)) : NULL;
    if (known || !lineage) {
        return known ? known->pointer : NULL;
    }
    const TrpClass *cls;
    trp_lineage_next(registry, &(const char *){lineage}, &cls);
    cls = can_have_objects(cls) ? cls : NULL;
    apply->work.failed |= !trp_map_set_pointer(&apply->work.storage, &apply->lineages,
                                               trp_pointer_key(lineage), (void *)cls);
    return cls;
}
