#include "import/text/json.h"

#include "base/encoding.h"

#include <ctype.h>
#include <string.h>

static const char *skip_gap(const char *at)
{
    return at + strspn(at, " \t\r\n,:");
}

static const char *skip_string(const char *at)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];)
        at += 2;
    return at + (*at != '\0');
}

/* To the next key or value, or the end of what holds this one. */
static const char *skip_value(const char *at)
{
    if (*at != '"' && *at != '{' && *at != '[')
        return skip_gap(at + strcspn(at, ",]}"));
    size_t depth = 0;
    do {
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth && *(at += strcspn(at, "\"{}[]")));
    return skip_gap(at);
}

bool tr_raw_json_is_text(const char *value, const char *text)
{
    return value && *value == '"' && tr_starts_with(value + 1, text) && value[1 + strlen(text)] == '"';
}

const char *tr_raw_json_key(const char *object, const char *name)
{
    if (!object || *(object = skip_gap(object)) != '{')
        return NULL;
    for (const char *key = skip_gap(object + 1); *key == '"'; key = skip_value(skip_value(key)))
        if (tr_raw_json_is_text(key, name))
            return key;
    return NULL;
}

const char *tr_raw_json_member(const char *object, const char *name)
{
    const char *key = tr_raw_json_key(object, name);
    return key ? skip_value(key) : NULL;
}

tr_raw_json_items tr_raw_json_list(const char *array)
{
    tr_raw_json_items items = {0};
    if (array && *array == '[')
        for (const char *at = skip_gap(array + 1); *at && *at != ']' && *at != '}'; at = skip_value(at))
            TR_PUSH(items, at);
    return items;
}

size_t tr_raw_json_index(const char *value)
{
    return value && isdigit((unsigned char)*value) ? strtoul(value, NULL, 10) : SIZE_MAX;
}

/* A whole run of \u escapes, since one character may take two. Returns what follows. */
static const char *append_escapes(tr_buffer *text, const char *at)
{
    TR_ARRAY(uint16_t) units = {0};
    TR_PUSH(units, 0xfeff);
    for (; tr_starts_with(at, "\\u") && strspn(at + 2, "0123456789abcdefABCDEF") >= 4; at += 6)
        TR_PUSH(units, (uint16_t)strtoul((char[]){at[2], at[3], at[4], at[5], 0}, NULL, 16));
    tr_decode_text(units.items, units.count * sizeof *units.items, text);
    free(units.items);
    return at;
}

char *tr_raw_json_text(const char *value)
{
    tr_buffer text = {0};
    tr_buffer_append(&text, "", 0);
    for (const char *at = value && *value == '"' ? value + 1 : ""; *at && *at != '"';) {
        const char *after = tr_starts_with(at, "\\u") ? append_escapes(&text, at) : at;
        if (after == at) {
            bool escaped = *at == '\\' && at[1];
            tr_buffer_append(&text, escaped && isalpha((unsigned char)at[1]) ? " " : at + escaped, 1);
            after += 1 + escaped;
        }
        at = after;
    }
    return text.items;
}
