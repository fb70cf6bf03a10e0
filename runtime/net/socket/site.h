/* Small files held in memory, ready to be served. */
#pragma once

#include "net/socket/socket.h"

typedef struct tr_site_file tr_site_file;

/* Zeroed is empty. */
typedef TR_ARRAY(tr_site_file *) tr_site;

void tr_site_free(tr_site *site);

/* Copies it, unless its name is not that of a web page's file. */
void tr_site_add(tr_site *site, const char *name, const void *bytes, size_t size);

/* Adds what lies directly in the folder. Nothing is read later, so no request ever names a file on the disk. */
bool tr_site_add_folder(tr_site *site, const char *folder, tr_error *err);

/* False if it has no such file. `/` is index.html. */
bool tr_site_serve(const tr_site *site, const tr_http_request *request, tr_http_reply *reply);
