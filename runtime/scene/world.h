/* The world: every object, and the few settings that belong to none.
 *
 * Derived data (world transforms, inherited materials, the spatial index) is brought up to date by whichever query
 * needs it, so queries take a const world and always see earlier changes. A world belongs to one thread. */
#pragma once

#include "asset/color.h"
#include "asset/image.h"
#include "asset/mesh.h"
#include "base/error.h"

typedef struct tr_world tr_world;

/* A handle: a slot and its generation. Once its object is deleted it is never valid again.
 * Every function requires live handles unless it says otherwise. */
typedef uint64_t tr_node;
typedef TR_ARRAY(tr_node) tr_nodes;

/* The parent of top-level objects, and "none" where a function returns an object. */
#define TR_WORLD ((tr_node)0)

enum { TR_MAX_OBJECTS = 10000000, TR_SLOT_BITS = 24 };

/* Small, dense and unique among live objects. */
static inline uint32_t tr_node_slot(tr_node node)
{
    return (uint32_t)(node & ((1U << TR_SLOT_BITS) - 1));
}

typedef enum { TR_NEUTRAL_TONEMAP, TR_FILMIC_TONEMAP, TR_NO_TONEMAP } tr_tonemap;

/* Permanent, since they are sent. */
typedef enum { TR_AUTO_ENVIRONMENT, TR_STUDIO_ENVIRONMENT, TR_NO_ENVIRONMENT, TR_PANORAMA_ENVIRONMENT } tr_environment;

#define TR_MAX_EXPOSURE 1e6
enum { TR_MAX_OCCLUSION = 4, TR_MAX_BLOOM = 4 };

typedef struct {
    tr_color background;
    tr_color fade;  /* laid over the picture, under screen text, as strongly as its alpha says */
    double fill;    /* scales the soft light from the sky */
    tr_node camera; /* the one in use */
    bool culling;
    double aspect;   /* the stage's width over its height; 0 if whoever sent the world did not say */
    bool contain;    /* a screen narrower than that shows the stage's whole width */
    bool locks_view; /* users can neither orbit nor zoom the camera's view */
    tr_tonemap tonemap;
    double exposure;         /* scales all light before tone mapping */
    double occlusion, bloom; /* the strengths of those effects */
    tr_environment environment;
    tr_image *panorama; /* of TR_PANORAMA_ENVIRONMENT, else NULL; the world holds a reference */
} tr_world_settings;

/* It starts with one object, the first camera. */
tr_world *tr_world_create(void);
void tr_world_destroy(tr_world *world);

/* Deletes every object but avatars, builds and the first camera, and puts that back as it started. */
void tr_world_clear(tr_world *world);

const tr_world_settings *tr_world_get_settings(const tr_world *world);
void tr_world_set_settings(tr_world *world, const tr_world_settings *settings);

/* Times closer than this are the same moment. */
#define TR_INSTANT 1e-9

/* In seconds. Whoever advances the world sets it. */
double tr_world_time(const tr_world *world);
void tr_world_set_time(tr_world *world, double time);

/* Once everything has moved in a frame, and once before the first. */
void tr_world_end_frame(tr_world *world);

/* Whether its picture changes with the clock alone, with nothing in the journal. */
bool tr_world_is_animating(const tr_world *world);

tr_node tr_world_first_camera(const tr_world *world);
tr_mesh_library *tr_world_meshes(tr_world *world);
size_t tr_world_object_count(const tr_world *world);

/* Changes whenever any object gets a new parent. */
uint64_t tr_world_structure_version(const tr_world *world);
