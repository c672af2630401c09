#include "game/patches.h"

#include "game/ailments.h"
#include "game/ledgers.h"
#include "game/waiters.h"

#include <stdio.h>

enum { PUP, DOG, KENNEL, LEVEL, ROOT = -1 };

static const char *const classes[] = {"Actor", "Critter", "Pup", "Dog", "Kennel"};
static const char *const score_types[] = {NULL, "int", "int8", "float", "double", "string"};

static int pick(Project *project, size_t bound) {
    return (int)random_below(&project->seed, (uint32_t)bound);
}

static bool is_below(const File *file, int node, int above) {
    while (node != ROOT && node != above) {
        node = file->nodes[node].parent;
    }
    return node == above;
}

static void place(Project *project, File *file, int index) {
    int parent = pick(project, MOST_NODES + 3);
    bool fits =
        parent < MOST_NODES && file->nodes[parent].is_there && !is_below(file, parent, index);
    file->nodes[index].parent = fits ? parent : ROOT;
    file->nodes[index].rank = pick(project, 100);
}

static void take_out(File *file, int index) {
    file->nodes[index].is_there = false;
    for (Node *node = file->nodes; node < file->nodes + MOST_NODES; node++) {
        node->parent = node->parent == index ? file->nodes[index].parent : node->parent;
    }
}

/* Only a plain actor or critter gets a bag or a charm, since a prefab may bring its own. */
static void give_component(File *file, int *slot, size_t offset, int id) {
    for (Node *node = file->nodes; node < file->nodes + MOST_NODES; node++) {
        int *other = (int *)(void *)((char *)node + offset);
        *other = *other == id ? 0 : *other;
    }
    *slot = id;
}

static void patch_node(Project *project, int number) {
    File *file = &project->files[number];
    int index = pick(project, number == LEVEL ? MOST_NODES : 3), choice = pick(project, 9);
    Node *node = &file->nodes[index];
    if (!node->is_there || choice == 0) {
        node->cls =
            node->is_there || pick(project, 2) ? pick(project, 2u + (size_t)number) : node->cls;
    }
    if (!node->is_there || choice == 1 || choice == 2) {
        node->parent = node->is_there ? node->parent : ROOT;
        place(project, file, index);
        node->is_there = true;
    } else if (choice == 3) {
        take_out(file, index);
    } else if (choice == 4) {
        node->x = pick(project, 5) - 2;
    } else if (choice == 5) {
        node->energy = pick(project, 3);
        node->pal = pick(project, MOST_NODES);
    } else if (choice == 6) {
        give_component(file, &node->bag, offsetof(Node, bag), pick(project, 3));
    } else if (choice == 7) {
        give_component(file, &node->charm, offsetof(Node, charm), pick(project, 3));
    } else {
        node->shape = pick(project, 3);
    }
}

static void patch_class(Project *project, File *file) {
    int choice = pick(project, 5);
    if (choice == 0) {
        file->score_type = pick(project, TRP_COUNT(score_types));
        file->score = pick(project, 3);
    } else if (choice == 1) {
        file->renames++;
    } else if (choice == 2) {
        file->delay = pick(project, 4);
    } else if (choice == 3) {
        file->extends_pup = !file->extends_pup;
    } else {
        file->root.bag = pick(project, 2);
    }
}

/* ---- Writing ---- */

static void write_components(TrpBuffer *text, int number, int index, const Node *node) {
    if (node->bag && node->cls < 2) {
        trp_buffer_format(
            text, "<component id='bag%d-%d' class='Bag'><set name='gold' value='%d'/></component>",
            number, index == ROOT ? 0 : node->bag, node->bag);
    }
    if (node->charm && node->cls < 2) {
        trp_buffer_format(text, "<component id='charm%d-%d' class='Charm'/>", number, node->charm);
    }
    if (node->shape) {
        trp_buffer_format(text, "<component id='shape%d-%d' class='%s'/>", number, index,
                          node->shape == 1 ? "SphereShape" : "BoxShape");
    }
}

static void write_children(TrpBuffer *text, const File *file, int number, int parent) {
    for (int rank = 0; rank < 100 * MOST_NODES; rank++) {
        int index = rank % MOST_NODES;
        const Node *node = &file->nodes[index];
        if (!node->is_there || node->parent != parent || node->rank != rank / MOST_NODES) {
            continue;
        }
        trp_buffer_format(
            text,
            "\n<actor id='n%d-%d' name='x%d' class='%s'><set name='position' value='%d 0 0'/>",
            number, index, node->x, classes[node->cls], node->x);
        if (node->cls && node->cls != 4 && node->energy) {
            trp_buffer_format(text, "<set name='last.times' value='%d'/>", node->energy);
        }
        if (node->cls && node->cls != 4 && file->nodes[node->pal].is_there) {
            trp_buffer_format(text, "<set name='pal' ref='n%d-%d'/>", number, node->pal);
        }
        write_components(text, number, index, node);
        write_children(text, file, number, index);
        trp_buffer_append_text(text, "</actor>");
    }
}

static void write_former_names(TrpBuffer *text, const char *name, int renames) {
    trp_buffer_format(text, " name='%s%d' was='", name, renames);
    for (int i = 0; i < renames; i++) {
        trp_buffer_format(text, " %s%d", name, i);
    }
    trp_buffer_append_text(text, "'");
}

/* It acts in a loop that waits inside a function, and sets a timer on another. */
static void write_graph(TrpBuffer *text, const File *file, const char *prefix) {
    char wait[16], bark[16];
    snprintf(wait, sizeof wait, "%s_wait", prefix);
    snprintf(bark, sizeof bark, "%s_bark", prefix);
    trp_buffer_append_text(text, "\n<function");
    write_former_names(text, wait, file->renames);
    trp_buffer_append_text(text, "/><event");
    write_former_names(text, bark, file->renames);
    trp_buffer_append_text(text, "/><graph");
    write_former_names(text, prefix, file->renames);
    trp_buffer_format(
        text,
        "><node id='begin' type='event' name='begin_play'/>"
        "<node id='timer' type='set_timer' name='%s%d'><set name='seconds' value='0.4'/><set "
        "name='repeat' value='true'/></node>"
        "<node id='loop' type='for'><set name='last' value='30'/></node><node id='call' "
        "type='call' name='%s%d'/>"
        "<node id='flip' type='flip_flop'/><node id='act' type='call' name='act'/>"
        "<wire from='begin.then' to='timer.exec'/><wire from='timer.then' to='loop.exec'/>"
        "<wire from='loop.body' to='call.exec'/><wire from='call.then' to='flip.exec'/><wire "
        "from='flip.a' to='act.exec'/>"
        "<node id='bark' type='event' name='%s%d'/><node id='ring' type='call' name='ring'/><wire "
        "from='bark.then' to='ring.exec'/>",
        bark, file->renames, wait, file->renames, bark, file->renames);
    if (file->delay) {
        trp_buffer_format(
            text,
            "<node id='wait' type='event' name='%s%d'/><node id='delay' type='delay'>"
            "<set name='seconds' value='0.%d'/></node><wire from='wait.then' to='delay.exec'/>",
            wait, file->renames, file->delay);
    }
    trp_buffer_append_text(text, "</graph>");
}

static void write_prefab(TrpBuffer *text, const Project *project, int number) {
    const File *file = &project->files[number];
    const char *base = number == KENNEL                     ? "Actor"
                       : number == DOG && file->extends_pup ? "Pup"
                                                            : "Critter";
    trp_buffer_format(text, "<prefab name='%s' extends='%s'>", classes[2 + number], base);
    if (number == PUP && file->score_type) {
        trp_buffer_format(text, "<var name='score' type='%s' value='%d'/>",
                          score_types[file->score_type], file->score);
    }
    if (number != KENNEL) {
        write_graph(text, file, number == PUP ? "pup" : "dog");
    }
    Node root = {.bag = number == DOG ? 0 : file->root.bag, .shape = number == PUP};
    write_components(text, number, ROOT, &root);
}

static void write_files(Project *project) {
    write_ailments(&project->scratch, random_next(&project->seed));
    static const char *const paths[] = {"Pup.prefab", "Dog.prefab", "Kennel.prefab", "level.scene"};
    write_ledgers(&project->scratch, (uint32_t)pick(project, LEDGER_VARIANTS));
    for (int number = 0; number < FILE_COUNT; number++) {
        TrpBuffer text = {0};
        if (number == LEVEL) {
            trp_buffer_append_text(&text, "<scene><actor id='ledger' class='Ledger'/>");
        } else {
            write_prefab(&text, project, number);
        }
        write_children(&text, &project->files[number], number, ROOT);
        trp_buffer_append_text(&text, number == LEVEL ? "</scene>" : "</prefab>");
        scratch_write(&project->scratch, paths[number], text.data);
        trp_buffer_free(&text);
    }
    write_waiters(&project->scratch, (uint32_t)pick(project, 210));
}

void project_patch(Project *project) {
    for (int changes = 1 + pick(project, 4); changes--;) {
        int number = pick(project, 2) ? LEVEL : pick(project, LEVEL);
        if (number != LEVEL && !pick(project, 3)) {
            patch_class(project, &project->files[number]);
        } else {
            patch_node(project, number);
        }
    }
    write_files(project);
}

Project project_create(uint64_t seed) {
    Project project = {.scratch = scratch_create(), .seed = seed};
    for (int number = 0; number < FILE_COUNT; number++) {
        project.files[number].delay = project.files[number].score_type = 1;
        for (int i = number == LEVEL ? 20 : 2; i--;) {
            patch_node(&project, number);
        }
    }
    scratch_write(&project.scratch, "troupe.xml", "<project/>");
    scratch_write(&project.scratch, "game.tags",
                  "<tags><tag name='Fur.Short'/><tag name='Fur.Long'/></tags>");
    write_files(&project);
    return project;
}
