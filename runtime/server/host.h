/* Makes a stage a shared world: who may come, what they may do, and what they are told. It has no sockets. */
#pragma once

#include "base/blob.h"
#include "replay/recorder.h"
#include "server/store/store.h"
#include "stage/stage.h"

typedef struct tr_host tr_host;
typedef struct tr_peer tr_peer;

/* All that it points to must outlive the host. */
typedef struct {
    tr_store *store;
    const char *importer;
    const char *const *allowed_fetches;
    bool open;             /* no token is needed */
    bool new_invitation;   /* earlier links stop working */
    bool alone;            /* its one peer is the local user, who sees the stage's own world */
    bool unattended;       /* alone, and with nobody there to answer */
    tr_recorder *recorder; /* or NULL */
    bool reseeds;          /* each start has a random seed of its own */
} tr_host_options;

tr_host *tr_host_create(const tr_host_options *options);

/* Tells everyone that it is stopping. Detach the stage first. */
void tr_host_destroy(tr_host *host);

/* Before the stage's script begins, or after its staged reload; everyone who is here moves to it. NULL before the stage
 * is destroyed. */
void tr_host_attach(tr_host *host, tr_stage *stage);

/* Lets a script begin on another stage than the attached one. It finds everyone there and can recall what is stored,
 * but it stores nothing, and what it tells and asks is held back. Before the next update, either attach that stage or
 * call tr_host_end_staging, which drops what was held. */
void tr_host_begin_staging(tr_host *host, tr_stage *stage);
void tr_host_end_staging(tr_host *host);

/* Before attaching the stage of a staged reload: puts its walkers where they stand on the present one. */
void tr_host_keep_places(tr_host *host, tr_stage *next);

/* Admins are shown it until the next call. NULL for none. */
void tr_host_show_fault(tr_host *host, const char *fault);

void tr_host_set_address(tr_host *host, const char *base_url);

/* The caller frees it. */
char *tr_host_invitation(const tr_host *host, bool for_admin);

/* Whether this is the invitation's token, or none is needed. */
bool tr_host_accepts_token(const tr_host *host, const char *token);

typedef struct {
    void *context;
    void (*send)(void *context, const void *bytes, size_t size, bool binary);
    size_t (*backlog)(void *context);
    void (*close)(void *context, bool may_retry); /* after which the peer must not be used */
} tr_peer_link;

/* `now` is in real seconds. Connecting, receiving and losing a peer are only noted until the next update, so they are
 * safe in the middle of a script's command. */
tr_peer *tr_host_connect(tr_host *host, const tr_peer_link *link, double now);
void tr_peer_receive(tr_peer *peer, const char *bytes, size_t size, bool binary);
void tr_peer_lost(tr_peer *peer);

/* For the local user. */
void tr_peer_steer(tr_peer *peer, const tr_walk_input *input);

/* Between frames: acts on what has come, and sends what is due. Returns when it next has something to do. */
double tr_host_update(tr_host *host, double now);

void tr_host_before_frame(tr_host *host);

/* For a film or an export: brings in every build within that distance of its camera, and waits for them. */
void tr_host_show_builds_around(tr_host *host, tr_vec3 eye, double distance);

/* Borrowed; NULL if there is none. */
tr_blob *tr_host_asset(tr_host *host, const char *hash);

/* Why it is not well, or NULL. */
const char *tr_host_trouble(const tr_host *host);

/* Appends Prometheus's text format. */
void tr_host_write_metrics(const tr_host *host, tr_buffer *text);
