/* Nothing is told before it is stored: each message waits, in order, for the commit that holds all that had changed
 * when it was written. This is the transactional outbox pattern, with group commit. */
#pragma once

#include "net/protocol/messages.h"
#include "server/host.h"

typedef enum {
    TR_CONTROL_MESSAGE,
    TR_STATE_MESSAGE, /* the one binary kind */
    TR_TOLD_MESSAGE,  /* the script's line, which waits even while nothing can be stored */
    TR_ASKED_MESSAGE, /* the script's question, which waits like its lines */
} tr_post_kind;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(struct tr_waiting_message) messages;
    size_t ticketed; /* how many of them, from the first, know which commit they wait for */
    size_t bytes, lines_dropped;
    bool has_overflowed, knows_of_trouble;
} tr_outbox;

void tr_outbox_free(tr_outbox *outbox);

/* Copies a message that is already encoded. */
void tr_peer_post(tr_peer *peer, const tr_buffer *message, tr_post_kind kind);

/* Bytes that have not left yet, apart from the script's words. The peer must be connected. */
size_t tr_peer_backlog(const tr_peer *peer);

/* As a control message, to one peer or to everyone who is here. */
void tr_peer_send(tr_peer *peer, const tr_message *message);
void tr_host_broadcast(tr_host *host, const tr_message *message);

/* A chat line from the host. */
void tr_peer_notice(tr_peer *peer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sends `refused` with that reason, and closes the connection. The peer is freed at the next update. */
void tr_peer_refuse(tr_peer *peer, bool may_retry, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Between frames: gives the store what the script has changed. Messages so far will wait for that commit. */
void tr_host_save(tr_host *host);

/* Saves, and sends what has been stored. True if some message is waiting for a commit that should end soon. */
bool tr_host_send_stored(tr_host *host);

/* Saves, waits for the commit, and sends. */
void tr_host_flush(tr_host *host);
