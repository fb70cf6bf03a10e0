/* Earthworks on the wire: the host's records of them, and a visitor's request to dig. */
#pragma once

#include "land/earthworks.h"
#include "net/protocol/bytes.h"
#include "net/protocol/messages.h"

/* With no work, that one has gone; or with id 0, all have. */
void tr_put_earthwork(tr_buffer *out, uint64_t id, const tr_earthwork *work);

/* False at the end, or on failure. One that has gone, or makes no sense, has no radius. */
bool tr_get_earthwork(tr_reader *in, tr_earthwork *work);

typedef enum { TR_DIG_RAISE, TR_DIG_LOWER, TR_DIG_FLATTEN, TR_DIG_CLEAR, TR_DIG_RESTORE, TR_DIG_TOOLS } tr_dig_tool;

/* In metres. */
enum { TR_WIDEST_DIG = 32, TR_DEEPEST_DIG = 8 };

typedef struct {
    tr_dig_tool tool;
    tr_vec3 at; /* a flattening is to its height */
    double radius, height;
} tr_dig;

tr_request_message tr_dig_request(const tr_dig *dig);

/* Checks the request's fields against their limits. */
bool tr_dig_from_request(const tr_request_message *request, tr_dig *dig, tr_error *err);

bool tr_dig_tool_named(const char *name, tr_dig_tool *tool, tr_error *err);

/* With no id. For a restoring, only its circle counts. */
tr_earthwork tr_dig_earthwork(const tr_dig *dig);
