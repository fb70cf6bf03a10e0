/* Water is a fan of rings about the eye, lifted by the waves in the vertex shader. What it mirrors, and what shows
 * through it, are read from a copy of the frame so far: that costs the same whatever the land and the forest hold. */
#include "land/water.h"

#include "render/gpu/state.h"
#include "render/gpu/target.h"
#include "render/outdoors/noise_textures.h"
#include "render/outdoors/scenery.h"
#include "scene/blend.h"
#include "scene/components/velocity.h"
#include "scene/outdoors/waters.h"
#include "scene/transform.h"

enum { RIPPLE_LAYERS = 3, MOST_WAKES = 4 };
enum { FINE = TR_FIRST_SWITCH, DISC = FINE << 1, BENEATH = FINE << 2, MURK = FINE << 3, WAKE = FINE << 4 };
enum { COPY_UNIT = TR_FIRST_MAP_UNIT, RIPPLE_UNIT = COPY_UNIT + 2 };

/* Linear; for water with no `-color`. */
static const tr_vec3 USUAL_DEPTHS = {0.008, 0.042, 0.055};

static const double FARTHEST_WAKE = 120;

static const struct {
    int rings, sectors;
} FANS[] = {[TR_LOW_QUALITY] = {36, 192}, [TR_HIGH_QUALITY] = {128, 512}};

/* The width of the texture on the water, its heading, and its speed. No two share a measure, so nothing repeats. */
static const struct {
    double metres, radians, speed;
} RIPPLES[RIPPLE_LAYERS] = {{7.3, 0.5, 0.21}, {3.1, 2.9, 0.16}, {173, 4.4, 0.6}};

/* Each file ends in a zero, which becomes a line break where another follows. */
static const char VERTEX_SOURCE[] = {
#include "shaders/water.glsl.inc"
    +'\n',
#include "shaders/water.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/water.glsl.inc"
    +'\n',
#include "shaders/water.frag.glsl.inc"
};
static const tr_shader SHADER = {VERTEX_SOURCE,
                                 FRAGMENT_SOURCE,
                                 {"frameColors", "frameDepths", "rippleMap"},
                                 {"FINE", "DISC", "BENEATH", "MURK", "WAKE"}};

/* As in water.glsl. */
typedef struct {
    float trains[TR_WAVE_TRAINS][4], bends[TR_WAVE_TRAINS / 4][4];
    float ripples[RIPPLE_LAYERS][4];
    float wakes[MOST_WAKES][4];
    float rings, sector_angle, first_sector, ring_scale;
    float fan_centre[4];
    float middle[3], radius;
    float depths[3], murkiness;
    float roughness, wake_count, wake_phase;
    float pixel_growth; /* or in an orthographic view, a pixel's size */
} uniforms;

typedef struct {
    GLuint vertex_array, indices;
} fan;

typedef struct {
    tr_target frame;
    fan fans[TR_COUNT(FANS)];
    GLuint ripples;
} state;

typedef struct {
    int first, count;
} sector_range;

/* It has no vertices: the shader works out each from its index. */
static void bind_fan(fan *own, int rings, int sectors)
{
    if (own->vertex_array) {
        glBindVertexArray(own->vertex_array);
        return;
    }
    TR_ARRAY(uint32_t) indices = {0};
    uint32_t spoke = (uint32_t)rings + 1;
    for (uint32_t sector = 0; sector < (uint32_t)sectors; sector++)
        for (uint32_t at = sector * spoke; at < sector * spoke + (uint32_t)rings; at++) {
            const uint32_t corners[] = {at, at + 1, at + spoke, at + spoke, at + 1, at + spoke + 1};
            for (size_t i = 0; i < TR_COUNT(corners); i++)
                TR_PUSH(indices, corners[i]);
        }
    glGenVertexArrays(1, &own->vertex_array);
    glBindVertexArray(own->vertex_array);
    glGenBuffers(1, &own->indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, own->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices.count * sizeof(uint32_t)), indices.items,
                 GL_STATIC_DRAW);
    free(indices.items);
}

/* Towards one of the picture's four corners. */
static tr_vec3 corner_ray(const tr_shot *shot, int corner)
{
    const tr_axes *axes = &shot->view.axes;
    double tall = tr_view_slope(&shot->view), wide = tall * shot->width / shot->height;
    return tr_add_scaled(tr_add_scaled(axes->forward, axes->side, corner & 1 ? wide : -wide), axes->up,
                         corner & 2 ? tall : -tall);
}

/* They keep their bearings as the view turns, so that the surface does not crawl. */
static sector_range sectors_in_view(const tr_shot *shot, int sectors)
{
    double ahead = atan2(shot->view.axes.forward.z, shot->view.axes.forward.x), spread = 0, angle = 2 * TR_PI / sectors;
    for (int corner = 0; corner < 4; corner++) {
        tr_vec3 ray = corner_ray(shot, corner);
        spread = tr_max(spread, fabs(remainder(atan2(ray.z, ray.x) - ahead, 2 * TR_PI)));
    }
    if (spread >= 0.49 * TR_PI || shot->view.height > 0)
        return (sector_range){0, sectors};
    return (sector_range){(int)floor((ahead - spread) / angle), (int)ceil(2 * spread / angle) + 1};
}

static bool is_in_view(const tr_scenery_job *job, tr_node node)
{
    const tr_water *water = tr_node_water(job->world, node);
    if (!water || !tr_view_shows(&job->shot->view, job->world, node))
        return false;
    tr_vec3 middle = tr_sub(tr_node_world_position(job->world, node), job->shot->view.eye);
    if (water->radius > 0)
        return tr_region_touches(&job->pass->region, middle, (tr_vec3){water->radius, water->waves, water->radius});
    bool faces_it = fabs(middle.y) <= water->waves || job->shot->view.height > 0;
    for (int corner = 0; corner < 4; corner++)
        faces_it |= corner_ray(job->shot, corner).y * middle.y > 0;
    return faces_it;
}

static void set_waves(const tr_scenery_job *job, const tr_water *water, uniforms *own)
{
    tr_vec3 eye = job->shot->view.eye, wind = tr_world_wind(job->world);
    double time = tr_blend_time(job->world);
    tr_waves waves = tr_waves_about(water, wind, eye.x, eye.z, time);
    for (int i = 0; i < TR_WAVE_TRAINS; i++) {
        const tr_wave_train *train = &waves.trains[i];
        tr_to_floats((tr_vec3){train->number_x, train->number_z, train->amplitude}, own->trains[i]);
        own->trains[i][3] = (float)train->phase;
        own->bends[i / 4][i % 4] = (float)train->bend_phase;
    }
    for (int i = 0; i < RIPPLE_LAYERS; i++) {
        double a = cos(RIPPLES[i].radians) / RIPPLES[i].metres, b = sin(RIPPLES[i].radians) / RIPPLES[i].metres;
        double u = a * eye.x + b * eye.z + time * RIPPLES[i].speed / RIPPLES[i].metres, v = a * eye.z - b * eye.x;
        tr_to_floats((tr_vec3){a, b, u - floor(u)}, own->ripples[i]);
        own->ripples[i][3] = (float)(v - floor(v));
    }
    tr_node sky = tr_world_sky(job->world);
    double rain = sky ? tr_node_sky(job->world, sky)->rain : 0;
    own->roughness = (float)tr_min(0.7 * sqrt(water->waves) + 0.02 * tr_length(wind) + 0.3 * rain, 0.7);
    own->wake_phase = (float)fmod(4 * time, 2 * TR_PI);
}

/* Keeps the nearest first. */
static void add_wake(uniforms *own, tr_vec3 place, tr_vec3 velocity)
{
    int at = (int)own->wake_count;
    own->wake_count = (float)tr_min(at + 1, MOST_WAKES);
    for (; at > 0 && hypotf(own->wakes[at - 1][0], own->wakes[at - 1][1]) > hypot(place.x, place.z); at--)
        for (int i = 0; at < MOST_WAKES && i < 4; i++)
            own->wakes[at][i] = own->wakes[at - 1][i];
    if (at == MOST_WAKES)
        return;
    tr_to_floats((tr_vec3){place.x, place.z, velocity.x}, own->wakes[at]);
    own->wakes[at][3] = (float)velocity.z;
}

static void set_wakes(const tr_scenery_job *job, tr_node water, uniforms *own)
{
    const tr_world *world = job->world;
    TR_EACH (node, *tr_world_grounded(world)) {
        if (!tr_node_grounding(world, *node).afloat || !tr_view_shows(&job->shot->view, world, *node))
            continue;
        tr_affine frame = tr_node_parent_frame(world, *node);
        tr_vec3 velocity = tr_affine_vector(&frame, tr_node_velocity(world, *node));
        tr_vec3 place = tr_node_world_position(world, *node), seen = tr_sub(place, job->shot->view.eye);
        if (hypot(velocity.x, velocity.z) > 0.01 && tr_length(seen) < FARTHEST_WAKE &&
            tr_world_water_at(world, place.x, place.z).node == water)
            add_wake(own, seen, velocity);
    }
}

/* The rings are finest at their centre, which for an orthographic view is best in the middle of the picture. */
static void centre_fan_in_view(const tr_scenery_job *job, double level, uniforms *own)
{
    const tr_view *view = &job->shot->view;
    double depth = view->axes.forward.y != 0 ? tr_clamp(level / view->axes.forward.y, 0, view->far) : 0;
    tr_to_floats((tr_vec3){view->axes.forward.x * depth, view->axes.forward.z * depth, 0}, own->fan_centre);
    own->ring_scale = (float)view->height;
    own->pixel_growth = (float)job->pass->pixel_size;
}

static uniforms uniforms_for(const tr_scenery_job *job, tr_node node)
{
    const tr_water *water = tr_node_water(job->world, node);
    const tr_material *material = tr_node_material(job->world, node);
    tr_vec3 middle = tr_sub(tr_node_world_position(job->world, node), job->shot->view.eye);
    uniforms own = {.rings = (float)FANS[job->shot->quality].rings,
                    .sector_angle = (float)(2 * TR_PI / FANS[job->shot->quality].sectors),
                    .ring_scale = (float)(3 * tr_max(fabs(middle.y), 0.7 + water->waves)),
                    .radius = (float)water->radius,
                    .murkiness = material->linear[TR_DIFFUSE][3],
                    .pixel_growth = (float)job->pass->pixel_growth};
    if (job->shot->view.height > 0)
        centre_fan_in_view(job, middle.y, &own);
    tr_to_floats(middle, own.middle);
    bool is_colored = tr_material_gives(&material->values, TR_DIFFUSE);
    tr_to_floats(is_colored ? tr_from_floats(material->linear[TR_DIFFUSE]) : USUAL_DEPTHS, own.depths);
    set_waves(job, water, &own);
    set_wakes(job, node, &own);
    return own;
}

static void use(tr_scenery_job *job, const uniforms *own, unsigned switches)
{
    bool is_fine = job->shot->quality == TR_HIGH_QUALITY;
    unsigned features = is_fine ? job->features | FINE : job->features & ~(unsigned)(TR_LOCAL_LIGHTS | TR_PER_PIXEL);
    tr_draw_context_set_block(job->context, TR_OWN_BLOCK, own, sizeof *own);
    tr_use_shader(&job->context->programs, &SHADER, features | switches);
    job->counts.draws++;
}

static void draw_surface(tr_scenery_job *job, tr_node node, bool from_beneath)
{
    uniforms own = uniforms_for(job, node);
    sector_range sectors = sectors_in_view(job->shot, FANS[job->shot->quality].sectors);
    own.first_sector = (float)sectors.first;
    use(job, &own,
        (own.radius > 0 ? DISC : 0U) | (own.wake_count > 0 && job->shot->quality == TR_LOW_QUALITY ? WAKE : 0U) |
            (from_beneath ? BENEATH : 0U));
    tr_set_draw_state((tr_draw_state){0});
    int triangles = 2 * sectors.count * FANS[job->shot->quality].rings;
    glDrawElements(GL_TRIANGLES, 3 * triangles, GL_UNSIGNED_INT, NULL);
    job->counts.triangles += (size_t)triangles;
}

/* Dims all that an eye under water sees. */
static void draw_murk(tr_scenery_job *job, tr_node node)
{
    uniforms own = uniforms_for(job, node);
    use(job, &own, MURK);
    tr_set_draw_state((tr_draw_state){TR_DEPTH_OFF});
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void set_up(state *own, const tr_shot *shot)
{
    tr_copy_frame(&own->frame, false, COPY_UNIT);
    glActiveTexture(GL_TEXTURE0 + RIPPLE_UNIT);
    if (!own->ripples)
        own->ripples = tr_make_ripple_texture();
    glBindTexture(GL_TEXTURE_2D, own->ripples);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    shot->quality == TR_HIGH_QUALITY ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    bind_fan(&own->fans[shot->quality], FANS[shot->quality].rings, FANS[shot->quality].sectors);
}

static tr_node water_around_eye(const tr_scenery_job *job)
{
    tr_vec3 eye = job->shot->view.eye;
    tr_water_spot uv = tr_world_water_at(job->world, eye.x, eye.z);
    return eye.y < uv.height && tr_view_shows(&job->shot->view, job->world, uv.node) ? uv.node : TR_WORLD;
}

static void draw(void *own, tr_scenery_job *job)
{
    tr_node around = water_around_eye(job);
    if (around) {
        set_up(own, job->shot);
        draw_murk(job, around);
        draw_surface(job, around, true);
        return;
    }
    bool is_set_up = false;
    TR_EACH (node, *tr_world_scenery(job->world)) {
        if (!is_in_view(job, *node))
            continue;
        if (!is_set_up)
            set_up(own, job->shot);
        is_set_up = true;
        draw_surface(job, *node, false);
    }
}

static void free_state(void *context, const tr_job_system *job_system)
{
    state *own = context;
    tr_target_free(&own->frame);
    glDeleteTextures(1, &own->ripples);
    for (size_t i = 0; i < TR_COUNT(own->fans); i++) {
        glDeleteVertexArrays(1, &own->fans[i].vertex_array);
        glDeleteBuffers(1, &own->fans[i].indices);
    }
}

const tr_scenery_layer TR_WATER_LAYER = {sizeof(state), .draw = draw, .free = free_state};
