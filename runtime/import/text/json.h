/* Finding one's way in JSON text that ends in a NUL. A value is a pointer to its first character, and each function
 * accepts and may return NULL. Nothing is validated: nonsense is merely not found. */
#pragma once

#include "base/text.h"

/* The member's key, at its opening quotation mark; and its value. */
const char *tr_raw_json_key(const char *object, const char *name);
const char *tr_raw_json_member(const char *object, const char *name);

typedef TR_ARRAY(const char *) tr_raw_json_items;

/* The caller frees `items`. */
tr_raw_json_items tr_raw_json_list(const char *array);

/* SIZE_MAX unless it is a whole number. */
size_t tr_raw_json_index(const char *value);
bool tr_raw_json_is_text(const char *value, const char *text);

/* Empty unless it is a string. The caller frees it. */
char *tr_raw_json_text(const char *value);
