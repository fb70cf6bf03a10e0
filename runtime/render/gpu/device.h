/* What OpenGL draws with. */
#pragma once

#include <stdbool.h>

/* Of the current context, as its driver gives it. Never NULL. */
const char *tr_device_name(void);

/* Whether that name is of a driver that draws on the processor. */
bool tr_device_is_software(const char *name);

/* The name, and whether it is a GPU, for a user to read. The caller frees it. */
char *tr_device_describe(const char *name);
