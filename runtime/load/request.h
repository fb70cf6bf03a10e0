/* One HTTP request, with no redirects followed: what may be connected to, how much may arrive, and what went wrong. */
#pragma once

#include "base/text.h"
#include "load/content.h"
#include "load/curl.h"
#include "load/job.h"

typedef struct {
    const char *url;
    const char *etag, *modified; /* of a copy that we have; NULL or empty if there is none */
    bool public_only;            /* whether the address rule applies */
    bool undecoded;              /* asks for no Content-Encoding, and ignores any that is claimed */
    void *owner;                 /* the handle's CURLINFO_PRIVATE */
} tr_request_options;

typedef struct {
    CURL *handle;
    tr_buffer body; /* only if it is the file */
    tr_hasher *hasher;
    double quiet_seconds; /* for the caller to add to; whatever arrives zeroes it */

    tr_load_job *job;
    char *server; /* HOST:PORT */
    struct curl_slist *headers;
    uint64_t *bytes_left;
    uint64_t overhead;            /* bytes of headers, and of bodies that are not kept */
    uint64_t received, announced; /* its share of the job's progress */
    bool public_only, undecoded, address_refused, address_accepted, stopped;
    tr_error stopped_because;
} tr_request;

/* Ready to be added to a multi handle. What it keeps is taken from `bytes_left`, which a load's requests share. */
tr_request *tr_request_create(tr_load_job *job, uint64_t *bytes_left, tr_request_options options);
void tr_request_free(tr_request *request);

/* Borrowed until the next call. Empty if the answer has none. */
const char *tr_request_header(const tr_request *request, const char *name);

/* Every line of a header that is a list, joined by commas. The caller frees it. */
char *tr_request_header_list(const tr_request *request, const char *name);

/* Seconds from the answer to the date in that header, by the server's own clock if it gave that. 0 if it is no date. */
double tr_request_seconds_until(const tr_request *request, const char *name);

/* How many seconds the server asked us to wait; 0 if it did not say. */
double tr_request_retry_after(const tr_request *request);

typedef enum {
    TR_REPLY_BODY,
    TR_REPLY_UNCHANGED,
    TR_REPLY_REDIRECT,
    TR_REPLY_MISSING,
    TR_REPLY_UNREACHABLE, /* the network or the server is down, so an old copy will do */
    TR_REPLY_BUSY,        /* an old copy will do, and it is worth asking again after a while */
    TR_REPLY_UNDECODABLE, /* its Content-Encoding is unknown or untrue, so it is worth asking again undecoded */
    TR_REPLY_FAILED,
} tr_reply;

/* What it came to, given how libcurl says it ended. The error is filled for all but a body and a redirect. */
tr_reply tr_request_reply(const tr_request *request, CURLcode result, tr_error *err);
