/* Making and sending random requests to the editor, for seeded tests and for the fuzzer. */
#ifndef TESTS_REMOTE_RECIPES_H
#define TESTS_REMOTE_RECIPES_H

#include "remote/call.h"

#define METHOD_NAME(group, name, label) #group "." #name,
static const char *const methods[] = {TRP_METHODS(METHOD_NAME)};

typedef struct Session {
    TrpEditor *editor;
    json_t *kept;           /* all that is not freed at once */
    bool was_out_of_memory; /* some answer said so */
    const unsigned char *recipe, *recipe_end;
    json_t *parameters;   /* that it has made so far */
    const json_t *chosen; /* the property or pin that it chose last */
} Session;

/* Gives `json`, which then lasts as long as the session. So does all that the rest give. */
json_t *keep(Session *session, json_t *json);
json_t *send_text(Session *session, const char *text, size_t length);
json_t *send_request(Session *session, const json_t *request);
/* One member of the result, for the recipe's parameters and `more`, which it takes over. */
json_t *look_up(Session *session, const char *method, json_t *more, const char *member);
/* The bytes choose a method and then each parameter, mostly from what the editor itself offers.
 * Now and then a parameter is left out, or is of no use. */
json_t *follow_recipe(Session *session, const char *line, size_t length);
/* The same for a given method, with no parameter spoilt on purpose. NULL if it has no recipe. */
json_t *follow_recipe_for(Session *session, const char *method, const void *bytes, size_t length);

#endif
