/* Draws forests. The number of trees shown to a hectare falls with the square of their distance, so the cost of a view
 * goes by its pixels rather than by its trees. */
#include "render/gpu/state.h"
#include "render/outdoors/forest_tiles.h"
#include "render/outdoors/scenery.h"
#include "scene/outdoors/outdoors.h"
#include "scene/outdoors/trees.h"

#include <string.h>

/* Trees this near cast shadows into the view from outside it. */
static const double SHADOW_REACH = 250;
/* No tree is drawn into a shadow map with texels wider than this. */
static const double COARSEST_SHADOW = 4;
/* Trees this near hide most of the rest, which then cost little. */
static const double SORTED_REACH = 170;
/* A window makes tiles a little before it needs them. */
static const double FORESIGHT = 1.1;
/* Half the height of a box that holds any ground. */
static const double ANY_HEIGHT = 1e5;
/* The wind's speed at which trees bend half as far as they can. */
static const double STIFF_BREEZE = 12;
/* A window keeps no more waiting, so that the ground's jobs get their turn. */
enum { MOST_JOBS = 48 };
enum { DRAWS_PER_FLUSH = 16 };

/* As in tree.vert.glsl. */
typedef struct {
    double mesh_reach; /* in heights of a tree */
    double thinning;   /* the rank shown from one metre away */
    double reach;
    double sorted_reach; /* nearer trees are drawn from front to back, and are not thinned */
} detail;

typedef struct {
    tr_forest_tile *tile;
    double distance;
    bool is_needed; /* by this drawing */
} wanted_tile;

typedef struct {
    const tr_tree_instance *tree;
    tr_vec3 origin;
    double distance;
} near_tree;

typedef struct {
    tr_tree_assets assets;
    tr_forest_tiles tiles;
    detail detail;
    TR_ARRAY(wanted_tile) wanted;
    TR_ARRAY(near_tree) near;
    tr_tree_instances sorted, sent; /* the impostors of those, and what the buffer holds */
    GLuint sorted_buffer;
} forests;

static bool is_fine(const tr_scenery_job *job)
{
    return job->shot->quality == TR_HIGH_QUALITY;
}

static detail detail_for(const tr_scenery_job *job)
{
    /* The pixels across something as wide as it is far. */
    double focal = job->shot->height / (2 * tr_view_slope(&job->shot->view)), bounded = tr_clamp(focal, 300, 800);
    return (detail){tr_clamp(focal / (is_fine(job) ? 200 : 340), 1.1, 6),
                    (is_fine(job) ? 400 : 110) * bounded * bounded,
                    tr_min((is_fine(job) ? 10 : 7) * bounded, job->shot->view.far), SORTED_REACH};
}

static double gap(double from, double least, double most)
{
    return tr_max(tr_max(least - from, from - most), 0);
}

static double distance_to(tr_map_rect area, double x, double z)
{
    return hypot(gap(x, area.min_x, area.max_x), gap(z, area.min_z, area.max_z));
}

static bool may_be_seen(const tr_scenery_job *job, tr_map_rect area)
{
    tr_box box = {{area.min_x, 0, area.min_z}, {area.max_x, 0, area.max_z}};
    return tr_region_touches(&job->pass->region, tr_sub(tr_box_centre(box), job->shot->view.eye),
                             tr_add(tr_box_half(box), (tr_vec3){TR_TALLEST_TREE, ANY_HEIGHT, TR_TALLEST_TREE}));
}

static void want_level(forests *f, const tr_scenery_job *job, tr_node forest, int level)
{
    tr_placed_forest placed = tr_node_woods(job->world, forest);
    double least = tr_forest_level_least_rank(level), side = tr_forest_square_side(level);
    if (least >= tr_forest_rank_limit(&placed.forest))
        return;
    double reach = least > 0 ? tr_min(sqrt(f->detail.thinning / least), f->detail.reach) : f->detail.reach;
    double ahead = FORESIGHT * reach;
    tr_vec3 eye = job->shot->view.eye;
    int64_t last_row = (int64_t)floor((eye.z + ahead) / side), last_column = (int64_t)floor((eye.x + ahead) / side);
    for (int64_t row = (int64_t)floor((eye.z - ahead) / side); row <= last_row; row++)
        for (int64_t column = (int64_t)floor((eye.x - ahead) / side); column <= last_column; column++) {
            tr_forest_square square = {forest, level, column, row};
            tr_map_rect area = tr_forest_square_rect(square);
            double distance = distance_to(area, eye.x, eye.z);
            if (distance > ahead ||
                (placed.forest.radius > 0 && distance_to(area, placed.x, placed.z) > placed.forest.radius))
                continue;
            bool is_needed = distance < reach && ((is_fine(job) && distance < SHADOW_REACH) || may_be_seen(job, area));
            TR_PUSH(f->wanted, (wanted_tile){tr_forest_tiles_want(&f->tiles, square), distance, is_needed});
        }
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* The needed first, and the near before the far, both for making and for drawing. */
static int by_urgency(const void *first, const void *second)
{
    const wanted_tile *a = first, *b = second;
    if (a->is_needed != b->is_needed)
        return a->is_needed ? -1 : 1;
    int order = compare(a->distance, b->distance);
    return order ? order : a->tile->square.level - b->tile->square.level;
}

static bool update(forests *f, const tr_scenery_job *job, const tr_land *land, tr_forest_tile *tile, bool may_begin)
{
    tr_placed_forest placed = tr_node_woods_in(job->world, tile->square.forest, tr_forest_square_rect(tile->square));
    return tr_forest_tile_update(&f->tiles, tile, &placed, land, job->job_system, may_begin);
}

static void update_without_waiting(forests *f, tr_scenery_job *job, const tr_land *land)
{
    TR_EACH (wanted, f->wanted)
        if (!update(f, job, land, wanted->tile, f->tiles.jobs < MOST_JOBS))
            job->counts.is_incomplete = true;
}

static void update_and_wait(forests *f, const tr_scenery_job *job, const tr_land *land)
{
    TR_EACH (wanted, f->wanted)
        if (wanted->is_needed) {
            /* One that a hurried shot began may be out of date already. */
            tr_forest_tile_finish(&f->tiles, wanted->tile, job->job_system);
            update(f, job, land, wanted->tile, true);
        }
    TR_EACH (wanted, f->wanted)
        if (wanted->is_needed)
            tr_forest_tile_finish(&f->tiles, wanted->tile, job->job_system);
}

static void prepare(void *state, tr_scenery_job *job)
{
    forests *f = state;
    tr_forest_tiles_begin(&f->tiles, job->job_system);
    f->detail = detail_for(job);
    f->wanted.count = 0;
    TR_EACH (node, *tr_world_scenery(job->world))
        if (tr_node_forest(job->world, *node) && tr_view_shows(&job->shot->view, job->world, *node))
            for (int level = 0; level < TR_FOREST_LEVELS; level++)
                want_level(f, job, *node, level);
    if (!f->wanted.count)
        return;
    qsort(f->wanted.items, f->wanted.count, sizeof *f->wanted.items, by_urgency);
    tr_land land = tr_world_land(job->world);
    if (job->shot->is_hurried)
        update_without_waiting(f, job, &land);
    else
        update_and_wait(f, job, &land);
    if (!f->assets.meshes)
        tr_tree_assets_make(&f->assets, job->context);
    TR_EACH (wanted, f->wanted)
        if (wanted->is_needed && wanted->tile->trees.count)
            f->detail.sorted_reach =
                tr_min(f->detail.sorted_reach, sqrt(f->detail.thinning / (1.5 * wanted->tile->rank_limit)));
    job->takes_shadows = true;
}

static void begin_trees(const forests *f, const tr_scenery_job *job)
{
    tr_vec3 wind = tr_mul(tr_world_wind(job->world), (tr_vec3){1, 0, 1});
    wind = tr_scale(wind, 1 / (tr_length(wind) + STIFF_BREEZE));
    float own[] = {(float)wind.x,
                   0,
                   (float)wind.z,
                   (float)fmod(tr_world_time(job->world), 200 * TR_PI),
                   (float)f->detail.mesh_reach,
                   (float)f->detail.thinning,
                   (float)f->detail.reach,
                   (float)(0.999 * f->detail.sorted_reach)};
    tr_draw_context_set_block(job->context, TR_OWN_BLOCK, own, sizeof own);
    tr_tree_assets_bind_maps(&f->assets, is_fine(job) || !job->software);
}

/* The distance to the middle of the tile's nearest tree is no less than this; infinite if none is in the region and
 * over the horizon. */
static double distance_within(const wanted_tile *wanted, const tr_region *region, const tr_horizon *horizon)
{
    const tr_forest_tile *tile = wanted->tile;
    if (!wanted->is_needed || !tile->trees.count)
        return INFINITY;
    tr_vec3 centre = tr_add(tr_sub(tile->origin, region->origin), tr_box_centre(tile->box));
    tr_vec3 half = tr_add(tr_box_half(tile->box), tr_scale((tr_vec3){0.5, 0.7, 0.5}, TR_TALLEST_TREE));
    centre.y += TR_TALLEST_TREE / 2;
    bool shows = tr_region_touches(region, centre, half) && !tr_horizon_hides(horizon, tr_box_around(centre, half));
    return shows ? tr_distance_to_box(centre, half) : INFINITY;
}

static size_t count_below(const tr_tree_instances *trees, double rank)
{
    size_t low = 0, high = trees->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (trees->items[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void draw_impostors(const forests *f, const tr_scenery_job *job, const tr_region *region,
                           const tr_horizon *horizon, tr_render_counts *counts)
{
    TR_EACH (wanted, f->wanted) {
        const tr_forest_tile *tile = wanted->tile;
        double distance = tr_max(distance_within(wanted, region, horizon), 1);
        size_t count =
            distance < f->detail.reach ? count_below(&tile->trees, f->detail.thinning / (distance * distance)) : 0;
        if (!count)
            continue;
        counts->triangles += tr_draw_impostors(&f->assets, tile->buffer, count,
                                               tr_sub(tile->origin, job->shot->view.eye), tile->rank_limit);
        if (++counts->draws % DRAWS_PER_FLUSH == 0)
            tr_scenery_flush(job);
    }
}

static int nearest_first(const void *a, const void *b)
{
    return compare(((const near_tree *)a)->distance, ((const near_tree *)b)->distance);
}

static void gather_near(forests *f, const tr_region *region)
{
    f->near.count = 0;
    TR_EACH (wanted, f->wanted) {
        if (distance_within(wanted, region, NULL) >
            tr_max(f->detail.mesh_reach * TR_TALLEST_TREE, f->detail.sorted_reach))
            continue;
        tr_vec3 origin = tr_sub(wanted->tile->origin, region->origin);
        TR_EACH (tree, wanted->tile->trees) {
            tr_vec3 middle = tr_add_scaled(tr_add(origin, tr_from_floats(tree->foot)), TR_AXIS_Y, tree->height / 2);
            double distance = tr_length(middle);
            if (distance < tr_max(f->detail.mesh_reach * tree->height, f->detail.sorted_reach) &&
                tr_region_touches(region, middle, tr_scale((tr_vec3){0.35, 0.55, 0.35}, tree->height)))
                TR_PUSH(f->near, (near_tree){tree, origin, distance});
        }
    }
    if (f->near.count)
        qsort(f->near.items, f->near.count, sizeof *f->near.items, nearest_first);
}

static void draw_meshes(const forests *f, tr_scenery_job *job)
{
    TR_EACH (near, f->near)
        if (near->distance < f->detail.mesh_reach * near->tree->height) {
            job->counts.triangles += tr_draw_tree(&f->assets, near->tree, near->origin);
            if (++job->counts.draws % DRAWS_PER_FLUSH == 0)
                tr_scenery_flush(job);
        }
}

static void draw_sorted_impostors(forests *f, tr_scenery_job *job)
{
    f->sorted.count = 0;
    TR_EACH (near, f->near)
        if (near->distance < f->detail.sorted_reach) {
            tr_tree_instance tree = *near->tree;
            tr_to_floats(tr_add(near->origin, tr_from_floats(tree.foot)), tree.foot);
            TR_PUSH(f->sorted, tree);
        }
    if (!f->sorted.count)
        return;
    if (f->sorted.count != f->sent.count ||
        memcmp(f->sorted.items, f->sent.items, f->sent.count * sizeof *f->sent.items) != 0) {
        tr_tree_instances spare = f->sent;
        f->sent = f->sorted;
        f->sorted = spare;
        tr_upload_impostors(&f->sorted_buffer, f->sent.items, f->sent.count, GL_STREAM_DRAW);
    }
    job->counts.triangles += tr_draw_impostors(&f->assets, f->sorted_buffer, f->sent.count, TR_ZERO, 0);
    job->counts.draws++;
}

/* Impostors that face the sun cast all the shadows, so none changes as a tree comes near. */
static void cast(void *state, tr_scenery_job *job, const tr_pass *pass)
{
    forests *f = state;
    if (!f->wanted.count || pass->pixel_size > COARSEST_SHADOW)
        return;
    begin_trees(f, job);
    tr_set_draw_state((tr_draw_state){0});
    tr_use_shader(&job->context->programs, &TR_TREE_SHADER, TR_IMPOSTOR | TR_DEPTH_ONLY);
    draw_impostors(f, job, &pass->region, NULL, &(tr_render_counts){0});
}

static void draw(void *state, tr_scenery_job *job)
{
    forests *f = state;
    if (!f->wanted.count)
        return;
    begin_trees(f, job);
    tr_set_draw_state((tr_draw_state){.alpha_to_coverage = is_fine(job)});
    gather_near(f, &job->pass->region);
    tr_use_shader(&job->context->programs, &TR_TREE_SHADER, job->features);
    draw_meshes(f, job);
    tr_scenery_flush(job);
    tr_use_shader(&job->context->programs, &TR_TREE_SHADER, job->features | TR_IMPOSTOR);
    draw_sorted_impostors(f, job);
    tr_scenery_flush(job);
    draw_impostors(f, job, &job->pass->region, job->horizon, &job->counts);
    tr_scenery_flush(job);
}

static void free_forests(void *state, const tr_job_system *job_system)
{
    forests *f = state;
    tr_forest_tiles_free(&f->tiles, job_system);
    tr_tree_assets_free(&f->assets);
    free(f->wanted.items);
    free(f->near.items);
    free(f->sorted.items);
    free(f->sent.items);
    glDeleteBuffers(1, &f->sorted_buffer);
}

const tr_scenery_layer TR_FOREST_LAYER = {sizeof(forests), prepare, cast, draw, free_forests};
