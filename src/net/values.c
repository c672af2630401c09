/* Values of any type as bytes, and back. These recurse only as deep as types nest. */
#include "session.h"

#include <troupe/scene_path.h>
#include <troupe/scenes.h>

enum {
    CALL_SCRATCH = 64 * TRP_NET_MAX_CALL,
    VALUE_SCRATCH = 64 * TRP_NET_MAX_VALUE,
    /* A registry keeps each query and curve for good, so a server may bring only so many. */
    MOST_INTERNED = 1024,
    LONGEST_INTERNED = 16 << 10
};

static bool is_signed(const TrpType *type) {
    return (type->kind == TRP_TYPE_ENUM ? type->item : type)->kind == TRP_TYPE_INT;
}

/* ---- Encoding ---- */

/* Signed numbers are folded, so that small ones of either sign take few bytes. */
static uint64_t fold(int64_t number) {
    return number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
}

static int64_t unfold(uint64_t bits) {
    return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
}

typedef union Integer {
    uint8_t byte;
    uint16_t half;
    uint32_t word;
    uint64_t wide;
} Integer;

static void put_integer(TrpBitWriter *writer, const TrpType *type, const void *value) {
    Integer held = {.wide = 0};
    memcpy(&held, value, type->size);
    if (type->size == 8) {
        trp_put_number(writer, is_signed(type) ? fold((int64_t)held.wide) : held.wide);
        return;
    }
    uint32_t bits = type->size == 1 ? held.byte : type->size == 2 ? held.half : held.word;
    trp_put_number(writer, is_signed(type) ? fold(trp_signed_bits(bits, 8 * type->size)) : bits);
}

static void put_real(TrpBitWriter *writer, size_t size, double steps, const void *value) {
    if (steps > 0) {
        double number = size == sizeof(float) ? *(const float *)value : *(const double *)value;
        trp_put_number(writer, fold((int32_t)trp_to_steps(number, steps)));
    } else if (size == sizeof(float)) {
        trp_put_float(writer, *(const float *)value);
    } else {
        trp_put_double(writer, *(const double *)value);
    }
}

/* An object that is not replicated can still be named, if it was made along with an entity: by that
 * entity and its address there. */
static void put_object(TrpNet *net, const TrpObject *object) {
    TrpBuffer address = {.allocator = net->memory.allocator};
    uint32_t id = trp_entity_id(net, object);
    for (const TrpActor *above = id ? NULL : trp_parent(object); above && !id;
         above = trp_parent(above)) {
        id = trp_entity_id(net, above);
        id = id && trp_net_is_part_of(object, &above->super, &address) ? id : 0;
    }
    if (object) {
        trp_note_target(net, address.length ? 0 : id);
    }
    trp_put_bits(&net->value, id != 0, 8);
    if (id) {
        (void)trp_net_push(&net->memory, &net->named, id);
        trp_entity_put(net, &net->value, id);
        trp_put_sized_text(&net->value, trp_buffer_text(&address));
    }
    net->memory.ran_out |= address.failed;
    trp_buffer_free(&address);
}

static void put_opaque(TrpNet *net, const TrpType *type, const void *value) {
    TrpBuffer text = {.allocator = net->memory.allocator};
    trp_value_write(trp_registry(net->world), type, value, &text);
    trp_put_sized_text(&net->value, trp_buffer_text(&text));
    net->memory.ran_out |= text.failed;
    trp_buffer_free(&text);
}

static void put_value(TrpNet *net, const TrpType *type, double steps, const void *value) {
    TrpBitWriter *writer = &net->value;
    switch (type->kind) {
    case TRP_TYPE_BOOL:
    case TRP_TYPE_INT:
    case TRP_TYPE_UINT:
    case TRP_TYPE_ENUM:
        put_integer(writer, type, value);
        break;
    case TRP_TYPE_FLOAT:
        put_real(writer, type->size, steps, value);
        break;
    case TRP_TYPE_VECTOR:
        for (size_t i = 0; i < type->size / sizeof(float); i++) {
            put_real(writer, sizeof(float), steps, (const float *)value + i);
        }
        break;
    case TRP_TYPE_STRING:
        trp_put_sized_bytes(writer, ((const TrpString *)value)->text,
                            ((const TrpString *)value)->length);
        break;
    case TRP_TYPE_TAG:
        trp_put_word(writer,
                     trp_net_name_key(trp_tag_name(trp_registry_tags(trp_registry(net->world)),
                                                   *(const TrpTag *)value)));
        break;
    case TRP_TYPE_CLASS:
        trp_put_word(writer,
                     trp_net_name_key(trp_class_name(((const TrpObjectClass *)value)->cls)));
        break;
    case TRP_TYPE_OPAQUE:
        put_opaque(net, type, value);
        break;
    case TRP_TYPE_REF:
        put_object(net, trp_resolve_(net->world, *(const TrpHandle *)value));
        break;
    case TRP_TYPE_EVENT:
        break;
    default:
        if (trp_type_grows(type)) {
            trp_put_number(writer, ((const TrpArray *)value)->count);
        }
        TRP_EACH_PART (part, type, value) {
            if (trp_is_sent(part.member)) {
                put_value(net, part.type, trp_steps_of(part.member, steps), part.value);
            }
        }
    }
}

static size_t finish(const TrpNet *net) {
    for (size_t i = 0; i < trp_written_size(&net->value); i++) {
        if (net->value.room.items[i]) {
            return trp_written_size(&net->value);
        }
    }
    return 0;
}

size_t trp_net_encode(TrpNet *net, const TrpType *type, double steps, const void *value) {
    net->value.bits = net->named.count = 0;
    put_value(net, type, steps, value);
    return finish(net);
}

size_t trp_net_encode_object(TrpNet *net, const TrpObject *object) {
    net->value.bits = net->named.count = 0;
    put_object(net, object);
    return finish(net);
}

size_t trp_net_encode_slot(TrpNet *net, const TrpNetSlot *slot, const TrpObject *object) {
    if (slot->kind == TRP_SLOT_PARTS) {
        net->value.bits = net->named.count = 0;
        trp_parts_put(net, object);
        return finish(net);
    }
    return slot->kind == TRP_SLOT_PARENT
               ? trp_net_encode_object(net, trp_up(TrpObject, trp_parent(object)))
               : trp_net_encode(net, slot->property->type, slot->steps,
                                (const char *)object + slot->offset);
}

/* ---- Decoding ---- */

TrpDecoding trp_net_decoding(TrpNet *net, TrpBitReader bytes, bool is_strict) {
    TrpScratch scratch = {&net->memory, NULL, is_strict ? CALL_SCRATCH : VALUE_SCRATCH};
    return (TrpDecoding){.net = net, .bytes = bytes, .scratch = scratch, .is_strict = is_strict};
}

static void refuse(TrpDecoding *decoding, const char *fault) {
    decoding->fault = decoding->fault ? decoding->fault : fault;
}

/* For what a client may not send, and a server may. */
static void require(TrpDecoding *decoding, bool holds, const char *fault) {
    if (decoding->is_strict && !holds) {
        refuse(decoding, fault);
    }
}

static bool is_sound(TrpDecoding *decoding) {
    if (decoding->bytes.failed) {
        decoding->fault = "is malformed";
    }
    return !decoding->fault;
}

static void *take_room(TrpDecoding *decoding, size_t count, size_t size) {
    void *room = trp_scratch_take(&decoding->scratch, count, size);
    if (!room) {
        refuse(decoding, "is too large");
    }
    return room;
}

/* Where a value lies: its steps, and the property whose range holds for it, if any. */
typedef struct Place {
    double steps;
    const TrpProperty *property;
} Place;

static void check_range(TrpDecoding *decoding, Place place, double number) {
    require(decoding, isfinite(number), "is not a finite number");
    require(decoding,
            !place.property || (number >= place.property->min && number <= place.property->max),
            "is out of its range");
}

static void take_integer(TrpDecoding *decoding, const TrpType *type, Place place, void *value) {
    uint64_t most = type->kind == TRP_TYPE_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size);
    uint64_t bits = trp_take_number(&decoding->bytes, most);
    bits = is_signed(type) ? (uint64_t)unfold(bits) : bits;
    check_range(decoding, place, is_signed(type) ? (double)(int64_t)bits : (double)bits);
    bool is_member = type->kind != TRP_TYPE_ENUM;
    for (uint32_t i = 0; !is_member && decoding->is_strict && i < type->count; i++) {
        is_member = (uint64_t)type->enumerators[i].value == bits;
    }
    require(decoding, is_member, "is not a member of its enum");
    Integer held = type->size == 1   ? (Integer){.byte = (uint8_t)bits}
                   : type->size == 2 ? (Integer){.half = (uint16_t)bits}
                   : type->size == 4 ? (Integer){.word = (uint32_t)bits}
                                     : (Integer){.wide = bits};
    memcpy(value, &held, type->size);
}

static void take_real(TrpDecoding *decoding, size_t size, Place place, void *value) {
    TrpBitReader *bytes = &decoding->bytes;
    double number =
        place.steps > 0
            ? trp_from_steps((uint32_t)unfold(trp_take_number(bytes, UINT32_MAX)), place.steps)
        : size == sizeof(float) ? trp_take_float(bytes)
                                : trp_take_double(bytes);
    if (size == sizeof(double)) {
        *(double *)value = number;
    } else {
        *(float *)value = (float)number;
        /* A float that was given the limit itself may lie just past it. */
        const TrpProperty *range = place.property;
        number = range && (float)number == (float)range->max   ? range->max
                 : range && (float)number == (float)range->min ? range->min
                                                               : number;
    }
    check_range(decoding, place, number);
}

static TrpString take_string(TrpDecoding *decoding) {
    TrpBitReader bytes = trp_take_sized_bytes(&decoding->bytes, TRP_NET_MAX_VALUE);
    size_t length = trp_bytes_left(&bytes);
    char *text = length ? take_room(decoding, length + 1, 1) : NULL;
    if (!text) {
        return (TrpString){0};
    }
    trp_copy_bytes(bytes, text);
    for (const char *at = text; decoding->is_strict && !decoding->fault && at < text + length;) {
        require(decoding, trp_utf8_next(&at) != 0, "is not UTF-8 text");
    }
    return (TrpString){text, (uint32_t)length, 0};
}

static bool may_intern(TrpNet *net, TrpString text) {
    uint64_t key = trp_net_name_key(text.text);
    TRP_EACH_ITEM (each, net->interned) {
        if (*each == key) {
            return true;
        }
    }
    return net->interned.count < MOST_INTERNED && text.length <= LONGEST_INTERNED &&
           trp_net_push(&net->memory, &net->interned, key);
}

static void take_opaque(TrpDecoding *decoding, const TrpType *type, void *value) {
    TrpRegistry *registry = trp_registry(decoding->net->world);
    TrpString text = take_string(decoding);
    if (!text.length || !is_sound(decoding)) {
        return;
    }
    if (type != trp_type(TrpScenePath, registry) || !trp_scene_exists(registry, text.text)) {
        require(decoding, false,
                "is a query, a curve or an unknown scene, which no client may send");
        if (!decoding->fault && !may_intern(decoding->net, text)) {
            refuse(decoding, "is past the limit on queries and curves");
        }
    }
    if (!decoding->fault) {
        trp_value_read(registry, type, text.text, value);
    }
}

static void note_unknown(TrpDecoding *decoding, const char *what) {
    TrpNet *net = decoding->net;
    if (!decoding->is_strict && !net->has_warned_of_name && !decoding->bytes.failed) {
        net->has_warned_of_name = true;
        trp_net_report(net->world, TRP_WARNING, TRP_BAD_VALUE,
                       "the server names a %s that this build lacks, which is left out", what);
    }
}

static void take_name(TrpDecoding *decoding, const TrpType *type, void *value) {
    uint64_t key = trp_take_word(&decoding->bytes);
    if (key && type->kind == TRP_TYPE_TAG) {
        if (!(*(TrpTag *)value = trp_net_find_tag(decoding->net, key)).id) {
            require(decoding, false, "is a tag that the server lacks");
            note_unknown(decoding, "tag");
        }
    } else if (key) {
        const TrpClass *cls = trp_net_find_class(decoding->net, key);
        if (trp_class_is_a(cls, type->cls)) {
            ((TrpObjectClass *)value)->cls = cls;
        } else {
            require(decoding, false, "is not a class that fits");
            note_unknown(decoding, "class");
        }
    }
}

static bool may_name(const TrpDecoding *decoding, uint32_t id) {
    const TrpNet *net = decoding->net;
    return decoding->known
               ? trp_ids_have(decoding->known, id)
               : !net->is_client || decoding->finds_hidden || net->entities.items[id].is_shown;
}

TrpObject *trp_net_decode_object(TrpDecoding *decoding) {
    TrpNet *net = decoding->net;
    if (!trp_take_number(&decoding->bytes, 1)) {
        return NULL;
    }
    TrpBitReader named = decoding->bytes;
    uint32_t id = trp_entity_take(net, &decoding->bytes);
    TrpString address = take_string(decoding);
    trp_note_target(net, address.length ? 0 : (uint32_t)trp_take_number(&named, UINT32_MAX));
    TrpObject *object = id && may_name(decoding, id) ? trp_entity_object(net, id) : NULL;
    if (address.length) {
        object = *address.text == '@' ? NULL : trp_find(object, address.text);
        id = trp_entity_id(net, object);
        object = id && !may_name(decoding, id) ? NULL : object;
    }
    decoding->is_waiting |= !object;
    return object;
}

static void take_reference(TrpDecoding *decoding, const TrpType *type, TrpHandle *value) {
    const TrpObject *object = trp_net_decode_object(decoding);
    bool fits = trp_class_is_a(trp_class_of_(object), type->cls);
    require(decoding, fits || !object, "refers to an object of the wrong class");
    *value = fits ? trp_handle_(object) : 0;
}

static void take_value(TrpDecoding *decoding, const TrpType *type, Place place, void *value);

/* A map cannot hold a null reference as a key, so that entry waits for its object. */
static bool has_null_key(const TrpType *map, const char *entry) {
    const TrpProperty *key = map->kind == TRP_TYPE_MAP ? map->item->members[0] : NULL;
    return key && key->type->kind == TRP_TYPE_REF && !*(const TrpHandle *)(entry + key->offset);
}

static void take_items(TrpDecoding *decoding, const TrpType *type, Place place, TrpArray *array) {
    size_t count = (size_t)trp_take_number(&decoding->bytes, TRP_NET_MAX_VALUE);
    size_t size = type->item->size;
    char *items = array->items = count ? take_room(decoding, count, size) : NULL;
    for (size_t i = 0; items && i < count && is_sound(decoding); i++) {
        char *item = memset(items + array->count * size, 0, size);
        take_value(decoding, type->item, place, item);
        array->count += !has_null_key(type, item);
    }
    if (type->kind == TRP_TYPE_TAGS) {
        TrpAllocator allocator = trp_scratch_allocator(&decoding->scratch);
        TrpTags listed = {.any = *array}, tags = {0};
        if (!trp_tags_add_all(&allocator, &tags, &listed)) {
            refuse(decoding, "is too large");
        }
        *array = tags.any;
    }
}

static void take_value(TrpDecoding *decoding, const TrpType *type, Place place, void *value) {
    switch (type->kind) {
    case TRP_TYPE_BOOL:
    case TRP_TYPE_INT:
    case TRP_TYPE_UINT:
    case TRP_TYPE_ENUM:
        take_integer(decoding, type, place, value);
        break;
    case TRP_TYPE_FLOAT:
        take_real(decoding, type->size, place, value);
        break;
    case TRP_TYPE_VECTOR:
        for (size_t i = 0; i < type->size / sizeof(float); i++) {
            take_real(decoding, sizeof(float), place, (float *)value + i);
        }
        break;
    case TRP_TYPE_STRING:
        *(TrpString *)value = take_string(decoding);
        break;
    case TRP_TYPE_TAG:
    case TRP_TYPE_CLASS:
        take_name(decoding, type, value);
        break;
    case TRP_TYPE_OPAQUE:
        take_opaque(decoding, type, value);
        break;
    case TRP_TYPE_REF:
        take_reference(decoding, type, value);
        break;
    case TRP_TYPE_EVENT:
        break;
    case TRP_TYPE_ARRAY:
    case TRP_TYPE_TAGS:
    case TRP_TYPE_MAP:
        take_items(decoding, type, place, value);
        break;
    default:
        TRP_EACH_PART (part, type, value) {
            if (trp_is_sent(part.member) && is_sound(decoding)) {
                Place inner = {trp_steps_of(part.member, place.steps), part.member};
                take_value(decoding, part.type, part.member ? inner : place, part.value);
                decoding->faulty = part.member ? part.member : decoding->faulty;
            }
        }
    }
}

void *trp_net_decode(TrpDecoding *decoding, const TrpType *type, double steps, size_t size) {
    void *value = take_room(decoding, 1, size);
    /* A zeroed value may be out of range too, so a client's is always spelt out. */
    if (value && (decoding->is_strict || trp_bytes_left(&decoding->bytes))) {
        take_value(decoding, type, (Place){steps, NULL}, value);
        decoding->bytes.failed |= !decoding->fault && trp_bytes_left(&decoding->bytes);
    }
    return is_sound(decoding) ? value : NULL;
}

void *trp_net_decode_owned(TrpDecoding *decoding, const TrpType *type, size_t size) {
    TrpAllocator arena = trp_scratch_allocator(&decoding->scratch);
    void *value = trp_net_decode(decoding, type, 0, size);
    decoding->scratch.left = SIZE_MAX; /* the copy is no larger than what was let in */
    return value && trp_value_adopt(&arena, type, value) ? value : NULL;
}

const char *trp_net_take_text(TrpNet *net, TrpBitReader *reader) {
    TrpBitReader bytes = trp_take_sized_bytes(reader, TRP_LARGEST_MESSAGE);
    if (!trp_net_reserve(&net->memory, &net->text, trp_bytes_left(&bytes) + 1)) {
        return "";
    }
    trp_copy_bytes(bytes, net->text.items);
    net->text.items[trp_bytes_left(&bytes)] = 0;
    return (const char *)net->text.items;
}
