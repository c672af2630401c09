/* Each call in the public headers has a node, or a line of public_calls.txt that says why not. */
#include "graph/game.h"

#include "graph/nodes/kind.h"
#include "reflect/class.h"

#include <stdio.h>
#include <string.h>
#include <troupe/abilities.h>
#include <troupe/net.h>

#define HEADERS TESTS_FOLDER "/../include/troupe"

typedef struct Survey {
    Game game;
    TrpBuffer list;
    char patterns[512][48];
    bool is_used[512];
    size_t pattern_count, calls, failures;
} Survey;

static bool has_node(const Survey *survey, const char *name) {
    bool found = trp_node_kind(name)->type != NULL;
    TRP_EACH_ITEM (cls, survey->game.registry->classes) {
        found |= (*cls)->info && strncmp((*cls)->info->name, "Trp", 3) == 0 &&
                 trp_class_function(*cls, name);
    }
    return found;
}

static void complain(Survey *survey, const char *what, const char *name) {
    print_error("public_calls.txt: %s: %s\n", what, name);
    survey->failures++;
}

static void read_line(Survey *survey, char *line) {
    char *reason = strstr(line, ": "), *arrow = reason ? NULL : strstr(line, " -> ");
    if (!reason && !(arrow && has_node(survey, arrow + 4))) {
        complain(survey, "this line has neither a reason nor a node", line);
        return;
    }
    *(reason ? reason : arrow) = '\0';
    for (int length; sscanf(line, "%47s%n", survey->patterns[survey->pattern_count], &length) == 1;
         line += length) {
        assert_true(++survey->pattern_count < TRP_COUNT(survey->patterns));
    }
}

static bool fits(const char *pattern, const char *name) {
    size_t length = strlen(pattern) - 1;
    if (*pattern == '*') {
        return strlen(name) >= length && strcmp(name + strlen(name) - length, pattern + 1) == 0;
    }
    return pattern[length] == '*' ? strncmp(pattern, name, length) == 0
                                  : strcmp(pattern, name) == 0;
}

static void check_call(Survey *survey, const char *header, const char *name) {
    char getter[80];
    snprintf(getter, sizeof getter, "get_%s", name);
    bool is_known = has_node(survey, name) || has_node(survey, getter);
    for (size_t i = 0; i < survey->pattern_count; i++) {
        if (fits(survey->patterns[i], name) || strcmp(survey->patterns[i], header) == 0) {
            is_known = survey->is_used[i] = true;
        }
    }
    survey->calls++;
    if (!is_known) {
        complain(survey, "give this call a node, or a line with the reason that it has none", name);
    }
}

/* A declaration starts its line. A name that ends in an underscore is private. */
static bool check_header(void *user, const char *header, bool is_folder) {
    char path[512], name[64];
    TrpBuffer text = {0};
    snprintf(path, sizeof path, "%s/%s", HEADERS, header);
    assert_true(!is_folder && trp_file_read(path, &text, NULL));
    for (char *line = strtok(text.data, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        bool declares = !strncmp(line, "#define trp_", 12) || !strncmp(line, "TRP_API ", 8) ||
                        !strncmp(line, "TRP_INLINE ", 11);
        const char *start = declares ? strstr(line, "trp_") : NULL;
        char after;
        if (start && sscanf(start, "trp_%63[a-z0-9_]%c", name, &after) == 2 && after == '(' &&
            name[strlen(name) - 1] != '_') {
            check_call(user, header, name);
        }
    }
    trp_buffer_free(&text);
    return true;
}

TEST(each_public_call_has_a_node_or_a_reason) {
    Survey survey = {0};
    assert_true(
        game_open(&survey.game, NULL, NULL) && trp_register_built_ins(survey.game.registry) &&
        trp_register_abilities(survey.game.registry) && trp_register_net(survey.game.registry));
    assert_true(trp_file_read(TESTS_FOLDER "/graph/public_calls.txt", &survey.list, NULL));
    for (char *line = strtok(survey.list.data, "\r\n"); line; line = strtok(NULL, "\r\n")) {
        if (*line != '#') {
            read_line(&survey, line);
        }
    }
    assert_true(trp_folder_list(HEADERS, check_header, &survey, NULL));
    for (size_t i = 0; i < survey.pattern_count; i++) {
        if (!survey.is_used[i]) {
            complain(&survey, "no public call fits this any more", survey.patterns[i]);
        }
    }
    assert_true(survey.calls > 400);
    assert_int_equal(survey.failures, 0);
    trp_buffer_free(&survey.list);
    game_close(&survey.game);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_public_call_has_a_node_or_a_reason)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
