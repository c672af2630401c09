/* The default keys that troupe.xml lists for input actions. Only the editor's Play presses them. */
#ifndef TRP_PROJECT_INPUT_KEYS_H
#define TRP_PROJECT_INPUT_KEYS_H

#include <troupe/document.h>
#include <troupe/reflect.h>

typedef struct TrpInputKey {
    TrpTag action;   /* null if it or the key is unknown, which is warned of */
    const char *key; /* in the manual's spelling */
    TrpVec3 value;
} TrpInputKey;

/* NULL past the last. */
const char *trp_input_key_name(size_t index);
/* Reads an <input>, reporting to `log`. False with an error. */
bool trp_input_key_read(const TrpRegistry *registry, const TrpLog *log, const TrpDocument *settings,
                        const TrpElement *element, TrpInputKey *key);

#endif
