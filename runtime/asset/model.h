/* What a foreign file becomes: a tree of nodes with geometry, and clips that move them. Y is up, and where the file
 * declares its units they are metres. An image file is a model with one image and no nodes, and a
 * sound file one with only a sound, a terrain one with only a grid, and a formula one with only an outline.
 * Shared by reference count; filled in once, and then never changed. */
#pragma once

#include "asset/elevation.h"
#include "asset/geometry.h"
#include "asset/outline.h"
#include "asset/sound.h"
#include "base/blob.h"
#include "base/text.h"

enum { TR_MAX_MODEL_NODES = 1000000 };
#define TR_NONE UINT32_MAX

typedef struct {
    char *name;        /* UTF-8, as the file has it; may be empty, and need not be unique */
    uint32_t parent;   /* an earlier node, or TR_NONE */
    uint32_t geometry; /* or TR_NONE; nodes may share one */
    tr_pose pose;
} tr_model_node;

typedef enum { TR_CHANNEL_POSITION, TR_CHANNEL_ORIENTATION, TR_CHANNEL_SCALE, TR_CHANNEL_MORPH } tr_channel;

/* Keys are joined by straight lines, or for orientations the shortest arc; with slopes, by a cubic Hermite spline. Two
 * keys at one time make a step. */
typedef struct {
    uint32_t node, channel;
    TR_ARRAY(float) times;  /* seconds, never decreasing; at least one */
    TR_ARRAY(float) values; /* for each key 3, 4 (x y z w), 3, or a weight for each morph of the node's geometry */
    TR_ARRAY(float) slopes; /* none, or for each key its in-tangent and then its out-tangent, per second */
} tr_clip_track;

typedef struct {
    char *name;
    double duration;
    TR_ARRAY(tr_clip_track) tracks;
} tr_clip;

typedef enum { TR_MODEL_SUN, TR_MODEL_POINT_LIGHT, TR_MODEL_SPOT_LIGHT } tr_model_light_kind;

/* As glTF has it: it shines along its node's -Z. Plain 32-bit fields, stored as they are. */
typedef struct {
    uint32_t node, kind;
    float color[3];                 /* linear */
    float intensity;                /* candela, or for a sun lux */
    float range;                    /* 0 is no limit */
    float inner_angle, outer_angle; /* radians from a spot light's axis */
} tr_model_light;

/* As glTF has it: it looks along its node's -Z, with +Y up. Plain 32-bit fields, stored as they are. */
typedef struct {
    uint32_t node, orthographic;
    float height;    /* the vertical field of view in radians; if orthographic, the view's whole height in metres */
    float near, far; /* `far` is 0 for no limit */
} tr_model_camera;

typedef struct {
    uint32_t geometry, two_sided;
    tr_model_material *material; /* owned; never NULL */
} tr_variant_material;

/* Other materials for some of the geometries. */
typedef struct {
    char *name;
    TR_ARRAY(tr_variant_material) materials;
    struct tr_model *applied; /* only a cache, which model_variant.c fills in */
} tr_variant;

/* It owns everything in it, with a reference to each geometry and image. */
typedef struct tr_model {
    TR_ARRAY(tr_model_node) nodes;
    TR_ARRAY(tr_geometry *) geometries; /* finished, and none empty */
    TR_ARRAY(tr_image *) images;        /* every one that a geometry's or a variant's material uses */
    TR_ARRAY(tr_clip) clips;
    TR_ARRAY(tr_model_light) lights;
    TR_ARRAY(tr_model_camera) cameras;
    TR_ARRAY(tr_variant) variants;
    tr_sound *sound;         /* never empty; NULL unless that is all it holds */
    tr_elevation *elevation; /* finished; NULL unless that is all it holds */
    tr_outline *outline;     /* NULL unless that is all it holds */
    tr_blob *file;           /* bytes as they were read, for a table; NULL unless that is all it holds */
    tr_texts missing;        /* side files that were not found, as the file names them */
    tr_texts warnings;       /* for the user, one for each missing file too; they leave out the model's own name */
    uint32_t references;
} tr_model;

/* Empty, with one reference. */
tr_model *tr_model_create(void);

/* Retaining and releasing accept NULL. */
tr_model *tr_model_retain(tr_model *model);
void tr_model_release(tr_model *model);

/* Whether more than one holder has it, or any has one of its variants. */
bool tr_model_is_shared(const tr_model *model);

static inline bool tr_model_is_image(const tr_model *model)
{
    return !model->nodes.count && model->images.count == 1;
}

/* "a model", "an image", "a sound", "a terrain", "a formula" or "a file". */
const char *tr_model_kind(const tr_model *model);

/* To standard error, each after the model's location. */
void tr_print_warnings(const tr_model *model, const char *location);
