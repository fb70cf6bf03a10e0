/* Working out URLs. The caller frees every result. */
#pragma once

#include "base/error.h"

/* Whether it starts like `ftp://`, with any scheme. */
bool tr_has_scheme(const char *text);

/* The whole URL, in one spelling and with no fragment. `base` may be NULL. NULL unless it is valid http or https. */
char *tr_resolve_url(const char *base, const char *reference, tr_error *err);

/* As tr_resolve_url, for a side file's name, which is a plain path or a whole URL. */
char *tr_side_file_url(const char *base, const char *name, tr_error *err);

/* For a URL from tr_resolve_url: its `host:port`, and its file name, percent-decoded. */
char *tr_url_server(const char *url);
char *tr_url_file_name(const char *url);

/* Up to the last slash of its path. */
char *tr_url_folder(const char *url);

typedef struct {
    char *host;      /* an IPv6 address is without its brackets */
    char *authority; /* as a Host header has it */
    char *path;      /* with its query */
    int port;
} tr_url_parts;

/* Takes any text, and fails as tr_resolve_url does. */
bool tr_split_url(const char *text, tr_url_parts *parts, tr_error *err);
void tr_url_parts_free(tr_url_parts *parts);
