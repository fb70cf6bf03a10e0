/* What one pass draws, in the order that it draws it. */
#pragma once

#include "scene/components/material.h"
#include "scene/components/ownership.h"
#include "scene/query.h"

/* Positions are relative to the pass's origin. */
typedef struct {
    float rows[3][4]; /* from the geometry's frame */
    float centre[3], half[3];
    tr_geometry *geometry;
    const tr_material *material;
    tr_image *texture; /* its own or its geometry's, or NULL */
    tr_node node;
    tr_alpha_mode alpha_mode;
    float distance; /* if it is translucent or transmissive: see tr_item_distance */
    bool mirrored, translucent;
    bool physical;       /* it needs the whole material model, and not only colours and a highlight */
    bool glass;          /* light passes through, so it is translucent or else transmissive */
    bool transmissive;   /* it is drawn opaque, and reads a copy of what is behind it */
    bool catches_shadow; /* it shows nothing else */
    bool convex;         /* it is known to be, so none of its faces covers another */
    bool sorts_faces;    /* it goes out by itself, through tr_draw_sorted_faces */
    bool merged;         /* small enough to go out with others in one buffer */
    bool inside;         /* it touches the region, as all do unless culling is off */
} tr_item;

typedef struct {
    uint64_t key;
    const tr_item *item;
} tr_sorted_item;

/* Zeroed is empty. Keep one between frames, and it stops allocating. */
typedef struct {
    const tr_world *world;
    tr_vec3 sight; /* its pass's */
    bool simple_materials, skins_on_gpu;
    TR_ARRAY(tr_item) items;
    TR_ARRAY(tr_sorted_item) order, spare;
    tr_nodes found, by_slot;
} tr_draw_list;

typedef struct {
    tr_region region;
    /* A pixel covers the larger of pixel_size and pixel_growth * distance. */
    double pixel_size, pixel_growth;
    bool merge_small, casters_only;
    tr_user_id user;       /* the view's */
    tr_vec3 sight;         /* the direction of an orthographic view; else zero */
    bool all_physical;     /* there is an environment for even plain things to reflect */
    bool simple_materials; /* glass is blended, and layers such as clearcoat are left out */
} tr_pass;

static inline bool tr_gives_environment(const tr_world *world)
{
    tr_environment environment = tr_world_get_settings(world)->environment;
    return environment == TR_STUDIO_ENVIRONMENT || environment == TR_PANORAMA_ENVIRONMENT;
}

/* Opaque items come first, grouped so that equal geometry is together, then transmissive ones and then translucent
 * ones, from back to front and each after those that are inside it. The order never depends on what was culled. */
void tr_draw_list_gather(tr_draw_list *list, const tr_world *world, const tr_pass *pass);

/* Geometry that the world does not hold, such as a plot's. It takes shadows, and casts none. */
typedef struct {
    tr_node node;
    tr_geometry *geometry;       /* borrowed until the list is next gathered */
    const tr_material *material; /* likewise */
    tr_affine frame;             /* to the world */
} tr_loose_shape;

/* After gathering, with the same pass. */
void tr_draw_list_add(tr_draw_list *list, const tr_pass *pass, const tr_loose_shape *shapes, size_t count);

void tr_draw_list_free(tr_draw_list *list);

/* Of a translucent item: along the line of sight to its middle, or to that of the outermost one that it is inside. */
double tr_item_distance(const tr_draw_list *list, const tr_item *item);

/* How much light it lets through: the script's -glass, or else its model's transmission. */
static inline double tr_item_glass(const tr_item *item)
{
    const tr_model_material *own = item->geometry->material;
    const tr_material_values *given = &item->material->values;
    return own && !tr_material_gives(given, TR_GLASS) ? tr_clamp(own->values.transmission, 0, 1) : given->glass;
}

/* Whether it is unlit, whatever its own material's -unlit is. */
static inline bool tr_item_is_unlit(const tr_item *item)
{
    const tr_model_material *own = item->geometry->material;
    return item->geometry->topology != TR_TRIANGLES ||
           (own && (own->values.flags & TR_MATERIAL_UNLIT) && !tr_material_gives(&item->material->values, TR_UNLIT));
}

static inline tr_affine tr_item_frame(const tr_item *item)
{
    const float(*rows)[4] = item->rows;
    return (tr_affine){.x = {rows[0][0], rows[1][0], rows[2][0]},
                       .y = {rows[0][1], rows[1][1], rows[2][1]},
                       .z = {rows[0][2], rows[1][2], rows[2][2]},
                       .origin = {rows[0][3], rows[1][3], rows[2][3]}};
}

enum { TR_MOST_MERGED_VERTICES = 64, TR_MOST_MERGED_TRIANGLES = 64 };
