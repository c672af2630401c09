/* The packets that a client is sent. */
#include "fuzz.h"
#include "net/forgery.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    forge_pieces(false, bytes, length);
    return 0;
}
