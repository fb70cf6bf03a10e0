/* The syntax of room files: `Type { key value ... }`, where a value is a record, a [ list ] or a line of text. A
 * `:` or `=` may follow a key or a type. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { TR_MAX_ROOM_FILE = 16 << 20, TR_MAX_ROOM_NESTING = 32, TR_MAX_ROOM_ENTRIES = 2000000 };

/* A record or a list has parts. No text is NULL, and an item of a list has no key. */
typedef struct tr_entry {
    char *key;
    char *text; /* a record's type, or else the value */
    bool is_record;
    bool is_joined; /* to the list's item before it, by a comma with no blank */
    int line;
    TR_ARRAY(struct tr_entry) parts;
} tr_entry;

/* Makes the file's entries the parts of `file`, which the caller frees either way. Errors start with `name:line:`. */
bool tr_parse_room_file(const char *name, const void *bytes, size_t size, tr_entry *file, tr_error *err);
void tr_entry_free(tr_entry *entry);

/* The last with that key in any case, or NULL. */
const tr_entry *tr_entry_field(const tr_entry *record, const char *key);
bool tr_entry_is(const tr_entry *entry, const char *type);
