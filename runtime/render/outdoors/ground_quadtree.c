/* The ground's levels of detail: a quadtree with vertex morphing, as in CDLOD. */
#include "render/outdoors/ground_quadtree.h"

#include "render/depth_range.h"
#include "scene/node.h"
#include "scene/transform.h"

/* In sides of a level's tiles. A level must not begin to turn until the finer one's last tile has ended, so the reach
 * is at least twice the width of the turn plus a tile's diagonal. */
static const double REACH = 3, MORPH_WIDTH = 0.78, DIAGONAL = 1.42;
/* Also in sides: how much further tiles are made ahead of need, and kept; and how a reach grows in a drawing. */
static const double LEAD = 0.5, KEPT = 1, GROWTH = 0.26;

/* An eye that follows a walker is about this far above their feet, at most. */
static const double OVER_FEET = 4;

/* The most new tiles that a hurried shot asks for at once. */
enum { BATCH = 48 };

/* One update. */
typedef struct {
    tr_ground_tree *tree;
    tr_scenery_job *job;
    const tr_land *land;
    tr_vec3 eye;
    tr_box extent;
    int top; /* the coarsest level */
    uint64_t version, forest_stamp;
    bool is_hurried;
} update;

typedef TR_ARRAY(tr_tile_place) place_list;

static uint64_t hash_of(tr_tile_place place)
{
    return tr_hash_number(tr_hash_number((uint64_t)place.column * TR_MOST_GROUND_LEVELS + (uint64_t)place.level) +
                          (uint64_t)place.row);
}

static tr_ground_tile *find_tile(const tr_ground_tree *tree, tr_tile_place place)
{
    for (char *link = tr_table_find(&tree->table, hash_of(place)); link; link = tr_table_find_next((tr_link *)link)) {
        tr_ground_tile *tile = (tr_ground_tile *)(link - offsetof(tr_ground_tile, link));
        if (tile->place.level == place.level && tile->place.column == place.column && tile->place.row == place.row)
            return tile;
    }
    return NULL;
}

static double side_of(const update *u, int level)
{
    return tr_tile_side(&u->tree->resolution, level);
}

/* Infinite for one that is off a grid. */
static double distance_to(const update *u, tr_tile_place place)
{
    tr_map_rect t = tr_tile_rect(&u->tree->resolution, place);
    if (t.min_x >= u->extent.max.x || t.max_x <= u->extent.min.x || t.min_z >= u->extent.max.z ||
        t.max_z <= u->extent.min.z)
        return INFINITY;
    double x = u->eye.x - tr_clamp(u->eye.x, t.min_x, t.max_x), z = u->eye.z - tr_clamp(u->eye.z, t.min_z, t.max_z);
    return sqrt(x * x + z * z + u->tree->altitude * u->tree->altitude);
}

/* The caller frees the list. */
static place_list places_within(const update *u, int level, double sides)
{
    double side = side_of(u, level);
    int64_t column = (int64_t)floor(u->eye.x / side), row = (int64_t)floor(u->eye.z / side), span = (int64_t)sides + 1;
    place_list found = {0};
    for (int64_t z = row - span; z <= row + span; z++)
        for (int64_t x = column - span; x <= column + span; x++)
            if (distance_to(u, (tr_tile_place){level, x, z}) < sides * side)
                TR_PUSH(found, (tr_tile_place){level, x, z});
    return found;
}

/* The first that reaches the corners of the view before it begins to turn. */
static int find_top(const update *u)
{
    const tr_shot *shot = u->job->shot;
    double spread = tr_view_height_at(&shot->view, shot->view.far) / 2 * hypot((double)shot->width / shot->height, 1);
    double furthest = hypot(hypot(spread, shot->view.far), u->tree->altitude);
    int level = 0;
    while (level < TR_MOST_GROUND_LEVELS - 2 && (REACH - MORPH_WIDTH) * side_of(u, level) < furthest)
        level++;
    return level;
}

/* Returns a stamp for them. */
static uint64_t gather_forests(tr_ground_tree *tree, const tr_scenery_job *job)
{
    uint64_t stamp = 0;
    tree->forests.count = 0;
    TR_EACH (node, *tr_world_scenery(job->world)) {
        const tr_forest *forest = tr_node_forest(job->world, *node);
        if (!forest || !tr_view_shows(&job->shot->view, job->world, *node))
            continue;
        tr_vec3 centre = tr_node_world_position(job->world, *node);
        tr_placed_forest placed = {*forest, centre.x, centre.z};
        TR_PUSH(tree->forests, placed);
        stamp += tr_hash_bytes(&placed, sizeof placed);
    }
    return stamp;
}

static uint64_t stamp_of(const update *u, tr_tile_place place)
{
    return tr_land_stamp(u->land, tr_tile_surroundings(&u->tree->resolution, place)) + u->forest_stamp;
}

static void order_tile(const update *u, tr_tile_place place, bool with_map)
{
    tr_ground_resolution resolution = u->tree->resolution;
    resolution.texels = with_map ? resolution.texels : 0;
    tr_ground_tile *tile = tr_tile_create(&resolution, place, u->land, &u->tree->forests);
    tile->stamp = stamp_of(u, place);
    tile->version = u->version;
    TR_PUSH(u->tree->batch, tile);
    tr_job_submit(u->job->job_system, &tile->job);
}

static bool holds(const update *u, tr_ground_tile *tile)
{
    if (tile->version != u->version && tile->stamp == stamp_of(u, tile->place))
        tile->version = u->version;
    return tile->version == u->version;
}

static void drop_tile(tr_ground_tree *tree, size_t index)
{
    tr_table_remove(&tree->table, &tree->tiles.items[index]->link);
    tr_tile_destroy(tree->tiles.items[index]);
    tree->tiles.items[index] = tree->tiles.items[--tree->tiles.count];
}

static void adopt_batch(tr_ground_tree *tree, const tr_job_system *job_system)
{
    TR_EACH (each, tree->batch) {
        tr_ground_tile *tile = *each, *old = find_tile(tree, tile->place);
        tr_job_finish(job_system, &tile->job);
        for (size_t i = 0; old && i < tree->tiles.count; i++)
            if (tree->tiles.items[i] == old) {
                drop_tile(tree, i);
                old = NULL;
            }
        tr_tile_upload(tile, tree->indices);
        tr_table_add(&tree->table, &tile->link, hash_of(tile->place));
        TR_PUSH(tree->tiles, tile);
    }
    tree->batch.count = 0;
}

static bool batch_is_done(const tr_ground_tree *tree)
{
    TR_EACH (tile, tree->batch)
        if (!(*tile)->job.is_done)
            return false;
    return true;
}

static void drop_far_tiles(const update *u)
{
    for (size_t i = u->tree->tiles.count; i-- > 0;) {
        tr_tile_place place = u->tree->tiles.items[i]->place;
        if (place.level > u->top || distance_to(u, place) > (REACH + KEPT) * side_of(u, place.level))
            drop_tile(u->tree, i);
    }
}

/* All that no longer hold, and what is missing, from the coarsest down. A window's viewer may turn round at any moment,
 * so a hurried shot makes every normal map; a film makes only those that it sees. */
static void order_batch(const update *u)
{
    tr_ground_tree *tree = u->tree;
    bool hurried = u->is_hurried;
    TR_EACH (tile, tree->tiles)
        if (!holds(u, *tile) || (hurried && (*tile)->resolution.texels != tree->resolution.texels))
            order_tile(u, (*tile)->place, hurried);
    size_t most = hurried ? tree->batch.count + BATCH : SIZE_MAX;
    for (int level = u->top; level >= 0; level--) {
        place_list places = places_within(u, level, hurried ? REACH + LEAD : REACH);
        TR_EACH (place, places)
            if ((tree->batch.count < most || level == u->top) && !find_tile(tree, *place))
                order_tile(u, *place, hurried);
        free(places.items);
    }
}

/* How far from the eye the level has every tile. */
static double ready_reach(const update *u, int level)
{
    double reach = REACH * side_of(u, level);
    place_list places = places_within(u, level, REACH);
    TR_EACH (place, places)
        if (!find_tile(u->tree, *place))
            reach = tr_min(reach, distance_to(u, *place));
    free(places.items);
    return reach;
}

static bool lacks_roots(const update *u)
{
    return ready_reach(u, u->top) < REACH * side_of(u, u->top);
}

static void make_tiles(const update *u)
{
    /* With no roots there would be a hole, so even a hurried shot waits for those. */
    bool waits = !u->is_hurried || lacks_roots(u);
    if (waits || batch_is_done(u->tree))
        adopt_batch(u->tree, u->job->job_system);
    drop_far_tiles(u);
    if (!u->tree->batch.count)
        order_batch(u);
    if (!u->is_hurried || lacks_roots(u))
        adopt_batch(u->tree, u->job->job_system);
}

static void set_reaches(const update *u)
{
    double *reach = u->tree->reach;
    for (int level = TR_MOST_GROUND_LEVELS - 1; level >= 0; level--) {
        double side = side_of(u, level), full = REACH * side;
        if (level >= u->top || !u->is_hurried) {
            reach[level] = full;
            continue;
        }
        double grown = tr_max(reach[level], u->tree->altitude) + GROWTH * side;
        double room = reach[level + 1] - (2 * MORPH_WIDTH + DIAGONAL) * side;
        reach[level] = tr_min(tr_min(grown, room), ready_reach(u, level));
    }
}

/* Whether tiles are so late that the coarser ones in their place may pass over the eye, or over feet below it. */
static bool buries_the_eye(const update *u)
{
    int level = 0;
    while (level < u->top && u->tree->reach[level] <= u->tree->altitude)
        level++;
    if (level == 0 || REACH * side_of(u, level - 1) <= u->tree->altitude)
        return false;
    double step = side_of(u, level + 1) / u->tree->resolution.cells, heights[3 * 3];
    tr_land_sample(u->land, floor(u->eye.x / step) * step, floor(u->eye.z / step) * step, step / 2, 3, 3, heights);
    for (size_t i = 0; i < TR_COUNT(heights); i++)
        if (heights[i] > u->eye.y - OVER_FEET)
            return true;
    return false;
}

static bool is_complete(const update *u)
{
    for (int level = 0; level < u->top; level++)
        if (u->tree->reach[level] < REACH * side_of(u, level))
            return false;
    return !u->tree->batch.count;
}

static void add_patch(const update *u, const tr_ground_tile *tile)
{
    tr_tile_place place = tile->place;
    tr_ground_patch patch = {tile, 0, distance_to(u, place)};
    for (int quarter = 0; quarter < 4; quarter++) {
        tr_tile_place child = {place.level - 1, 2 * place.column + quarter % 2, 2 * place.row + quarter / 2};
        bool is_covered = place.level > 0 && distance_to(u, child) < u->tree->reach[child.level];
        if (!is_covered && !tr_box_is_empty(patch.tile->boxes[quarter]))
            patch.quarters |= 1U << quarter;
    }
    if (patch.quarters)
        TR_PUSH(u->tree->patches, patch);
}

static int compare_patches(const void *first, const void *second)
{
    const tr_ground_patch *a = first, *b = second;
    if (a->tile->place.level != b->tile->place.level)
        return a->tile->place.level - b->tile->place.level;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->tile->link.hash > b->tile->link.hash) - (a->tile->link.hash < b->tile->link.hash);
}

static void choose_patches(const update *u)
{
    tr_ground_tree *tree = u->tree;
    tree->patches.count = 0;
    TR_EACH (tile, tree->tiles)
        if ((*tile)->place.level <= u->top && distance_to(u, (*tile)->place) < tree->reach[(*tile)->place.level])
            add_patch(u, *tile);
    if (tree->patches.count)
        qsort(tree->patches.items, tree->patches.count, sizeof *tree->patches.items, compare_patches);
}

static void make_missing_maps(const update *u)
{
    tr_ground_tree *tree = u->tree;
    bool lacking = false;
    TR_EACH (patch, tree->patches)
        if (!patch->tile->map && tr_ground_shows(patch, u->job->world, u->job->pass)) {
            order_tile(u, patch->tile->place, true);
            lacking = true;
        }
    if (!lacking)
        return;
    adopt_batch(tree, u->job->job_system);
    choose_patches(u);
}

static tr_ground_resolution resolution_for(const tr_scenery_job *job, const tr_land *land)
{
    /* A grid is mostly seen from afar, where it has few levels to pay for. */
    if (job->shot->quality == TR_LOW_QUALITY && land->source != TR_GRID_LAND)
        return (tr_ground_resolution){tr_land_spacing(land), 16, 64};
    int height = job->shot->quality == TR_HIGH_QUALITY ? job->shot->height : 0;
    return (tr_ground_resolution){tr_land_spacing(land), height > 900 ? 64 : 32,
                                  height > 500 && land->source == TR_GRID_LAND ? 256 : 128};
}

void tr_ground_tree_update(tr_ground_tree *tree, tr_scenery_job *job, const tr_land *land)
{
    tr_ground_resolution resolution = resolution_for(job, land);
    if (resolution.spacing != tree->resolution.spacing || resolution.cells != tree->resolution.cells ||
        resolution.texels != tree->resolution.texels) {
        tr_ground_tree_free(tree, job->job_system);
        tree->resolution = resolution;
        tree->indices = tr_tile_make_indices(resolution.cells);
    }
    update u = {tree, job, land, job->shot->view.eye, tr_land_extent(land), .forest_stamp = gather_forests(tree, job)};
    u.version = tr_land_version(land) + u.forest_stamp;
    tree->altitude = tr_altitude(job->world, u.eye);
    u.top = find_top(&u);
    u.is_hurried = job->shot->is_hurried;
    make_tiles(&u);
    set_reaches(&u);
    if (u.is_hurried && buries_the_eye(&u)) {
        u.is_hurried = false;
        make_tiles(&u);
        set_reaches(&u);
        job->counts.is_incomplete = true;
    }
    choose_patches(&u);
    make_missing_maps(&u);
    job->counts.is_incomplete |= !is_complete(&u);
}

void tr_ground_tree_free(tr_ground_tree *tree, const tr_job_system *job_system)
{
    TR_EACH (tile, tree->batch) {
        tr_job_finish(job_system, &(*tile)->job);
        tr_tile_destroy(*tile);
    }
    TR_EACH (tile, tree->tiles)
        tr_tile_destroy(*tile);
    glDeleteBuffers(1, &tree->indices);
    tr_table_free(&tree->table);
    free(tree->tiles.items);
    free(tree->batch.items);
    free(tree->forests.items);
    free(tree->patches.items);
    *tree = (tr_ground_tree){0};
}

double tr_ground_morph_width(const tr_ground_tree *tree, int level)
{
    return MORPH_WIDTH * tr_tile_side(&tree->resolution, level);
}

unsigned tr_ground_shows(const tr_ground_patch *patch, const tr_world *world, const tr_pass *pass)
{
    if (!tr_world_get_settings(world)->culling)
        return patch->quarters;
    unsigned shown = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        tr_box box = patch->tile->boxes[quarter];
        if (patch->quarters >> quarter & 1 &&
            tr_region_touches(&pass->region, tr_sub(tr_box_centre(box), pass->region.origin), tr_box_half(box)))
            shown |= 1U << quarter;
    }
    return shown;
}
