#include "remote/advice.h"

#include "remote/text.h"

#include <string.h>

/* Replaces the end of a message. An `ending` that closes with * stands for all that follows too. */
typedef struct Rewording {
    TrpCode code;
    const char *ending, *advice;
} Rewording;

#define ADD_AGAIN "; delete this node, and add it again from the palette"
#define BY_HAND "mend the file in a text editor"
#define OTHER_KIND \
    ", but its value is of another kind; reset the value, change the type back, or " BY_HAND

static const Rewording rewordings[] = {
    /* Nodes */
    {TRP_BAD_NODE, "; say which with class=*",
     "; delete this node, and add the one that you mean from the palette"},
    {TRP_BAD_NODE, "; write type=*", ADD_AGAIN},
    {TRP_BAD_NODE, " node needs a name", " node does not say what it is for" ADD_AGAIN},
    {TRP_BAD_NODE, " node needs a class", " node has no class" ADD_AGAIN},
    {TRP_BAD_NODE, " node needs a function, *", " node has no listener" ADD_AGAIN},
    {TRP_BAD_NODE, "it needs an item, or *",
     "it needs an item; type or wire one, or choose the items' type"},
    {TRP_BAD_NODE, "it needs the name of a class in *", "it needs a wire to its pin 'class'"},
    {TRP_UNKNOWN_FUNCTION, "; write type=*", ADD_AGAIN},
    {TRP_UNKNOWN_FUNCTION, " (for another class's function, *",
     " (for another class's function, drag from a pin of that class)"},
    {TRP_UNKNOWN_FUNCTION, "; declare it with <*",
     "; add the function or its interface in the Class panel, or delete this node"},
    {TRP_DUPLICATE_NAME, " is also on line *",
     " has another node in this prefab; keep one, and use a Sequence"},
    {TRP_GRAPH_FAULT, "check with is_valid first", "check it with an Is Valid node first"},

    /* Pins */
    {TRP_BAD_WIRE, "only a <set>*", "only a value that is typed in, and no wire"},
    {TRP_BAD_WIRE, "put a to_string node between them", "put a To String node between them"},
    {TRP_BAD_WIRE, "it needs a wire, from which it takes its type",
     "it has no type yet; wire it, or type a value if it has a field"},
    {TRP_BAD_WIRE, "; write each end of a wire *", "; " BY_HAND},
    {TRP_POINTLESS_CAST, "use is_valid, or remove it", "use an Is Valid node, or delete this one"},
    {TRP_UNKNOWN_ADDRESS, "; give the id of one of *",
     "; choose one of its components or children"},
    {TRP_BAD_VALUE, "a ref cannot stand here; *",
     "a list or a struct that is typed on a pin cannot refer to an object; wire a Make Array, a "
     "Make or a variable to the pin"},

    /* Values */
    {TRP_BAD_VALUE, "; write ref=\"id\", or value=\"\" to clear it", OTHER_KIND},
    {TRP_BAD_VALUE, "; write value=\"...\", and no ref", OTHER_KIND},
    {TRP_BAD_VALUE, "; write <item ref=\"listener\" value=\"function\"/>", OTHER_KIND},
    {TRP_BAD_VALUE, "; write an <item> for each of its items", OTHER_KIND},
    {TRP_BAD_VALUE, "; write ref=\"id\" in place of value", OTHER_KIND},
    {TRP_BAD_VALUE, "; write a <set> for each *", OTHER_KIND},
    {TRP_BAD_VALUE, "; write a <set> inside it for each member", OTHER_KIND},
    {TRP_BAD_VALUE, "a value, a ref and items; keep one", "a value, a ref and items; " BY_HAND},
    {TRP_BAD_VALUE, "'value' and 'hex'; keep one", "'value' and 'hex'; " BY_HAND},
    {TRP_BAD_VALUE, "XML cannot hold this *",
     "this text cannot be saved; remove its control characters"},
    {TRP_UNKNOWN_TAG, "; declare it in a .tags file or in C",
     "; choose another, or make it with New in the Project panel"},
    {TRP_UNKNOWN_CLASS, "; put ref: or class: before a class's name",
     "; choose the type from the list"},

    /* Classes and objects */
    {TRP_WRONG_CLASS, "; use <implements>", "; add it under Interfaces in the Class panel"},
    {TRP_WRONG_CLASS, "; use extends", "; choose it as the Parent in the Class panel"},
    {TRP_WRONG_CLASS, "; write <actor>",
     ", but is placed as a component; delete it there, or give its class the Parent that it had"},
    {TRP_WRONG_CLASS, "; write <component>",
     ", but is placed as an actor; delete it there, or give its class the Parent that it had"},
    {TRP_MISSING_FUNCTION, "; implement it", "; give it an Event node in one of the graphs"},
    {TRP_BAD_SIGNATURE, "needs a result=*", "needs a result; choose its type"},
    {TRP_FOREIGN_REFERENCE, "what is being written; *",
     "the new prefab; clear that reference first"},
    {TRP_LIMIT_EXCEEDED, "elements nest more than *",
     "objects lie too deep inside one another; move some nearer to the root"},
};

/* Where the ending begins in the message, or NULL if the message does not end so. */
static const char *find_ending(const char *message, const char *ending) {
    size_t length = strlen(ending);
    bool is_open = ending[length - 1] == '*';
    for (const char *at = message; *at; at++) {
        if ((is_open ? strncmp(at, ending, length - 1) : strcmp(at, ending)) == 0) {
            return at;
        }
    }
    return NULL;
}

/* The editor never writes these faults, and cannot mend them. */
static bool needs_text_editor(const TrpDiagnostic *diagnostic) {
    switch (diagnostic->code) {
    case TRP_BAD_XML:
    case TRP_BAD_DOCUMENT:
    case TRP_UNKNOWN_MARKUP:
    case TRP_MERGE_CONFLICT:
    case TRP_BAD_ID:
    case TRP_DUPLICATE_ID:
    case TRP_DUPLICATE_SET:
        return diagnostic->location.line != 0;
    default:
        return false;
    }
}

json_t *trp_message_for_designer(const TrpDiagnostic *diagnostic) {
    json_t *whole = trp_json_text(diagnostic->message);
    const char *message = json_string_value(whole), *end = NULL, *advice = NULL;
    for (size_t i = 0; message && !end && i < TRP_COUNT(rewordings); i++) {
        advice = rewordings[i].advice;
        end = rewordings[i].code == diagnostic->code ? find_ending(message, rewordings[i].ending)
                                                     : NULL;
    }
    if (message && !end && needs_text_editor(diagnostic)) {
        end = message + strlen(message);
        advice = " (the file was changed outside the editor: mend it in a text editor)";
    }
    if (!end) {
        return whole;
    }
    json_t *reworded = json_sprintf("%.*s%s", (int)(end - message), message, advice);
    json_decref(whole);
    return reworded;
}
