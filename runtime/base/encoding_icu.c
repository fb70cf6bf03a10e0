/* Converts text to UTF-8 with ICU. A browser has decoders of its own (platform/live/encoding.c). */
#include "base/encoding.h"

#include <unicode/ucnv.h>

enum { MOST_UTF8_FOR_A_BYTE = 3 };

bool tr_convert_to_utf8(const char *bytes, size_t size, tr_buffer *text)
{
    if (size > INT32_MAX)
        return false;
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_size = 0;
    const char *marked = ucnv_detectUnicodeSignature(bytes, (int32_t)size, &mark_size, &status);
    if (mark_size == sizeof(UChar))
        size -= size % sizeof(UChar); /* a lone byte after UTF-16 is padding, such as Ctrl-Z */
    size_t room = size < INT32_MAX / MOST_UTF8_FOR_A_BYTE ? size * MOST_UTF8_FOR_A_BYTE : INT32_MAX;
    TR_RESERVE(*text, text->count + room + 1);
    int32_t length = ucnv_convert("UTF-8", marked ? marked : "windows-1252", text->items + text->count, (int32_t)room,
                                  bytes, (int32_t)size, &status);
    text->count += U_SUCCESS(status) ? (size_t)length : 0;
    text->items[text->count] = '\0';
    return U_SUCCESS(status);
}
