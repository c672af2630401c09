/* Declaring a set of files: their tags, and each class's parent and members. Nothing is baked. */
#include "project/feature_file.h"
#include "project/graph_file.h"
#include "project/markup.h"

#include <stdlib.h>

typedef struct Declaring {
    TrpRegistry *registry;
    TrpProjectFiles sorted;
    TrpProjectFiles climbed; /* a class and those of its ancestors that are not declared yet */
    TrpProjectFiles
        declared; /* in order, which puts interfaces first and parents before their children */
    TrpMap by_name, by_former_name; /* by the hash of a name */
} Declaring;

static TrpElement *root_of(const TrpProjectFile *file) {
    return trp_document_root(file->document);
}

static const char *name_of(const TrpProjectFile *file) {
    return trp_element_get(root_of(file), "name");
}

static bool is_interface(const TrpProjectFile *file) {
    return root_of(file)->kind == TRP_XML_INTERFACE;
}

static int compare_files(const void *left, const void *right) {
    const TrpProjectFile *a = *(TrpProjectFile *const *)left, *b = *(TrpProjectFile *const *)right;
    int order = is_interface(b) - is_interface(a);
    order = order ? order : strcmp(name_of(a), name_of(b));
    return order ? order : strcmp(a->path, b->path);
}

static uint64_t name_key(const char *name) {
    return trp_hash(name, strlen(name), 0);
}

/* A file of this set that declares the name or, failing that and any other class, once had it. */
static TrpProjectFile *file_named(const Declaring *declaring, const char *name) {
    TrpProjectFile *file = trp_map_pointer(&declaring->by_name, name_key(name));
    return file || trp_class_find(declaring->registry, name)
               ? file
               : trp_map_pointer(&declaring->by_former_name, name_key(name));
}

static const TrpClass *find_parent(TrpRegistry *registry, TrpProjectFile *file) {
    const TrpElement *root = root_of(file);
    const char *name = trp_element_get(root, "extends");
    const TrpClass *parent = trp_class_find(registry, name);
    const TrpClass *usual =
        is_interface(file) ? trp_class(TrpObject, registry).cls : trp_class(TrpActor, registry).cls;
    if (name && !parent) {
        TrpSuggestion suggestion = trp_suggest_class(registry, name);
        trp_warning_at(file->document, root, TRP_UNKNOWN_CLASS,
                       "%s extends '%s', which is not here, so it extends %s for now%s",
                       name_of(file), name, usual->name, suggestion.hint);
    }
    file->base_is_unknown = parent ? trp_base_is_unknown(parent) : name != NULL;
    if (parent && parent != usual && parent->is_interface != is_interface(file)) {
        (void)trp_error_at(file->document, root, TRP_WRONG_CLASS, "%s cannot extend %s, %s",
                           name_of(file), name,
                           parent->is_interface ? "which is an interface; use <implements>"
                                                : "since an interface extends only interfaces");
        return NULL;
    }
    return parent ? parent : usual;
}

static bool declare_class(TrpRegistry *registry, TrpProjectFile *file) {
    const TrpElement *root = root_of(file);
    const TrpClass *parent = find_parent(registry, file);
    file->cls = parent
                    ? trp_class_declare(registry, name_of(file), parent, NULL, is_interface(file),
                                        trp_element_location(file->document, root))
                    : NULL;
    if (!file->cls) {
        return false;
    }
    file->cls->source = file;
    return trp_index_add_former(registry, TRP_INDEX_FORMER_CLASS, 0, trp_element_get(root, "was"),
                                file->cls);
}

static bool report_loop(const Declaring *declaring, const TrpProjectFile *start) {
    TrpBuffer loop = {.allocator = declaring->registry->allocator};
    TRP_EACH_ITEM (file, declaring->climbed) {
        if (loop.length || *file == start) {
            trp_buffer_format(&loop, "%s extends ", name_of(*file));
        }
    }
    (void)trp_error_at(start->document, root_of(start), TRP_CYCLE,
                       "a class cannot extend itself: %s%s", trp_buffer_text(&loop),
                       name_of(start));
    trp_buffer_free(&loop);
    return false;
}

/* After a failure the files stay marked, so that those that extend them fail without a word. */
static bool declare_with_ancestors(Declaring *declaring, TrpProjectFile *file) {
    TrpRegistry *registry = declaring->registry;
    TrpProjectFiles *climbed = &declaring->climbed;
    for (climbed->count = 0; file && !file->cls;) {
        if (file->is_climbing) {
            bool is_loop = false;
            TRP_EACH_ITEM (each, *climbed) {
                is_loop |= *each == file;
            }
            return is_loop && report_loop(declaring, file);
        }
        if (!trp_list_push(&registry->allocator, climbed, file)) {
            return trp_out_of_memory(&registry->log);
        }
        file->is_climbing = true;
        const char *parent = trp_element_get(root_of(file), "extends");
        file = parent ? file_named(declaring, parent) : NULL;
    }
    bool done = true;
    while (done && climbed->count) {
        file = climbed->items[--climbed->count];
        done = declare_class(registry, file) &&
               (trp_list_push(&registry->allocator, &declaring->declared, file) ||
                trp_out_of_memory(&registry->log));
    }
    return done;
}

static bool declare_variable(TrpClass *cls, const TrpDocument *document, const TrpElement *var) {
    TrpRegistry *registry = cls->kind.registry;
    TrpLocation location = trp_element_location(document, var);
    trp_check_attributes(document, var,
                         TRP_ATTRIBUTES("name", "type", "value", "ref", "hex", "was", "min", "max",
                                        "transient", "tooltip"));
    TrpProperty property = {.name = trp_require_attribute(document, var, "name"),
                            .was = trp_element_get(var, "was"),
                            .tooltip = trp_element_get(var, "tooltip"),
                            .min = -HUGE_VAL,
                            .max = HUGE_VAL};
    const char *type = trp_require_attribute(document, var, "type");
    if (!property.name || !type ||
        !trp_read_number(registry, document, var, "min", &property.min) ||
        !trp_read_number(registry, document, var, "max", &property.max) ||
        !trp_read_flag(registry, document, var, "transient", &property.transient)) {
        return false;
    }
    return trp_read_type(registry, type, location, &property.type) &&
           (!property.type || trp_class_add_property(cls, property, location));
}

static bool describe_prefab(TrpProjectFile *file) {
    TrpClass *cls = file->cls;
    const TrpElement *root = root_of(file);
    trp_check_attributes(file->document, root,
                         TRP_ATTRIBUTES("name", "extends", "version", "was", "abstract"));
    const char *was = trp_element_get(root, "was");
    bool done = (!was || (cls->settings.was = trp_intern(cls->kind.registry, was)) != NULL) &&
                trp_read_flag(cls->kind.registry, file->document, root, "abstract",
                              &cls->settings.abstract);
    TRP_EACH_CHILD_TAG (child, root) {
        if (child->kind == TRP_XML_VAR) {
            done &= declare_variable(cls, file->document, child);
        }
    }
    return done && trp_prefab_declare_feature(file) && trp_prefab_declare_graph(file);
}

static bool describe_classes(const Declaring *declaring) {
    bool done = true;
    TRP_EACH_ITEM (file, declaring->declared) {
        TrpClass *cls = (*file)->cls;
        if (cls->stage != TRP_CLASS_DECLARED) {
            continue;
        }
        if (cls->parent->stage != TRP_CLASS_CLOSED) {
            done = false;
            continue;
        }
        trp_class_open(cls);
        if (!(cls->is_interface ? trp_interface_describe(cls->source)
                                : describe_prefab(cls->source)) ||
            !trp_class_close(cls)) {
            cls->stage = TRP_CLASS_OPEN;
            done = false;
        }
    }
    return done;
}

static bool index_names(Declaring *declaring, TrpProjectFile *file) {
    const TrpAllocator *allocator = &declaring->registry->allocator;
    const char *was = trp_element_get(root_of(file), "was");
    for (size_t length; (length = trp_next_word(&was)) != 0; was += length) {
        TrpMapEntry *entry =
            trp_map_add(allocator, &declaring->by_former_name, trp_hash(was, length, 0));
        if (!entry) {
            return false;
        }
        entry->pointer = entry->pointer ? entry->pointer : file;
    }
    return trp_map_set_pointer(allocator, &declaring->by_name, name_key(name_of(file)), file);
}

static bool declare_classes(Declaring *declaring) {
    TrpRegistry *registry = declaring->registry;
    if (declaring->sorted.count) {
        qsort(declaring->sorted.items, declaring->sorted.count, sizeof(TrpProjectFile *),
              compare_files);
    }
    TRP_EACH_ITEM (file, declaring->sorted) {
        if (!index_names(declaring, *file)) {
            return trp_out_of_memory(&registry->log);
        }
    }
    bool done = true;
    TRP_EACH_ITEM (file, declaring->sorted) {
        done &= declare_with_ancestors(declaring, *file);
    }
    return done && describe_classes(declaring);
}

bool trp_project_declare(TrpProject *project, uint32_t first, const TrpDocument *settings) {
    TrpRegistry *registry = project->registry;
    Declaring declaring = {.registry = registry};
    uint32_t offers;
    trp_offers_limit(registry, &offers);
    bool done = true;
    for (uint32_t i = first; i < project->files.count; i++) {
        TrpProjectFile *file = project->files.items[i];
        if (file->document && root_of(file)->kind == TRP_XML_TAGS) {
            done &= trp_tag_file_declare(registry->tags, file->document);
        } else if (file->document) {
            done &= trp_require_attribute(file->document, root_of(file), "name") &&
                    (trp_list_push(&registry->allocator, &declaring.sorted, file) ||
                     trp_out_of_memory(&registry->log));
        }
    }
    if (settings) {
        trp_check_attributes(settings, trp_document_root(settings),
                             TRP_ATTRIBUTES("start", "module", "version"));
    }
    done = done && trp_tag_check_redirects(registry->tags) &&
           (!settings || trp_settings_declare(registry, settings)) && declare_classes(&declaring);
    trp_offers_end_limit(registry, &offers);
    trp_list_free(&registry->allocator, &declaring.sorted);
    trp_map_free(&registry->allocator, &declaring.by_former_name);
    trp_list_free(&registry->allocator, &declaring.climbed);
    trp_list_free(&registry->allocator, &declaring.declared);
    trp_map_free(&registry->allocator, &declaring.by_name);
    return done;
}
