/* Class and interface casts in GObject, with the types cached. */
#include "shared/families.h"

#include <glib-object.h>
#include <stdlib.h>

typedef struct Numbered {
    GObject parent;
    uint32_t number;
} Numbered;

typedef struct AskInterface {
    GTypeInterface parent;
    uint32_t (*ask)(Numbered *self);
} AskInterface;

typedef struct Crowd {
    GType founder, interface;
    Numbered **objects;
} Crowd;

static uint32_t answer(Numbered *self) {
    return self->number;
}

static void fill_interface(gpointer interface, gpointer user) {
    (void)user;
    ((AskInterface *)interface)->ask = answer;
}

static GType register_type(GType parent, guint class_size, guint size, uint32_t number) {
    char name[32];
    g_snprintf(name, sizeof name, "%s%u", size ? "Class" : "Interface", number);
    return g_type_register_static_simple(parent, name, class_size, NULL, size, NULL, 0);
}

static Crowd crowd_create(void) {
    Crowd crowd = {.objects = bench_allocate(CAST_OBJECTS, sizeof(Numbered *))};
    GType classes[CLASS_COUNT];
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        bool is_founder = i % FAMILY_SIZE == 0;
        classes[i] = register_type(is_founder ? G_TYPE_OBJECT : classes[class_parent(i)],
                                   sizeof(GObjectClass), sizeof(Numbered), i);
        for (uint32_t j = 0; is_founder && j < INTERFACES_OF_A_FAMILY; j++) {
            GType interface = register_type(G_TYPE_INTERFACE, sizeof(AskInterface), 0, i + j);
            g_type_add_interface_static(classes[i], interface, &(GInterfaceInfo){fill_interface});
            crowd.interface = crowd.interface ? crowd.interface : interface;
        }
    }
    crowd.founder = classes[0];
    uint32_t *turns = bench_shuffled(CAST_OBJECTS, VISIT_SEED);
    for (uint32_t i = 0; i < CAST_OBJECTS; i++) {
        crowd.objects[turns[i]] = g_object_new(classes[object_class(i)], NULL);
        crowd.objects[turns[i]]->number = i;
    }
    free(turns);
    return crowd;
}

static void crowd_destroy(Crowd crowd) {
    for (size_t i = 0; i < CAST_OBJECTS; i++) {
        g_object_unref(crowd.objects[i]);
    }
    free(crowd.objects);
}

static bool is_a(Numbered *object, GType type) {
    return G_TYPE_CHECK_INSTANCE_TYPE(object, type);
}

static void time_cast_class(Bench *bench) {
    Crowd crowd = crowd_create();
    BENCH_SUM_SHUFFLING(bench, crowd.objects, CAST_OBJECTS, expected_hits(),
                        is_a(crowd.objects[i], crowd.founder));
    crowd_destroy(crowd);
}

/* One look-up both tests for the interface and finds its functions. */
static uint32_t ask_if_able(Numbered *object, GType type) {
    AskInterface *interface = G_TYPE_INSTANCE_GET_INTERFACE(object, type, AskInterface);
    return interface ? interface->ask(object) : 0;
}

static void time_cast_interface(Bench *bench) {
    Crowd crowd = crowd_create();
    BENCH_SUM_SHUFFLING(bench, crowd.objects, CAST_OBJECTS, expected_sum(CAST_OBJECTS, true, false),
                        ask_if_able(crowd.objects[i], crowd.interface));
    crowd_destroy(crowd);
}

BENCH_SIDES({"cast_class", time_cast_class, BENCH_PEER},
            {"cast_interface", time_cast_interface, BENCH_PEER});
