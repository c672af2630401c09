/* Projects in a temporary folder, and the packs that are made of them. */
#ifndef TESTS_PACK_PACKING_H
#define TESTS_PACK_PACKING_H

#include "project/stage.h"

/* Each argument after the first is a path, and then the file's text. */
#define write_files(scratch, ...) write_file_list(scratch, (const char *const[]){__VA_ARGS__, NULL})
void write_file_list(Scratch *scratch, const char *const *texts);
/* Packs the folder, on top of `base` unless that is NULL. Free the outcome. */
TrpBuffer pack_folder(const char *folder, const TrpBuffer *base);
/* The same for files that are listed as above, and that have a troupe.xml unless they give one. */
#define pack_files(base, ...) pack_file_list(base, (const char *const[]){__VA_ARGS__, NULL})
TrpBuffer pack_file_list(const TrpBuffer *base, const char *const *texts);
bool open_bytes(Stage *stage, const TrpBuffer *pack);

/* The tests that are in files of their own. */
void every_field_of_a_definition_has_a_row(void **state);
void every_row_is_copied_and_packed(void **state);
void a_former_path_or_id_that_is_in_use_draws_a_warning(void **state);
void a_patch_inherits_the_former_paths_of_what_it_replaces(void **state);
int run_stream_tests(void);

#endif
