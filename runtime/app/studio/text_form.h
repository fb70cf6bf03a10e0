/* The studio edits UTF-8 with \n line ends. A file that is saved from it keeps the form that it had. */
#pragma once

#include "base/text.h"

/* Appends `text` in the encoding of `old`, with its byte-order mark and its commonest line end. Text that the encoding
 * cannot hold stays UTF-8, and bytes that are not the studio's text stay as they are. */
void tr_encode_text_like(const tr_buffer *old, const char *text, size_t size, tr_buffer *bytes);
