#include "remote/play_input.h"

#include "project/input_keys.h"
#include "remote/call.h"
#include "remote/play.h"
#include "tags/dictionary.h"

#include <troupe/input.h>

enum { MOST_QUEUED = 1000 };

static bool is_zero(TrpVec3 value) {
    return value.x == 0 && value.y == 0 && value.z == 0;
}

/* Whether the next input would undo one of this frame, before any tick could ask for it. */
static bool ends_frame(const TrpInputQueue *queue, uint32_t next) {
    bool ends = false;
    for (uint32_t i = 0; i < next; i++) {
        ends |= queue->items[i].action.id == queue->items[next].action.id &&
                is_zero(queue->items[i].value) != is_zero(queue->items[next].value);
    }
    return ends;
}

/* At a breakpoint meanwhile, the page may add to the queue, or stop the game. */
void trp_play_input_deliver(TrpEditor *editor) {
    TrpPlay *play = editor->play;
    TrpWorld *world = play->session.world;
    uint32_t count = 0;
    while (count < play->inputs.count && !ends_frame(&play->inputs, count)) {
        count++;
    }
    if (count && trp_has_authority(world) && !trp_player_controller(world, 0)) {
        trp_warning(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                    "keys go to the first PlayerController, and this world has none");
    }
    while (count-- && play->inputs.count && world == play->session.world) {
        TrpQueuedInput input = play->inputs.items[0];
        trp_list_remove(&play->inputs, 0);
        trp_set_input(trp_player_controller(world, 0), input.action, input.value);
    }
}

/* A value that only changes replaces the one before, so a moving mouse fills no queue. */
static bool enqueue(TrpEditor *editor, TrpQueuedInput input) {
    TrpInputQueue *queue = &editor->play->inputs;
    uint32_t after = queue->count;
    while (after && queue->items[after - 1].action.id != input.action.id) {
        after--;
    }
    if (after && is_zero(queue->items[after - 1].value) == is_zero(input.value)) {
        queue->items[after - 1] = input;
        return true;
    }
    return queue->count < MOST_QUEUED
               ? trp_list_push(&editor->io.allocator, queue, input) || trp_editor_ran_out(editor)
               : trp_refuse(editor, TRP_LIMIT_EXCEEDED,
                            "too much input is waiting for the game's next frame");
}

TRP_METHOD(play, input) {
    TrpEditor *editor = call->editor;
    const char *name;
    double x, y, z;
    if (!trp_call_read(call, "{ss s[FFF!]}", "action", &name, "value", &x, &y, &z) ||
        !trp_play_stage(editor, &call->live)) {
        return NULL;
    }
    if (fmax(fabs(x), fmax(fabs(y), fabs(z))) > 1e30) {
        return trp_done(trp_refuse(editor, TRP_BAD_VALUE, "that value is too large for an input"));
    }
    TrpTag action = trp_tag_require_in(trp_registry(call->live.world)->tags, name,
                                       TRP_AS_ERROR(&editor->io.log, TRP_NOWHERE));
    return trp_done(action.id &&
                    enqueue(editor, (TrpQueuedInput){action, {(float)x, (float)y, (float)z}}));
}

static void ignore(void *user, const TrpDiagnostic *diagnostic) {
    (void)user;
    (void)diagnostic;
}

/* What is wrong with a row is among the project's problems already. */
TRP_METHOD(play, keys) {
    TrpEditorFile *file = trp_file_named(call->editor, "troupe.xml");
    const TrpDocument *settings = file ? trp_file_document(call->editor, file) : NULL;
    if (!trp_play_stage(call->editor, &call->live)) {
        return NULL;
    }
    const TrpRegistry *registry = trp_registry(call->live.world);
    json_t *keys = json_array();
    TrpInputKey key;
    for (const TrpElement *row = settings ? trp_document_root(settings)->first_child : NULL; row;
         row = row->next) {
        if (row->kind == TRP_XML_INPUT &&
            trp_input_key_read(registry, &(TrpLog){ignore, NULL}, settings, row, &key) &&
            key.action.id) {
            trp_json_add(&keys, json_pack("{ss ss s[fff]}", "action",
                                          trp_tag_name(registry->tags, key.action), "key", key.key,
                                          "value", key.value.x, key.value.y, key.value.z));
        }
    }
    return json_pack("{so}", "keys", keys);
}
