/* What every command shares: its description, its arguments and where its problems go.
 *
 * To add a command, write a file in commands/ and list it in COMMANDS. To add an option, list it
 * in OPTIONS and in the `options` of the commands that take it. */
#ifndef CLI_TOOL_H
#define CLI_TOOL_H

#include <troupe/files.h>

#define COMMANDS(X) \
    X(run) \
    X(check) \
    X(dump) \
    X(classes) \
    X(tags) \
    X(import) X(reimport) X(rename) X(fmt) X(merge) X(show) X(new) X(edit) X(pack) X(convert)

/* The constant, the long and short spellings, the name of its value, and its help. A value named
 * N or MS is a whole number, and one named P is a chance. One in brackets may be left out. */
#define OPTIONS(X) \
    X(OPTION_FRAMES, "--frames", NULL, "N", "Play N frames, as fast as possible") \
    X(OPTION_SAVE, "--save", NULL, "FILE", "Write a save game at the end") \
    X(OPTION_WATCH, "--watch", NULL, NULL, "Reload files and the module as they change") \
    X(OPTION_HOST, "--host", NULL, "[ADDRESS]", "Be a server, at 127.0.0.1:7777 or that address") \
    X(OPTION_JOIN, "--join", NULL, "[ADDRESS]", "Be a client of that server") \
    X(OPTION_CLIENT, "--client", NULL, NULL, "Print a client's world, over a simulated link") \
    X(OPTION_LOSS, "--loss", NULL, "P", "The chance that the link loses a packet, such as 0.2") \
    X(OPTION_LATENCY, "--latency", NULL, "MS", "The link's delay each way, in milliseconds") \
    X(OPTION_SEED, "--seed", NULL, "N", "Decides which packets are lost") \
    X(OPTION_EXTENDS, "--extends", NULL, "X", "Only what extends or implements X") \
    X(OPTION_JSON, "--json", NULL, NULL, "Print JSON") \
    X(OPTION_OUTPUT, "--output", "-o", "OUT", "The file to write") \
    X(OPTION_NAME, "--name", NULL, "CLASS", "The prefab's name, if not that of OUT") \
    X(OPTION_SCENE, "--scene", NULL, "SCENE", "A model's scene, by its name or its index") \
    X(OPTION_PORT, "--port", NULL, "N", "Listen on this port, and not on any free one") \
    X(OPTION_NO_BROWSER, "--no-browser", NULL, NULL, "Only print the address") \
    X(OPTION_MARKER_SIZE, "--marker-size", NULL, "N", "Characters in a conflict marker, if not 7") \
    X(OPTION_PATH, "--path", NULL, "PATH", "What to call the file in messages") \
    X(OPTION_BASE, "--base", NULL, "PACKS", "Packs to open first, with commas between") \
    X(OPTION_MODULE, "--module", NULL, "FILE", "The game's module, in place of the one named") \
    X(OPTION_HELP, "--help", "-h", NULL, "Print this help") \
    X(OPTION_VERSION, "--version", NULL, NULL, "Print the version")

#define OPTION_CONSTANT(constant, ...) constant,
typedef enum Option { OPTIONS(OPTION_CONSTANT) OPTION_COUNT } Option;
#define TAKES(option) (1u << (option))

typedef enum Status { STATUS_FINE, STATUS_BAD_INPUT, STATUS_BAD_CALL } Status;

typedef struct Tool Tool;

typedef struct Command {
    const char *name;
    /* A word for each. The last may be in [] if it is optional, or end in "..." for one or more. */
    const char *operands;
    unsigned options, required_options;
    const char *summary, *details;
    /* Fails by reporting an error. */
    void (*run)(Tool *tool);
} Command;

#define DECLARE_COMMAND(name) extern const Command name##_command;
COMMANDS(DECLARE_COMMAND)

/* One call of the tool. */
struct Tool {
    const Command *command;
    char **operands;
    size_t operand_count;
    const char *options[OPTION_COUNT]; /* NULL unless given; "" for one without a value */
    uint64_t numbers[OPTION_COUNT];
    float chances[OPTION_COUNT];

    TrpFileOptions files;      /* its log prints diagnostics, and sets the status */
    TrpSeverity worst_allowed; /* anything graver fails the call */
    bool hides_prints;
    Status status;
};

/* These report, and give false. */
#define tool_error(tool, code, path, ...) \
    (trp_report(&(tool)->files.log, TRP_ERROR, code, (TrpLocation){.file = path}, __VA_ARGS__), \
     tool_failed(tool, STATUS_BAD_INPUT))
#define tool_out_of_memory(tool) tool_error(tool, TRP_OUT_OF_MEMORY, NULL, "out of memory")
#define tool_bad_call(tool, ...) \
    ((void)tool_error(tool, TRP_BAD_CALL, NULL, __VA_ARGS__), tool_failed(tool, STATUS_BAD_CALL))

TRP_INLINE bool tool_failed(Tool *tool, Status status) {
    tool->status = status > tool->status ? status : tool->status;
    return false;
}

#endif
