/* Converts text to UTF-8 with the browser's decoders, in place of base/encoding_icu.c. */
#include "base/encoding.h"

#include <emscripten.h>

/* Browsers have no decoder for UTF-32, whose text comes out with NULs and is refused. */
/* clang-format off */
EM_JS(size_t, tr_js_convert_text, (const char *from, size_t size, char *to, size_t room), {
    const bytes = HEAPU8.slice(from, from + size);
    const order = {0xfffe: "utf-16le", 0xfeff: "utf-16be"}[bytes[0] << 8 | bytes[1]];
    const text = new TextDecoder(order || "windows-1252").decode(order ? bytes.subarray(0, size & ~1) : bytes);
    return new TextEncoder().encodeInto(text, HEAPU8.subarray(to, to + room)).written;
})
/* clang-format on */

enum { MOST_UTF8_FOR_A_BYTE = 3 };

bool tr_convert_to_utf8(const char *bytes, size_t size, tr_buffer *text)
{
    if (size > INT32_MAX / MOST_UTF8_FOR_A_BYTE)
        return false;
    size_t room = size * MOST_UTF8_FOR_A_BYTE;
    TR_RESERVE(*text, text->count + room + 1);
    text->count += tr_js_convert_text(bytes, size, text->items + text->count, room);
    text->items[text->count] = '\0';
    return true;
}
