/* Reading the command line, and the help that describes it. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "tool.h"

/* Fills in the command, its operands and its options. The operands are gathered in `words`. There
 * may be no command only if help or the version was asked for. */
bool arguments_read(Tool *tool, char **words, size_t count);
/* For a command or, if it is NULL, for the whole tool. */
void arguments_print_help(const Command *command);

#endif
