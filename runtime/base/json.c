/* JSON: a tree built from the tokens of jsmn, and a writer. */
#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS /* without them, a long array takes quadratic time */
#include <jsmn.h>

enum { DEEPEST = 16, MOST_OPEN_TOKENS = 2048, TOKENS_AT_A_TIME = 1024 };

typedef TR_ARRAY(jsmntok_t) token_list;

typedef struct {
    const char *text;
    const jsmntok_t *next, *end;
    const char *const *keys; /* of the top-level members to keep; NULL for a message, which is read whole */
} tokens;

static uint32_t hex_at(const char *text)
{
    char digits[5] = {0};
    memcpy(digits, text, 4);
    return (uint32_t)strtoul(digits, NULL, 16);
}

/* From just after a backslash. The tokeniser has checked the escape's form. */
static uint32_t read_escape(const char **at, const char *end)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    char letter = *(*at)++;
    if (letter != 'u')
        return (uint8_t)(strchr(letters, letter) ? meanings[strchr(letters, letter) - letters] : letter);
    uint32_t code = hex_at(*at);
    *at += 4;
    uint32_t low = end - *at >= 6 && memcmp(*at, "\\u", 2) == 0 ? hex_at(*at + 2) : 0;
    if (code >> 10 == 0x36 && low >> 10 == 0x37) {
        *at += 6;
        return 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
    }
    return code == 0 || code >> 11 == 0x1b ? TR_REPLACEMENT_CHARACTER : code;
}

static char *read_text(const tokens *in, const jsmntok_t *token)
{
    tr_buffer text = {0};
    tr_buffer_append(&text, "", 0);
    for (const char *at = in->text + token->start, *end = in->text + token->end; at < end;)
        if (*at++ == '\\')
            tr_append_code_point(&text, read_escape(&at, end));
        else
            tr_buffer_append(&text, at - 1, 1);
    return text.items;
}

static bool read_word(const tokens *in, const jsmntok_t *token, tr_json *value)
{
    char *word = tr_copy(in->text + token->start, (size_t)(token->end - token->start));
    value->number = strcmp(word, "true") == 0;
    value->kind = value->number || strcmp(word, "false") == 0 ? TR_JSON_FLAG
                  : strcmp(word, "null") == 0                 ? TR_JSON_NULL
                                                              : TR_JSON_NUMBER;
    bool ok = value->kind != TR_JSON_NUMBER || tr_parse_decimal(word, &value->number);
    free(word);
    return ok;
}

static void skip_value(tokens *in)
{
    for (int end = in->next < in->end ? in->next++->end : 0; in->next < in->end && in->next->start < end;)
        in->next++;
}

static bool is_wanted(const tokens *in, const char *key)
{
    for (const char *const *wanted = in->keys; *wanted; wanted++)
        if (strcmp(*wanted, key) == 0)
            return true;
    return false;
}

static bool read_value(tokens *in, tr_json *value, int depth)
{
    if (in->next == in->end || (depth > DEEPEST && !in->keys))
        return false;
    if (in->keys && (depth > DEEPEST || (depth == 1 && value->key && !is_wanted(in, value->key)))) {
        skip_value(in);
        return true;
    }
    const jsmntok_t *token = in->next++;
    if (token->type == JSMN_PRIMITIVE)
        return !token->size && read_word(in, token, value);
    if (token->type == JSMN_STRING) {
        value->kind = TR_JSON_TEXT;
        value->text = read_text(in, token);
        return !token->size;
    }
    value->kind = token->type == JSMN_OBJECT ? TR_JSON_OBJECT : TR_JSON_ARRAY;
    TR_RESERVE(value->members, (size_t)token->size);
    for (int i = 0; i < token->size; i++) {
        bool keyed = value->kind == TR_JSON_OBJECT;
        if (keyed && (in->next == in->end || in->next->type != JSMN_STRING || in->next->size != 1))
            return false;
        tr_json member = {0};
        if (keyed) {
            member.key_offset = (size_t)in->next->start;
            member.key = read_text(in, in->next++);
        }
        TR_PUSH(value->members, member);
        if (!read_value(in, &value->members.items[i], depth + 1))
            return false;
    }
    return true;
}

/* jsmn takes time in the square of the depth to close brackets, so it is stopped now and then to check the depth. */
static bool tokenise(const char *text, size_t size, token_list *list)
{
    jsmn_parser parser;
    jsmn_init(&parser);
    for (int status = JSMN_ERROR_NOMEM; status < 0;) {
        int open = 0;
        for (int token = parser.toksuper; token >= 0; token = list->items[token].parent)
            open++;
        if (status != JSMN_ERROR_NOMEM || open > MOST_OPEN_TOKENS)
            return false;
        /* A short text has fewer tokens than bytes. */
        size_t room = parser.toknext + (size < TOKENS_AT_A_TIME ? size : TOKENS_AT_A_TIME);
        TR_RESERVE(*list, room);
        status = jsmn_parse(&parser, text, size, list->items, (unsigned)room);
    }
    list->count = parser.toknext;
    return true;
}

static bool parse_object(const char *text, size_t size, const char *const *keys, tr_json *object)
{
    token_list list = {0};
    bool ok = size && size <= INT32_MAX && tokenise(text, size, &list);
    if (ok) {
        tokens in = {text, list.items, list.items + list.count, keys};
        ok = read_value(&in, object, 0) && in.next == in.end && object->kind == TR_JSON_OBJECT;
    }
    free(list.items);
    return ok;
}

bool tr_json_parse(const char *text, size_t size, tr_json *message)
{
    *message = (tr_json){0};
    return size && !memchr(text, 0, size) && tr_is_utf8(text, size) && parse_object(text, size, NULL, message);
}

tr_json tr_json_parse_members(const char *text, size_t size, const char *const *keys)
{
    tr_json document = {0};
    if (parse_object(text, size, keys, &document))
        return document;
    tr_json_free(&document);
    return (tr_json){0};
}

void tr_json_free(tr_json *message)
{
    TR_EACH (member, message->members)
        tr_json_free(member);
    free(message->members.items);
    free(message->key);
    free(message->text);
}

static const tr_json *find(const tr_json *object, const char *key)
{
    TR_EACH (member, object->members)
        if (member->key && strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

bool tr_json_has(const tr_json *object, const char *key)
{
    return find(object, key) != NULL;
}

const tr_json *tr_json_member(const tr_json *object, const char *key, tr_json_kind kind)
{
    const tr_json *member = find(object, key);
    return member && member->kind == kind ? member : NULL;
}

const char *tr_json_text(const tr_json *object, const char *key)
{
    const tr_json *member = find(object, key);
    return member ? member->text : NULL;
}

bool tr_json_flag(const tr_json *object, const char *key)
{
    const tr_json *member = tr_json_member(object, key, TR_JSON_FLAG);
    return member && member->number;
}

bool tr_json_number(const tr_json *object, const char *key, double *number)
{
    const tr_json *member = tr_json_member(object, key, TR_JSON_NUMBER);
    if (member)
        *number = member->number;
    return member != NULL;
}

uint64_t tr_json_id(const tr_json *object, const char *key)
{
    double number = 0;
    tr_json_number(object, key, &number);
    return number >= 1 && number <= 0x1p53 && number == floor(number) ? (uint64_t)number : 0;
}

bool tr_json_vector(const tr_json *object, const char *key, tr_vec3 *vector)
{
    const tr_json *array = tr_json_member(object, key, TR_JSON_ARRAY);
    if (!array || array->members.count != 3)
        return false;
    const tr_json *parts = array->members.items;
    for (int i = 0; i < 3; i++)
        if (parts[i].kind != TR_JSON_NUMBER)
            return false;
    *vector = (tr_vec3){parts[0].number, parts[1].number, parts[2].number};
    return true;
}

static void put_quoted(tr_buffer *out, const char *text)
{
    tr_buffer_append(out, "\"", 1);
    for (; *text; text++)
        if ((uint8_t)*text < ' ')
            tr_buffer_print(out, "\\u%04x", *text);
        else if (*text == '"' || *text == '\\')
            tr_buffer_print(out, "\\%c", *text);
        else
            tr_buffer_append(out, text, 1);
    tr_buffer_append(out, "\"", 1);
}

static void put_key(tr_buffer *out, const char *key)
{
    if (out->count && !strchr("{[", out->items[out->count - 1]))
        tr_buffer_append(out, ",", 1);
    if (key)
        tr_buffer_print(out, "\"%s\":", key);
}

void tr_json_put_text(tr_buffer *out, const char *key, const char *text)
{
    put_key(out, key);
    /* A script's text, or a message that was cut short, may hold half a character. */
    char *sound = tr_mend_utf8(text, strlen(text));
    put_quoted(out, sound);
    free(sound);
}

void tr_json_put_flag(tr_buffer *out, const char *key, bool flag)
{
    put_key(out, key);
    tr_buffer_print(out, "%s", flag ? "true" : "false");
}

void tr_json_put_number(tr_buffer *out, const char *key, double number)
{
    char brief[32];
    number = isfinite(number) ? number : 0;
    snprintf(brief, sizeof brief, "%.15g", number);
    put_key(out, key);
    tr_buffer_print(out, "%.*g", strtod(brief, NULL) == number ? 15 : 17, number);
}

void tr_json_put_id(tr_buffer *out, const char *key, uint64_t id)
{
    put_key(out, key);
    tr_buffer_print(out, "%" PRIu64, id);
}

void tr_json_put_vector(tr_buffer *out, const char *key, tr_vec3 vector)
{
    tr_json_open(out, key, '[');
    tr_json_put_number(out, NULL, vector.x);
    tr_json_put_number(out, NULL, vector.y);
    tr_json_put_number(out, NULL, vector.z);
    tr_json_close(out, ']');
}

void tr_json_open(tr_buffer *out, const char *key, char bracket)
{
    put_key(out, key);
    tr_buffer_append(out, &bracket, 1);
}

void tr_json_close(tr_buffer *out, char bracket)
{
    tr_buffer_append(out, &bracket, 1);
}
