/* The fields of an object's record. Each says how long it is, so that a reader can skip those that it does not know. */
#pragma once

#include "animation/clips.h"
#include "animation/trajectory.h"
#include "net/protocol/state.h"

/* What an object has besides its properties. Permanent. */
typedef enum {
    TR_EXTRA_KIND, /* makes the object; it and the extras up to TR_EXTRA_SIGN come only in a first record */
    TR_EXTRA_PRIMITIVE,
    TR_EXTRA_MESH,
    TR_EXTRA_RIG,
    TR_EXTRA_VOICE,
    TR_EXTRA_SIGN,
    TR_EXTRA_PLACE,
    TR_EXTRA_END,
    TR_EXTRA_TRAJECTORIES,
    TR_EXTRA_CLIPS,
    TR_EXTRA_DRIVEN,
    TR_EXTRA_OUTLINES, /* goes wherever -text or -titles does */
    TR_EXTRA_COUNT
} tr_extra;

/* The fields of the world's settings, which are written as extras. Permanent. */
typedef enum {
    TR_SET_BACKGROUND,
    TR_SET_FADE,
    TR_SET_FILL,
    TR_SET_CAMERA,
    TR_SET_CULLING,
    TR_SET_ASPECT,
    TR_SET_CONTAIN,
    TR_SET_LOCKS_VIEW,
    TR_SET_TONEMAP,
    TR_SET_EFFECTS,
    TR_SET_ENVIRONMENT,
    TR_SET_PANORAMA
} tr_setting_field;

/* A kind, for the camera that a world starts with. */
enum { TR_FIRST_CAMERA_KIND = 0 };
enum { TR_VOICE_LOOPS = 1, TR_VOICE_IS_PLACED = 2 };
enum { TR_MOST_TRAJECTORIES = 16, TR_MOST_FIELD_NUMBERS = TR_MAX_MORPHS };

typedef enum { TR_FORM_NOTHING, TR_FORM_COUNT, TR_FORM_FLOATS, TR_FORM_DOUBLES, TR_FORM_BYTES } tr_form;

#define TR_PROPERTY_KEY(id) ((uint64_t)(id)*2)
#define TR_EXTRA_KEY(extra) ((uint64_t)(extra)*2 + 1)

typedef struct {
    uint64_t key;
    tr_form form;
    uint64_t count;
    tr_reader body;
} tr_wire_field;

/* The bit of the channel of a pose that the property sets, or 0. */
unsigned tr_pose_channel_of(tr_property_id id);

void tr_put_empty_field(tr_buffer *out, uint64_t key);
void tr_put_count_field(tr_buffer *out, uint64_t key, uint64_t count);

/* As floats if that loses nothing, or else as doubles. */
void tr_put_numbers_field(tr_buffer *out, uint64_t key, const double *numbers, size_t count);
void tr_put_bytes_field(tr_buffer *out, uint64_t key, const void *bytes, size_t size);

/* Begins a field of bytes. Append them, and give the mark to tr_section_end. */
size_t tr_field_begin(tr_buffer *out, uint64_t key);

/* For any kind of value but an object or an image. */
void tr_put_value_field(tr_buffer *out, const tr_property *property, const tr_value *value);

/* False at the end, or on failure. */
bool tr_get_field(tr_reader *in, tr_wire_field *field);

/* False unless it holds exactly `count` finite numbers. */
bool tr_field_numbers(const tr_wire_field *field, double *numbers, size_t count);

/* For a value that is no text, object or image. False unless it suits the property. The value may borrow `room`. */
bool tr_field_value(const tr_wire_field *field, const tr_property *property, tr_value *value,
                    double room[TR_MOST_FIELD_NUMBERS]);

/* Borrowed; NULL on failure. */
const uint8_t *tr_get_hash(tr_reader *in);

void tr_put_trajectory(tr_buffer *out, const tr_trajectory *trajectory);

/* Reads one, and is false unless it is valid and of a known kind. The caller releases its spline. */
bool tr_get_trajectory(tr_reader *in, tr_trajectory *trajectory);

void tr_put_clip_layer(tr_buffer *out, const tr_clip_layer *layer);
bool tr_get_clip_layer(tr_reader *in, tr_clip_layer *layer);

/* A hash, and how the sound is played, but for its volume and range. */
void tr_put_voice(tr_buffer *out, const uint8_t *hash, const tr_voice *voice);
const uint8_t *tr_get_voice(tr_reader *in, tr_voice *voice);
