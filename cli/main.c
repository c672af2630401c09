/* The troupe tool: runs one command, and gives its exit status. */
#include "arguments.h"
#include "platform.h"

#include <stdio.h>

static void write_diagnostic(void *user, const TrpDiagnostic *diagnostic) {
    Tool *tool = user;
    if (diagnostic->severity < tool->worst_allowed) {
        (void)tool_failed(tool, STATUS_BAD_INPUT);
    }
    fflush(stdout); /* keeps the order where both streams go to one place */
    trp_diagnostic_print(diagnostic);
    fflush(stderr);
}

int main(int count, char **words) {
    platform_prepare_output();
    Tool tool = {.files.log = {write_diagnostic, &tool}, .worst_allowed = TRP_WARNING};
    if (!arguments_read(&tool, words + 1, count > 1 ? (size_t)count - 1 : 0)) {
        return tool.status;
    }
    if (tool.options[OPTION_HELP]) {
        arguments_print_help(tool.command);
    } else if (tool.options[OPTION_VERSION]) {
        printf("troupe %s\n", trp_version());
    } else {
        tool.command->run(&tool);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        (void)tool_error(&tool, TRP_WRITE_FAILED, NULL,
                         "cannot write to standard output; check that it is open and has room");
    }
    return tool.status;
}
