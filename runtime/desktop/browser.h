/* The user's web browser. */
#pragma once

#include "base/error.h"

/* Hands an http(s) URL to xdg-open, with no shell, and does not wait for it. */
bool tr_open_in_browser(const char *url, tr_error *err);
