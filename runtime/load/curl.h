/* libcurl, loaded when it is first needed. It brings thirty libraries with it, which would cost every start a tenth of
 * its time. */
#pragma once

#include "base/error.h"

#include <curl/curl.h>

typedef void tr_any_function(void);

bool tr_curl_load(tr_error *err);

/* Only once it has loaded. Every URL passes through tr_resolve_url, which sees to that. */
tr_any_function *tr_curl_function(const char *name);

#define TR_CURL(function) ((__typeof__(function) *)tr_curl_function(#function))
