/* A game that serves the editor on its own world, for editor/tests/game.spec.ts. It plays
 * main.scene in the folder that it is given, until a Mill's `quits` is set. */
#include <troupe/editor.h>
#include <troupe/project.h>
#include <troupe/troupe.h>

#include <stdio.h>

TRP_CLASS(Mill, TrpActor);
struct Mill {
    TRP_EXTENDS(Mill, TrpActor);
    int32_t turns, speed;
    bool quits;
};

static void mill_tick(Mill *self, float dt) {
    (void)dt;
    self->turns += self->speed;
    *(bool *)trp_world_user(trp_world(self)) |= self->quits;
}

/* A red floor that is as wide as its speed, with a corner of the image that it is named after. */
static void mill_draw(const Mill *self, TrpCanvas *canvas) {
    trp_draw(canvas, &(TrpFigure){.half_size = {(float)self->speed, 0, 4}, .color = {1, 0, 0}});
    trp_draw(canvas, &(TrpFigure){TRP_FIGURE_DISC, .half_size = {1, 0, 1}, .color = {0, 0, 1}});
    if (*trp_name(self)) {
        trp_draw(canvas,
                 &(TrpFigure){TRP_FIGURE_IMAGE, .center = {0, 0, 3}, .half_size = {1, 0, 0.5f},
                              .text = trp_name(self), .crop_start = {8, 0}, .crop_size = {8, 8}});
    }
    trp_draw(canvas, &(TrpFigure){TRP_FIGURE_TEXT, .color = {1, 1, 1}, .text = "<b>Flour</b>"});
}

TRP_DEFINE(Mill, .tick = mill_tick, .draw = mill_draw,
           TRP_PROPERTIES(TRP_PROPERTY(Mill, turns), TRP_PROPERTY(Mill, speed),
                          TRP_PROPERTY(Mill, quits)));

static bool register_classes(TrpRegistry *registry) {
    return trp_register(Mill, registry);
}

static bool play(TrpRegistry *registry, const char *folder) {
    enum { FRAME_MILLISECONDS = 16 };
    bool is_over = false;
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.user = &is_over});
    TrpEditorOptions options = {
        .path = folder, .register_classes = register_classes, .world = world};
    TrpEditor *editor =
        world && trp_scene_load(world, "main.scene") ? trp_editor_start(&options) : NULL;
    puts(trp_editor_url(editor));
    fflush(stdout);
    while (editor && !is_over) {
        if (trp_editor_poll(editor)) {
            trp_world_tick(world, FRAME_MILLISECONDS / 1000.0f);
        }
        trp_editor_wait(editor, FRAME_MILLISECONDS);
    }
    trp_editor_stop(editor);
    trp_world_destroy(world);
    return is_over;
}

int main(int count, char **arguments) {
    TrpRegistry *registry = trp_registry_create(NULL);
    bool done = count == 2 && registry && register_classes(registry) &&
                trp_project_open(registry, arguments[1], NULL) && play(registry, arguments[1]);
    trp_registry_destroy(registry);
    return done ? 0 : 1;
}
