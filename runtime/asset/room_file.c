/* A recursive-descent parser for room files. */
#include "asset/room_file.h"

#include "base/encoding.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const char *at;
    int line;
} cursor;

typedef struct {
    cursor here;
    const char *name;
    int depth, entries;
    tr_error *err;
} parser;

static bool is_blank(char c)
{
    return c && (unsigned char)c <= ' ';
}

static cursor past_blanks(cursor c, const char *also)
{
    while (*c.at == '#' || is_blank(*c.at) || (*c.at && strchr(also, *c.at))) {
        c.line += *c.at == '\n';
        c.at += *c.at == '#' ? strcspn(c.at, "\n") : 1;
    }
    return c;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] && !is_blank(text[length]) && !strchr("{}[]#,:=", text[length]))
        length++;
    return length;
}

static bool at_record(cursor c)
{
    c.at += word_length(c.at);
    return *past_blanks(c, ":=").at == '{';
}

static void take(parser *p, size_t length, char **text)
{
    const char *start = p->here.at;
    p->here.at += length;
    while (length && is_blank(start[length - 1]))
        length--;
    bool quoted = length > 1 && start[0] == '"' && start[length - 1] == '"';
    free(*text);
    *text = quoted ? tr_copy(start + 1, length - 2) : tr_copy(start, length);
}

static bool read_parts(parser *p, tr_entry *parent, char closer);

/* A record or a list, from its opening bracket. */
static bool read_nested(parser *p, tr_entry *entry)
{
    p->here = past_blanks(p->here, ":=");
    entry->is_record = *p->here.at++ == '{';
    if (++p->depth > TR_MAX_ROOM_NESTING)
        return tr_fail(p->err, TR_FILE, "%s:%d: records and lists nest at most %d deep", p->name, p->here.line,
                       TR_MAX_ROOM_NESTING);
    bool ok = read_parts(p, entry, entry->is_record ? '}' : ']');
    p->depth--;
    return ok;
}

/* Such as `#c0ffee`, which elsewhere would be a comment. */
static size_t hex_color_length(const tr_entry *entry, const char *at)
{
    if (strcasecmp(entry->key, "color") != 0 || *at != '#')
        return 0;
    size_t digits = strspn(at + 1, "0123456789abcdefABCDEF");
    return (digits == 3 || digits == 6) && word_length(at + 1) == digits ? 1 + digits : 0;
}

static bool read_value(parser *p, tr_entry *entry, bool in_list)
{
    if (*past_blanks(p->here, "").at == '[')
        return read_nested(p, entry);
    size_t hex = hex_color_length(entry, p->here.at);
    bool is_record = !hex && at_record(p->here);
    size_t length = hex         ? hex
                    : is_record ? word_length(p->here.at)
                                : strcspn(p->here.at, in_list ? " \t\n{}[]#," : "\n}#");
    take(p, length, &entry->text);
    return !is_record || read_nested(p, entry);
}

static bool read_entry(parser *p, tr_entry *entry, bool in_list)
{
    if (!in_list && !at_record(p->here)) {
        take(p, word_length(p->here.at), &entry->key);
        p->here.at += strspn(p->here.at, " \t:=");
    }
    return read_value(p, entry, in_list);
}

static bool read_parts(parser *p, tr_entry *parent, char closer)
{
    for (p->here = past_blanks(p->here, ","); *p->here.at != closer; p->here = past_blanks(p->here, ",")) {
        if (!*p->here.at)
            return tr_fail(p->err, TR_FILE, "%s:%d: the file ends before the %c that closes this", p->name,
                           parent->line, closer);
        if (strchr("}]", *p->here.at))
            return tr_fail(p->err, TR_FILE, "%s:%d: this %c closes nothing that is open", p->name, p->here.line,
                           *p->here.at);
        if (++p->entries > TR_MAX_ROOM_ENTRIES)
            return tr_fail(p->err, TR_FILE, "%s:%d: a room file holds at most %d values", p->name, p->here.line,
                           TR_MAX_ROOM_ENTRIES);
        bool is_joined = closer == ']' && parent->parts.count && p->here.at[-1] == ',';
        TR_PUSH(parent->parts,
                (tr_entry){tr_copy_text(""), tr_copy_text(""), .is_joined = is_joined, .line = p->here.line});
        if (!read_entry(p, &parent->parts.items[parent->parts.count - 1], closer == ']'))
            return false;
    }
    p->here.at += closer != '\0';
    return true;
}

bool tr_parse_room_file(const char *name, const void *bytes, size_t size, tr_entry *file, tr_error *err)
{
    tr_buffer text = {0};
    *file = (tr_entry){tr_copy_text(""), tr_copy_text(""), .line = 1};
    bool ok = tr_decode_text(bytes, size, &text) ||
              tr_fail(err, TR_FILE, "%s:1: it is not a text file%s", name, tr_encoding_advice(&text));
    ok = ok && read_parts(&(parser){{text.count ? text.items : "", 1}, name, .err = err}, file, '\0');
    free(text.items);
    return ok;
}

void tr_entry_free(tr_entry *entry)
{
    TR_EACH (part, entry->parts)
        tr_entry_free(part);
    free(entry->parts.items);
    free(entry->key);
    free(entry->text);
}

const tr_entry *tr_entry_field(const tr_entry *record, const char *key)
{
    for (size_t i = record->parts.count; i > 0; i--)
        if (strcasecmp(record->parts.items[i - 1].key, key) == 0)
            return &record->parts.items[i - 1];
    return NULL;
}

bool tr_entry_is(const tr_entry *entry, const char *type)
{
    return entry->is_record && strcasecmp(entry->text, type) == 0;
}
