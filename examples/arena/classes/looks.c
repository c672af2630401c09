#include "looks.h"

TRP_DEFINE_ENUM(Form,
    TRP_MEMBER(FORM_DISC, "Disc"),
    TRP_MEMBER(FORM_BOX, "Box"),
    TRP_MEMBER(FORM_DIAMOND, "Diamond"),
    TRP_MEMBER(FORM_SPIKE, "Spike"),
    TRP_MEMBER(FORM_RING, "Ring"),
    TRP_MEMBER(FORM_GLOW, "Glow"));

TRP_DEFINE_ENUM(Layer,
    TRP_MEMBER(LAYER_BODIES, "Bodies"),
    TRP_MEMBER(LAYER_FLOOR, "Floor"),
    TRP_MEMBER(LAYER_AIR, "Air"));

static void flat_mesh_defaults(FlatMesh *self) {
    self->color = trp_vec3(1, 1, 1);
    self->zoom = self->opacity = 1;
}

FlatPlace flat_mesh_place(const FlatMesh *mesh) {
    FlatPlace place = {trp_vec3(mesh->offset.x, 0, mesh->offset.y),
                       trp_vec3(mesh->size.x, 0, mesh->size.y)};
    const TrpBoxShape *box = trp_get(mesh, mesh->fits);
    if (box) {
        place.offset = trp_vec3_add(place.offset, box->super.offset);
        place.size = trp_vec3_add(place.size, box->half_extents);
    }
    place.size = trp_vec3_scale(place.size, mesh->zoom);
    return place;
}

/* For the editor's viewport. The game's own window is drawn by app/draw.c. */
static void flat_mesh_draw(const FlatMesh *self, TrpCanvas *canvas) {
    static const TrpFigureForm forms[] = {
        [FORM_DISC] = TRP_FIGURE_DISC,       [FORM_BOX] = TRP_FIGURE_RECTANGLE,
        [FORM_DIAMOND] = TRP_FIGURE_DIAMOND, [FORM_SPIKE] = TRP_FIGURE_TRIANGLE,
        [FORM_RING] = TRP_FIGURE_RING,       [FORM_GLOW] = TRP_FIGURE_GLOW};
    static const int layers[] = {[LAYER_FLOOR] = 0, [LAYER_BODIES] = 1, [LAYER_AIR] = 2};
    FlatPlace place = flat_mesh_place(self);
    TrpFigure figure = {.form = forms[self->form],
                        .center = place.offset,
                        .half_size = place.size,
                        .rotation =
                            trp_quat_from_axis(trp_vec3(0, -1, 0), self->degrees * 0.0174533f),
                        .color = self->color,
                        .transparency = 1 - self->opacity,
                        .layer = layers[self->layer]};
    if (self->solid) {
        TrpFigure outline = figure;
        outline.half_size = trp_vec3_add(place.size, trp_vec3(1.8f, 0, 1.8f));
        outline.color = trp_vec3_scale(self->color, 0.2f);
        outline.transparency = 0;
        trp_draw(canvas, &outline);
    }
    trp_draw(canvas, &figure);
}

TRP_DEFINE(FlatMesh,
    .defaults = flat_mesh_defaults,
    .draw = flat_mesh_draw,
    TRP_PROPERTIES(TRP_PROPERTY_OF(FlatMesh, form, Form),
                   TRP_PROPERTY_OF(FlatMesh, layer, Layer),
                   TRP_PROPERTY(FlatMesh, color),
                   TRP_PROPERTY(FlatMesh, offset),
                   TRP_PROPERTY(FlatMesh, size),
                   TRP_PROPERTY_OF(FlatMesh, fits, TrpBoxShapeRef),
                   TRP_PROPERTY(FlatMesh, degrees),
                   TRP_PROPERTY(FlatMesh, zoom),
                   TRP_PROPERTY(FlatMesh, opacity, .min = 0, .max = 1),
                   TRP_PROPERTY(FlatMesh, solid)));

static void animator_defaults(Animator *self) {
    self->speed = 2;
    self->depth = 0.08f;
}

static void animator_tick(Animator *self, float dt) {
    self->phase = fmodf(self->phase + self->speed * dt, 1);
    FlatMesh *mesh = trp_get(self->mesh);
    if (mesh) {
        mesh->zoom = 1 + self->depth * (fabsf(4 * self->phase - 2) - 1);
    }
}

TRP_DEFINE(Animator,
    .defaults = animator_defaults,
    .tick = animator_tick,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Animator, mesh, FlatMeshRef),
                   TRP_PROPERTY(Animator, speed, .tooltip = "Breaths a second"),
                   TRP_PROPERTY(Animator, depth),
                   TRP_PROPERTY(Animator, phase)));

void face(TrpActor *actor, TrpVec3 direction) {
    trp_set_rotation(actor,
                     trp_quat_from_axis(trp_vec3(0, 1, 0), trp_atan2(-direction.z, direction.x)));
}
