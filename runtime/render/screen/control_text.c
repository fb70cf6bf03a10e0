/* Fits words into a control: wrapping, cutting short, and the part of a field's text that shows. */
#include "render/screen/arranging.h"

#include "base/text.h"

#include <string.h>

/* More bytes than these never fit on a line of a control. */
enum { LINE_BYTES = 400 };

/* The size of a panel's text, in pixels at a scale of 1. */
static const double PANEL_TEXT_SIZE = 16;

tr_control_font tr_control_font_at(const tr_screen_layout *layout, double size, bool bold)
{
    return (tr_control_font){bold ? "Bold" : "", tr_max(round(size * layout->pixel_ratio), 1) / layout->pixel_ratio};
}

tr_control_font tr_panel_text_font(const tr_screen_job *job, const tr_screen_item *item)
{
    const tr_sign *sign = tr_node_sign(job->world, item->node);
    tr_control_font font = tr_control_font_at(job->layout, PANEL_TEXT_SIZE * item->scale, false);
    font.font = sign->font.size ? sign->font.bytes : "";
    font.align = sign->alignment == TR_ALIGN_AUTO ? 0 : tr_sign_align(sign);
    return font;
}

/* The start of the character that holds that byte. */
static size_t character_start(const char *text, size_t at)
{
    while (at && (text[at] & 0xc0) == 0x80)
        at--;
    return at;
}

static tr_text first_bytes(tr_text text, size_t most)
{
    return text.size > most ? (tr_text){text.bytes, character_start(text.bytes, most)} : text;
}

double tr_text_width(tr_text_cache *text_cache, tr_text text, tr_control_font font)
{
    tr_styled_text styled = {first_bytes(text, LINE_BYTES), {font.font, strlen(font.font)}, TR_LONGEST_LINE};
    return tr_text_cache_measure(text_cache, &styled).width * font.size;
}

/* Whether its first letter is from U+0580 to U+07FF: Hebrew, Arabic and their neighbours. */
static bool reads_leftward(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if ((*at >= 0xc3 && *at < 0xe2) || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z'))
            return *at >= 0xd6 && *at <= 0xdf;
    return false;
}

/* Makes it the first `size` bytes of `text`, with an ellipsis if those are not all. Returns its number of lines. */
static int cut_to(tr_text_cache *text_cache, tr_fitted_text *fitted, tr_text text, size_t size)
{
    tr_text kept = first_bytes(text, size);
    while (kept.size < text.size && kept.size && strchr(" \n", kept.bytes[kept.size - 1]))
        kept.size--;
    free(fitted->text);
    fitted->text = tr_format("%.*s%s", (int)kept.size, kept.size ? kept.bytes : "", kept.size < text.size ? "…" : "");
    fitted->styled.text = (tr_text){fitted->text, strlen(fitted->text)};
    fitted->size = tr_text_cache_measure(text_cache, &fitted->styled);
    return (int)round(fitted->size.height / TR_LINE_PITCH);
}

tr_fitted_text tr_fit_text(tr_text_cache *text_cache, tr_text text, tr_control_font font, double width, int lines)
{
    /* A text that is given exactly its own width must not wrap by a rounding error. */
    double wrap = ceil(tr_max(width / font.size, 1) * 16 + 0.25) / 16;
    tr_fitted_text fitted = {.styled = {.font = {font.font, strlen(font.font)}, wrap, font.align}};
    size_t too_many = (size_t)lines * LINE_BYTES;
    if (cut_to(text_cache, &fitted, text, too_many) > lines) {
        size_t fitting = 0;
        for (too_many = text.size < too_many ? text.size : too_many; fitting + 1 < too_many;) {
            size_t middle = (fitting + too_many) / 2;
            *(cut_to(text_cache, &fitted, text, middle) > lines ? &too_many : &fitting) = middle;
        }
        cut_to(text_cache, &fitted, text, fitting);
    }
    if (font.align == 0 && reads_leftward(fitted.text))
        fitted.styled.align = 1;
    fitted.size = (tr_extent){fitted.size.width * font.size, fitted.size.height * font.size};
    return fitted;
}

tr_styled_text tr_field_excerpt(const char *text, size_t start)
{
    size_t size = strlen(text);
    start = start < size ? character_start(text, start) : size;
    return (tr_styled_text){first_bytes((tr_text){text + start, size - start}, LINE_BYTES), TR_NO_TEXT,
                            TR_LONGEST_LINE};
}

size_t tr_field_excerpt_start(const char *text, size_t caret)
{
    /* In steps, so that the text stays still while the caret moves a little. */
    enum { STEP = LINE_BYTES / 4 };
    return caret / STEP < 3 || caret > strlen(text) ? 0 : character_start(text, (caret / STEP - 2) * STEP);
}

size_t tr_field_caret_at(tr_text_cache *text_cache, const tr_screen_layout *layout, const tr_screen_item *field,
                         const char *text, double x)
{
    tr_styled_text excerpt = tr_field_excerpt(text, field->text_start);
    double em = tr_control_font_at(layout, TR_CONTROL_FONT_SIZE * field->scale, false).size, least = INFINITY;
    size_t nearest = 0;
    for (size_t at = 0; at <= excerpt.text.size; at++) {
        if (character_start(excerpt.text.bytes, at) != at)
            continue;
        double place = field->text.x - field->text_shift + tr_text_cache_locate(text_cache, &excerpt, at).width * em;
        if (fabs(place - x) <= least) {
            least = fabs(place - x);
            nearest = at;
        }
    }
    return (size_t)(excerpt.text.bytes - text) + nearest;
}
