/* Asking the host for what a user typed or chose. */
#pragma once

#include "net/protocol/build.h"
#include "net/visitor/visitor.h"
#include "ui/platform.h"

/* `build` is 0, and `spec` and `source` are NULL, where the request has none. A source takes the place of the spec's
 * `what`; if it is a file, that is uploaded. Gives the request's number, or 0 on failure. */
uint64_t tr_send_request(tr_visitor *visitor, const char *type, uint64_t build, const tr_build_spec *spec,
                         const char *source, tr_error *err);

/* Three numbers, between spaces or commas. */
bool tr_parse_point(const char *text, tr_vec3 *point);
