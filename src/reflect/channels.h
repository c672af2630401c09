/* Names for the bits of a set of collision channels. They are kept here, beside the other names
 * that a file's values can use. */
#ifndef TRP_REFLECT_CHANNELS_H
#define TRP_REFLECT_CHANNELS_H

#include "reflect/registry.h"

enum { TRP_CHANNEL_COUNT = 32 };

/* Declaring the same again is harmless. False, with an error, if the name or the bit is taken. */
bool trp_channel_declare(TrpRegistry *registry, const char *name, uint64_t bit,
                         TrpLocation location);
/* NULL if it has none. */
const char *trp_channel_named_at(const TrpRegistry *registry, uint32_t bit);
bool trp_has_channels(const TrpRegistry *registry);
/* Reads names and numbers with commas between them. False, with an error that starts with `what`,
 * if one is neither. */
bool trp_channels_read(const TrpRegistry *registry, const TrpLog *log, const char *text,
                       const char *what, TrpLocation location, uint32_t *channels);
/* Writes the names, and then any bits that have none as one number. */
void trp_channels_write(const TrpRegistry *registry, uint32_t channels, TrpBuffer *text);
/* Whether it is one of a shape's sets of channels. */
bool trp_holds_channels(const TrpProperty *property);

#endif
