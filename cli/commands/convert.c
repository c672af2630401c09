/* troupe convert: a text save to a binary one, or back. */
#include "tool.h"

#include <troupe/save.h>

static void convert(Tool *tool) {
    const char *path = tool->operands[0];
    TrpRegistry *registry = trp_registry_create(&(TrpRegistryOptions){.log = tool->files.log});
    TrpBuffer bytes = {0}, converted = {0};
    if (registry && trp_file_read(path, &bytes, &tool->files) &&
        trp_save_convert(registry, (TrpSource){path, trp_buffer_text(&bytes), bytes.length},
                         trp_is_binary_save(bytes.data, bytes.length) ? TRP_SAVE_TEXT
                                                                      : TRP_SAVE_BINARY,
                         &converted)) {
        trp_file_write(tool->options[OPTION_OUTPUT], converted.data, converted.length,
                       &tool->files);
    }
    trp_buffer_free(&bytes);
    trp_buffer_free(&converted);
    trp_registry_destroy(registry);
}

const Command convert_command = {
    .name = "convert",
    .operands = "SAVE",
    .options = TAKES(OPTION_OUTPUT),
    .required_options = TAKES(OPTION_OUTPUT),
    .summary = "Write a text save as a binary one, or a binary one as text",
    .details = "Nothing is lost either way. It needs no project and loads no native code.",
    .run = convert};
