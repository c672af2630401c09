/* An editor on a project in a temporary folder, which tests call without a network. */
#ifndef TESTS_REMOTE_DESK_H
#define TESTS_REMOTE_DESK_H

#include "remote/call.h"
#include "support/scratch.h"

typedef struct Desk {
    Probe probe;
    Scratch scratch;
    TrpEditor *editor;
    json_t *kept; /* what the calls below gave, until the desk is closed */
} Desk;

/* Paths and their texts in turn. A troupe.xml is added if there is none. */
#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

void desk_write(Desk *desk, const char *const *files);
/* As an importer would leave it. */
void desk_write_imported(Desk *desk, const char *file, const char *text);
/* The options' path, allocator and log are filled in. */
void desk_start(Desk *desk, TrpEditorOptions options);
void desk_open(Desk *desk, const char *const *files);
/* Checks that nothing stays allocated. */
void desk_close(Desk *desk);

/* The parameters are printf's format for the inside of a JSON object, with ' for ". */
json_t *desk_respond(Desk *desk, const char *method, const char *format, ...);
/* Fails the test if there is no result. */
#define ask(desk, ...) expect_member(desk_respond(desk, __VA_ARGS__), "result", __FILE__, __LINE__)
/* Fails the test unless it is refused with that diagnostic's code. */
#define assert_refused(desk, code, ...) \
    assert_string_equal( \
        at(desk, expect_member(desk_respond(desk, __VA_ARGS__), "error", __FILE__, __LINE__), \
           "data.code"), \
        trp_code_name(code))
/* Asks about a file and, if that would reach other files, again with their names. */
void ask_and_agree(Desk *desk, const char *method, const char *file);
json_t *expect_member(json_t *response, const char *name, const char *file, int line);

/* What lies at a path such as "rows.0.name", as text. In an array, "name=hand" picks the first item
 * with that member, and "*" gives what follows for every item, with spaces between. */
const char *at(Desk *desk, const json_t *json, const char *path);
/* What a save would write. */
const char *text_of(Desk *desk, const char *file);
/* One member of a property's description, such as "value". */
const char *detail(Desk *desk, const char *file, const char *address, const char *property,
                   const char *member);
/* Fails unless opening the saved project and checking it reports nothing. */
void assert_saved_project_is_sound(Desk *desk);
/* Notices what changed on disk, as a running editor does by itself. */
void desk_scan(Desk *desk);

enum { RANDOM_FILES = 3 };
extern const char *const random_files[RANDOM_FILES];
void desk_open_for_random_edits(Desk *desk);
/* Many are refused, which must change nothing. */
void desk_edit_at_random(Desk *desk, uint64_t *seed);

#endif
