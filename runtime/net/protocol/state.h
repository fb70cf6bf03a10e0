/* The sections that carry a world, as docs/protocol-state.md describes them. All the numbers are permanent. */
#pragma once

#include "base/affine.h"
#include "net/protocol/bytes.h"

enum {
    TR_SECTION_CLOCK = TR_FIRST_STATE_SECTION, /* the first in each message */
    TR_SECTION_AVATARS,                        /* samples, on the real clock */
    TR_SECTION_SAMPLES,                        /* samples, on the world's clock */
    TR_SECTION_GONE,
    TR_SECTION_OBJECTS,
    TR_SECTION_SETTINGS,
    TR_SECTION_ONE_SHOT_SOUND,
    TR_SECTION_ARRIVED,
    TR_SECTION_EARTHWORKS,
    TR_SECTION_PLOTS,
    TR_LAST_STATE_SECTION = TR_SECTION_PLOTS,
};

/* A host sends each viewer one message a tick. */
enum { TR_TICKS_A_SECOND = 20 };
#define TR_TICK_SECONDS 0.05

enum { TR_HASH_SIZE = 32, TR_HASH_TEXT_SIZE = TR_HASH_SIZE * 2 + 1 };

void tr_spell_hash(const uint8_t *hash, char text[TR_HASH_TEXT_SIZE]);

typedef struct {
    double real, world;
} tr_moment;

/* tr_put_clock writes a whole section; tr_get_clock reads only its body. */
void tr_put_clock(tr_buffer *out, tr_moment moment, bool afresh);
bool tr_get_clock(tr_reader *in, tr_moment *moment, bool *afresh);

/* Bits, in the order of tr_channel. */
enum { TR_POSITION_BIT = 1, TR_ORIENTATION_BIT = 2, TR_SCALE_BIT = 4, TR_MORPH_BIT = 8 };
enum { TR_POSE_CHANNELS = 3, TR_FINEST_SAMPLE = 3, TR_JUMP_COUNTS = 4 };

/* The parts of an object's pose that are moving, quantized. */
typedef struct {
    uint64_t id;
    unsigned channels;
    unsigned jumps;    /* how often it has jumped, modulo TR_JUMP_COUNTS */
    unsigned fineness; /* positions are multiples of 2 to the power of -10 - 8 * fineness */
    bool upright;      /* its orientation is a yaw alone */
    tr_pose pose;
} tr_sample;

/* The samples of a section follow one another, with no count before them. */
void tr_put_sample(tr_buffer *out, const tr_sample *sample);

/* False at the end, or on failure. */
bool tr_get_sample(tr_reader *in, tr_sample *sample);

void tr_put_vector(tr_buffer *out, tr_vec3 vector);
tr_vec3 tr_get_vector(tr_reader *in);
