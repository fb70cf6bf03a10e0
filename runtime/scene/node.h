/* Objects and the tree that they form. */
#pragma once

#include "asset/sound.h"
#include "scene/kind.h"
#include "scene/world.h"

typedef enum { TR_FLY, TR_WALK } tr_camera_mode;

enum { TR_PERSPECTIVE, TR_ORTHOGRAPHIC };

typedef struct {
    double fov, near, far, height, focus, aperture;
    int mode, projection;
} tr_lens;

typedef enum { TR_SUN, TR_POINT_LIGHT, TR_SPOT_LIGHT } tr_light_type;

enum { TR_RANGE_FALLOFF, TR_SQUARE_FALLOFF };

/* A light's colours are in its material, like any object's. */
typedef struct {
    int type, falloff;
    double intensity, range, cone, softness, penumbra;
} tr_light;

/* A sound as it is being played. Where it has got to follows from the world's clock. */
typedef struct {
    tr_sound *sound;
    double volume, range; /* it has faded to nothing at `range`; 0 fades as real sound does */
    double start, speed;
    bool loop, placed; /* one that is not placed sounds the same everywhere */
} tr_voice;

/* A new top-level object, which takes a reference to `mesh`: NULL for all but shapes. TR_WORLD past the limit. */
tr_node tr_node_create(tr_world *world, tr_kind kind, tr_mesh *mesh, tr_error *err);

/* Takes a reference to the voice's sound. Unless it loops, it deletes itself when it has played. */
tr_node tr_node_create_sound(tr_world *world, const tr_voice *voice, tr_error *err);

/* A nameless sibling with copies of all its parts. TR_WORLD past the limit. */
tr_node tr_node_clone(tr_world *world, tr_node original, tr_error *err);

/* With its parts. The first camera is never deleted: among the parts, it is set down where it stands. */
void tr_node_delete(tr_world *world, tr_node node);

/* Accepts any number, not only a live handle. */
bool tr_node_exists(const tr_world *world, tr_node node);

tr_kind tr_node_kind(const tr_world *world, tr_node node);

/* Borrowed, or NULL for an object of another kind. */
const tr_mesh *tr_node_mesh(const tr_world *world, tr_node node);
const tr_lens *tr_node_lens(const tr_world *world, tr_node node);
const tr_light *tr_node_light(const tr_world *world, tr_node node);
const tr_voice *tr_node_voice(const tr_world *world, tr_node node);

/* Borrowed, in no particular order. */
const tr_nodes *tr_world_lights(const tr_world *world);
const tr_nodes *tr_world_sounds(const tr_world *world);

tr_node tr_node_parent(const tr_world *world, tr_node node);

/* Children come in the order that they were attached. `root` may be TR_WORLD. */
tr_node tr_node_first_child(const tr_world *world, tr_node root);
tr_node tr_node_next_sibling(const tr_world *world, tr_node node);
tr_node tr_node_next_in_tree(const tr_world *world, tr_node root, tr_node node);

#define TR_EACH_CHILD(part, world, root) \
    for (tr_node part = tr_node_first_child(world, root); (part); (part) = tr_node_next_sibling(world, part))

/* The object and everything in it, parents first. */
#define TR_EACH_IN_TREE(node, world, root) \
    for (tr_node node = (root); (node); (node) = tr_node_next_in_tree(world, root, node))

/* True also for the object itself. Costs the smaller of the node's depth and the size of the root's subtree. */
bool tr_node_contains(const tr_world *world, tr_node root, tr_node node);

/* Whether `node` may become a part of `parent` under `name`, which may be NULL. */
bool tr_node_check_place(const tr_world *world, tr_node node, tr_node parent, const char *name, tr_error *err);

/* Only where tr_node_check_place allows it. The object keeps its local numbers. */
void tr_node_place(tr_world *world, tr_node node, tr_node parent, const char *name);
