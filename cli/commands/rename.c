/* troupe rename: gives a class, a type or a member another name, in every file. */
#include "game.h"

#include <stdio.h>
#include <troupe/editor.h>
#include <troupe/project.h>

static void run(Tool *tool) {
    TrpProjectInfo project;
    Native *native = NULL;
    TrpBuffer written = {0};
    bool found = trp_project_find(tool->operands[0], &tool->files, &project);
    const char *module = native_choose(tool, trp_buffer_text(&project.module));
    if (found && (!*module || (native = native_load(tool, module)) != NULL)) {
        TrpEditorOptions options = {.path = tool->operands[0],
                                    .offer_modules = offer_modules,
                                    .register_classes =
                                        native ? native_module(native)->register_classes : NULL,
                                    .log = tool->files.log};
        trp_project_rename(&options, tool->operands[1], tool->operands[2], &written);
    }
    for (size_t at = 0; at < written.length; at += strlen(written.data + at) + 1) {
        puts(written.data + at);
    }
    trp_buffer_free(&written);
    native_unload(native);
    trp_project_info_free(&project);
}

const Command rename_command = {
    .name = "rename",
    .operands = "PATH OLD NEW",
    .options = TAKES(OPTION_MODULE),
    .summary = "Rename a class, a struct, an enum or a member everywhere",
    .details =
        "OLD is Class, Class.member or Class.function.parameter, where Class may also be a\n"
        "struct or an enum. Every use in PATH's project is rewritten, and the old name stays\n"
        "as a former one, for older saves. A file that is named after its class follows it.\n"
        "It prints the files that it wrote. If it fails, it changes none.",
    .run = run};
