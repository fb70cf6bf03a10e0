/* Text files, however they were saved. */
#pragma once

#include "base/text.h"

/* Appends the bytes as UTF-8 with \n line ends and no byte-order mark. They may be UTF-8, UTF-16 or, failing both,
 * Windows-1252. NULs and Ctrl-Z at the end are dropped. False if they hold any other NUL, and so are not text. */
bool tr_decode_text(const void *bytes, size_t size, tr_buffer *text);

/* The length of the well-formed UTF-8 character at `bytes`, or 0. */
size_t tr_utf8_length(const unsigned char *bytes, size_t available);

bool tr_is_utf8(const char *bytes, size_t size);

/* With U+FFFD for each byte that is no part of a character. The caller frees it. */
char *tr_mend_utf8(const char *bytes, size_t size);

void tr_append_code_point(tr_buffer *text, uint32_t code);
