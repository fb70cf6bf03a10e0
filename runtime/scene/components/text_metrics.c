/* Estimates a text's size and reading time from the usual widths of its characters. */
#include "scene/components/text_metrics.h"

#include "base/encoding.h"

enum { REPLACEMENT = 0xfffd };

/* Moves `at` past one character. A broken sequence, such as a lone surrogate, counts as one. */
static uint32_t next_character(tr_text text, size_t *at)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes + *at;
    size_t available = text.size - *at, length = tr_utf8_length(bytes, available);
    if (!length) {
        for (length = 1; length < available && (bytes[length] & 0xc0) == 0x80;)
            length++;
        *at += length;
        return REPLACEMENT;
    }
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0xffU >> (length + 1));
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3fU);
    *at += length;
    return code;
}

static bool is_control(uint32_t code)
{
    return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0);
}

char *tr_text_printable(tr_text text)
{
    tr_buffer printable = {0};
    tr_buffer_append(&printable, "", 0);
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        uint32_t code = next_character(text, &at);
        if (code == REPLACEMENT)
            tr_buffer_append(&printable, "\xef\xbf\xbd", 3);
        else if (!is_control(code))
            tr_buffer_append(&printable, text.bytes + start, at - start);
    }
    return printable.items;
}

static double usual_width(uint32_t code)
{
    // clang-format off
    static const struct {
        uint32_t first, last;
        double width;
    } ranges[] = {
        {'\t', '\t', 2}, {'\n', '\n', 0}, {' ', ' ', 0.25}, {'A', 'Z', 0.65},
        {0x300, 0x36f, 0},      /* accents */
        {0x200b, 0x200f, 0},    /* joiners and marks of direction */
        {0x2600, 0x27bf, 1},    /* symbols */
        {0x2e80, 0xd7ff, 1},    /* Chinese, Japanese and Korean */
        {0xfe00, 0xfe0f, 0},    /* variation selectors */
        {0xff00, 0xff60, 1},    /* full-width forms */
        {0x1f000, 0x3ffff, 1.2} /* emoji, and rarer Chinese */
    };
    // clang-format on
    for (size_t i = 0; i < TR_COUNT(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return ranges[i].width;
    return is_control(code) ? 0 : 0.5;
}

tr_extent tr_text_estimate(tr_text text, double wrap)
{
    tr_extent extent = {0, text.size ? TR_LINE_PITCH : 0};
    double line = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code = next_character(text, &at);
        double width = usual_width(code);
        if (code == '\n' || (line > 0 && line + width > wrap)) {
            extent.height += TR_LINE_PITCH;
            line = 0;
        }
        line += width;
        extent.width = tr_max(extent.width, line);
    }
    return extent;
}

/* By width, since a wide character says more: about fifteen Latin letters a second, after a second to notice it. */
double tr_text_reading_time(tr_text text)
{
    double ems = 0;
    for (size_t at = 0; at < text.size;)
        ems += usual_width(next_character(text, &at));
    return ems > 0 ? tr_max(1 + ems / 7, 1.5) : 0;
}
