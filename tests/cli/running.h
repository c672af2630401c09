/* Running the real tool in a scratch folder. Every call fails the test if it cannot do its job. */
#ifndef TESTS_CLI_RUNNING_H
#define TESTS_CLI_RUNNING_H

#include "support/scratch.h"

#include <jansson.h>
#include <sys/types.h>

/* The texts last as long as the scratch folder. */
typedef struct Outcome {
    int status;
    const char *output, *errors;
} Outcome;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* With TROUPE_WINDOWS_BUILD set to a build folder, the tool is its troupe.exe, under Wine. */
bool tool_is_for_windows(void);
/* The file of a module that the tool would find by that name. */
const char *module_file(Scratch *scratch, const char *name);

/* With the test modules in its folder `build`. */
Scratch create_project_folder(void);

/* Standard output goes to `output`, a descriptor that this closes, or if that is -1 to the outcome.
 */
pid_t start_tool(Scratch *scratch, const char *const *words, int output);
Outcome finish_tool(Scratch *scratch, pid_t process);
Outcome run_tool(Scratch *scratch, const char *const *words);
/* For a call that must succeed without a word on standard error. */
const char *run_quietly(Scratch *scratch, const char *const *words);
/* For one that must succeed and print JSON. */
json_t *run_for_json(Scratch *scratch, const char *const *words);

#endif
