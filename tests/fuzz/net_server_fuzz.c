/* The packets that a server is sent. */
#include "fuzz.h"
#include "net/forgery.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    forge_pieces(true, bytes, length);
    return 0;
}
