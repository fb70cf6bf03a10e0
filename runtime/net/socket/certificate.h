/* A server's TLS certificate and key, which follow their files. */
#pragma once

#include "base/error.h"

typedef struct tr_certificate tr_certificate;
struct ssl_ctx_st;

/* Both are PEM files. The paths are copied. NULL on failure. */
tr_certificate *tr_certificate_open(const char *path, const char *key_path, tr_error *err);
void tr_certificate_free(tr_certificate *certificate); /* accepts NULL */

/* Has each handshake of that OpenSSL context use the latest good pair. The certificate must outlast its connections. */
void tr_certificate_serve(tr_certificate *certificate, struct ssl_ctx_st *context);

/* Reads the files again. If they are unusable, the pair in use stays. Either outcome is told on standard error. */
void tr_certificate_reload(tr_certificate *certificate);

/* Call this now and then. It reloads files that have changed and then stayed the same since the last call, so that a
 * renewal which is still being written is not complained of. */
void tr_certificate_poll(tr_certificate *certificate);
