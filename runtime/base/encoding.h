/* Turns a text file's bytes into UTF-8, through ICU. The viewer for browsers is built without it. */
#pragma once

#include "base/text.h"

/* Appends the bytes as UTF-8 with \n line ends and no byte-order mark. They may be UTF-8, UTF-16 with a byte-order
 * mark, or Windows-1252. NULs and Ctrl-Z at the end are dropped. False if they hold any other NUL, and so are not text.
 */
bool tr_decode_text(const void *bytes, size_t size, tr_buffer *text);

/* Advice to end the error message with, given what tr_decode_text made of a file that it refused. It may be empty. */
const char *tr_encoding_advice(const tr_buffer *text);

/* For tr_decode_text: appends bytes that are not UTF-8, going by their byte-order mark or else as Windows-1252. False
 * if they cannot be converted. */
bool tr_convert_to_utf8(const char *bytes, size_t size, tr_buffer *text);
