/* Remote functions. A call is its entity, its function's index in that class, and its arguments. */
#include "session.h"

static const char *class_name_of(const TrpNet *net, uint32_t id) {
    return trp_class_name(net->entities.items[id].type->cls);
}

/* A client checks its own call as the server will, so that a game's mistake is an error in its log
 * and not the end of its session. */
static bool server_would_accept(TrpNet *net, uint32_t id, const TrpFunction *function) {
    TrpBitReader bytes = trp_bit_reader(net->value.room.items, trp_written_size(&net->value));
    TrpDecoding decoding = trp_net_decoding(net, bytes, true);
    if (!trp_net_decode(&decoding, function->parameters, 0, function->block_size)) {
        trp_net_report(net->world, TRP_ERROR, TRP_BAD_VALUE, "%s.%s is not sent, since '%s' %s",
                       class_name_of(net, id), function->name,
                       decoding.faulty ? decoding.faulty->name : "it", decoding.fault);
    }
    trp_scratch_free(&decoding.scratch);
    return !decoding.fault;
}

static bool encode(TrpNet *net, uint32_t id, const TrpFunction *function, const void *block) {
    const TrpNetClass *type = net->entities.items[id].type;
    uint32_t index = 0;
    while (index < type->functions.count && type->functions.items[index] != function) {
        index++;
    }
    if (index == type->functions.count) {
        trp_net_report(net->world, TRP_ERROR, TRP_BAD_CALL,
                       "%s is not sent, since it was declared after the session began",
                       function->name);
        return false;
    }
    trp_net_encode(net, function->parameters, 0, block);
    trp_message_begin(net, TRP_MESSAGE_CALL);
    trp_entity_put(net, &net->message, id);
    trp_put_number(&net->message, index);
    trp_put_span(&net->message, net->value.room.items, 0, net->value.bits);
    size_t size = trp_written_size(&net->message);
    size_t most = net->is_client ? TRP_NET_MAX_CALL : TRP_NET_MAX_VALUE;
    if (size > most) {
        trp_net_report(net->world, TRP_ERROR, TRP_LIMIT_EXCEEDED,
                       "%s.%s is not sent, since it takes %zu bytes and the limit is %zu",
                       class_name_of(net, id), function->name, size, most);
    }
    return size <= most && !net->memory.ran_out &&
           (!net->is_client || server_would_accept(net, id, function));
}

bool trp_call_encode(TrpNet *net, uint32_t id, const TrpFunction *function, const void *block) {
    bool done = encode(net, id, function, block);
    net->unsent = done ? net->unsent : block;
    return done;
}

/* One that is too large for a packet goes reliably. */
void trp_call_put(TrpChannel *channel, const uint8_t *call, size_t size, bool is_reliable) {
    if (is_reliable || size > TRP_LARGEST_SECTION) {
        trp_channel_post(channel, call, size);
        return;
    }
    trp_channel_make_room(channel, (size + 1) * 8);
    trp_channel_put_section(channel, TRP_SECTION_CALL);
    trp_put_sized_bytes(&channel->packet, call + 1, size - 1);
}

bool trp_call_take(TrpNet *net, TrpChannel *channel, TrpBitReader *bytes, TrpIncomingCall *call) {
    call->id = trp_entity_take(net, bytes);
    uint64_t index = trp_take_number(bytes, UINT32_MAX);
    const TrpNetClass *type = call->id ? net->entities.items[call->id].type : NULL;
    if (bytes->failed || (type && index >= type->functions.count)) {
        return trp_channel_fail(channel, "a call is malformed");
    }
    if (!type) {
        return false;
    }
    call->function = type->functions.items[index];
    call->arguments = *bytes;
    return (call->function->runs_on == TRP_ON_SERVER) != net->is_client ||
           trp_channel_fail(channel, "it called %s.%s, which runs on %s",
                            class_name_of(net, call->id), call->function->name,
                            trp_runs_on_name(call->function->runs_on));
}

void trp_call_run(TrpNet *net, TrpChannel *channel, TrpIncomingCall call, const TrpIdSet *known) {
    const TrpFunction *function = call.function;
    TrpDecoding decoding = trp_net_decoding(net, call.arguments, !net->is_client);
    decoding.known = known;
    void *block = trp_net_decode_owned(&decoding, function->parameters, function->block_size);
    if (decoding.fault) {
        trp_channel_fail(channel, "in a call of %s.%s, '%s' %s", class_name_of(net, call.id),
                         function->name, decoding.faulty ? decoding.faulty->name : "it",
                         decoding.fault);
    } else if (block && trp_entity_object(net, call.id)) {
        trp_invoke_here(trp_entity_object(net, call.id), function, block);
    }
    trp_scratch_free(&decoding.scratch);
}

/* ---- From C ---- */

static bool pass(TrpObject *object, const TrpFunction *function, TrpValue value, char *block) {
    const TrpProperty *parameter = trp_type_member(function->parameters, value.name);
    const TrpType *given = trp_type_(trp_registry(object), value.type);
    if (!parameter || !given) {
        trp_net_report(object, TRP_ERROR, TRP_BAD_CALL, "%s has no parameter '%s'", function->name,
                       value.name);
        return false;
    }
    bool fits = given == parameter->type;
    if (!fits && given->kind == parameter->type->kind && given->cls) {
        const TrpClass *cls =
            given->kind == TRP_TYPE_CLASS
                ? ((const TrpObjectClass *)value.data)->cls
                : trp_class_of_(trp_resolve_(trp_world(object), *(const TrpHandle *)value.data));
        fits = !cls || trp_class_is_a(cls, parameter->type->cls);
    }
    if (!fits) {
        trp_net_report(object, TRP_ERROR, TRP_BAD_VALUE, "%s's '%s' is of type %s, and not %s",
                       function->name, value.name, parameter->type->name, given->name);
        return false;
    }
    memcpy(block + parameter->offset, value.data, given->size);
    return true;
}

/* The call may end the session. */
static bool invoke(TrpObject *object, const TrpFunction *function, char *block) {
    const TrpWorld *world = trp_world(object);
    TrpNet *net = trp_net_of(world);
    if (net) {
        net->unsent = NULL;
    }
    bool done = trp_invoke(object, function, block);
    net = trp_net_of(world);
    return done && (!net || net->unsent != block);
}

bool trp_net_call_(TrpObject *object, const char *name, const TrpValue *arguments) {
    const TrpClass *cls = trp_class_of_(object);
    if (!cls || !trp_world(object)) {
        return false;
    }
    const TrpFunction *function = name ? trp_class_function(cls, name) : NULL;
    if (!function || function->latent) {
        trp_net_report(object, TRP_ERROR, TRP_UNKNOWN_FUNCTION, "%s has no function '%s'%s",
                       trp_class_name(cls), name ? name : "", function ? " that C can call" : "");
        return false;
    }
    TrpNetMemory memory = {*trp_work_allocator(trp_world(object)), false};
    size_t size = function->block_size + 1u;
    char *block = trp_net_allocate(&memory, size);
    bool done = block != NULL;
    if (!done) {
        trp_net_report(object, TRP_ERROR, TRP_OUT_OF_MEMORY, "out of memory");
    }
    for (; done && arguments->name; arguments++) {
        done = pass(object, function, *arguments, block);
    }
    done = done && invoke(object, function, block);
    trp_net_free(&memory, block, size);
    return done;
}
