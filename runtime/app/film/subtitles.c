/* Collects captions, and writes them as SubRip or WebVTT. */
#include "app/film/subtitles.h"

#include "base/vector.h"

#include <string.h>

#define WORD_JOINER "\u2060"

void tr_subtitles_add(tr_subtitles *subtitles, const char *text, double start, double end)
{
    for (size_t i = subtitles->count; i-- > 0 && subtitles->items[i].end > start;)
        subtitles->items[i].end = start;
    TR_PUSH(*subtitles, (tr_subtitle){tr_copy_text(text), start, end});
}

void tr_subtitles_free(tr_subtitles *subtitles)
{
    TR_EACH (subtitle, *subtitles)
        free(subtitle->text);
    free(subtitles->items);
    *subtitles = (tr_subtitles){0};
}

static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

static bool starts_entity(const char *text)
{
    size_t name = strspn(text + 1, "#0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return name > 0 && text[1 + name] == ';';
}

/* SubRip has no escapes, so an invisible character breaks up whatever a player might act on. Players hide all that
 * is between braces, however it is broken up, so those become their wide twins. */
static const char *subrip_escape(const char *text)
{
    switch (*text) {
    case '<':
        return is_blank(text[1]) ? NULL : "<" WORD_JOINER;
    case '-':
        return text[1] == '>' ? "-" WORD_JOINER : NULL;
    case '&':
        return starts_entity(text) ? "&" WORD_JOINER : NULL;
    case '\\':
        return "\\" WORD_JOINER;
    case '{':
        return "\uff5b";
    case '}':
        return "\uff5d";
    default:
        return NULL;
    }
}

static const char *webvtt_escape(const char *text)
{
    return *text == '<' ? "&lt;" : *text == '>' ? "&gt;" : *text == '&' ? "&amp;" : NULL;
}

/* Blank lines are left out, since one would end the cue. */
static void write_lines(const char *text, tr_subtitle_format format, tr_buffer *lines)
{
    while (*text) {
        if (is_blank(*text)) {
            text++;
            continue;
        }
        for (; *text && *text != '\n' && *text != '\r'; text++) {
            const char *escape = is_blank(*text)       ? " "
                                 : format == TR_SUBRIP ? subrip_escape(text)
                                                       : webvtt_escape(text);
            tr_buffer_append(lines, escape ? escape : text, escape ? strlen(escape) : 1);
        }
        tr_buffer_append(lines, "\n", 1);
    }
}

static void write_time(long long milliseconds, tr_subtitle_format format, tr_buffer *file)
{
    long long seconds = milliseconds / 1000;
    tr_buffer_print(file, "%02lld:%02lld:%02lld%c%03lld", seconds / 3600, seconds / 60 % 60, seconds % 60,
                    format == TR_SUBRIP ? ',' : '.', milliseconds % 1000);
}

void tr_subtitles_write(const tr_subtitles *subtitles, tr_subtitle_format format, double length, tr_buffer *file)
{
    size_t number = 0;
    tr_buffer lines = {0};
    TR_EACH (subtitle, *subtitles) {
        long long start = llround(tr_clamp(subtitle->start, 0, length) * 1000),
                  end = llround(tr_clamp(subtitle->end, 0, length) * 1000);
        lines.count = 0;
        write_lines(subtitle->text, format, &lines);
        if (end <= start || !lines.count)
            continue;
        if (number++ == 0 && format == TR_WEBVTT)
            tr_buffer_print(file, "WEBVTT\n\n");
        tr_buffer_print(file, "%zu\n", number);
        write_time(start, format, file);
        tr_buffer_print(file, " --> ");
        write_time(end, format, file);
        tr_buffer_print(file, "\n%s\n", lines.items);
    }
    free(lines.items);
}
