/* The list of CSS colour names, for completion. */
#pragma once

#include <stddef.h>

/* Each name in turn; NULL past the last. */
const char *tr_color_name(size_t index);
