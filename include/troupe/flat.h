/* Troupe for other languages: real functions over handles. docs/bindings.md has the manual.
 *
 * This file has no macro, inline function, union, bit-field or variable argument list, and needs no
 * other header of Troupe's. A tool that has no preprocessor drops the lines that start with #.
 *
 * trp_flat_x does what trp_x does, and trp_x's header has its contract. The differences are these:
 *  - An object is a world and a TrpHandle, which is also what a reference property holds.
 *  - A handle that is 0, stale, from another world or of the wrong class is an error. The call then
 *    changes nothing, and gives zero. A `parent`, a `source` and a `from` may be 0.
 *  - A class is a `TrpClass *`, a type is a `TrpType *`, and a tag is its id.
 *  - Structs go by pointer, and a call that gives one writes it through its last parameter.
 *  - In place of a loop, a call gives how many objects there are, and writes the first `capacity`.
 *
 * Link troupe::flat, or load the shared library. A C file that also uses Troupe's other headers
 * includes those first. */
#ifndef TROUPE_FLAT_H
#define TROUPE_FLAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef TROUPE_BASE_H
#include <troupe/abilities.h>
#include <troupe/enet.h>
#include <troupe/thread_pool.h>
#include <troupe/troupe.h>
#else
/* The types and functions that are flat already, declared again as their own headers have them. A
 * test compares the two. */

typedef struct TrpRegistry TrpRegistry;
typedef struct TrpWorld TrpWorld;
typedef struct TrpClass TrpClass;
typedef struct TrpType TrpType;
typedef struct TrpProperty TrpProperty;
typedef struct TrpFunction TrpFunction;
typedef struct TrpTagDictionary TrpTagDictionary;
typedef struct TrpTagQuery TrpTagQuery;
typedef struct TrpSystem TrpSystem;
typedef struct TrpStateWriter TrpStateWriter;
typedef struct TrpOldValues TrpOldValues;
typedef struct TrpSnapshot TrpSnapshot;
typedef struct TrpSceneRead TrpSceneRead;
typedef struct TrpThreadPool TrpThreadPool;
typedef struct TrpCanvas TrpCanvas;
typedef struct TrpProbe TrpProbe;
typedef uint64_t TrpHandle;

/* base.h */

typedef struct TrpAllocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} TrpAllocator;

typedef struct TrpArray {
    void *items;
    uint32_t count, capacity;
} TrpArray;

typedef struct TrpBuffer {
    char *data;
    size_t length, capacity;
    bool failed;
    TrpAllocator allocator;
} TrpBuffer;

typedef unsigned TrpCode; /* tell them apart by trp_code_name */
typedef enum TrpSeverity { TRP_ERROR, TRP_WARNING, TRP_NOTE } TrpSeverity;

typedef struct TrpLocation {
    const char *file;
    uint32_t line, column;
} TrpLocation;

typedef struct TrpDiagnostic {
    TrpCode code;
    TrpSeverity severity;
    TrpLocation location;
    const char *message;
} TrpDiagnostic;

typedef struct TrpLog {
    void (*write)(void *user, const TrpDiagnostic *diagnostic);
    void *user;
} TrpLog;

const char *trp_version(void);
void trp_buffer_append(TrpBuffer *buffer, const void *bytes, size_t length);
void trp_buffer_append_text(TrpBuffer *buffer, const char *text);
void trp_buffer_truncate(TrpBuffer *buffer, size_t length);
const char *trp_buffer_text(const TrpBuffer *buffer);
void trp_buffer_free(TrpBuffer *buffer);
const char *trp_code_name(TrpCode code);
void trp_diagnostic_print(const TrpDiagnostic *diagnostic);

/* math.h and rotation.h */

typedef struct TrpVec2 {
    float x, y;
} TrpVec2;

typedef struct TrpVec3 {
    float x, y, z;
} TrpVec3;

typedef struct TrpVec4 {
    float x, y, z, w;
} TrpVec4;

typedef struct TrpQuat {
    float x, y, z, w;
} TrpQuat;

typedef struct TrpMatrix {
    TrpVec3 x, y, z, origin;
} TrpMatrix;

float trp_sin(float angle);
float trp_cos(float angle);
float trp_atan2(float y, float x);
float trp_pow(float base, float exponent);
TrpQuat trp_quat_from_axis(TrpVec3 axis, float angle);
TrpQuat trp_quat_multiply(TrpQuat a, TrpQuat b);
TrpVec3 trp_quat_rotate(TrpQuat rotation, TrpVec3 vector);
TrpQuat trp_quat_slerp(TrpQuat a, TrpQuat b, float t);
TrpQuat trp_quat_inverse(TrpQuat rotation);
TrpQuat trp_quat_towards(TrpVec3 direction, TrpVec3 up, TrpVec3 forward);
void trp_matrix_decompose(const TrpMatrix *matrix, TrpVec3 *position, TrpQuat *rotation,
                          TrpVec3 *scale);
bool trp_matrix_invert(const TrpMatrix *matrix, TrpMatrix *inverse);

/* tags.h */

typedef struct TrpTag {
    uint32_t id;
} TrpTag;

typedef struct TrpTags {
    TrpTag *items;
    uint32_t count, capacity;
} TrpTags;

TrpTag trp_tag_declare(TrpTagDictionary *dictionary, const char *name, const char *comment,
                       TrpLocation location);
TrpTag trp_tag_find(const TrpTagDictionary *dictionary, const char *name);
const char *trp_tag_name(const TrpTagDictionary *dictionary, TrpTag tag);
const char *trp_tag_comment(const TrpTagDictionary *dictionary, TrpTag tag);
bool trp_tag_is_explicit(const TrpTagDictionary *dictionary, TrpTag tag);
TrpTag trp_tag_parent(const TrpTagDictionary *dictionary, TrpTag tag);
uint32_t trp_tag_count(const TrpTagDictionary *dictionary);
TrpTag trp_tag_at(const TrpTagDictionary *dictionary, uint32_t index);
bool trp_tag_redirect(TrpTagDictionary *dictionary, const char *from, const char *to,
                      TrpLocation location);
bool trp_tag_check_redirects(TrpTagDictionary *dictionary);
bool trp_tags_add(const TrpAllocator *allocator, TrpTags *tags, TrpTag tag);
bool trp_tags_add_all(const TrpAllocator *allocator, TrpTags *tags, const TrpTags *others);
bool trp_tags_remove(TrpTags *tags, TrpTag tag);
void trp_tags_remove_all(TrpTags *tags, const TrpTags *others);
void trp_tags_filter(const TrpTagDictionary *dictionary, TrpTags *tags, const TrpTags *patterns);
void trp_tags_filter_exact(TrpTags *tags, const TrpTags *patterns);
void trp_tags_free(const TrpAllocator *allocator, TrpTags *tags);
bool trp_tags_has_any(const TrpTagDictionary *dictionary, const TrpTags *tags,
                      const TrpTags *wanted);
bool trp_tags_has_all(const TrpTagDictionary *dictionary, const TrpTags *tags,
                      const TrpTags *wanted);
bool trp_tags_has_any_exact(const TrpTags *tags, const TrpTags *wanted);
bool trp_tags_has_all_exact(const TrpTags *tags, const TrpTags *wanted);
bool trp_tag_query_matches(const TrpTagQuery *query, const TrpTags *tags);
void trp_tag_query_write(const TrpTagQuery *query, TrpBuffer *text);

/* reflect.h, define.h, definition.h, curve.h, wait.h, migrate.h and module.h */

typedef struct TrpRegistryOptions {
    TrpAllocator allocator;
    TrpLog log;
} TrpRegistryOptions;

typedef struct TrpString {
    const char *text;
    uint32_t length;
    uint32_t capacity;
} TrpString;

typedef enum TrpTypeKind {
    TRP_TYPE_BOOL,
    TRP_TYPE_INT,
    TRP_TYPE_UINT,
    TRP_TYPE_FLOAT,
    TRP_TYPE_STRING,
    TRP_TYPE_ENUM,
    TRP_TYPE_VECTOR,
    TRP_TYPE_TAG,
    TRP_TYPE_OPAQUE,
    TRP_TYPE_CLASS,
    TRP_TYPE_REF,
    TRP_TYPE_BINDING,
    TRP_TYPE_STRUCT,
    TRP_TYPE_FIXED_ARRAY,
    TRP_TYPE_ARRAY,
    TRP_TYPE_TAGS,
    TRP_TYPE_EVENT,
    TRP_TYPE_MAP
} TrpTypeKind;

typedef enum TrpReplicated { TRP_TO_NO_ONE, TRP_TO_EVERYONE, TRP_TO_OWNER } TrpReplicated;
typedef enum TrpRunsOn { TRP_ON_CALLER, TRP_ON_SERVER, TRP_ON_OWNER, TRP_ON_EVERYONE } TrpRunsOn;

typedef struct TrpEnumMember {
    const char *name;
    int64_t value;
    const char *was;
} TrpEnumMember;

typedef enum TrpEndReason {
    TRP_END_DESTROYED,
    TRP_END_SCENE_UNLOADED,
    TRP_END_WORLD_DESTROYED,
    TRP_END_RELOADED
} TrpEndReason;

typedef enum TrpTickGroup { TRP_TICK_EARLY = 1, TRP_TICK_MIDDLE, TRP_TICK_LATE } TrpTickGroup;

typedef struct TrpRun {
    size_t count, stride;
    float dt;
} TrpRun;

typedef struct TrpTagChange {
    TrpTag tag;
    bool present;
} TrpTagChange;

typedef struct TrpCurve {
    const void *keys;
    size_t count;
} TrpCurve;

typedef struct TrpWaitToken {
    TrpHandle object_;
    uint64_t number_;
} TrpWaitToken;

typedef struct TrpModule {
    const char *header_version;
    const char *library_version;
    bool (*register_classes)(TrpRegistry *registry);
} TrpModule;

TrpRegistry *trp_registry_create(const TrpRegistryOptions *options);
void trp_registry_destroy(TrpRegistry *registry);
TrpTagDictionary *trp_registry_tags(const TrpRegistry *registry);
bool trp_register_built_ins(TrpRegistry *registry);
const TrpType *trp_type_next(const TrpRegistry *registry, size_t *cursor);
bool trp_type_is_defined(const TrpType *type);
const TrpProperty *trp_type_member(const TrpType *type, const char *name);
TrpArray trp_value_items(const TrpType *type, const void *value);
bool trp_value_equal(const TrpType *type, const void *a, const void *b);
void trp_value_write(const TrpRegistry *registry, const TrpType *type, const void *value,
                     TrpBuffer *text);
const TrpClass *trp_class_find(const TrpRegistry *registry, const char *name);
const TrpClass *trp_class_next(const TrpRegistry *registry, const TrpClass *base,
                               const TrpClass *after);
const char *trp_class_name(const TrpClass *cls);
const TrpClass *trp_class_parent(const TrpClass *cls);
bool trp_class_is_a(const TrpClass *cls, const TrpClass *base);
bool trp_class_is_abstract(const TrpClass *cls);
bool trp_class_is_interface(const TrpClass *cls);
bool trp_class_is_prefab(const TrpClass *cls);
bool trp_class_is_replicated(const TrpClass *cls);
const TrpType *trp_class_layout(const TrpClass *cls);
const TrpProperty *trp_class_property(const TrpClass *cls, const char *name);
const TrpFunction *trp_class_function(const TrpClass *cls, const char *name);
const TrpFunction *trp_class_function_at(const TrpClass *cls, size_t index);
const TrpClass *trp_class_interface_at(const TrpClass *cls, size_t index);
const char *trp_runs_on_name(TrpRunsOn runs_on);
bool trp_function_defaults(const TrpFunction *function, void *block);
float trp_curve_evaluate(TrpCurve curve, float time);
uint32_t trp_old_version(const TrpOldValues *old);

/* world.h, snapshot.h, thread_pool.h and extension.h */

typedef struct TrpJobs {
    uint32_t thread_count;
    void (*run)(void *user, void (*job)(void *data, uint32_t index), void *data, uint32_t count);
    uint32_t (*thread)(void *user);
    void (*lock)(void *user);
    void (*unlock)(void *user);
    void *user;
} TrpJobs;

typedef struct TrpWorldOptions {
    TrpAllocator allocator;
    uint64_t seed;
    void (*print)(void *user, const char *line);
    void *user;
    uint64_t graph_steps;
    TrpJobs jobs;
} TrpWorldOptions;

typedef struct TrpThreadPoolOptions {
    uint32_t thread_count;
    TrpAllocator allocator;
    TrpLog log;
} TrpThreadPoolOptions;

typedef void TrpDeferred(TrpWorld *world, const void *data);

TrpWorld *trp_world_create(TrpRegistry *registry, const TrpWorldOptions *options);
void trp_world_destroy(TrpWorld *world);
void *trp_world_user(const TrpWorld *world);
void trp_print(const TrpWorld *world, const char *line);
void trp_world_tick(TrpWorld *world, float dt);
void trp_world_flush(TrpWorld *world);
double trp_world_time(const TrpWorld *world);
uint64_t trp_world_frame(const TrpWorld *world);
float trp_random(TrpWorld *world);
uint32_t trp_random_below(TrpWorld *world, uint32_t bound);
size_t trp_world_object_count(const TrpWorld *world);
uint64_t trp_world_hash(const TrpWorld *world);
TrpSnapshot *trp_snapshot_create(TrpWorld *world);
bool trp_snapshot_retake(TrpSnapshot *snapshot);
bool trp_snapshot_restore(const TrpSnapshot *snapshot);
void trp_snapshot_destroy(TrpSnapshot *snapshot);
TrpThreadPool *trp_thread_pool_create(const TrpThreadPoolOptions *options);
void trp_thread_pool_destroy(TrpThreadPool *pool);
TrpJobs trp_thread_pool_jobs(TrpThreadPool *pool);
bool trp_offer_module(TrpRegistry *registry, const char *name,
                      bool (*turn_on)(TrpRegistry *registry));
bool trp_use_module(TrpRegistry *registry, const char *name, TrpLocation location);
bool trp_world_enter(TrpWorld *world, const char *call);
void trp_world_leave(TrpWorld *world);
double trp_server_time(const TrpWorld *world);

/* files.h, project.h, reload.h, pack.h and scenes.h */

typedef struct TrpLoader {
    int (*read)(void *user, const char *path, TrpBuffer *bytes);
    int (*list)(void *user, const char *folder, TrpBuffer *names);
    void *user;
} TrpLoader;

typedef struct TrpFileOptions {
    TrpAllocator allocator;
    TrpLog log;
    TrpLoader loader;
} TrpFileOptions;

typedef struct TrpSource {
    const char *path;
    const char *bytes;
    size_t length;
} TrpSource;

typedef struct TrpPack {
    const char *path;
    const void *bytes;
    size_t size;
    bool is_static;
} TrpPack;

bool trp_project_open(TrpRegistry *registry, const char *path, const TrpLoader *loader);
bool trp_project_add(TrpRegistry *registry, const TrpSource *sources, size_t count);
const char *trp_project_file_at(const TrpRegistry *registry, size_t index);
const TrpClass *trp_project_class_in(const TrpRegistry *registry, const char *path);
bool trp_project_check(TrpRegistry *registry, const char *path);
bool trp_project_pack(TrpRegistry *registry, const char *path, const TrpLoader *loader,
                      TrpBuffer *pack);
bool trp_project_reload(TrpRegistry *registry, const char *const *paths, size_t count);
bool trp_project_reload_sources(TrpRegistry *registry, const TrpSource *sources, size_t count);
bool trp_pack_open(TrpRegistry *registry, const char *path);
bool trp_packs_open(TrpRegistry *registry, const TrpPack *packs, size_t count);
bool trp_packs_check(TrpRegistry *registry);
bool trp_scene_exists(const TrpRegistry *registry, const char *path);
const char *trp_scene_path_at(const TrpRegistry *registry, size_t index);
const char *trp_start_scene(const TrpRegistry *registry);

/* save.h, binary_save.h, travel.h and stream.h */

typedef struct TrpSaveLabel {
    char title[256];
    int64_t saved_at;
    double world_time;
    bool is_partial;
} TrpSaveLabel;

typedef enum TrpSaveForm { TRP_SAVE_TEXT, TRP_SAVE_BINARY } TrpSaveForm;
typedef void TrpSaveReceiver(void *user, const char *text, size_t length);

typedef struct TrpTravelOptions {
    const char *spot;
    bool fresh;
    bool forget;
    bool new_game;
} TrpTravelOptions;

typedef struct TrpStreamOptions {
    double seconds;
    uint32_t objects;
    TrpSceneRead *read;
} TrpStreamOptions;

bool trp_world_save(TrpWorld *world, const char *path);
bool trp_world_save_to(TrpWorld *world, TrpSaveReceiver *receive, void *user);
bool trp_world_save_text(TrpWorld *world, TrpBuffer *text);
bool trp_world_save_binary(TrpWorld *world, const char *path, const char *title);
bool trp_world_save_bytes(TrpWorld *world, TrpBuffer *bytes, const char *title, int64_t saved_at);
TrpWorld *trp_world_load(TrpRegistry *registry, const char *path, const TrpWorldOptions *options);
TrpWorld *trp_world_load_source(TrpRegistry *registry, TrpSource source,
                                const TrpWorldOptions *options);
TrpWorld *trp_world_load_binary(TrpRegistry *registry, const char *path,
                                const TrpWorldOptions *options);
TrpWorld *trp_world_load_bytes(TrpRegistry *registry, const void *bytes, size_t size,
                               const TrpWorldOptions *options);
bool trp_save_convert(TrpRegistry *registry, TrpSource source, TrpSaveForm form,
                      TrpBuffer *converted);
bool trp_is_binary_save(const void *bytes, size_t size);
bool trp_save_label(const char *path, const TrpFileOptions *options, TrpSaveLabel *label);
bool trp_save_label_bytes(const void *bytes, size_t size, const TrpFileOptions *options,
                          TrpSaveLabel *label);
bool trp_level_is_remembered(const TrpWorld *world, const char *path);
void trp_level_forget(TrpWorld *world, const char *path);
TrpSceneRead *trp_scene_read_create(TrpRegistry *registry, const char *path);
bool trp_scene_read_step(TrpSceneRead *read, double seconds);
float trp_scene_read_progress(const TrpSceneRead *read);
void trp_scene_read_destroy(TrpSceneRead *read);
bool trp_stream_scene(TrpWorld *world, const char *path, const TrpStreamOptions *options);
bool trp_stream_cancel(TrpWorld *world, const char *path);

/* system.h and time_scale.h */

typedef enum TrpSystemPhase {
    TRP_BEFORE_TICKS = -1,
    TRP_AFTER_TICKS,
    TRP_LAST_PHASE
} TrpSystemPhase;

typedef enum TrpObjectEventKind {
    TRP_OBJECT_CREATED = 1,
    TRP_OBJECT_BEGUN = 2,
    TRP_OBJECT_ENDING = 4,
    TRP_OBJECT_STILL_ENDING = 8,
    TRP_OBJECT_MOVED = 16,
    TRP_OBJECT_TOGGLED = 32,
    TRP_OBJECT_REPLACED = 64,
    TRP_OBJECT_REMOVED = 128,
    TRP_OBJECT_RECLASSED = 256,
    TRP_OBJECT_TIME_SCALED = 512,
    TRP_OBJECT_TAG_CHANGED = 1024,
    TRP_OBJECT_ARRIVED = 2048,
    TRP_OBJECT_RENAMED = 4096
} TrpObjectEventKind;

typedef enum TrpWorldEvent {
    TRP_SYSTEM_STARTED,
    TRP_WORLD_SETTLE,
    TRP_WORLD_ROLLED_BACK,
    TRP_WORLD_RELOCATED,
    TRP_WORLD_RENUMBERED,
    TRP_RESTORE_BEGINS,
    TRP_RESTORE_REGISTERING,
    TRP_RESTORE_REGISTERED,
    TRP_RESTORE_ENDS,
    TRP_RESTORE_ENDED,
    TRP_WORLD_ENDS,
    TRP_WORLD_TIME_SCALED,
    TRP_TAKEOVER_BEGINS,
    TRP_TAKEOVER_ENDS
} TrpWorldEvent;

typedef enum TrpLoaded { TRP_LOADED, TRP_LOAD_LATER, TRP_LOAD_KEEP, TRP_LOAD_FAILED } TrpLoaded;
typedef enum TrpWriting { TRP_WRITING_SAVE, TRP_WRITING_RELOAD, TRP_WRITING_HASH } TrpWriting;
typedef enum TrpPresence { TRP_PRESENT, TRP_STAND_IN, TRP_LEAVING, TRP_ABSENT } TrpPresence;

typedef struct TrpSavedEntry {
    const char *name;
    const TrpLog *log;
    TrpLocation location;
    bool is_later;
    void *apply_;
    const void *entry_;
} TrpSavedEntry;

typedef void *TrpValueFinder(void *user, const char *name, const TrpType **type);

typedef struct TrpDeadline {
    double due;
    double left;
    float scale;
} TrpDeadline;

void trp_system_listen(TrpWorld *world, const TrpSystem *system, unsigned events);
const TrpAllocator *trp_work_allocator(const TrpWorld *world);
bool trp_system_attach(TrpWorld *world, const TrpSystem *system, void *pointer);
void *trp_system_attachment(const TrpWorld *world, const TrpSystem *system);
bool trp_world_is_restoring(const TrpWorld *world);
TrpWriting trp_writing(const TrpStateWriter *writer);
void trp_write_begin(TrpStateWriter *writer, const char *name);
void trp_write_end(TrpStateWriter *writer);
void trp_write_text(TrpStateWriter *writer, const char *name, const char *text);
void trp_write_number(TrpStateWriter *writer, const char *name, double number);
void trp_write_time(TrpStateWriter *writer, const char *name, double time);
void trp_write_value(TrpStateWriter *writer, const char *name, const TrpType *type,
                     const void *value);
void trp_write_deadline(TrpStateWriter *writer, TrpDeadline deadline);
void trp_write_failure(TrpStateWriter *writer);
TrpSavedEntry trp_entry_first(const TrpSavedEntry *outer);
TrpSavedEntry trp_entry_next(const TrpSavedEntry *entry);
const char *trp_entry_text(const TrpSavedEntry *entry, const char *name);
bool trp_entry_number(const TrpSavedEntry *entry, const char *name, double *number);
void trp_entry_values(const TrpSavedEntry *entry, TrpValueFinder *find, void *user);
bool trp_entry_deadline(const TrpSavedEntry *entry, TrpDeadline *deadline);
void trp_deadline_extend(TrpDeadline *deadline, double seconds);
double trp_deadline_remaining(const TrpWorld *world, TrpDeadline deadline);
bool trp_deadline_is_due(const TrpWorld *world, TrpDeadline deadline);

/* init_states.h and input.h */

typedef struct TrpInitFilter {
    const char *feature;
    TrpTag state;
    bool at_once;
} TrpInitFilter;

typedef struct TrpInput {
    TrpTag action;
    TrpVec3 value;
    bool pressed;
    bool released;
} TrpInput;

typedef enum TrpInputTrigger { TRP_PRESSED, TRP_RELEASED, TRP_CHANGED } TrpInputTrigger;

bool trp_carry_input(TrpWorld *to, TrpWorld *from);

bool trp_init_state_insert(TrpRegistry *registry, const char *name, const char *after);
TrpTag trp_init_state_at(const TrpRegistry *registry, size_t index);
size_t trp_report_stalls(TrpWorld *world);

/* collision.h and shape_kind.h */

typedef struct TrpFilter {
    uint32_t channels;
    TrpHandle ignore;
    const TrpHandle *also_ignore;
    size_t also_ignore_count;
} TrpFilter;

typedef struct TrpHit {
    bool found;
    TrpHandle actor;
    TrpHandle shape;
    TrpVec3 point;
    TrpVec3 normal;
    float distance;
} TrpHit;

typedef struct TrpRay {
    TrpVec3 origin;
    TrpVec3 direction;
    float length;
} TrpRay;

typedef struct TrpCamera {
    TrpVec3 position, target;
    TrpVec3 up;
    float field_of_view;
    float view_height;
    TrpVec2 screen;
} TrpCamera;

typedef enum TrpCore { TRP_CORE_POINT, TRP_CORE_SEGMENT, TRP_CORE_BOX } TrpCore;

typedef struct TrpSolid {
    TrpCore core;
    TrpVec3 centre;
    float radius;
    float half[3];
    TrpVec3 axes[3];
} TrpSolid;

typedef bool TrpSolidVisitor(void *user, const TrpSolid *solid);

bool trp_declare_channel(TrpRegistry *registry, const char *name, uint32_t bit);
TrpRay trp_ray_between(TrpVec3 from, TrpVec3 to);
TrpRay trp_camera_ray(const TrpCamera *camera, TrpVec2 point);
TrpVec2 trp_camera_project(const TrpCamera *camera, TrpVec3 point);
TrpSolid trp_solid_sphere(TrpVec3 centre, float radius);
TrpSolid trp_solid_capsule(TrpVec3 centre, TrpVec3 reach, float radius);
TrpSolid trp_solid_box(const TrpMatrix *place, TrpVec3 half_extents);
bool trp_probe_reaches(const TrpProbe *probe, TrpVec3 low, TrpVec3 high);
void trp_probe_solid(TrpProbe *probe, const TrpSolid *part);

/* tiled.h and canvas.h */

typedef struct TrpTiledTile {
    uint32_t gid;
    bool flip_horizontal, flip_vertical;
    bool flip_diagonal;
    bool turn_120;
} TrpTiledTile;

typedef struct TrpTiledCell {
    int32_t x, y;
} TrpTiledCell;

typedef struct TrpTiledArea {
    TrpTiledCell first, last;
} TrpTiledArea;

typedef enum TrpFigureForm {
    TRP_FIGURE_RECTANGLE,
    TRP_FIGURE_DISC,
    TRP_FIGURE_DIAMOND,
    TRP_FIGURE_TRIANGLE,
    TRP_FIGURE_RING,
    TRP_FIGURE_GLOW,
    TRP_FIGURE_IMAGE,
    TRP_FIGURE_BOX,
    TRP_FIGURE_SPHERE,
    TRP_FIGURE_CYLINDER,
    TRP_FIGURE_LINE,
    TRP_FIGURE_TEXT
} TrpFigureForm;

typedef struct TrpFigure {
    TrpFigureForm form;
    TrpVec3 center, half_size;
    TrpQuat rotation;
    TrpVec3 color;
    float transparency;
    int16_t layer;
    const char *text;
    const TrpVec3 *points;
    size_t point_count;
    TrpVec2 crop_start, crop_size;
} TrpFigure;

/* abilities.h */

typedef struct TrpGameplayAttribute {
    float base, current;
} TrpGameplayAttribute;

typedef struct TrpEffectHandle {
    TrpHandle system;
    uint32_t number;
    bool applied;
} TrpEffectHandle;

typedef enum TrpCuePhase { TRP_CUE_PLAYED, TRP_CUE_STARTED, TRP_CUE_ENDED } TrpCuePhase;

typedef struct TrpCue {
    TrpTag tag;
    TrpCuePhase phase;
    TrpHandle target, source;
    TrpVec3 position;
    uint64_t frame;
} TrpCue;

bool trp_register_abilities(TrpRegistry *registry);
bool trp_offer_abilities(TrpRegistry *registry);
bool trp_take_cue(TrpWorld *world, TrpCue *cue);

/* net.h */

typedef enum TrpTransportEventKind {
    TRP_PEER_CONNECTED,
    TRP_PEER_PACKET,
    TRP_PEER_DISCONNECTED
} TrpTransportEventKind;

typedef struct TrpTransportEvent {
    TrpTransportEventKind kind;
    uint32_t peer;
    const void *data;
    size_t size;
} TrpTransportEvent;

typedef struct TrpTransport {
    bool (*receive)(void *user, TrpTransportEvent *event);
    void (*send)(void *user, uint32_t peer, const void *data, size_t size);
    void (*close)(void *user, uint32_t peer, const void *data, size_t size);
    void (*flush)(void *user);
    void (*destroy)(void *user);
    void *user;
} TrpTransport;

typedef struct TrpLink TrpLink;

typedef struct TrpLinkOptions {
    uint64_t seed;
    float loss, duplicates;
    double latency;
    double jitter;
    TrpAllocator allocator;
} TrpLinkOptions;

typedef struct TrpHostOptions {
    const TrpClass *controller_class;
    const TrpClass *pawn_class;
    bool is_dedicated;
    uint32_t max_players;
    float send_rate;
    uint32_t bytes_per_second;
    float position_precision, rotation_precision;
    float view_distance;
    void *relevance; /* leave it NULL, and implement NetRelevant */
    const char *(*admit)(void *user, const char *key);
    void *user;
    uint32_t calls_per_second;
    float timeout;
    float reconnect_seconds;
} TrpHostOptions;

typedef struct TrpJoinOptions {
    const char *key;
    float interpolation_delay;
    float timeout;
    uint32_t max_objects;
} TrpJoinOptions;

typedef enum TrpNetState {
    TRP_NET_OFFLINE,
    TRP_NET_HOSTING,
    TRP_NET_JOINING,
    TRP_NET_JOINED,
    TRP_NET_DROPPED
} TrpNetState;

typedef struct TrpNetStatus {
    TrpNetState state;
    const char *reason;
    uint32_t clients;
    uint32_t objects;
    double round_trip;
    uint64_t bytes_sent, bytes_received;
    bool is_settled;
} TrpNetStatus;

bool trp_register_net(TrpRegistry *registry);
bool trp_offer_net(TrpRegistry *registry);
TrpLink *trp_link_create(const TrpLinkOptions *options);
void trp_link_destroy(TrpLink *link);
void trp_link_change(TrpLink *link, const TrpLinkOptions *options);
void trp_link_advance(TrpLink *link, double seconds);
TrpTransport trp_link_server(TrpLink *link);
TrpTransport trp_link_client(TrpLink *link);
bool trp_net_host(TrpWorld *world, TrpTransport transport, const TrpHostOptions *options);
bool trp_net_join(TrpWorld *world, TrpTransport transport, const TrpJoinOptions *options);
void trp_net_leave(TrpWorld *world);
void trp_net_exchange(TrpWorld *world, float dt);
TrpNetStatus trp_net_status(const TrpWorld *world);

/* enet.h: these need troupe::enet, which the shared library has only where ENet is installed. */

typedef struct TrpEnetOptions {
    const char *address;
    uint32_t max_connections;
    TrpAllocator allocator;
    TrpLog log;
} TrpEnetOptions;

TrpTransport trp_enet_listen(const TrpEnetOptions *options);
TrpTransport trp_enet_connect(const TrpEnetOptions *options);
void trp_enet_address(TrpTransport transport, TrpBuffer *text);

#endif

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility push(default)
#endif

typedef uint32_t TrpTagId;

/* ---- Diagnostics ---- */

/* A `write` for a TrpLog whose `user` is a TrpBuffer. It appends each diagnostic as a line, so a
 * binding hears of errors without being called back. */
void trp_flat_log_to_buffer(void *buffer, const TrpDiagnostic *diagnostic);
/* Reports a binding's own problem to the registry's log, as a bad call. */
void trp_flat_report(TrpRegistry *registry, TrpSeverity severity, const char *message);

/* ---- Declaring ----
 *
 * These describe what a C table does: see define.h. Zero means the default, types and classes go by
 * the names that files use, and all is copied. */

/* What every hook and function of a binding is called with. It lasts for the call. */
typedef struct TrpFlatCall {
    void *user; /* the callback's */
    TrpWorld *world;
    TrpHandle self;
    void *fields; /* as trp_flat_fields gives them, for the class that declares the callback */
    /* For a function: a struct of its parameters and then its result. For a hook, see below. */
    void *arguments;
    TrpWaitToken wait; /* for a latent function */
} TrpFlatCall;

/* `call` must return: no exception, panic or long jump may leave it. */
typedef struct TrpFlatCallback {
    void (*call)(const TrpFlatCall *call);
    void *user;
} TrpFlatCallback;

/* A default value, as a file writes it. For an array or tags, each adds one item. */
typedef struct TrpFlatDefault {
    const char *name; /* "stats.armor" reaches into a struct */
    const char *text;
} TrpFlatDefault;

/* A property, a member of a struct, or a parameter. */
typedef struct TrpFlatProperty {
    const char *name, *type; /* needed */
    const char *value;       /* its default, as a file writes it; not for a struct or an event */
    const char *was, *tooltip;
    const char *min, *max; /* a number or, for an attribute, another property's name */
    uint32_t fixed_count;  /* makes it a fixed array of that type */
    bool transient, read_only;
    TrpFlatCallback on_change;
    TrpReplicated replicated;
    const char *precision;
} TrpFlatProperty;

typedef struct TrpFlatFunction {
    const char *name; /* needed */
    const TrpFlatProperty *parameters;
    size_t parameter_count;
    const char *result;   /* a type */
    TrpFlatCallback body; /* needed, unless it is overridable; an interface's is its default */
    const char *was;
    bool overridable; /* an interface's always are */
    bool pure, is_static, latent, unreliable;
    TrpRunsOn runs_on;
} TrpFlatFunction;

/* A hook, or the class's version of an overridable function that it inherits or implements. A
 * hook's `arguments` point to the following, or are NULL:
 *
 *     on_register, begin_play, on_unregister, on_restore
 *     tick                         a float, dt
 *     tick_run                     a TrpRun; `fields` are the first object's
 *     end_play                     a TrpEndReason
 *     begin_overlap, end_overlap   the other actor's TrpHandle
 *     hit, tag_changed, input      a TrpHit, a TrpTagChange, a TrpInput
 *     migrate, draw                the TrpOldValues, the TrpCanvas
 *     shape_solid, shape_parts     a TrpFlatShapeCall, in a class that extends Shape */
typedef struct TrpFlatOverride {
    const char *name;
    TrpFlatCallback body;
} TrpFlatOverride;

/* As TRP_COMPONENT. Its name is its id, and that of a property which refers to it. */
typedef struct TrpFlatComponent {
    const char *name, *class_name;
    const TrpFlatDefault *defaults;
    size_t default_count;
} TrpFlatComponent;

/* As a rule of TRP_FEATURE. The `arguments` of a gate point to a `const char *`, which it sets to
 * why the feature must wait, or leaves NULL. That text must outlast the call. */
typedef struct TrpFlatRule {
    const char *state, *property, *feature, *reached;
    TrpFlatCallback gate, handler;
} TrpFlatRule;

typedef struct TrpFlatFeature {
    const char *name;
    const TrpFlatRule *rules;
    size_t rule_count;
} TrpFlatFeature;

typedef enum TrpFlatKind {
    TRP_FLAT_CLASS,
    TRP_FLAT_INTERFACE, /* it has only functions, and what it extends or implements */
    TRP_FLAT_STRUCT,    /* it has only properties */
    TRP_FLAT_EVENT,     /* its properties are its parameters */
    TRP_FLAT_ENUM       /* it has only members, and is stored as an int32_t */
} TrpFlatKind;

typedef struct TrpFlatDeclaration {
    const char *name; /* needed */
    TrpFlatKind kind;
    const char *extends;    /* Actor if it is NULL, or nothing for an interface */
    const char *implements; /* names of interfaces, with spaces between them */
    const TrpFlatProperty *properties;
    size_t property_count;
    const TrpFlatComponent *components;
    size_t component_count;
    const TrpFlatDefault *defaults; /* for inherited properties too */
    size_t default_count;
    const TrpFlatFunction *functions;
    size_t function_count;
    const TrpFlatOverride *overrides;
    size_t override_count;
    const TrpFlatFeature *features;
    size_t feature_count;
    const TrpEnumMember *members;
    size_t member_count;

    const char *was;
    const char *owner;      /* as TRP_OWNER */
    const char *tick_after; /* names of classes, with spaces between them */
    uint32_t version;
    TrpTickGroup tick_group;
    float tick_interval;
    bool abstract, sealed, attached_in_c, one_per_actor, transient, tick_parallel, replicated;
} TrpFlatDeclaration;

/* Declares a set, whole or not at all. Do it before opening a project, as for classes in C. They
 * may refer to each other's classes in any order, but a class comes after the one that it extends,
 * and a struct or an event after the types that it holds. */
bool trp_flat_declare(TrpRegistry *registry, const TrpFlatDeclaration *declarations, size_t count);

/* An object's fields from one class that trp_flat_declare made: a struct of that class's own
 * properties and then its components' handles. Like any pointer to an object, it is safe to use
 * until the frame ends. Writing through it is as writing a field in C: nothing is checked. */
void *trp_flat_fields(TrpWorld *world, TrpHandle object, const TrpClass *cls);
/* Inside tick_run: the handle of the run's object with that index. */
TrpHandle trp_flat_run_at(const TrpFlatCall *call, size_t index);
/* Inside migrate, and inside draw. */
bool trp_flat_old_read(const TrpFlatCall *call, const char *name, const TrpType *type, void *value);
void trp_flat_draw(TrpCanvas *canvas, const TrpFigure *figure);

/* ---- Reflection ----
 *
 * The structs have the members of TrpType, TrpProperty and TrpFunction: see reflect.h. */

typedef struct TrpFlatTypeInfo {
    const char *name;
    TrpTypeKind kind;
    uint32_t size, alignment, count;
    const TrpType *item;
    const TrpClass *cls;
    const TrpProperty *const *members;
    const TrpEnumMember *enumerators;
    const TrpFunction *signature;
} TrpFlatTypeInfo;

typedef struct TrpFlatPropertyInfo {
    const char *name;
    const TrpType *type;
    uint32_t offset;
    const TrpClass *owner;
    const char *was, *tooltip;
    double min, max;
    bool transient, read_only;
    TrpReplicated replicated;
} TrpFlatPropertyInfo;

typedef struct TrpFlatFunctionInfo {
    const char *name;
    const TrpClass *owner;
    const TrpType *parameters, *result;
    uint32_t result_offset, block_size;
    bool overridable, pure, is_static, latent;
    TrpRunsOn runs_on;
} TrpFlatFunctionInfo;

void trp_flat_type_info(const TrpType *type, TrpFlatTypeInfo *info);
void trp_flat_property_info(const TrpProperty *property, TrpFlatPropertyInfo *info);
void trp_flat_function_info(const TrpFunction *function, TrpFlatFunctionInfo *info);

/* Each of these gives NULL or zero, with an error, for a name or a text that it cannot use. */
const TrpClass *trp_flat_class(TrpRegistry *registry, const char *name);
const TrpType *trp_flat_type(TrpRegistry *registry, const char *name);
TrpTagId trp_flat_tag(TrpRegistry *registry, const char *name);
uint32_t trp_flat_channels(TrpRegistry *registry, const char *names);
const char *trp_flat_channel_name(TrpRegistry *registry, uint32_t bit);
void trp_flat_curve(TrpRegistry *registry, const char *text, TrpCurve *curve);
/* These two give the pointer that a `query` and a `scene` value hold. A NULL query is empty. */
const TrpTagQuery *trp_flat_query(TrpRegistry *registry, const char *text);
const char *trp_flat_scene_named(TrpRegistry *registry, const char *path);

TrpRegistry *trp_flat_registry(TrpWorld *world);
bool trp_flat_has_authority(TrpWorld *world);
bool trp_flat_preload(const TrpClass *cls);

/* ---- Handles and casts ----
 *
 * These are how to ask about a handle, so a null or a stale one is no error. */

bool trp_flat_is_alive(TrpWorld *world, TrpHandle object);
const TrpClass *trp_flat_class_of(TrpWorld *world, TrpHandle object);
bool trp_flat_is_a(TrpWorld *world, TrpHandle object, const TrpClass *cls);
/* The handle itself, or 0. */
TrpHandle trp_flat_cast(TrpWorld *world, TrpHandle object, const TrpClass *cls);
/* The object of an interface reference that reads as null, since it lacks the interface. */
TrpHandle trp_flat_ref_object(TrpWorld *world, TrpHandle reference);
/* A handle to the class's read-only defaults, as trp_defaults_in gives them. It serves for reading
 * properties and calling functions, in any world of the registry. In a reference it is null. */
TrpHandle trp_flat_defaults(const TrpClass *cls);

/* ---- Properties and functions ----
 *
 * `value` points to a value of `type`. The references, classes and tags in it are checked. */

bool trp_flat_set(TrpWorld *world, TrpHandle object, const char *name, const TrpType *type,
                  const void *value);
/* Strings and arrays are borrowed. */
void trp_flat_read(TrpWorld *world, TrpHandle object, const char *name, const TrpType *type,
                   void *value);
void *trp_flat_property_at(TrpWorld *world, TrpHandle object, const TrpProperty *property);
bool trp_flat_property_set(TrpWorld *world, TrpHandle object, const TrpProperty *property,
                           const void *value);

/* The string, array or map lies in a property of `owner` or, if that is 0, in a system's state. */
bool trp_flat_string_set(TrpWorld *world, TrpHandle owner, TrpString *string, const char *text);
bool trp_flat_array_resize(TrpWorld *world, TrpHandle owner, TrpArray *array, size_t count);
bool trp_flat_array_remove(TrpWorld *world, TrpHandle owner, TrpArray *array, size_t index);
bool trp_flat_array_push(TrpWorld *world, TrpHandle owner, TrpArray *array, const void *item);
void *trp_flat_map_get(TrpWorld *world, TrpHandle owner, const TrpArray *map, const void *key);
bool trp_flat_map_put(TrpWorld *world, TrpHandle owner, TrpArray *map, const void *key,
                      const void *value);
bool trp_flat_map_erase(TrpWorld *world, TrpHandle owner, TrpArray *map, const void *key);

/* `block` may be NULL if the function has neither parameters nor a result. For a static function,
 * `object` may be 0. An object that lacks an interface's function gives false, with no error. */
bool trp_flat_invoke(TrpWorld *world, TrpHandle object, const TrpFunction *function, void *block);
/* Inside the version of an overridable function that `cls` has: calls the one that it replaces. */
bool trp_flat_call_parent(TrpWorld *world, TrpHandle object, const TrpClass *cls,
                          const TrpFunction *function, void *block);

/* ---- Events, timers and waiting calls ---- */

/* `event` names a property of `object`. */
bool trp_flat_bind(TrpWorld *world, TrpHandle object, const char *event, TrpHandle listener,
                   const char *function);
void trp_flat_unbind(TrpWorld *world, TrpHandle object, const char *event, TrpHandle listener,
                     const char *function);
void trp_flat_broadcast(TrpWorld *world, TrpHandle object, const char *event, void *block);

bool trp_flat_timer_once(TrpWorld *world, TrpHandle object, const char *function, double seconds);
bool trp_flat_timer_repeat(TrpWorld *world, TrpHandle object, const char *function, double seconds);
void trp_flat_timer_cancel(TrpWorld *world, TrpHandle object, const char *function);
double trp_flat_timer_remaining(TrpWorld *world, TrpHandle object, const char *function);

/* `type` and `value` are those of the result, or both NULL. */
bool trp_flat_wait_resume(TrpWorld *world, const TrpWaitToken *token, const TrpType *type,
                          const void *value);
bool trp_flat_wait_cancel(TrpWorld *world, const TrpWaitToken *token);
bool trp_flat_is_waiting(TrpWorld *world, const TrpWaitToken *token);
void trp_flat_cancel_waits(TrpWorld *world, TrpHandle object);
bool trp_flat_has_waits(TrpWorld *world, TrpHandle object);
bool trp_flat_defer(TrpWorld *world, TrpDeferred *function, const void *data, size_t size);

/* ---- Spawning ---- */

typedef struct TrpFlatValue {
    const char *name;
    const TrpType *type;
    const void *value;
} TrpFlatValue;

TrpHandle trp_flat_spawn(TrpWorld *world, const TrpClass *cls, TrpHandle parent);
TrpHandle trp_flat_spawn_with(TrpWorld *world, const TrpClass *cls, TrpHandle parent,
                              const TrpFlatValue *values, size_t count);
TrpHandle trp_flat_spawn_deferred(TrpWorld *world, const TrpClass *cls, TrpHandle parent);
bool trp_flat_finish_spawn(TrpWorld *world, TrpHandle object);
bool trp_flat_spawn_many(TrpWorld *world, const TrpClass *cls, TrpHandle parent, size_t count,
                         TrpHandle *actors);
TrpHandle trp_flat_clone(TrpWorld *world, TrpHandle object, TrpHandle parent);
bool trp_flat_clone_set(TrpWorld *world, const TrpHandle *roots, size_t count, TrpHandle parent,
                        TrpHandle *copies);
/* For these two, what is gone already is no error. */
void trp_flat_destroy(TrpWorld *world, TrpHandle object);
void trp_flat_destroy_many(TrpWorld *world, const TrpHandle *actors, size_t count);
const TrpClass *trp_flat_prefab_from(TrpWorld *world, TrpHandle object, const char *name);

/* ---- Finding objects ---- */

size_t trp_flat_each(TrpWorld *world, const TrpClass *cls, TrpHandle *objects, size_t capacity);
size_t trp_flat_each_child(TrpWorld *world, TrpHandle actor, TrpHandle *children, size_t capacity);
size_t trp_flat_each_component(TrpWorld *world, TrpHandle actor, TrpHandle *components,
                               size_t capacity);
size_t trp_flat_each_in_tree(TrpWorld *world, TrpHandle object, TrpHandle *objects,
                             size_t capacity);
TrpHandle trp_flat_first(TrpWorld *world, const TrpClass *cls);
TrpHandle trp_flat_component(TrpWorld *world, TrpHandle actor, const TrpClass *cls);
/* A `from` of 0 stands for the current scene, or for the object's own. */
TrpHandle trp_flat_find(TrpWorld *world, TrpHandle from, const char *address);
void trp_flat_address(TrpWorld *world, TrpHandle object, TrpHandle from, TrpBuffer *text);
TrpHandle trp_flat_find_tagged(TrpWorld *world, TrpTagId tag);
TrpHandle trp_flat_find_matching(TrpWorld *world, const TrpTagQuery *query);

/* ---- Objects and the hierarchy ---- */

const char *trp_flat_name(TrpWorld *world, TrpHandle object);
bool trp_flat_set_name(TrpWorld *world, TrpHandle object, const char *name);
bool trp_flat_enabled(TrpWorld *world, TrpHandle object);
void trp_flat_set_enabled(TrpWorld *world, TrpHandle object, bool enabled);
bool trp_flat_is_active(TrpWorld *world, TrpHandle object);
bool trp_flat_set_transient(TrpWorld *world, TrpHandle object, bool is_transient);
bool trp_flat_is_transient(TrpWorld *world, TrpHandle object);
bool trp_flat_is_ending(TrpWorld *world, TrpHandle object);
bool trp_flat_is_deferred(TrpWorld *world, TrpHandle object);
TrpHandle trp_flat_parent(TrpWorld *world, TrpHandle object);
TrpHandle trp_flat_scene_of(TrpWorld *world, TrpHandle object);
bool trp_flat_attach(TrpWorld *world, TrpHandle actor, TrpHandle parent);
bool trp_flat_attach_in_place(TrpWorld *world, TrpHandle actor, TrpHandle parent);

/* ---- Transforms. After an error, one reads as the identity. ---- */

void trp_flat_position(TrpWorld *world, TrpHandle actor, TrpVec3 *position);
void trp_flat_rotation(TrpWorld *world, TrpHandle actor, TrpQuat *rotation);
void trp_flat_scale(TrpWorld *world, TrpHandle actor, TrpVec3 *scale);
void trp_flat_set_position(TrpWorld *world, TrpHandle actor, const TrpVec3 *position);
void trp_flat_set_rotation(TrpWorld *world, TrpHandle actor, const TrpQuat *rotation);
void trp_flat_set_scale(TrpWorld *world, TrpHandle actor, const TrpVec3 *scale);
void trp_flat_world_transform(TrpWorld *world, TrpHandle actor, TrpMatrix *transform);
void trp_flat_world_position(TrpWorld *world, TrpHandle actor, TrpVec3 *position);
void trp_flat_world_rotation(TrpWorld *world, TrpHandle actor, TrpQuat *rotation);
void trp_flat_world_scale(TrpWorld *world, TrpHandle actor, TrpVec3 *scale);
void trp_flat_set_world_position(TrpWorld *world, TrpHandle actor, const TrpVec3 *position);
void trp_flat_set_world_rotation(TrpWorld *world, TrpHandle actor, const TrpQuat *rotation);
void trp_flat_set_world_scale(TrpWorld *world, TrpHandle actor, const TrpVec3 *scale);
void trp_flat_look_at(TrpWorld *world, TrpHandle actor, const TrpVec3 *point, const TrpVec3 *up,
                      const TrpVec3 *forward);

/* ---- Tags ---- */

bool trp_flat_tag_matches(TrpWorld *world, TrpTagId tag, TrpTagId pattern);
const TrpTags *trp_flat_actor_tags(TrpWorld *world, TrpHandle actor);
bool trp_flat_has_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag);
bool trp_flat_add_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag);
void trp_flat_remove_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag);
bool trp_flat_push_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag);
bool trp_flat_pop_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag);
int trp_flat_count_tag(TrpWorld *world, TrpHandle actor, TrpTagId tag);
TrpHandle trp_flat_tag_events(TrpWorld *world, TrpHandle actor);

/* ---- Scenes, levels and saves ---- */

TrpHandle trp_flat_scene_create(TrpWorld *world, const char *name);
/* Start with `from` 0. */
TrpHandle trp_flat_scene_next(TrpWorld *world, TrpHandle from);
TrpHandle trp_flat_scene_current(TrpWorld *world);
void trp_flat_scene_make_current(TrpWorld *world, TrpHandle scene);
TrpHandle trp_flat_scene_open(TrpWorld *world, const char *path);
const char *trp_flat_scene_path(TrpWorld *world, TrpHandle scene);
TrpHandle trp_flat_scene_loaded(TrpWorld *world, const char *path);

/* These four need the XML layer. */
TrpHandle trp_flat_scene_load(TrpWorld *world, const char *path);
TrpHandle trp_flat_scene_load_source(TrpWorld *world, const TrpSource *source);
bool trp_flat_scene_save(TrpWorld *world, TrpHandle scene, const char *path);
bool trp_flat_prefab_save(TrpWorld *world, TrpHandle object, const char *name, const char *path);

bool trp_flat_travel(TrpWorld *world, const char *path, const TrpTravelOptions *options);
const char *trp_flat_travel_destination(TrpWorld *world);
bool trp_flat_level_add(TrpWorld *world, const char *path, bool fresh);
bool trp_flat_level_remove(TrpWorld *world, const char *path, bool forget);
TrpHandle trp_flat_level_enter(TrpWorld *world, const char *path);
bool trp_flat_level_leave(TrpWorld *world, TrpHandle scene);

typedef struct TrpFlatStreamStatus {
    bool is_streaming;
    float progress;
    TrpHandle scene;
} TrpFlatStreamStatus;

void trp_flat_stream_status(TrpWorld *world, const char *path, TrpFlatStreamStatus *status);

bool trp_flat_actor_save(TrpWorld *world, TrpHandle actor, const char *path);
bool trp_flat_actor_save_bytes(TrpWorld *world, TrpHandle actor, TrpBuffer *bytes);
TrpHandle trp_flat_actor_load(TrpWorld *world, const char *path, TrpHandle parent);
TrpHandle trp_flat_actor_load_bytes(TrpWorld *world, const void *bytes, size_t size,
                                    TrpHandle parent);

/* ---- Time scales ---- */

bool trp_flat_set_time_scale(TrpWorld *world, TrpHandle actor, float scale);
float trp_flat_own_time_scale(TrpWorld *world, TrpHandle actor);
float trp_flat_time_scale(TrpWorld *world, TrpHandle object);
bool trp_flat_set_level_time_scale(TrpWorld *world, float scale);
void trp_flat_deadline_after(TrpWorld *world, TrpHandle object, double seconds,
                             TrpDeadline *deadline);
bool trp_flat_deadline_follow(TrpWorld *world, TrpDeadline *deadline, TrpHandle object);

/* ---- Systems ---- */

typedef struct TrpFlatObjectEvent {
    TrpObjectEventKind kind;
    TrpHandle object;
    const char *former_classes;
    TrpTagId tag;
    bool present;
} TrpFlatObjectEvent;

/* As TrpSystem. It is copied. */
typedef struct TrpFlatSystem {
    const char *name, *was;
    TrpSystemPhase phase;
    int order;
    const char *state; /* the name of a struct */
    size_t state_size;
    const char *objects; /* the name of a class or an interface */
    unsigned events;
    const char *entries;
    void *user;
    void (*frame)(void *user, TrpWorld *world, void *state, float dt);
    void (*on_world)(void *user, TrpWorld *world, void *state, TrpWorldEvent event);
    void (*on_object)(void *user, TrpWorld *world, void *state, const TrpFlatObjectEvent *event);
    void (*save)(void *user, TrpWorld *world, void *state, TrpStateWriter *writer);
    TrpLoaded (*load)(void *user, TrpWorld *world, void *state, const TrpSavedEntry *entry);
    void (*explain)(void *user, TrpWorld *world, void *state, TrpHandle object, TrpBuffer *text);
    bool (*grant)(void *user, TrpWorld *world, void *state, TrpHandle pawn,
                  const TrpClass *granted);
} TrpFlatSystem;

/* What it gives stands for the system, and lasts as long as the registry. NULL with an error. */
const TrpSystem *trp_flat_register_system(TrpRegistry *registry, const TrpFlatSystem *system);
void *trp_flat_system_state(TrpWorld *world, const TrpSystem *system);
const TrpAllocator *trp_flat_world_allocator(TrpWorld *world);
void trp_flat_track(TrpWorld *world, TrpHandle actor);
bool trp_flat_explain(TrpWorld *world, TrpHandle object, TrpBuffer *text);
/* In these two, an object that is gone is no error. */
bool trp_flat_writing_includes(TrpWorld *world, const TrpStateWriter *writer, TrpHandle object);
void trp_flat_write_object(TrpWorld *world, TrpStateWriter *writer, const char *name,
                           TrpHandle object);
TrpPresence trp_flat_entry_object(const TrpSavedEntry *entry, const char *name, TrpHandle *object);

/* ---- Collision ----
 *
 * Change a shape's other properties with trp_flat_set. A `filter` may be NULL. */

/* For a kind of shape: the hooks shape_solid and shape_parts are TrpShapeKind's `solid` and
 * `parts`.
 */
typedef struct TrpFlatShapeCall {
    const TrpMatrix *place;
    TrpProbe *probe; /* for shape_parts */
    TrpSolid solid;  /* for shape_solid to set */
} TrpFlatShapeCall;

void trp_flat_shape_changed(TrpWorld *world, TrpHandle shape);
bool trp_flat_shape_set_points(TrpWorld *world, TrpHandle shape, const TrpVec2 *points,
                               size_t count);
void trp_flat_shape_solids(TrpWorld *world, TrpHandle shape, TrpSolidVisitor *visit, void *user);

void trp_flat_cast_ray(TrpWorld *world, const TrpRay *ray, const TrpFilter *filter, TrpHit *hit);
size_t trp_flat_cast_ray_all(TrpWorld *world, const TrpRay *ray, const TrpFilter *filter,
                             TrpHit *hits, size_t capacity);
void trp_flat_pick(TrpWorld *world, const TrpCamera *camera, const TrpVec2 *point,
                   const TrpFilter *filter, TrpHit *hit);
size_t trp_flat_actors_in_sphere(TrpWorld *world, const TrpVec3 *centre, float radius,
                                 const TrpFilter *filter, TrpHandle *actors, size_t capacity);
size_t trp_flat_actors_in_capsule(TrpWorld *world, const TrpVec3 *from, const TrpVec3 *to,
                                  float radius, const TrpFilter *filter, TrpHandle *actors,
                                  size_t capacity);
size_t trp_flat_actors_in_box(TrpWorld *world, const TrpVec3 *centre, const TrpQuat *rotation,
                              const TrpVec3 *half_extents, const TrpFilter *filter,
                              TrpHandle *actors, size_t capacity);

void trp_flat_sweep(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                    const TrpFilter *filter, TrpHit *hit);
void trp_flat_sweep_move(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                         const TrpFilter *filter, TrpHit *hit);
void trp_flat_slide(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                    const TrpFilter *filter, TrpHit *hit);
void trp_flat_slide_level(TrpWorld *world, TrpHandle shape, const TrpVec3 *motion,
                          const TrpFilter *filter, TrpHit *hit);

bool trp_flat_overlapping(TrpWorld *world, TrpHandle actor, TrpHandle other);
bool trp_flat_touching(TrpWorld *world, TrpHandle actor, TrpHandle other);
size_t trp_flat_overlapping_actors(TrpWorld *world, TrpHandle actor, TrpHandle *others,
                                   size_t capacity);
/* A physics engine may still tell of an actor that is gone, so in these two that is no error. */
bool trp_flat_contact_begin(TrpWorld *world, TrpHandle actor, TrpHandle other);
void trp_flat_contact_end(TrpWorld *world, TrpHandle actor, TrpHandle other);

/* ---- Tiled maps ----
 *
 * A `layer` and a `map` are the components. The untyped results are structs that reflection
 * describes: PropertyEntry, TiledTileset and TiledTileInfo. */

void trp_flat_tile_at(TrpWorld *world, TrpHandle layer, int32_t x, int32_t y, TrpTiledTile *tile);
bool trp_flat_set_tile(TrpWorld *world, TrpHandle layer, int32_t x, int32_t y,
                       const TrpTiledTile *tile);
void trp_flat_tile_area(TrpWorld *world, TrpHandle layer, TrpTiledArea *area);
TrpHandle trp_flat_map_of(TrpWorld *world, TrpHandle layer);
void trp_flat_cell_center(TrpWorld *world, TrpHandle map, int32_t x, int32_t y, TrpVec3 *center);
void trp_flat_cell_at(TrpWorld *world, TrpHandle map, const TrpVec3 *point, TrpTiledCell *cell);
const void *trp_flat_custom_property(TrpWorld *world, TrpHandle actor, const char *name);
const void *trp_flat_tileset_of(TrpWorld *world, TrpHandle map, uint32_t gid);
const void *trp_flat_tile_info(TrpWorld *world, TrpHandle map, uint32_t gid);

/* ---- Pawns and input ---- */

void trp_flat_possess(TrpWorld *world, TrpHandle controller, TrpHandle pawn);
void trp_flat_unpossess(TrpWorld *world, TrpHandle controller);
TrpHandle trp_flat_controller_of(TrpWorld *world, TrpHandle pawn);
TrpHandle trp_flat_pawn_of(TrpWorld *world, TrpHandle controller);
TrpHandle trp_flat_player_controller(TrpWorld *world, int player);
TrpHandle trp_flat_player_pawn(TrpWorld *world, int player);

bool trp_flat_set_input(TrpWorld *world, TrpHandle controller, TrpTagId action,
                        const TrpVec3 *value);
void trp_flat_release_all_input(TrpWorld *world, TrpHandle controller);
void trp_flat_input_value(TrpWorld *world, TrpHandle object, TrpTagId action, TrpVec3 *value);
bool trp_flat_input_held(TrpWorld *world, TrpHandle object, TrpTagId action);
bool trp_flat_bind_input(TrpWorld *world, TrpHandle actor, TrpTagId action, TrpInputTrigger trigger,
                         TrpHandle listener, const char *function);
void trp_flat_unbind_input(TrpWorld *world, TrpHandle actor, TrpTagId action,
                           TrpInputTrigger trigger, TrpHandle listener, const char *function);

bool trp_flat_request_component(TrpWorld *world, const TrpClass *actor_class,
                                const TrpClass *component_class);
bool trp_flat_withdraw_component(TrpWorld *world, const TrpClass *actor_class,
                                 const TrpClass *component_class);
bool trp_flat_add_extension_handler(TrpWorld *world, const TrpClass *actor_class,
                                    TrpHandle listener, const char *function);
bool trp_flat_remove_extension_handler(TrpWorld *world, const TrpClass *actor_class,
                                       TrpHandle listener, const char *function);

/* ---- Init states. A `filter` may be NULL. ---- */

typedef struct TrpFlatFeatureStatus {
    const char *name;
    TrpHandle implementer;
    TrpTagId state;
    bool finished;
} TrpFlatFeatureStatus;

TrpTagId trp_flat_feature_state(TrpWorld *world, TrpHandle actor, const char *feature);
bool trp_flat_feature_reached(TrpWorld *world, TrpHandle actor, const char *feature,
                              TrpTagId state);
bool trp_flat_features_reached(TrpWorld *world, TrpHandle actor, TrpTagId state,
                               const char *except);
void trp_flat_features_retry(TrpWorld *world, TrpHandle actor);
void trp_flat_feature_at(TrpWorld *world, TrpHandle actor, size_t index,
                         TrpFlatFeatureStatus *status);
bool trp_flat_feature_explain(TrpWorld *world, TrpHandle actor, const char *feature,
                              TrpBuffer *text);
bool trp_flat_listen_to_actor(TrpWorld *world, TrpHandle actor, TrpHandle listener,
                              const char *function, const TrpInitFilter *filter);
bool trp_flat_listen_to_class(TrpWorld *world, const TrpClass *actor_class, TrpHandle listener,
                              const char *function, const TrpInitFilter *filter);
void trp_flat_stop_listening_to_actor(TrpWorld *world, TrpHandle actor, TrpHandle listener,
                                      const char *function);
void trp_flat_stop_listening_to_class(TrpWorld *world, const TrpClass *actor_class,
                                      TrpHandle listener, const char *function);

/* ---- Abilities ---- */

void trp_flat_attribute(TrpWorld *world, TrpHandle actor, const char *name,
                        TrpGameplayAttribute *attribute);
bool trp_flat_set_attribute(TrpWorld *world, TrpHandle actor, const char *name, float base);
bool trp_flat_attribute_explain(TrpWorld *world, TrpHandle actor, const char *name,
                                TrpBuffer *text);

/* These two give whether it was applied. `applied` may be NULL. */
bool trp_flat_apply_effect(TrpWorld *world, TrpHandle target, const TrpClass *effect,
                           TrpHandle source, float value, TrpEffectHandle *applied);
bool trp_flat_hold_effect(TrpWorld *world, TrpHandle ability, TrpHandle target,
                          const TrpClass *effect, float value, TrpEffectHandle *applied);
bool trp_flat_effect_explain(TrpWorld *world, TrpHandle target, const TrpClass *effect,
                             TrpHandle source, TrpBuffer *text);
/* 0 stacks means all. */
bool trp_flat_remove_effect(TrpWorld *world, const TrpEffectHandle *applied, int stacks);
int trp_flat_remove_effects(TrpWorld *world, TrpHandle target, const TrpClass *effect);
int trp_flat_remove_effects_matching(TrpWorld *world, TrpHandle target, const TrpTagQuery *query);
int trp_flat_effect_stacks(TrpWorld *world, TrpHandle target, const TrpClass *effect);
double trp_flat_effect_remaining(TrpWorld *world, TrpHandle target, const TrpClass *effect);

TrpHandle trp_flat_grant_ability(TrpWorld *world, TrpHandle actor, const TrpClass *ability_class);
bool trp_flat_revoke_ability(TrpWorld *world, TrpHandle actor, const TrpClass *ability_class);
bool trp_flat_activate_ability(TrpWorld *world, TrpHandle ability);
int trp_flat_activate_abilities(TrpWorld *world, TrpHandle actor, TrpTagId tag);
int trp_flat_send_ability_event(TrpWorld *world, TrpHandle actor, TrpTagId tag, TrpHandle source,
                                float value);
void trp_flat_end_ability(TrpWorld *world, TrpHandle ability);
void trp_flat_cancel_ability(TrpWorld *world, TrpHandle ability);
int trp_flat_cancel_abilities(TrpWorld *world, TrpHandle actor, const TrpTagQuery *query);
double trp_flat_cooldown_remaining(TrpWorld *world, TrpHandle ability);
bool trp_flat_ability_explain(TrpWorld *world, TrpHandle ability, TrpBuffer *text);
void trp_flat_play_cue(TrpWorld *world, TrpHandle target, TrpTagId tag, TrpHandle source);
TrpHandle trp_flat_ability_system(TrpWorld *world, TrpHandle actor);

/* ---- The network. trp_flat_invoke sends a function to where it runs. ---- */

/* An `owner` of 0 takes it back. */
bool trp_flat_net_set_owner(TrpWorld *world, TrpHandle actor, TrpHandle owner);
bool trp_flat_net_is_local(TrpWorld *world, TrpHandle object);
void trp_flat_net_kick(TrpWorld *world, TrpHandle controller, const char *reason);
void trp_flat_net_mark_teleport(TrpWorld *world, TrpHandle actor);
bool trp_flat_net_is_replaying(TrpWorld *world);

#if defined(__GNUC__) && !defined(_WIN32)
#pragma GCC visibility pop
#endif

#endif
