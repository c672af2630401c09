/* Declaring a pack's classes as they are wanted: see reflect/late.h. */
#include "pack/packs.h"
#include "reflect/built_in_names.h"

/* Marks an entry of `files` whose class has joined the set that is being declared. */
#define WANTED UINT32_C(0x80000000)

static bool define(TrpUnpacker *unpacker, const TrpPackedFile *file, TrpDefinedList *list) {
    unpacker->arena = &unpacker->registry->arena; /* a reload declares it again from this */
    TrpDefined *defined = trp_defined_add(unpacker->registry, list);
    bool done = defined && trp_unpack(unpacker, file, defined);
    trp_unpacker_free(unpacker);
    return done;
}

bool trp_packs_define(TrpPacks *packs, const TrpPackedFile *file, TrpDefinedList *list) {
    return define(&(TrpUnpacker){.registry = packs->registry}, file, list);
}

static uint32_t find_number(const TrpWaitingClasses *waiting, const char *name, size_t length) {
    const TrpMapEntry *entry = trp_map_find(&waiting->number_by_name, trp_hash(name, length, 0));
    const char *found = entry ? waiting->packs->files.items[entry->number >> 32].name : "";
    return entry && strncmp(found, name, length) == 0 && !found[length] ? (uint32_t)entry->number
                                                                        : 0;
}

static uint32_t number_of(const TrpLateClasses *late, const char *name, size_t length) {
    return find_number((const TrpWaitingClasses *)late, name, length);
}

static void want_file(TrpWaitingClasses *waiting, uint32_t file) {
    waiting->ran_out = waiting->ran_out ||
                       !trp_list_push(&waiting->packs->registry->allocator, &waiting->wanted, file);
}

static void want_class(TrpWaitingClasses *waiting, uint32_t number) {
    uint32_t *file = &waiting->files.items[number - waiting->first_number];
    if (!(*file & WANTED) &&
        waiting->packs->registry->classes.items[number - 1] == &waiting->late.placeholder) {
        want_file(waiting, *file);
        *file |= waiting->ran_out ? 0 : WANTED;
    }
}

static bool is_in_name(char letter) {
    return letter & 0x80 || letter == '_' || letter == '-' || (letter >= '0' && letter <= '9') ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

/* Any word may be a class, as in "array:ref:Door". Declaring one too many does no harm. */
static void want_named_classes(void *user, const char *text) {
    for (size_t length; *text; text += length + (text[length] != 0)) {
        for (length = 0; is_in_name(text[length]);) {
            length++;
        }
        uint32_t number = length ? find_number(user, text, length) : 0;
        if (number) {
            want_class(user, number);
        }
    }
}

/* Reading each wanted file adds those that it names, until the set is closed. */
static bool declare_wanted(TrpWaitingClasses *waiting) {
    TrpPacks *packs = waiting->packs;
    TrpRegistry *registry = packs->registry;
    TrpRegistryMark mark = trp_registry_mark(registry);
    TrpDefinedList list = {0};
    bool done = true;
    for (uint32_t i = 0; done && !waiting->ran_out && i < waiting->wanted.count; i++) {
        done = define(
            &(TrpUnpacker){.registry = registry, .on_text = want_named_classes, .user = waiting},
            &packs->files.items[waiting->wanted.items[i]], &list);
    }
    done = done && (!waiting->ran_out || trp_out_of_memory(&registry->log)) &&
           trp_prefabs_declare(registry, &list);
    if (!done) {
        trp_registry_roll_back(registry, mark);
    }
    TRP_EACH_ITEM (file, waiting->wanted) {
        const char *name = packs->files.items[*file].name;
        uint32_t number = find_number(waiting, name, strlen(name));
        if (number) {
            waiting->files.items[number - waiting->first_number] &= ~WANTED;
        }
    }
    waiting->wanted.count = 0;
    waiting->ran_out = false;
    trp_list_free(&registry->allocator, &list);
    return done;
}

static bool declare(TrpLateClasses *late, uint32_t number) {
    TrpWaitingClasses *waiting = (TrpWaitingClasses *)late;
    if (number) {
        want_class(waiting, number);
    }
    for (uint32_t i = 0; !number && i < waiting->files.count; i++) {
        want_class(waiting, waiting->first_number + i);
    }
    return (!waiting->wanted.count && !waiting->ran_out) || declare_wanted(waiting);
}

static bool reserve(TrpWaitingClasses *waiting, uint32_t index) {
    TrpRegistry *registry = waiting->packs->registry;
    const TrpPackedFile *file = &waiting->packs->files.items[index];
    if (!trp_check_class_name(registry, file->name, (TrpLocation){.file = file->path})) {
        return false;
    }
    TrpMapEntry *entry =
        trp_map_add(&registry->allocator, &waiting->number_by_name, trp_text_key(file->name));
    registry->classes.items[registry->classes.count++] = &waiting->late.placeholder;
    entry->number = (uint64_t)index << 32 | registry->classes.count;
    waiting->files.items[waiting->files.count++] = index;
    waiting->late.waiting++;
    if (file->kind == TRP_PACKED_CLASS) {
        want_class(waiting, registry->classes.count);
    }
    return true;
}

bool trp_packs_declare_lazily(TrpPacks *packs) {
    TrpRegistry *registry = packs->registry;
    TrpWaitingClasses *waiting = &packs->waiting;
    const TrpAllocator *allocator = &registry->allocator;
    size_t most = packs->files.count;
    *waiting = (TrpWaitingClasses){
        .late = {number_of, declare, .placeholder = {.kind = registry->blank, .name = ""}},
        .packs = packs,
        .first_number = registry->classes.count + 1};
    registry->late = &waiting->late;
    bool done = (trp_map_reserve(allocator, &waiting->number_by_name, most) &&
                 trp_list_reserve(allocator, &waiting->files, most) &&
                 trp_list_reserve(allocator, &registry->classes, registry->classes.count + most)) ||
                trp_out_of_memory(&registry->log);
    for (uint32_t i = 0; done && i < packs->files.count; i++) {
        TrpPackedKind kind = packs->files.items[i].kind;
        if (kind == TRP_PACKED_VALUE_TYPE) {
            want_file(waiting, i);
        } else if (kind > TRP_PACKED_SCENE) {
            done = reserve(waiting, i);
        }
    }
    waiting->late.is_declaring = true;
    done = done && declare_wanted(waiting);
    waiting->late.is_declaring = false;
    if (done) {
        trp_settle_all_class_names(registry); /* a prefab may have taken a built-in class's name */
    }
    return done && !waiting->late.failures;
}

void trp_packs_forget_waiting(TrpPacks *packs) {
    const TrpAllocator *allocator = &packs->registry->allocator;
    packs->registry->late = NULL;
    trp_map_free(allocator, &packs->waiting.number_by_name);
    trp_list_free(allocator, &packs->waiting.files);
    trp_list_free(allocator, &packs->waiting.wanted);
}
