/* The layer that draws the land. */
#include "render/gpu/state.h"
#include "render/outdoors/ground_quadtree.h"
#include "render/outdoors/noise_textures.h"
#include "scene/transform.h"

enum { MOST_WATERS = 8, TILES_PER_FLUSH = 16 };
enum { DRAPE_UNIT = TR_FIRST_MAP_UNIT + TR_BASE_MAP, NORMALS_UNIT, TURF_UNIT, STONE_UNIT, DETAIL_UNIT };
enum { DRAPED = TR_FIRST_SWITCH, DETAILED = DRAPED << 1, SIDE = DRAPED << 2, SUNKEN = DRAPED << 3 };

/* Every texture repeats a whole number of times in this distance. */
static const double PERIOD = 8192;
/* At low quality, the levels below this get a detail texture. */
enum { DETAILED_LEVELS = 1 };
/* As in ground.vert.glsl: that far under water, low quality has no detail finer than its vertices. */
static const double SUNKEN_DEPTH = 0.7;

static const char COMMON_SOURCE[] = {
#include "shaders/ground.glsl.inc"
};
static const char VERTEX_SOURCE[] = {
#include "shaders/ground.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/ground.frag.glsl.inc"
};

static const tr_shader SHADER = {VERTEX_SOURCE,
                                 FRAGMENT_SOURCE,
                                 {"baseMap", "normalMap", "turfMap", "stoneMap", "detailMap"},
                                 {"DRAPED", "DETAILED", "SIDE", "SUNKEN"},
                                 .common = COMMON_SOURCE};

/* Matches the block in ground.glsl. */
typedef struct {
    float eye[4];     /* from the anchor; and the tree's altitude */
    float wrapped[4]; /* the eye within the textures' period; and the snow line, from the eye */
    float tint[4];    /* and the number of waters */
    float drape[4];   /* the picture's coordinates at the eye, and their change in a metre */
    float fades[4];   /* where the canopy begins and is whole, and where low quality's detail texture ends */
    float
        belts[4]; /* how tall the belts below the snow are; a grid's lowest point from the eye, and one over its rise */
    float waters[MOST_WATERS][4]; /* from the eye; and the radius */
} ground_uniforms;

typedef struct {
    tr_ground_tree tree;
    GLuint turf, stone, quick_sampler;
    tr_image *drape; /* borrowed for the drawing */
    tr_vec3 anchor; /* a lattice point by the eye, from which neighbours work out the same floats for what they share */
    ground_uniforms uniforms;
    tr_horizon horizon;
} ground;

static void free_ground(void *state, const tr_job_system *job_system)
{
    ground *g = state;
    tr_ground_tree_free(&g->tree, job_system);
    glDeleteTextures(1, &g->turf);
    glDeleteTextures(1, &g->stone);
    glDeleteSamplers(1, &g->quick_sampler);
    *g = (ground){0};
}

static double wrap(double value, double period)
{
    return value - period * floor(value / period + 0.5);
}

static void describe_waters(ground_uniforms *uniforms, const tr_world *world, const tr_view *view)
{
    int count = 0;
    TR_EACH (node, *tr_world_scenery(world)) {
        const tr_water *water = tr_node_water(world, *node);
        if (!water || count == MOST_WATERS || !tr_view_shows(view, world, *node))
            continue;
        tr_vec3 centre = tr_sub(tr_node_world_position(world, *node), view->eye);
        if (water->radius > 0 && tr_length(centre) > water->radius + view->far)
            continue;
        tr_to_floats(centre, uniforms->waters[count]);
        uniforms->waters[count++][3] = water->radius > 0 ? (float)water->radius : 1e18F;
    }
    uniforms->tint[3] = (float)count;
}

/* A picture covers a grid, or a square of this side on endless land, as many times as `-tile` says. */
static void describe_drape(ground_uniforms *uniforms, const tr_land *land, const tr_material_values *look, tr_vec3 eye)
{
    static const double ENDLESS_SIDE = 10;
    tr_box box = land->source == TR_GRID_LAND
                     ? tr_land_extent(land)
                     : (tr_box){land->origin, tr_add_scaled(land->origin, TR_ONES, ENDLESS_SIDE)};
    double across = look->tile[0] / (box.max.x - box.min.x), down = look->tile[1] / (box.max.z - box.min.z);
    uniforms->drape[0] = (float)wrap((eye.x - box.min.x) * across, 1);
    uniforms->drape[1] = (float)wrap((eye.z - box.min.z) * down, 1);
    uniforms->drape[2] = (float)across;
    uniforms->drape[3] = (float)down;
}

static void describe_belts(ground_uniforms *uniforms, const tr_land *land, tr_vec3 eye)
{
    tr_box box = tr_land_extent(land);
    bool is_grid = land->source == TR_GRID_LAND;
    double rise = is_grid ? fabs(box.max.y - box.min.y) : land->terrain.relief * land->scale.y;
    uniforms->belts[0] = (float)tr_clamp(rise / 400, 0.1, 3);
    uniforms->belts[1] = (float)(box.min.y - eye.y);
    uniforms->belts[2] = is_grid ? (float)(1 / tr_max(rise, 300)) : 0;
}

static void describe(ground *g, const tr_scenery_job *job, const tr_land *land, const tr_material *material)
{
    tr_vec3 eye = job->shot->view.eye;
    double step = tr_tile_side(&g->tree.resolution, 0), snow_line = land->terrain.snow_line;
    g->anchor = (tr_vec3){eye.x - wrap(eye.x, step), 0, eye.z - wrap(eye.z, step)};
    g->drape = material->values.texture;
    ground_uniforms *uniforms = &g->uniforms;
    *uniforms = (ground_uniforms){.eye[3] = (float)g->tree.altitude,
                                  .wrapped[3] = (float)(snow_line - eye.y),
                                  .fades = {150, 900, (float)g->tree.reach[DETAILED_LEVELS - 1]}};
    tr_to_floats(tr_sub(eye, g->anchor), uniforms->eye);
    tr_to_floats((tr_vec3){wrap(eye.x, PERIOD), wrap(eye.y, PERIOD), wrap(eye.z, PERIOD)}, uniforms->wrapped);
    tr_to_floats(tr_material_gives(&material->values, TR_DIFFUSE) ? tr_from_floats(material->linear[TR_DIFFUSE])
                                                                  : TR_ONES,
                 uniforms->tint);
    describe_waters(uniforms, job->world, &job->shot->view);
    describe_belts(uniforms, land, eye);
    describe_drape(uniforms, land, &material->values, eye);
}

static tr_box from_eye(tr_box box, const tr_scenery_job *job)
{
    return (tr_box){tr_sub(box.min, job->shot->view.eye), tr_sub(box.max, job->shot->view.eye)};
}

/* Whether all lines of sight start at one point, which is over the land. */
static bool is_over_land(const tr_land *land, const tr_view *view)
{
    tr_box extent = tr_land_extent(land);
    tr_vec3 eye = view->eye;
    return view->height == 0 && eye.x > extent.min.x && eye.x < extent.max.x && eye.z > extent.min.z &&
           eye.z < extent.max.z && eye.y > tr_land_height(land, eye.x, eye.z, NULL) + 2 * view->near;
}

static void find_horizon(ground *g, tr_scenery_job *job)
{
    tr_horizon_clear(&g->horizon);
    TR_EACH (patch, g->tree.patches) {
        unsigned quarters = tr_ground_shows(patch, job->world, job->pass);
        for (int quarter = 0; quarter < 4; quarter++)
            if (quarters >> quarter & 1)
                tr_horizon_add(&g->horizon, from_eye(patch->tile->boxes[quarter], job));
    }
    tr_horizon_close(&g->horizon);
    job->horizon = &g->horizon;
}

static void prepare_ground(void *state, tr_scenery_job *job)
{
    ground *g = state;
    tr_node terrain = tr_world_terrain(job->world);
    if (!terrain || !tr_view_shows(&job->shot->view, job->world, terrain)) {
        free_ground(g, job->job_system);
        return;
    }
    if (!g->turf) {
        glActiveTexture(GL_TEXTURE0 + TURF_UNIT);
        g->turf = tr_make_turf_texture();
        g->stone = tr_make_stone_texture();
        glGenSamplers(1, &g->quick_sampler);
        glSamplerParameteri(g->quick_sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
    tr_land land = tr_world_land(job->world);
    tr_ground_tree_update(&g->tree, job, &land);
    describe(g, job, &land, tr_node_material(job->world, terrain));
    if (tr_world_get_settings(job->world)->culling && is_over_land(&land, &job->shot->view))
        find_horizon(g, job);
    job->takes_shadows = true;
}

/* Patches drawn one after another, with the program that they share. */
typedef struct {
    const ground *ground;
    tr_draw_context *context;
    unsigned features;
    GLint corner, morph, outward;
    tr_render_counts counts;
} run;

static void use_features(run *r, unsigned features)
{
    if (features == r->features && r->counts.draws)
        return;
    GLuint program = tr_use_shader(&r->context->programs, &SHADER, features);
    r->features = features;
    r->corner = glGetUniformLocation(program, "tileCorner");
    r->morph = glGetUniformLocation(program, "tileMorph");
    r->outward = glGetUniformLocation(program, "outward");
}

static void bind_tile(run *r, const tr_ground_tile *tile, unsigned features)
{
    const tr_ground_tree *tree = &r->ground->tree;
    int level = tile->place.level;
    tr_map_rect rect = tr_tile_rect(&tree->resolution, tile->place);
    double width = tr_ground_morph_width(tree, level), texels = tr_tile_texels(&tree->resolution, level);
    use_features(r, features);
    glUniform4f(r->corner, (float)(rect.min_x - r->ground->anchor.x), (float)(rect.min_z - r->ground->anchor.z),
                (float)(texels / (texels + 1) / (rect.max_x - rect.min_x)), (float)(0.5 / (texels + 1)));
    /* It ends a little early, lest rounding leave a vertex short. */
    glUniform2f(r->morph, (float)(tree->reach[level] - width), (float)(1.01 / width));
    glBindVertexArray(tile->vertex_array);
    if (!(features & (TR_DEPTH_ONLY | SUNKEN)))
        glBindTexture(GL_TEXTURE_2D, tile->map);
}

static void draw_indices(run *r, int first, int count)
{
    glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_SHORT, tr_gl_offset((size_t)first * sizeof(uint16_t)));
    r->counts.draws++;
    r->counts.triangles += (size_t)count / 3;
}

static void draw_quarters(run *r, unsigned quarters)
{
    int each = tr_quarter_index_count(r->ground->tree.resolution.cells);
    for (int first = 0, end; first < 4; first = end + 1) {
        for (end = first; quarters >> end & 1;)
            end++;
        if (end > first)
            draw_indices(r, first * each, (end - first) * each);
    }
}

static void draw_sides(run *r, const tr_ground_tile *tile, unsigned quarters, unsigned features)
{
    static const float OUTWARD[4][3] = {{-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
    int cells = tile->resolution.cells, each = tr_side_index_count(cells);
    for (int i = 0; i < 16; i++)
        if (quarters >> (i / 4) & 1 && tile->edges[i / 4] >> (i % 4) & 1) {
            bind_tile(r, tile, features);
            glUniform3fv(r->outward, 1, OUTWARD[i % 4]);
            draw_indices(r, 4 * tr_quarter_index_count(cells) + i * each, each);
        }
}

static bool is_sunken(const ground_uniforms *uniforms, tr_box box)
{
    tr_vec3 centre = tr_box_centre(box), half = tr_box_half(box);
    for (int i = 0; i < (int)uniforms->tint[3]; i++) {
        const float *water = uniforms->waters[i];
        double x = fabs(centre.x - water[0]) + half.x, z = fabs(centre.z - water[2]) + half.z;
        if (centre.y + half.y < water[1] - SUNKEN_DEPTH && sqrt(x * x + z * z) < water[3])
            return true;
    }
    return false;
}

/* Of those in the pass's region. With SUNKEN, those that it suits; else the rest. */
static unsigned quarters_to_draw(const ground *g, const tr_scenery_job *job, const tr_ground_patch *patch,
                                 const tr_pass *pass, unsigned features)
{
    unsigned quarters = tr_ground_shows(patch, job->world, pass);
    if (features & TR_DEPTH_ONLY)
        return quarters;
    for (int quarter = 0; quarters >> quarter; quarter++) {
        tr_box box = from_eye(patch->tile->boxes[quarter], job);
        bool is_plain_bed = !(features & TR_PER_PIXEL) && is_sunken(&g->uniforms, box);
        if (is_plain_bed != !!(features & SUNKEN) || tr_horizon_hides(job->horizon, box))
            quarters &= ~(1U << quarter);
    }
    return quarters;
}

static void draw_surfaces(run *r, const tr_scenery_job *job, const tr_pass *pass, unsigned features)
{
    bool is_plain = !(features & (TR_PER_PIXEL | TR_DEPTH_ONLY));
    TR_EACH (patch, r->ground->tree.patches) {
        unsigned quarters = quarters_to_draw(r->ground, job, patch, pass, features);
        if (!quarters)
            continue;
        bool is_detailed = is_plain && !(features & SUNKEN) && patch->tile->place.level < DETAILED_LEVELS;
        bind_tile(r, patch->tile, is_detailed ? features | DETAILED : features);
        draw_quarters(r, quarters);
        if (++r->counts.visible % TILES_PER_FLUSH == 0)
            tr_scenery_flush(job);
    }
}

static tr_render_counts draw_patches(const ground *g, const tr_scenery_job *job, const tr_pass *pass, unsigned features)
{
    run r = {g, job->context};
    tr_draw_context_set_block(job->context, TR_OWN_BLOCK, &g->uniforms, sizeof g->uniforms);
    tr_set_draw_state((tr_draw_state){.cull = features & TR_DEPTH_ONLY ? TR_CULL_FRONT : TR_CULL_BACK});
    glActiveTexture(GL_TEXTURE0 + NORMALS_UNIT);
    draw_surfaces(&r, job, pass, features);
    if (!(features & (TR_PER_PIXEL | TR_DEPTH_ONLY)) && g->uniforms.tint[3] > 0)
        draw_surfaces(&r, job, pass, features | SUNKEN);
    unsigned side_features = features & TR_DEPTH_ONLY ? features : (features & ~(unsigned)DRAPED) | TR_PER_PIXEL | SIDE;
    TR_EACH (patch, g->tree.patches)
        draw_sides(&r, patch->tile, tr_ground_shows(patch, job->world, pass), side_features);
    return r.counts;
}

/* Only slopes that face away from the sun cast, so that no lit one shades itself. */
static void cast_ground(void *state, tr_scenery_job *job, const tr_pass *pass)
{
    const ground *g = state;
    if (!g->tree.patches.count)
        return;
    draw_patches(g, job, pass, TR_DEPTH_ONLY);
}

static void draw_ground(void *state, tr_scenery_job *job)
{
    const ground *g = state;
    if (!g->tree.patches.count)
        return;
    /* Vertices are close enough together to show where a local light falls. */
    unsigned features = job->shot->quality == TR_HIGH_QUALITY ? job->features : job->features & ~(unsigned)TR_PER_PIXEL;
    if (g->drape) {
        tr_bind_image(&job->context->textures, 0, g->drape, (tr_image_use){.srgb = true}, &TR_PLAIN_MAPPING);
        features |= TR_PER_PIXEL | DRAPED;
    }
    glActiveTexture(GL_TEXTURE0 + TURF_UNIT);
    glBindTexture(GL_TEXTURE_2D, g->turf);
    glActiveTexture(GL_TEXTURE0 + STONE_UNIT);
    glBindTexture(GL_TEXTURE_2D, g->stone);
    glActiveTexture(GL_TEXTURE0 + DETAIL_UNIT);
    glBindTexture(GL_TEXTURE_2D, g->turf);
    glBindSampler(DETAIL_UNIT, job->software ? g->quick_sampler : 0);
    tr_render_counts counts = draw_patches(g, job, job->pass, features);
    glBindSampler(DETAIL_UNIT, 0);
    tr_scenery_flush(job);
    job->counts.visible += counts.draws > 0;
    job->counts.draws += counts.draws;
    job->counts.triangles += counts.triangles;
}

static size_t count_tiles(const void *state)
{
    const ground *g = state;
    return g->tree.tiles.count + g->tree.batch.count;
}

const tr_scenery_layer TR_GROUND_LAYER = {sizeof(ground), prepare_ground, cast_ground,
                                          draw_ground,    free_ground,    count_tiles};
