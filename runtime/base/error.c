/* Building error messages. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_from(tr_error *err, size_t start, const char *format, va_list values)
{
    vsnprintf(err->message + start, sizeof err->message - start, format, values);
}

void tr_error_set(tr_error *err, tr_error_code code, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    err->code = code;
    write_from(err, 0, format, values);
    va_end(values);
}

void tr_error_append(tr_error *err, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    write_from(err, strlen(err->message), format, values);
    va_end(values);
}

void tr_error_prepend(tr_error *err, const char *format, ...)
{
    tr_error cause = *err;
    va_list values;
    va_start(values, format);
    write_from(err, 0, format, values);
    va_end(values);
    tr_error_append(err, "%s", cause.message);
}

const char *tr_error_code_name(tr_error_code code)
{
    static const char *const names[] = {
        [TR_USAGE] = "USAGE", [TR_VALUE] = "VALUE", [TR_OBJECT] = "OBJECT", [TR_NAME] = "NAME",
        [TR_CYCLE] = "CYCLE", [TR_LIMIT] = "LIMIT", [TR_FILE] = "FILE",     [TR_DISPLAY] = "DISPLAY",
    };
    return names[code];
}
