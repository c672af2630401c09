/* For the fuzz targets: a session in which one side turns hostile. */
#ifndef TESTS_NET_FORGERY_H
#define TESTS_NET_FORGERY_H

#include "party.h"

/* An input is a list of pieces. Each is a kind, a length of two bytes, and that many bytes. */
typedef enum PieceKind {
    PIECE_PACKET,   /* sent as it is */
    PIECE_SECTIONS, /* sent after a sound header */
    PIECE_MESSAGE,  /* sent in the reliable stream */
    PIECE_KINDS
} PieceKind;

/* Sends the pieces to the server or to a client, which plays a frame after each. It aborts if that
 * side does not either carry on or end the connection with a reason. */
void forge_pieces(bool to_server, const uint8_t *bytes, size_t length);

#endif
