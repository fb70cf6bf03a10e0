/* Materials. A material never changes: equal ones are shared, and a change makes or finds another. */
#pragma once

#include "scene/world.h"

typedef enum {
    TR_DIFFUSE,
    TR_AMBIENT,
    TR_SPECULAR,
    TR_SHININESS,
    TR_OPACITY,
    TR_UNLIT,
    TR_TEXTURE,
    TR_TILE,
    TR_POINT_SIZE,
    TR_METAL,
    TR_ROUGHNESS,
    TR_GLASS,
    TR_GLOW,
    TR_SHADOW,
    TR_SHADOW_ONLY,
    TR_MATERIAL_FIELD_COUNT
} tr_material_field;

/* Each field is described by its row in scene/properties.def, and a flag is held as a double. It has no padding, so
 * that it can be hashed and compared as bytes. */
typedef struct {
    tr_color diffuse, ambient, specular;
    double shininess, opacity, unlit, tile[2], point_size;
    double metal, roughness, glass, glow, shadow, shadow_only;
    union {
        tr_image *texture; /* a material holds a reference to it */
        uint64_t texture_bits;
    };
    uint32_t given;     /* a bit for each field that was set; the others hold their defaults */
    uint32_t for_light; /* lights have defaults of their own */
} tr_material_values;

static inline bool tr_material_gives(const tr_material_values *values, tr_material_field field)
{
    return values->given >> field & 1;
}

typedef struct tr_material_library tr_material_library;

typedef struct {
    tr_link link;
    tr_material_values values;
    /* The three colours in linear light, for the renderer. Their fourth numbers are opacity, unlit and shininess. */
    float linear[3][4];
    tr_material_library *library;
    uint32_t references;
} tr_material;

struct tr_material_library {
    const struct tr_property *properties[TR_MATERIAL_FIELD_COUNT]; /* the one that sets each field */
    tr_table table;
    tr_material *plain, *plain_light; /* for objects and lights that set nothing */
};

void tr_material_library_init(tr_material_library *library);
void tr_material_library_free(tr_material_library *library);

/* NULL is the material that sets nothing; retaining, releasing and merging accept it. */
tr_material *tr_material_retain(tr_material *material);
void tr_material_release(tr_material *material);

/* `own`, with what it has not set taken from `inherited`. The caller releases the result. */
tr_material *tr_material_merge(tr_material *inherited, tr_material *own);

/* What the object shows, with all that it inherits. Borrowed until the world next changes. */
const tr_material *tr_node_material(const tr_world *world, tr_node node);

/* `value` points to a value of the field's type; NULL goes back to inheriting. */
void tr_node_set_material_field(tr_world *world, tr_node node, tr_material_field field, const void *value);
void tr_node_get_material_field(const tr_world *world, tr_node node, tr_material_field field, void *value);
bool tr_node_sets_material_field(const tr_world *world, tr_node node, tr_material_field field);

/* Its own -shadow, or else whether it is a sun. A parent's -shadow is meant for shapes, and does not count. */
bool tr_light_casts_shadows(const tr_world *world, tr_node light);

/* Whether neither it nor any parent is hidden. */
bool tr_node_shown(const tr_world *world, tr_node node);
