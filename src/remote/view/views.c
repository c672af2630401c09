#include "remote/view/views.h"

#include "remote/server.h"
#include "remote/shapes.h"
#include "remote/view/looks.h"

enum { SPARE_ENTRIES = 4096 }; /* for actors that are gone, before a view starts afresh */

typedef struct Entry {
    const char *address;
    TrpHandle actor;                /* 0 once it is gone */
    uint64_t hash, look;            /* `hash` is of all but its look */
    uint64_t version, look_version; /* in which anything changed, and in which its look did */
    bool is_touched, reads_others;
} Entry;

typedef struct TrpView {
    TrpEditorFile *file; /* NULL for the world that is playing */
    TRP_ARRAY(Entry) entries;
    TrpMap by_address; /* an entry's index plus one, by the hash of its address */
    TrpArena addresses;
    uint64_t first_version, version; /* 0 in an unused view */
    uint32_t gone_count;
    bool is_touched;
} TrpView;

typedef struct TrpViews {
    TrpView views[TRP_MOST_PAGES];
    uint64_t version;
} TrpViews;

static void clear_view(TrpEditor *editor, TrpView *view) {
    if (view->file && view->file->stage) {
        view->file->stage->view = NULL;
    }
    trp_list_free(&editor->io.allocator, &view->entries);
    trp_map_free(&editor->io.allocator, &view->by_address);
    trp_arena_free(&view->addresses);
    *view = (TrpView){.addresses.allocator = editor->io.allocator};
}

void trp_views_free(TrpEditor *editor) {
    for (size_t i = 0; editor->views && i < TRP_MOST_PAGES; i++) {
        clear_view(editor, &editor->views->views[i]);
    }
    trp_delete(&editor->io.allocator, editor->views);
    editor->views = NULL;
}

/* A new view replaces the one that was asked for longest ago. */
static TrpView *view_of(TrpEditor *editor, TrpEditorFile *file) {
    if (!editor->views && !(editor->views = trp_new(&editor->io.allocator, TrpViews))) {
        (void)trp_editor_ran_out(editor);
        return NULL;
    }
    TrpView *views = editor->views->views, *view = views;
    for (TrpView *other = views; other < views + TRP_MOST_PAGES; other++) {
        if (other->version && other->file == file) {
            view = other;
            break;
        }
        view = other->version < view->version ? other : view;
    }
    if (!view->version || view->file != file ||
        view->gone_count > view->entries.count / 2 + SPARE_ENTRIES) {
        clear_view(editor, view);
        view->file = file;
        view->first_version = editor->views->version + 1;
    }
    view->version = ++editor->views->version;
    return view;
}

/* ---- Finding what has changed ---- */

static uint64_t hash_address(const TrpStage *stage, const TrpObject *object, TrpBuffer *text) {
    trp_buffer_truncate(text, 0);
    trp_stage_address(stage, object, text);
    return trp_hash(trp_buffer_text(text), text->length, 0) | 1;
}

static bool touch_actor(TrpView *view, const TrpStage *stage, const TrpActor *actor,
                        TrpBuffer *text) {
    const TrpAllocator *allocator = &text->allocator;
    uint64_t key = hash_address(stage, &actor->super, text);
    TrpMapEntry *found = text->failed ? NULL : trp_map_add(allocator, &view->by_address, key);
    if (found && !found->number) {
        Entry entry = {.address = trp_arena_text(&view->addresses, text->data, text->length)};
        found->number = entry.address && trp_list_push(allocator, &view->entries, entry)
                            ? view->entries.count
                            : 0;
    }
    if (!found || !found->number) {
        return false;
    }
    Entry *entry = &view->entries.items[found->number - 1];
    entry->actor = actor->super.handle_;
    return view->is_touched = entry->is_touched = true;
}

/* The page works out world transforms, so a move changes nothing about the actors below. */
static bool is_transform(const TrpObject *object, const TrpProperty *property) {
    return property && (object->state_ & TRP_IS_ACTOR) &&
           (property->offset == offsetof(TrpActor, position_) ||
            property->offset == offsetof(TrpActor, rotation_) ||
            property->offset == offsetof(TrpActor, scale_));
}

void trp_view_touch(TrpStage *stage, TrpObject *object, const TrpProperty *property) {
    TrpBuffer text = trp_editor_buffer(stage->editor);
    const TrpActor *top = trp_actor_of(object);
    for (const TrpActor *actor = top; actor && stage->view;
         actor = is_transform(object, property) ? NULL : trp_next_actor(stage->world, top, actor)) {
        /* Without the memory, the whole stage is compared next time. */
        stage->view = touch_actor(stage->view, stage, actor, &text) ? stage->view : NULL;
    }
    trp_buffer_free(&text);
}

static bool touch_all(TrpView *view, const TrpStage *stage, TrpBuffer *text) {
    TRP_EACH_ITEM (entry, view->entries) {
        entry->actor = 0;
        entry->is_touched = true;
    }
    bool done = view->is_touched = true;
    TRP_EACH_ON_STAGE(object, stage) {
        done = done && (!(object->state_ & TRP_IS_ACTOR) ||
                        touch_actor(view, stage, (const TrpActor *)object, text));
    }
    return done;
}

static TrpActor *actor_of(const TrpStage *stage, const Entry *entry) {
    return entry->actor ? (TrpActor *)trp_resolve_(stage->world, entry->actor) : NULL;
}

static TrpMatrix local_matrix(const TrpActor *actor) {
    return trp_matrix_compose(actor->position_, actor->rotation_, actor->scale_);
}

/* Never 0. */
static uint64_t hash_actor(const TrpStage *stage, const TrpActor *actor, TrpBuffer *text) {
    const char *name = trp_name(actor);
    TrpMatrix matrix = local_matrix(actor);
    uint64_t hash = hash_address(stage, trp_stage_parent(stage, &actor->super), text);
    hash += trp_stage_owner(stage, &actor->super) == &actor->super ? 2 : 0;
    hash = trp_hash(name, strlen(name), hash + trp_enabled(actor));
    return trp_hash(&matrix, sizeof matrix, hash) | 1;
}

static void compare_entry(TrpView *view, const TrpStage *stage, Entry *entry, TrpBuffer *text) {
    TrpActor *actor = actor_of(stage, entry);
    TrpLook look = actor ? trp_look_of(stage, actor, false) : (TrpLook){0};
    uint64_t hash = actor ? hash_actor(stage, actor, text) : 0;
    view->gone_count += !hash && entry->hash;
    view->gone_count -= hash && !entry->hash && entry->version;
    if (look.hash != entry->look || (hash && !entry->hash)) {
        entry->version = entry->look_version = view->version;
    } else if (hash != entry->hash) {
        entry->version = view->version;
    }
    entry->hash = hash;
    entry->look = look.hash;
    entry->reads_others = look.reads_others;
    entry->is_touched = false;
}

static bool update(TrpView *view, TrpStage *stage) {
    TrpBuffer text = trp_editor_buffer(stage->editor);
    bool done = stage->view == view || touch_all(view, stage, &text);
    for (uint32_t i = 0; done && view->is_touched && i < view->entries.count; i++) {
        Entry *entry = &view->entries.items[i];
        if (entry->is_touched || entry->reads_others) {
            compare_entry(view, stage, entry, &text);
        }
    }
    done = done && !text.failed;
    view->is_touched = false;
    stage->view = done && stage->file ? view : NULL;
    trp_buffer_free(&text);
    return done || trp_editor_ran_out(stage->editor);
}

/* ---- Telling the page ---- */

typedef struct Answer {
    const TrpStage *stage;
    json_t *looks;
    TrpMap look_numbers; /* an index in `looks` plus one, by hash */
} Answer;

static json_t *look_json(Answer *answer, TrpActor *actor, uint64_t hash) {
    TrpMapEntry *known =
        trp_map_add(&answer->stage->editor->io.allocator, &answer->look_numbers, hash | 1);
    if (known && !known->number) {
        trp_json_add(&answer->looks, trp_look_of(answer->stage, actor, true).parts);
        known->number = json_array_size(answer->looks);
    }
    return known ? json_integer((json_int_t)known->number - 1) : NULL;
}

/* An array, since 100,000 objects with named members would take twice as long. */
static json_t *row_json(Answer *answer, const Entry *entry, bool has_new_look) {
    const TrpStage *stage = answer->stage;
    TrpActor *actor = actor_of(stage, entry);
    const TrpObject *object = &actor->super, *parent = trp_stage_parent(stage, object);
    const TrpObject *owner = trp_stage_owner(stage, object);
    return json_pack("[s o o o o b o]", entry->address,
                     parent ? trp_stage_address_json(stage, parent) : json_null(),
                     owner != object ? trp_stage_address_json(stage, owner) : json_null(),
                     trp_json_text(trp_name(object)), trp_matrix_json(local_matrix(actor)),
                     trp_enabled(object),
                     has_new_look ? look_json(answer, actor, entry->look) : json_null());
}

json_t *trp_view_changes(TrpStage *stage, uint64_t since) {
    TrpView *view = view_of(stage->editor, stage->file);
    if (!view || !update(view, stage)) {
        return NULL;
    }
    bool is_whole = since < view->first_version || since >= view->version;
    since = is_whole ? 0 : since;
    Answer answer = {stage, json_array(), {0}};
    json_t *rows = json_array(), *gone = json_array();
    TRP_EACH_ITEM (entry, view->entries) {
        if (entry->version > since && entry->hash) {
            trp_json_add(&rows, row_json(&answer, entry, entry->look_version > since));
        } else if (entry->version > since && !is_whole) {
            trp_json_add(&gone, json_string(entry->address));
        }
    }
    trp_map_free(&stage->editor->io.allocator, &answer.look_numbers);
    return json_pack("{sI sb so so so}", "version", (json_int_t)view->version, "is_whole", is_whole,
                     "actors", rows, "gone", gone, "looks", answer.looks);
}
