/* Undoes what tr_decode_text does to a file. */
#include "app/studio/text_form.h"

#include "base/encoding.h"

#include <string.h>
#include <unicode/ucnv.h>

enum { MOST_BYTES_FOR_A_BYTE = 4 };

/* In UTF-16 too, where other characters may hold the same bytes. */
static const char *commonest_line_end(const tr_buffer *old, const char *encoding)
{
    size_t step = tr_starts_with(encoding, "UTF-16") ? 2 : 1, low = strcmp(encoding, "UTF-16BE") == 0;
    size_t returns = 0, feeds = 0, pairs = 0;
    char last = '\0';
    for (size_t at = 0; at + step <= old->count; at += step) {
        char unit = old->items[at + low];
        if (step == 2 && old->items[at + 1 - low])
            unit = '\0';
        returns += unit == '\r';
        feeds += unit == '\n';
        pairs += unit == '\n' && last == '\r';
        last = unit;
    }
    if (pairs && 2 * pairs >= feeds)
        return "\r\n";
    return returns > feeds ? "\r" : "\n";
}

/* False, with nothing appended, unless the bytes would be read back as the same text. */
static bool convert(const tr_buffer *text, const char *encoding, tr_buffer *bytes)
{
    size_t room = text->count * MOST_BYTES_FOR_A_BYTE + 1;
    char *converted = tr_alloc(room, 1);
    UErrorCode status = U_ZERO_ERROR;
    int32_t size =
        ucnv_convert(encoding, "UTF-8", converted, (int32_t)room, text->items, (int32_t)text->count, &status);
    tr_buffer wanted = {0}, got = {0};
    bool ok = U_SUCCESS(status) && tr_decode_text(text->items, text->count, &wanted) &&
              tr_decode_text(converted, (size_t)size, &got) && strcmp(wanted.items, got.items) == 0;
    if (ok)
        tr_buffer_append(bytes, converted, (size_t)size);
    free(wanted.items);
    free(got.items);
    free(converted);
    return ok;
}

void tr_encode_text_like(const tr_buffer *old, const char *text, size_t size, tr_buffer *bytes)
{
    if (!old->count || strlen(text) != size || strchr(text, '\r') || !tr_is_utf8(text, size)) {
        tr_buffer_append(bytes, text, size);
        return;
    }
    UErrorCode status = U_ZERO_ERROR;
    const char *marked = ucnv_detectUnicodeSignature(old->items, (int32_t)old->count, NULL, &status);
    const char *encoding = marked ? marked : tr_is_utf8(old->items, old->count) ? "UTF-8" : "windows-1252";
    const char *line_end = commonest_line_end(old, encoding);
    static const char mark[] = "\xef\xbb\xbf";
    tr_buffer formed = {0};
    tr_buffer_print(&formed, "%s", marked && !tr_starts_with(text, mark) ? mark : "");
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        tr_buffer_append(&formed, text, (size_t)(end - text));
        tr_buffer_append(&formed, line_end, strlen(line_end));
    }
    tr_buffer_append(&formed, text, strlen(text));
    if (!convert(&formed, encoding, bytes))
        tr_buffer_append(bytes, formed.items, formed.count);
    free(formed.items);
}
