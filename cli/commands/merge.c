/* troupe merge: a merge driver for git. */
#include "tool.h"

#include <troupe/merge.h>

static void merge(Tool *tool) {
    char **paths = tool->operands;
    uint64_t marker_size = tool->numbers[OPTION_MARKER_SIZE];
    TrpMergeOptions options = {.files = tool->files,
                               .path = tool->options[OPTION_PATH],
                               .marker_size =
                                   marker_size < SIZE_MAX ? (size_t)marker_size : SIZE_MAX};
    if (trp_merge_files_with(paths[0], paths[1], paths[2], &options) != TRP_MERGE_CLEAN) {
        (void)tool_failed(tool, STATUS_BAD_INPUT);
    }
}

const Command merge_command = {
    .name = "merge",
    .operands = "BASE OURS THEIRS",
    .options = TAKES(OPTION_MARKER_SIZE) | TAKES(OPTION_PATH),
    .summary = "Merge two edits of a file, by id",
    .details = "The result replaces OURS. A conflict stands between git's markers, and the exit\n"
               "status is then 1. It needs no project and loads no native code. For git:\n"
               "\n"
               "  git config merge.troupe.driver \\\n"
               "      'troupe merge %O %A %B --marker-size=%L --path=%P'\n"
               "  git config merge.troupe.recursive troupe\n"
               "  echo '*.scene merge=troupe' >> .gitattributes",
    .run = merge};
