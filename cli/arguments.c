#include "arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct OptionForm {
    const char *name, *short_name, *value, *help;
} OptionForm;

#define OPTION_FORM(constant, ...) {__VA_ARGS__},
static const OptionForm forms[] = {OPTIONS(OPTION_FORM)};

#define COMMAND_ADDRESS(name) &name##_command,
static const Command *const commands[] = {COMMANDS(COMMAND_ADDRESS)};

static bool takes(const Command *command, Option option) {
    unsigned options = command ? command->options : TAKES(OPTION_VERSION);
    return (options | TAKES(OPTION_HELP)) & TAKES(option);
}

/* ---- Help ---- */

static void print_usage(FILE *stream, const Command *command) {
    if (!command) {
        fputs("usage: troupe COMMAND [ARGUMENTS]\n", stream);
        return;
    }
    fprintf(stream, "usage: troupe %s %s", command->name, command->operands);
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionForm *form = &forms[option];
        bool required = command->required_options & TAKES(option);
        if (command->options & TAKES(option)) {
            fprintf(stream, required ? " %s%s%s" : " [%s%s%s]",
                    form->short_name ? form->short_name : form->name, form->value ? " " : "",
                    form->value ? form->value : "");
        }
    }
    fputc('\n', stream);
}

static void print_options(const Command *command) {
    enum { HELP_COLUMN = 22 };
    puts("\nOptions:");
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionForm *form = &forms[option];
        if (takes(command, option)) {
            int width =
                printf("  %s%s%s %s", form->short_name ? form->short_name : "",
                       form->short_name ? ", " : "", form->name, form->value ? form->value : "");
            printf("%*s%s\n", HELP_COLUMN - width, "", form->help);
        }
    }
}

void arguments_print_help(const Command *command) {
    print_usage(stdout, command);
    if (command) {
        printf("\n%s.\n\n%s\n", command->summary, command->details);
        print_options(command);
        return;
    }
    puts("\nPlays, checks and converts the prefabs and scenes of a Troupe project.\n\nCommands:");
    for (size_t i = 0; i < TRP_COUNT(commands); i++) {
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    }
    print_options(NULL);
    puts("\n'troupe COMMAND --help' says more about each.\n"
         "Exit status: 0 fine, 1 a problem with the input, 2 a wrong call.");
}

/* ---- Reading ---- */

static bool read_command(Tool *tool, const char *word) {
    TrpSuggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < TRP_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, word) == 0) {
            tool->command = commands[i];
            return true;
        }
        trp_suggestion_offer(&suggestion, commands[i]->name);
    }
    if (strcmp(word, "help") == 0) {
        tool->options[OPTION_HELP] = "";
        return true;
    }
    trp_suggestion_offer(&suggestion, forms[OPTION_VERSION].name);
    return tool_bad_call(tool, "there is no command '%s'%s", word, suggestion.hint);
}

static bool find_option(Tool *tool, const char *word, Option *found) {
    TrpSuggestion suggestion = {.wanted = word};
    for (Option option = 0; option < OPTION_COUNT; option++) {
        const OptionForm *form = &forms[option];
        if (!takes(tool->command, option)) {
            continue;
        }
        if (strcmp(form->name, word) == 0 ||
            (form->short_name && strcmp(form->short_name, word) == 0)) {
            *found = option;
            return true;
        }
        trp_suggestion_offer(&suggestion, form->name);
    }
    return tool->command
               ? tool_bad_call(tool, "%s has no option '%s'%s", tool->command->name, word,
                               suggestion.hint)
               : tool_bad_call(tool, "a command must come before '%s'%s", word, suggestion.hint);
}

static bool read_number(Tool *tool, Option option, const char *text) {
    errno = 0;
    tool->numbers[option] = strtoull(text, NULL, 10);
    return (!errno && !text[strspn(text, "0123456789")]) ||
           tool_bad_call(tool, "%s takes a whole number from 0 up, not '%s'", forms[option].name,
                         text);
}

static bool read_chance(Tool *tool, Option option, const char *text) {
    char *end;
    float chance = tool->chances[option] = strtof(text, &end);
    return (!*end && chance >= 0 && chance <= 1) ||
           tool_bad_call(tool, "%s takes a number from 0 to 1, not '%s'", forms[option].name, text);
}

/* Whether the next word is the option's value. One that may be left out must not take the PATH. */
static bool has_value_next(const Tool *tool, const OptionForm *form, char **rest, size_t count) {
    bool is_word = count && strncmp(rest[0], "--", 2) != 0;
    return is_word &&
           (*form->value != '[' || tool->operand_count || strchr(rest[0], ':') ||
            (count > 1 && rest[1][0] != '-') ||
            (isdigit((unsigned char)*rest[0]) && !rest[0][strspn(rest[0], "0123456789.")]));
}

/* Reads `--name`, `--name=value` or `--name value`, and leaves `*at` on the last word used. */
static bool read_option(Tool *tool, char **words, size_t count, size_t *at) {
    char *word = words[*at], *value = strchr(word, '=');
    if (value) {
        *value++ = '\0';
    }
    Option option;
    if (!find_option(tool, word, &option)) {
        return false;
    }
    const OptionForm *form = &forms[option];
    if (!form->value) {
        tool->options[option] = "";
        return !value || tool_bad_call(tool, "%s takes no value", word);
    }
    if (!value && has_value_next(tool, form, words + *at + 1, count - *at - 1)) {
        value = words[++*at];
    }
    if (value ? !*value : *form->value != '[') {
        return tool_bad_call(tool, "%s needs a value: %s %s", word, word, form->value);
    }
    if (tool->options[option]) {
        return tool_bad_call(tool, "%s is given twice", word);
    }
    const char *text = tool->options[option] = value ? value : "";
    if (strcmp(form->value, "P") == 0) {
        return read_chance(tool, option, text);
    }
    bool is_number = strcmp(form->value, "N") == 0 || strcmp(form->value, "MS") == 0;
    return !is_number || read_number(tool, option, text);
}

static bool check_complete(Tool *tool) {
    const Command *command = tool->command;
    if (!command) {
        return tool_bad_call(tool, "name a command");
    }
    size_t wanted = 1;
    for (const char *at = command->operands; *at; at++) {
        wanted += *at == ' ';
    }
    if (tool->operand_count + (strchr(command->operands, '[') != NULL) < wanted) {
        return tool_bad_call(tool, "%s needs %s", command->name, command->operands);
    }
    if (tool->operand_count > wanted && !strstr(command->operands, "...")) {
        return tool_bad_call(tool, "%s takes only %s, so '%s' is one too many", command->name,
                             command->operands, tool->operands[wanted]);
    }
    for (Option option = 0; option < OPTION_COUNT; option++) {
        if ((command->required_options & TAKES(option)) && !tool->options[option]) {
            return tool_bad_call(tool, "%s needs %s %s", command->name, forms[option].name,
                                 forms[option].value);
        }
    }
    return true;
}

bool arguments_read(Tool *tool, char **words, size_t count) {
    bool ok = true, options_ended = false;
    tool->operands = words;
    for (size_t at = 0; ok && at < count; at++) {
        char *word = words[at];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            ok = read_option(tool, words, count, &at);
        } else if (!tool->command) {
            ok = read_command(tool, word);
        } else {
            words[tool->operand_count++] = word;
            ok = *word || tool_bad_call(tool, "a path cannot be empty");
        }
    }
    ok =
        ok && (tool->options[OPTION_HELP] || tool->options[OPTION_VERSION] || check_complete(tool));
    if (!ok) {
        print_usage(stderr, tool->command);
        fprintf(stderr, "'troupe %s%s--help' says more.\n",
                tool->command ? tool->command->name : "", tool->command ? " " : "");
    }
    return ok;
}
