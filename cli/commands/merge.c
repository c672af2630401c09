/* troupe merge: a merge driver for git. */
#include "tool.h"

#include <troupe/merge.h>

static void merge(Tool *tool) {
    char **paths = tool->operands;
    if (trp_merge_files(paths[0], paths[1], paths[2], &tool->files) != TRP_MERGE_CLEAN) {
        (void)tool_failed(tool, STATUS_BAD_INPUT);
    }
}

const Command merge_command = {
    .name = "merge",
    .operands = "BASE OURS THEIRS",
    .summary = "Merge two edits of a file, by id",
    .details = "The result replaces OURS. A conflict stands between git's markers, and the exit\n"
               "status is then 1. It needs no project and loads no native code. For git:\n"
               "\n"
               "  git config merge.troupe.driver 'troupe merge %O %A %B'\n"
               "  echo '*.scene merge=troupe' >> .gitattributes",
    .run = merge};
