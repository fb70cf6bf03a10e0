/* Small files held in memory, ready to be served. */
#pragma once

#include "net/socket/socket.h"

typedef struct tr_site_file tr_site_file;

/* Zeroed is empty. */
typedef TR_ARRAY(tr_site_file *) tr_site;

void tr_site_free(tr_site *site);

/* Copies it, unless its name starts with a dot. Of two with one name, the first is served. */
void tr_site_add(tr_site *site, const char *name, const void *bytes, size_t size);

/* Adds the HTML, styles, scripts, WebAssembly and icons that lie directly in the folder. Nothing is read later, so no
 * request ever names a file on the disk. */
bool tr_site_add_folder(tr_site *site, const char *folder, tr_error *err);

/* The same, for files of every type. */
bool tr_site_add_whole_folder(tr_site *site, const char *folder, tr_error *err);

/* False if it has no such file. `/` is index.html. */
bool tr_site_serve(const tr_site *site, const tr_http_request *request, tr_http_reply *reply);
