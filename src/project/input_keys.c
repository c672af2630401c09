#include "project/input_keys.h"

#include "base/number.h"
#include "project/markup.h"
#include "tags/dictionary.h"

/* clang-format off */
static const char *const key_names[] = {
    "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S",
    "T", "U", "V", "W", "X", "Y", "Z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    "Up", "Down", "Left", "Right", "Space", "Enter", "Escape", "Tab", "Backspace", "Delete",
    "Shift", "Control", "Alt", "Home", "End", "PageUp", "PageDown", "Comma", "Period", "Minus", "Equal",
    "MouseLeft", "MouseMiddle", "MouseRight", "Pointer"};
/* clang-format on */

const char *trp_input_key_name(size_t index) {
    return index < TRP_COUNT(key_names) ? key_names[index] : NULL;
}

static const char spaces[] = " \t\r\n";

/* In any case, and with any spaces, as in "mouse left". */
static bool spells(const char *text, const char *name) {
    for (text += strspn(text, spaces); *name && *text > ' ' && (*text | 32) == (*name | 32);
         name++) {
        text += 1 + strspn(text + 1, spaces);
    }
    return !*name && !*text;
}

/* One to three finite numbers. */
static bool read_value(const char *text, TrpVec3 *value) {
    float parts[3] = {0};
    size_t count = 0;
    for (text += strspn(text, spaces); *text && count < 3; text += strspn(text, spaces)) {
        if (!(text = trp_float_read(text, &parts[count])) || !isfinite(parts[count++]) ||
            (*text && !strchr(spaces, *text))) {
            return false;
        }
    }
    *value = trp_vec3(parts[0], parts[1], parts[2]);
    return count && !*text;
}

bool trp_input_key_read(const TrpRegistry *registry, const TrpLog *log, const TrpDocument *settings,
                        const TrpElement *element, TrpInputKey *key) {
    TrpLocation location = trp_element_location(settings, element);
    const char *action = trp_element_get(element, "action"),
               *name = trp_element_get(element, "key");
    const char *value = trp_element_get(element, "value");
    *key = (TrpInputKey){.value = {1, 0, 0}};
    if (!action || !name) {
        return trp_error(log, TRP_BAD_DOCUMENT, location, "<input> needs an action and a key");
    }
    if (value && !read_value(value, &key->value)) {
        return trp_error(log, TRP_BAD_VALUE, location,
                         "an input's value is one to three numbers with spaces between, not '%s'",
                         value);
    }
    TrpSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < TRP_COUNT(key_names); i++) {
        key->key = spells(name, key_names[i]) ? key_names[i] : key->key;
        trp_suggestion_offer(&suggestion, key_names[i]);
    }
    if (key->key) {
        key->action = trp_tag_require_in(registry->tags, action,
                                         &(TrpDiagnosticContext){log, TRP_WARNING, location});
    } else {
        trp_warning(log, TRP_BAD_VALUE, location, "there is no key '%s'%s", name, suggestion.hint);
    }
    return true;
}
