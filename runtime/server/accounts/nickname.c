/* Tidies names and chat lines. */
#include "server/accounts/nickname.h"

#include "base/text.h"
#include "server/accounts/unicode.h"

#include <string.h>

/* Reads a character, and moves past it. A byte that is no part of one reads as U+FFFD. */
static uint32_t take_character(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = tr_utf8_length(bytes, strnlen(*text, 4));
    *text += length ? length : 1;
    if (length < 2)
        return length ? bytes[0] : TR_REPLACEMENT_CHARACTER;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3f);
    return code;
}

static bool is_control(uint32_t c)
{
    return tr_class_of_character(c) == TR_CONTROL_CHARACTER;
}

/* Emoji, Persian and the scripts of India are spelt with these. */
static bool is_joiner(uint32_t c)
{
    return c == 0x200c || c == 0x200d || (c >= 0xe0020 && c <= 0xe007f);
}

/* The Hangul fillers and the blank Braille pattern are letters and symbols by their class, and yet draw nothing. */
static bool is_blank(uint32_t c)
{
    return tr_class_of_character(c) == TR_SPACE_CHARACTER || is_control(c) || c == 0x115f || c == 0x1160 ||
           c == 0x2800 || c == 0x3164 || c == 0xffa0;
}

static bool is_format(uint32_t c)
{
    return tr_class_of_character(c) == TR_FORMAT_CHARACTER;
}

char *tr_nickname_tidy(const char *wanted, tr_error *err)
{
    tr_buffer name = {0};
    size_t length = 0;
    bool gap = false;
    while (*wanted) {
        uint32_t c = take_character(&wanted);
        bool needs_a_base = is_joiner(c) || tr_class_of_character(c) == TR_MARK_CHARACTER;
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
    char *plain = tr_fold_case(name);
    tr_buffer key = {0};
    tr_buffer_append(&key, "", 0);
    for (const char *at = plain; *at;) {
        uint32_t c = take_character(&at);
        bool is_variation = (c >= 0xfe00 && c <= 0xfe0f) || c == 0x34f;
        if (!is_blank(c) && !is_format(c) && !is_variation)
            tr_append_code_point(&key, tr_lower_case_of(c));
    }
    free(plain);
    return key.items;
}

char *tr_line_tidy(const char *text)
{
    tr_buffer line = {0};
    tr_buffer_append(&line, "", 0);
    size_t kept = 0;
    while (*text) {
        uint32_t c = take_character(&text);
        if (line.count || !is_blank(c))
            tr_append_code_point(&line, is_control(c) || c == 0x2028 || c == 0x2029 ? ' ' : c);
        kept = is_blank(c) ? kept : line.count;
    }
    line.items[kept] = '\0';
    return line.items;
}
