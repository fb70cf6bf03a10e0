/* What has changed since the journal was last cleared. Every change to a world is noted here, once for each object,
 * so a reader that copies these properties keeps a true copy of the world. */
#pragma once

#include "scene/property.h"
#include "scene/world.h"

/* A change mask is a bit set. Each property has the bit of its id, and these bits follow the last property's. */
enum {
    TR_CREATED_BIT = TR_PROPERTY_END, /* a reader takes every property */
    TR_DELETED_BIT,                   /* comes with no other bit */
    TR_SETTINGS_BIT,                  /* on TR_WORLD */
    TR_EARTHWORKS_BIT,                /* on TR_WORLD */
    TR_SAMPLES_BIT,                   /* on a plot */
    TR_OUTLINES_BIT,                  /* on a formula or axes */
    TR_MASK_BITS
};

/* The mask grows by itself as properties are added. */
enum { TR_MASK_WORDS = (TR_MASK_BITS + 63) / 64 };
_Static_assert(TR_MASK_WORDS <= 8, "masks are copied whole for every change: past 512 bits, pass them by pointer");

typedef struct {
    uint64_t words[TR_MASK_WORDS];
} tr_change_mask;

/* The mask of the listed property ids or bits. Constants are folded as it compiles. */
#define TR_CHANGED(...) tr_mask_of((const unsigned[]){__VA_ARGS__}, sizeof(unsigned[]){__VA_ARGS__} / sizeof(unsigned))
#define TR_CREATED TR_CHANGED(TR_CREATED_BIT)
#define TR_DELETED TR_CHANGED(TR_DELETED_BIT)
#define TR_SETTINGS_CHANGED TR_CHANGED(TR_SETTINGS_BIT)
#define TR_EARTHWORKS_CHANGED TR_CHANGED(TR_EARTHWORKS_BIT)
#define TR_ALL_PROPERTIES tr_mask_below(TR_PROPERTY_END)

static inline tr_change_mask tr_mask_of(const unsigned *bits, size_t count)
{
    tr_change_mask mask = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 8
        for (unsigned word = 0; word < TR_MASK_WORDS; word++)
            mask.words[word] |= (uint64_t)(bits[i] / 64 == word) << bits[i] % 64;
    return mask;
}

static inline tr_change_mask tr_mask_below(unsigned end)
{
    tr_change_mask mask = {0};
    for (unsigned word = 0; word * 64 < end; word++)
        mask.words[word] = end / 64 > word ? UINT64_MAX : ((uint64_t)1 << end % 64) - 1;
    return mask;
}

static inline bool tr_mask_has(tr_change_mask mask, unsigned bit)
{
    return mask.words[bit / 64] >> bit % 64 & 1;
}

static inline tr_change_mask tr_mask_union(tr_change_mask a, tr_change_mask b)
{
    for (unsigned word = 0; word < TR_MASK_WORDS; word++)
        a.words[word] |= b.words[word];
    return a;
}

static inline tr_change_mask tr_mask_without(tr_change_mask mask, tr_change_mask removed)
{
    for (unsigned word = 0; word < TR_MASK_WORDS; word++)
        mask.words[word] &= ~removed.words[word];
    return mask;
}

static inline bool tr_masks_overlap(tr_change_mask a, tr_change_mask b)
{
    uint64_t common = 0;
    for (unsigned word = 0; word < TR_MASK_WORDS; word++)
        common |= a.words[word] & b.words[word];
    return common;
}

static inline bool tr_mask_is_empty(tr_change_mask mask)
{
    return !tr_masks_overlap(mask, mask);
}

/* Clears the lowest bit that is set, and returns its number; TR_MASK_BITS if the mask is empty. */
static inline unsigned tr_mask_pop(tr_change_mask *mask)
{
    for (unsigned word = 0; word < TR_MASK_WORDS; word++) {
        uint64_t bits = mask->words[word];
        if (bits) {
            mask->words[word] = bits & (bits - 1);
            return word * 64 + (unsigned)__builtin_ctzll(bits);
        }
    }
    return TR_MASK_BITS;
}

typedef struct {
    tr_node node;
    tr_change_mask what;
} tr_change;

typedef TR_ARRAY(tr_change) tr_changes;

/* Borrowed, in no particular order. An object that was made and deleted since the last clearing leaves no entry. */
const tr_changes *tr_journal_changes(const tr_world *world);

/* Ends a frame, once every reader has looked. */
void tr_journal_clear(tr_world *world);

/* Has `read` called before each clearing, whoever clears, for a reader that must miss nothing. A world has one such
 * reader at most; NULL removes it. */
void tr_journal_set_last_reader(tr_world *world, void (*read)(void *context), void *context);
