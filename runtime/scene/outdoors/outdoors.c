/* The components of terrain, forests, water and sky, and the land that a world's terrain describes. */
#include "scene/outdoors/outdoors.h"

#include "land/sky.h"
#include "land/surface.h"
#include "scene/component.h"
#include "scene/outdoors/trees.h"

typedef struct {
    tr_terrain terrain;      /* first, so that its properties' offsets hold for the row */
    tr_elevation *elevation; /* or NULL */
} terrain_row;

static void use_newest_generator(tr_world *world, tr_node node, void *row)
{
    ((terrain_row *)row)->terrain.generator = TR_NEWEST_GENERATOR;
}

static void retain_elevation(tr_world *world, tr_node node, void *row)
{
    tr_elevation_retain(((terrain_row *)row)->elevation);
}

static void release_elevation(tr_world *world, tr_node node, void *row)
{
    tr_elevation_release(((terrain_row *)row)->elevation);
}

/* Marks terrain, forests, water and skies, so that they are in one list. */
const tr_component TR_SCENERY_DESCRIPTOR = {.flags = TR_LISTED};
const tr_component TR_TERRAIN_DESCRIPTOR = {sizeof(terrain_row), .added = use_newest_generator,
                                            .copy = retain_elevation, .release = release_elevation};
const tr_component TR_FOREST_DESCRIPTOR = {sizeof(tr_forest)};
const tr_component TR_WATER_DESCRIPTOR = {sizeof(tr_water)};
const tr_component TR_SKY_DESCRIPTOR = {sizeof(tr_sky)};
const tr_component TR_GROUNDING_DESCRIPTOR = {sizeof(tr_grounding), .flags = TR_LISTED | TR_DROPPED_AT_DEFAULT};

const tr_nodes *tr_world_scenery(const tr_world *world)
{
    return tr_component_members(world, TR_SCENERY_COMPONENT);
}

static tr_node shown_of_kind(const tr_world *world, tr_kind kind)
{
    TR_EACH (node, *tr_world_scenery(world))
        if (tr_node_kind(world, *node) == kind && tr_node_shown(world, *node))
            return *node;
    return TR_WORLD;
}

tr_node tr_world_terrain(const tr_world *world)
{
    return shown_of_kind(world, TR_TERRAIN);
}

tr_node tr_world_sky(const tr_world *world)
{
    return shown_of_kind(world, TR_SKY);
}

static bool is_visible(const tr_world *world, tr_node node)
{
    return !(tr_record_of(world, node)->flags & TR_HIDDEN);
}

static void hide_rivals(tr_world *world, tr_node node)
{
    tr_error never;
    TR_EACH (rival, *tr_world_scenery(world))
        if (*rival != node && tr_node_kind(world, *rival) == tr_node_kind(world, node) && is_visible(world, *rival))
            tr_node_set(world, *rival, TR_PROP_VISIBLE, (tr_value){.flag = false}, &never);
}

void tr_scenery_supersede(tr_world *world, tr_node root)
{
    TR_EACH (node, *tr_world_scenery(world))
        if ((tr_kind_describe(tr_node_kind(world, *node))->flags & TR_ONLY_ONE_SHOWN) && is_visible(world, *node) &&
            tr_node_contains(world, root, *node))
            hide_rivals(world, *node);
}

const tr_forest *tr_node_forest(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_FOREST_COMPONENT);
}

const tr_water *tr_node_water(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_WATER_COMPONENT);
}

const tr_sky *tr_node_sky(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_SKY_COMPONENT);
}

/* Turns count for nothing, so the scales only multiply. */
static tr_vec3 scale_in_world(const tr_world *world, tr_node node)
{
    const double least = 1e-6;
    tr_vec3 scale = TR_ONES;
    for (; node; node = tr_node_parent(world, node))
        scale = tr_mul(scale, tr_abs(tr_node_pose(world, node)->scale));
    return (tr_vec3){tr_clamp(scale.x, least, TR_MAX_SCALE), tr_clamp(scale.y, 0, TR_MAX_SCALE),
                     tr_clamp(scale.z, least, TR_MAX_SCALE)};
}

static tr_land land_of(const tr_world *world, tr_node terrain)
{
    const terrain_row *row = tr_component_row(world, terrain, TR_TERRAIN_COMPONENT);
    return (tr_land){row->elevation ? TR_GRID_LAND : TR_PROCEDURAL_LAND,
                     row->terrain,
                     row->elevation,
                     tr_node_world_position(world, terrain),
                     scale_in_world(world, terrain),
                     world->earthworks};
}

tr_land tr_world_land(const tr_world *world)
{
    tr_node terrain = tr_world_terrain(world);
    return terrain ? land_of(world, terrain)
                   : (tr_land){TR_LEVEL_LAND, .scale = TR_ONES, .earthworks = world->earthworks};
}

tr_vec3 tr_above_ground(const tr_world *world, tr_vec3 point)
{
    tr_land land = tr_world_land(world);
    if (tr_land_covers(&land, point.x, point.z))
        point.y = tr_max(point.y, tr_land_height(&land, point.x, point.z, NULL));
    return point;
}

tr_box tr_terrain_bounds(const tr_world *world, tr_node terrain)
{
    enum { SIDE = 33 };
    tr_land land = land_of(world, terrain);
    if (land.source == TR_GRID_LAND)
        return tr_land_extent(&land);
    tr_vec3 half = tr_scale((tr_vec3){land.scale.x, 0, land.scale.z}, land.terrain.breadth);
    tr_box box = TR_EMPTY_BOX;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            tr_vec3 share = {2.0 * column / (SIDE - 1) - 1, 0, 2.0 * row / (SIDE - 1) - 1};
            tr_vec3 point = tr_add(land.origin, tr_mul(half, share));
            point.y = tr_land_base_height(&land, point.x, point.z);
            box = tr_box_join(box, (tr_box){point, point});
        }
    return box;
}

static uint64_t ponds_version(const tr_world *world)
{
    uint64_t version = 0;
    tr_pond pond;
    TR_EACH (node, *tr_world_scenery(world))
        if (tr_node_pond(world, *node, &pond))
            version += tr_hash_bytes(&pond, sizeof pond);
    return version;
}

uint64_t tr_world_landforms_version(const tr_world *world)
{
    uint64_t version = 0;
    TR_EACH (node, *tr_world_scenery(world)) {
        if (!(tr_node_kind(world, *node) & (TR_TERRAIN | TR_FOREST)) || !tr_node_shown(world, *node))
            continue;
        tr_land land = tr_world_land(world);
        tr_vec3 at = tr_node_world_position(world, *node);
        const tr_forest *forest = tr_node_forest(world, *node);
        version += tr_hash_number(*node + tr_land_version(&land) + tr_hash_bytes(&at, sizeof at) +
                                  (forest ? tr_hash_bytes(forest, sizeof *forest) + ponds_version(world) : 0));
    }
    return version;
}

tr_vec3 tr_world_wind(const tr_world *world)
{
    tr_node sky = tr_world_sky(world);
    return sky ? tr_node_sky(world, sky)->wind : TR_ZERO;
}

tr_elevation *tr_node_elevation(const tr_world *world, tr_node node)
{
    const terrain_row *row = tr_component_find(world, node, TR_TERRAIN_COMPONENT);
    return row ? row->elevation : NULL;
}

void tr_node_give_elevation(tr_world *world, tr_node terrain, tr_elevation *elevation)
{
    terrain_row *row = tr_component_row(world, terrain, TR_TERRAIN_COMPONENT);
    tr_elevation_retain(elevation);
    tr_elevation_release(row->elevation);
    row->elevation = elevation;
}

tr_grounding tr_node_grounding(const tr_world *world, tr_node node)
{
    return *(const tr_grounding *)tr_component_read(world, node, TR_GROUNDING_COMPONENT);
}

const tr_nodes *tr_world_grounded(const tr_world *world)
{
    return tr_component_members(world, TR_GROUNDING_COMPONENT);
}

bool tr_scenery_is_moving(const tr_world *world)
{
    tr_node sky = tr_world_sky(world);
    return shown_of_kind(world, TR_WATER) || (sky && tr_sky_is_moving(tr_node_sky(world, sky)));
}
