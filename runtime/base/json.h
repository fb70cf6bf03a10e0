/* Reading and writing JSON: the protocol's messages, which are objects with a "type", and glTF files. */
#pragma once

#include "base/text.h"
#include "base/vector.h"

typedef enum { TR_JSON_NULL, TR_JSON_FLAG, TR_JSON_NUMBER, TR_JSON_TEXT, TR_JSON_ARRAY, TR_JSON_OBJECT } tr_json_kind;

/* Keys and texts are sound UTF-8 with no NUL inside, and numbers are finite. */
typedef struct tr_json {
    tr_json_kind kind;
    char *key, *text;
    double number;     /* a flag's too */
    size_t key_offset; /* where the key's first character is in the text that was parsed */
    TR_ARRAY(struct tr_json) members;
} tr_json;

/* Trusts nothing. False unless it is an object; free the message either way. */
bool tr_json_parse(const char *text, size_t size, tr_json *message);

/* For a large document of which little is needed: keeps only the top-level members named in `keys`, which ends with
 * NULL. Its texts need not be UTF-8, and values that are nested too deeply to keep become null. If the text is not a
 * JSON object, the result is empty. Free it with tr_json_free. */
tr_json tr_json_parse_members(const char *text, size_t size, const char *const *keys);

void tr_json_free(tr_json *message);

/* NULL, false or 0 if the object has no such member of that kind, and then what is pointed to stays as it is. */
const tr_json *tr_json_member(const tr_json *object, const char *key, tr_json_kind kind);
const char *tr_json_text(const tr_json *object, const char *key);
bool tr_json_flag(const tr_json *object, const char *key);
bool tr_json_number(const tr_json *object, const char *key, double *number);
uint64_t tr_json_id(const tr_json *object, const char *key); /* a whole number from 1 */
bool tr_json_vector(const tr_json *object, const char *key, tr_vec3 *vector);

/* Whether the object has that key at all. */
bool tr_json_has(const tr_json *object, const char *key);

/* Each adds to an open object or array. Inside an array, `key` is NULL. */
void tr_json_put_text(tr_buffer *out, const char *key, const char *text);
void tr_json_put_flag(tr_buffer *out, const char *key, bool flag);
void tr_json_put_number(tr_buffer *out, const char *key, double number);
void tr_json_put_id(tr_buffer *out, const char *key, uint64_t id);
void tr_json_put_vector(tr_buffer *out, const char *key, tr_vec3 vector);
void tr_json_open(tr_buffer *out, const char *key, char bracket);
void tr_json_close(tr_buffer *out, char bracket);
