/* Tidies names and chat lines, by GLib's Unicode tables. */
#include "server/accounts/nickname.h"

#include "base/encoding.h"

#include <glib.h>
#include <string.h>

/* Emoji, Persian and the scripts of India are spelt with these. */
static bool is_joiner(gunichar c)
{
    return c == 0x200c || c == 0x200d || (c >= 0xe0020 && c <= 0xe007f);
}

/* The Hangul fillers and the blank Braille pattern are letters and symbols by their class, and yet draw nothing. */
static bool is_blank(gunichar c)
{
    return g_unichar_isspace(c) || g_unichar_iscntrl(c) || c == 0x115f || c == 0x1160 || c == 0x2800 || c == 0x3164 ||
           c == 0xffa0;
}

static bool is_format(gunichar c)
{
    return g_unichar_type(c) == G_UNICODE_FORMAT;
}

char *tr_nickname_tidy(const char *wanted, tr_error *err)
{
    tr_buffer name = {0};
    size_t length = 0;
    bool gap = false;
    for (; *wanted; wanted = g_utf8_next_char(wanted)) {
        gunichar c = g_utf8_get_char(wanted);
        bool needs_a_base = is_joiner(c) || g_unichar_ismark(c);
        gap |= is_blank(c);
        if (is_blank(c) || (is_format(c) && !is_joiner(c)) || (needs_a_base && (!length || gap)))
            continue;
        tr_buffer_append(&name, " ", gap && length);
        tr_append_code_point(&name, c);
        length += 1 + (gap && length);
        gap = false;
    }
    if (length && length <= TR_LONGEST_NICKNAME)
        return name.items;
    free(name.items);
    if (length)
        tr_error_set(err, TR_NAME, "a nickname can have at most %d characters", TR_LONGEST_NICKNAME);
    else
        tr_error_set(err, TR_NAME, "a nickname cannot be blank");
    return NULL;
}

char *tr_nickname_key(const char *name)
{
    char *folded = g_utf8_casefold(name, -1), *plain = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC);
    tr_buffer key = {0};
    tr_buffer_append(&key, "", 0);
    for (const char *at = plain; at && *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool is_variation = (c >= 0xfe00 && c <= 0xfe0f) || c == 0x34f;
        if (!is_blank(c) && !is_format(c) && !is_variation)
            tr_append_code_point(&key, g_unichar_tolower(c));
    }
    g_free(folded);
    g_free(plain);
    return key.items;
}

char *tr_line_tidy(const char *text)
{
    tr_buffer line = {0};
    tr_buffer_append(&line, "", 0);
    size_t kept = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (line.count || !is_blank(c))
            tr_append_code_point(&line, g_unichar_iscntrl(c) || c == 0x2028 || c == 0x2029 ? ' ' : c);
        kept = is_blank(c) ? kept : line.count;
    }
    line.items[kept] = '\0';
    return line.items;
}
