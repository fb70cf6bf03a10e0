/* libcurl, loaded when it is first needed. It brings thirty libraries with it, which would cost every start a tenth of
 * its time. */
#pragma once

#include "base/error.h"

#include <curl/curl.h>

/* The functions that Troupe calls, without their `curl_` prefix. */
#define TR_CURL_FUNCTIONS(X) \
    X(easy_cleanup)          \
    X(easy_getinfo)          \
    X(easy_header)           \
    X(easy_init)             \
    X(easy_setopt)           \
    X(easy_strerror)         \
    X(free)                  \
    X(getdate)               \
    X(global_init)           \
    X(multi_add_handle)      \
    X(multi_cleanup)         \
    X(multi_info_read)       \
    X(multi_init)            \
    X(multi_perform)         \
    X(multi_poll)            \
    X(multi_remove_handle)   \
    X(slist_append)          \
    X(slist_free_all)        \
    X(url)                   \
    X(url_cleanup)           \
    X(url_get)               \
    X(url_set)

#define TR_CURL_POINTER(name) __typeof__(curl_##name) *(name);
typedef struct {
    TR_CURL_FUNCTIONS(TR_CURL_POINTER)
} tr_curl_functions;

/* Filled in once, by tr_curl_load. Every URL passes through tr_resolve_url, which calls that.
 */
extern tr_curl_functions tr_curl;

/* Any thread may call it, any number of times. */
bool tr_curl_load(tr_error *err);
