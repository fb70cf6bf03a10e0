/* Writes and reads the numbers, texts and sections of binary messages. */
#include "net/protocol/bytes.h"

#include <math.h>
#include <string.h>

enum { LONGEST_COUNT = 10 };

static size_t encode_leb128(uint64_t count, uint8_t *bytes)
{
    size_t size = 0;
    for (; count >= 0x80; count >>= 7)
        bytes[size++] = (uint8_t)(count | 0x80);
    bytes[size++] = (uint8_t)count;
    return size;
}

void tr_put_count(tr_buffer *out, uint64_t count)
{
    TR_RESERVE(*out, out->count + LONGEST_COUNT + 1);
    out->count += encode_leb128(count, (uint8_t *)out->items + out->count);
    out->items[out->count] = 0;
}

void tr_put_signed(tr_buffer *out, int64_t number)
{
    tr_put_count(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static void put_fixed(tr_buffer *out, uint64_t bits, size_t size)
{
    TR_RESERVE(*out, out->count + size + 1);
    for (size_t i = 0; i < size; i++)
        out->items[out->count++] = (char)(bits >> 8 * i);
    out->items[out->count] = 0;
}

void tr_put_byte(tr_buffer *out, uint8_t byte)
{
    put_fixed(out, byte, 1);
}

void tr_put_float(tr_buffer *out, float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_fixed(out, bits, sizeof bits);
}

void tr_put_double(tr_buffer *out, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_fixed(out, bits, sizeof bits);
}

void tr_put_sized(tr_buffer *out, const void *bytes, size_t size)
{
    tr_put_count(out, size);
    if (size)
        tr_buffer_append(out, bytes, size);
}

size_t tr_section_begin(tr_buffer *out, unsigned type)
{
    tr_put_count(out, type);
    return out->count;
}

void tr_section_end(tr_buffer *out, size_t mark)
{
    uint8_t length[LONGEST_COUNT];
    size_t body = out->count - mark, size = encode_leb128(body, length);
    tr_buffer_append(out, length, size);
    memmove(out->items + mark + size, out->items + mark, body);
    memcpy(out->items + mark, length, size);
}

static int fail(tr_reader *in)
{
    in->at = in->end;
    in->failed = true;
    return 0;
}

static uint64_t get_fixed(tr_reader *in, size_t size)
{
    if (tr_reader_left(in) < size)
        return (uint64_t)fail(in);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint64_t)*in->at++ << 8 * i;
    return bits;
}

uint8_t tr_get_byte(tr_reader *in)
{
    return (uint8_t)get_fixed(in, 1);
}

uint64_t tr_get_count(tr_reader *in)
{
    uint64_t count = 0;
    for (int shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        uint8_t byte = *in->at++;
        count |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return count;
    }
    return (uint64_t)fail(in);
}

int64_t tr_get_signed(tr_reader *in)
{
    uint64_t count = tr_get_count(in);
    return (int64_t)(count & 1 ? ~(count >> 1) : count >> 1);
}

float tr_get_float(tr_reader *in)
{
    uint32_t bits = (uint32_t)get_fixed(in, sizeof bits);
    float number;
    memcpy(&number, &bits, sizeof number);
    return isfinite(number) ? number : (float)fail(in);
}

double tr_get_double(tr_reader *in)
{
    uint64_t bits = get_fixed(in, sizeof bits);
    double number;
    memcpy(&number, &bits, sizeof number);
    return isfinite(number) ? number : fail(in);
}

tr_reader tr_get_sized(tr_reader *in)
{
    uint64_t size = tr_get_count(in);
    if (size > tr_reader_left(in))
        size = (uint64_t)fail(in);
    tr_reader part = tr_reader_of(in->at, (size_t)size);
    part.failed = in->failed;
    in->at = part.end;
    return part;
}

bool tr_get_section(tr_reader *in, uint64_t *type, tr_reader *body)
{
    if (in->at == in->end)
        return false;
    *type = tr_get_count(in);
    *body = tr_get_sized(in);
    return !in->failed;
}
