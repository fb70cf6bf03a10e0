/* A visitor's requests, each kept and sent until it is answered. */
#pragma once

#include "net/visitor/visitor.h"

typedef struct {
    uint64_t number;
    char *id;
    tr_buffer message;
    tr_blob *file;
    char *file_name;
    bool sent;
    size_t uploaded;
} tr_pending_request;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_pending_request) pending;
    uint64_t last_number;
    double part_due;
} tr_requests;

uint64_t tr_requests_add(tr_requests *requests, uint64_t nonce, tr_message message, const char *file_name,
                         tr_blob *file);

/* In order, and only so fast that walking and chat are not held up behind them. */
void tr_requests_send(tr_requests *requests, const tr_visitor_link *link, double now);

/* For a new connection. */
void tr_requests_rewind(tr_requests *requests);

/* Forgets it and gives its number; 0 if none has that id. */
uint64_t tr_requests_settle(tr_requests *requests, const char *id);

void tr_requests_free(tr_requests *requests);

/* The unanswered requests, as a JSON array of objects. An upload's has only its `file`. */
void tr_visitor_write_requests(const tr_visitor *visitor, tr_buffer *out, const char *key);

/* Sends a request that tr_visitor_write_requests wrote, under its old id, so that it is carried out once however far it
 * had got. */
void tr_visitor_resume_request(tr_visitor *visitor, const tr_json *request);
