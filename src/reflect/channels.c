#include "reflect/channels.h"

#include "base/number.h"
#include "reflect/class.h"

static const char separators[] = ", \t\r\n";

static uint64_t key_of(uint32_t bit) {
    return (uint64_t)TRP_INDEX_CHANNEL << 60 | bit;
}

const char *trp_channel_named_at(const TrpRegistry *registry, uint32_t bit) {
    return trp_index_at(registry, key_of(bit));
}

bool trp_has_channels(const TrpRegistry *registry) {
    uint32_t bit = 0;
    while (bit < TRP_CHANNEL_COUNT && !trp_channel_named_at(registry, bit)) {
        bit++;
    }
    return bit < TRP_CHANNEL_COUNT;
}

/* 0 if no channel has that name. */
static uint32_t mask_of(const TrpRegistry *registry, const char *name, size_t length) {
    for (uint32_t bit = 0; bit < TRP_CHANNEL_COUNT; bit++) {
        const char *own = trp_channel_named_at(registry, bit);
        if (own && strncmp(own, name, length) == 0 && !own[length]) {
            return 1u << bit;
        }
    }
    return 0;
}

bool trp_channel_declare(TrpRegistry *registry, const char *name, uint64_t bit,
                         TrpLocation location) {
    const TrpLog *log = &registry->log;
    if (!trp_is_plain_name(name) || strchr("0123456789-", *name)) {
        return trp_error(log, TRP_BAD_DECLARATION, location,
                         "'%.200s' cannot name a channel; use letters, digits, _ and -, and start "
                         "with a letter",
                         name);
    }
    if (bit >= TRP_CHANNEL_COUNT) {
        return trp_error(log, TRP_LIMIT_EXCEEDED, location,
                         "the channel '%s' needs a bit from 0 to 31; there are only 32", name);
    }
    uint32_t taken = mask_of(registry, name, strlen(name));
    const char *other = trp_channel_named_at(registry, (uint32_t)bit);
    if (taken == 1u << bit) {
        return true;
    }
    if (taken || other) {
        return trp_error(log, TRP_DUPLICATE_NAME, location,
                         "the channel '%s' has the %s of '%s'; give each its own", name,
                         taken ? "name" : "bit", taken ? name : other);
    }
    trp_registry_lock(registry);
    name = trp_intern(registry, name);
    bool done = name && trp_index_add(registry, key_of((uint32_t)bit), name);
    trp_registry_unlock(registry);
    return done;
}

static bool report_unknown(const TrpRegistry *registry, const TrpLog *log, const char *word,
                           size_t length, const char *what, TrpLocation location) {
    char name[128] = {0};
    memcpy(name, word, length < sizeof name ? length : sizeof name - 1);
    TrpSuggestion suggestion = {.wanted = name};
    for (uint32_t bit = 0; bit < TRP_CHANNEL_COUNT; bit++) {
        if (trp_channel_named_at(registry, bit)) {
            trp_suggestion_offer(&suggestion, trp_channel_named_at(registry, bit));
        }
    }
    return trp_error(log, TRP_BAD_VALUE, location,
                     "'%s' takes a whole number or the names of channels, and '%s' is neither%s",
                     what, name, suggestion.hint);
}

bool trp_channels_read(const TrpRegistry *registry, const TrpLog *log, const char *text,
                       const char *what, TrpLocation location, uint32_t *channels) {
    uint32_t all = 0;
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        uint64_t mask = mask_of(registry, text, length);
        if (!mask && (trp_uint_read(text, &mask) != text + length || mask > UINT32_MAX)) {
            return report_unknown(registry, log, text, length, what, location);
        }
        all |= (uint32_t)mask;
        text += length;
    }
    *channels = all;
    return true;
}

bool trp_holds_channels(const TrpProperty *property) {
    const TrpInfo *owner = property->owner ? property->owner->info : NULL;
    return owner && property->type->kind == TRP_TYPE_UINT && strcmp(owner->name, "TrpShape") == 0;
}

void trp_channels_write(const TrpRegistry *registry, uint32_t channels, TrpBuffer *text) {
    const char *separator = "";
    /* "All of them" stays a number, and so takes in the channels that are named later. */
    for (uint32_t bit = 0; channels != UINT32_MAX && bit < TRP_CHANNEL_COUNT; bit++) {
        const char *name = channels >> bit & 1 ? trp_channel_named_at(registry, bit) : NULL;
        if (name) {
            trp_buffer_format(text, "%s%s", separator, name);
            separator = ", ";
            channels &= ~(1u << bit);
        }
    }
    if (channels || !*separator) {
        trp_buffer_format(text, "%s%lu", separator, (unsigned long)channels);
    }
}
