/* A copy of what scripts write to standard output and standard error. */
#pragma once

#include <stddef.h>

typedef struct tr_echo tr_echo;

/* Given bytes in chunks of any size. */
typedef void tr_echo_function(void *context, const char *bytes, size_t size);

/* Once a script has been opened. Close it before tr_script_shut_down. */
tr_echo *tr_echo_open(tr_echo_function *hear, void *context);
void tr_echo_close(tr_echo *echo);
