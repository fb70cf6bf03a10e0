/* The parts of a binary message. Numbers are little-endian. */
#pragma once

#include "base/text.h"

/* A message is a row of sections: a type, a length and that many bytes. Those of an unknown type are skipped.
 * The numbers are permanent. */
typedef enum {
    TR_SECTION_INPUT_COMMANDS = 1, /* to the host: walking input */
    TR_SECTION_PLAYER_STATE = 2,   /* from the host: where that input left the walker */
    TR_SECTION_UPLOAD = 3,       /* to the host: a request's id (a text), an offset (a count), then part of its file */
    TR_FIRST_STATE_SECTION = 16, /* from the host: this and all higher numbers carry the world */
} tr_section_type;

/* A count is unsigned LEB128: seven bits to a byte, lowest first. */
void tr_put_count(tr_buffer *out, uint64_t count);
void tr_put_signed(tr_buffer *out, int64_t number);
void tr_put_byte(tr_buffer *out, uint8_t byte);
void tr_put_float(tr_buffer *out, float number);
void tr_put_double(tr_buffer *out, double number);
void tr_put_sized(tr_buffer *out, const void *bytes, size_t size);

/* Append a section's body between tr_section_begin and tr_section_end, which takes the mark that it returned. */
size_t tr_section_begin(tr_buffer *out, unsigned type);
void tr_section_end(tr_buffer *out, size_t mark);

/* Reading past the end, or a number that is not finite, sets `failed` and gives zeros from then on. */
typedef struct {
    const uint8_t *at, *end;
    bool failed;
} tr_reader;

static inline tr_reader tr_reader_of(const void *bytes, size_t size)
{
    return (tr_reader){bytes, size ? (const uint8_t *)bytes + size : bytes};
}

static inline size_t tr_reader_left(const tr_reader *in)
{
    return (size_t)(in->end - in->at);
}

uint64_t tr_get_count(tr_reader *in);
int64_t tr_get_signed(tr_reader *in);
uint8_t tr_get_byte(tr_reader *in);
float tr_get_float(tr_reader *in);
double tr_get_double(tr_reader *in);
tr_reader tr_get_sized(tr_reader *in);

/* False at the end, or on failure. */
bool tr_get_section(tr_reader *in, uint64_t *type, tr_reader *body);
