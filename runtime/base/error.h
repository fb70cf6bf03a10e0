/* Errors that a user could read. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <string.h>

typedef enum {
    TR_USAGE,   /* wrong count of arguments, or an unknown option */
    TR_VALUE,   /* a value of the wrong type, or out of range */
    TR_OBJECT,  /* no such object, or the wrong kind */
    TR_NAME,    /* a name that is not allowed, or taken */
    TR_CYCLE,   /* an object inside itself */
    TR_LIMIT,   /* past a stated limit */
    TR_FILE,    /* a file that cannot be read or written */
    TR_DISPLAY, /* no window, or no OpenGL */
} tr_error_code;

typedef struct {
    tr_error_code code;
    char message[1024];
} tr_error;

void tr_error_set(tr_error *err, tr_error_code code, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Fills the error and is false, so that a function can `return tr_fail(...)`. */
#define tr_fail(...) (tr_error_set(__VA_ARGS__), tr_failure())
static inline bool tr_failure(void)
{
    return false;
}

/* A TR_FILE error that says only what errno does. */
#define tr_fail_from_errno(err) tr_fail(err, TR_FILE, "%s", strerror(errno))

void tr_error_prepend(tr_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
void tr_error_append(tr_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The word that follows TROUPE in a script's errorCode. */
const char *tr_error_code_name(tr_error_code code);
