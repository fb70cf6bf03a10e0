/* The layer that draws rain and snow around the viewer. Nothing is stored: each drop follows from the clock. */
#include "render/gpu/state.h"
#include "render/outdoors/scenery.h"
#include "scene/blend.h"
#include "scene/outdoors/outdoors.h"

enum { SNOW = TR_FIRST_SWITCH, ROOF_TEXELS = 256 };

/* The map of what gives shelter is this wide, and reaches this far above the eye. */
static const double ROOF_SIDE = 48, ROOF_REACH = 300;
/* Drops fall through their box about this many times in a cycle, as in the shader. */
static const double FALLS_IN_CYCLE = 8;
/* Few are near, but those are most of what is seen, so they get a small box of their own. */
static const double BOX_SIDES[] = {32, 10};

static const char VERTEX_SOURCE[] = {
#include "shaders/weather.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/weather.frag.glsl.inc"
};
static const tr_shader SHADER = {VERTEX_SOURCE, FRAGMENT_SOURCE, {"roofMap"}, {"SNOW"}};

typedef struct {
    unsigned features;
    double most;    /* in a box */
    double speed;   /* downwards */
    double shutter; /* the seconds of its path that its streak shows */
    double radius, opacity, brightness;
} fall;

static const fall RAINFALL = {0, 10000, 8, 0.04, 0.002, 0.6, 1.5}, SNOWFALL = {SNOW, 12000, 1.1, 0.004, 0.012, 1, 1.5};

typedef struct {
    float eye_in_box[4];  /* from 0 to 1; and the box's side */
    float blown[4];       /* during one fall, in sides; and the share of the cycle that has passed */
    float streak[4];      /* from its middle to an end; and its radius */
    float roof_window[4]; /* the eye's place in the map; the map's width, and its depth */
    float pixel_angle, seed, opacity, brightness;
} weather_uniforms;

typedef struct {
    GLuint no_vertices;
    tr_target roofs;
    tr_draw_list shelters;
    tr_vec3 middle; /* of the map, from the eye */
} weather_state;

static const tr_sky *sky_with_weather(const tr_world *world)
{
    tr_node node = tr_world_sky(world);
    const tr_sky *sky = node ? tr_node_sky(world, node) : NULL;
    return sky && (sky->rain > 0 || sky->snow > 0) ? sky : NULL;
}

/* Draws the shapes around the eye from straight above, with north at the top. */
static void map_roofs(void *data, tr_scenery_job *job)
{
    if (!sky_with_weather(job->world))
        return;
    weather_state *state = data;
    job->blends = true;
    if (!state->no_vertices)
        glGenVertexArrays(1, &state->no_vertices);
    if (!tr_target_prepare(&state->roofs, (tr_target_format){ROOF_TEXELS, ROOF_TEXELS, .depth = GL_DEPTH_COMPONENT32F},
                           NULL))
        return;
    const tr_view *view = &job->shot->view;
    double texel = ROOF_SIDE / ROOF_TEXELS, half = ROOF_SIDE / 2, range = ROOF_REACH + half;
    state->middle = (tr_vec3){-remainder(view->eye.x, texel), 0, -remainder(view->eye.z, texel)};
    tr_region column = {view->eye,
                        {{{1, 0, 0}, half},
                         {{-1, 0, 0}, half},
                         {{0, 0, 1}, half},
                         {{0, 0, -1}, half},
                         {{0, 1, 0}, half},
                         {{0, -1, 0}, ROOF_REACH}},
                        6};
    tr_pass pass = {column, .pixel_size = texel, .merge_small = job->pass->merge_small, .casters_only = true,
                    .user = view->user};
    tr_draw_list_gather(&state->shelters, job->world, &pass);

    tr_pass_uniforms uniforms = {0};
    tr_matrix_set_row(uniforms.to_clip, 0, (tr_vec3){1 / half, 0, 0}, -state->middle.x / half);
    tr_matrix_set_row(uniforms.to_clip, 1, (tr_vec3){0, 0, -1 / half}, state->middle.z / half);
    tr_matrix_set_row(uniforms.to_clip, 2, (tr_vec3){0, -2 / range, 0}, 1 - 2 * half / range);
    tr_matrix_set_row(uniforms.to_clip, 3, TR_ZERO, 1);
    tr_draw_context_set_block(job->context, TR_PASS_BLOCK, &uniforms, sizeof uniforms);
    tr_begin_pass(&(tr_render_pass){&state->roofs, .clears_depth = true});
    tr_draw_context_draw(job->context, &state->shelters, TR_DEPTH_ONLY, (float[]){0, 1, 0, 0});
}

static double share_of(double value)
{
    return value - floor(value);
}

static void draw_box(const weather_state *state, tr_scenery_job *job, const fall *kind, double amount, double side)
{
    const tr_view *view = &job->shot->view;
    tr_vec3 wind = tr_world_wind(job->world), eye = tr_scale(view->eye, 1 / side);
    wind.y = 0;
    weather_uniforms own = {
        .eye_in_box = {(float)share_of(eye.x), (float)share_of(eye.y), (float)share_of(eye.z), (float)side},
        .blown[3] = (float)share_of(tr_blend_time(job->world) * kind->speed / (side * FALLS_IN_CYCLE)),
        .streak[3] = (float)kind->radius,
        .roof_window = {(float)(0.5 - state->middle.x / ROOF_SIDE), (float)(0.5 + state->middle.z / ROOF_SIDE),
                        (float)ROOF_SIDE, (float)(ROOF_REACH + ROOF_SIDE / 2)},
        .pixel_angle = (float)(2 * tr_view_slope(view) / job->shot->height),
        .seed = (float)(side * kind->most),
        .opacity = (float)kind->opacity,
        .brightness = (float)kind->brightness};
    tr_to_floats(tr_scale(wind, 1 / kind->speed), own.blown);
    tr_to_floats(tr_scale(tr_add_scaled(wind, TR_AXIS_Y, -kind->speed), kind->shutter / 2), own.streak);
    tr_draw_context_set_block(job->context, TR_OWN_BLOCK, &own, sizeof own);
    tr_use_shader(&job->context->programs, &SHADER, TR_ATMOSPHERE | (job->features & TR_ORTHO) | kind->features);
    glDrawArrays(GL_TRIANGLES, 0, 6 * (GLsizei)ceil(kind->most * amount));
    job->counts.draws++;
}

static void draw_weather(void *data, tr_scenery_job *job)
{
    const tr_sky *sky = sky_with_weather(job->world);
    if (!sky)
        return;
    const weather_state *state = data;
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    glBindTexture(GL_TEXTURE_2D, state->roofs.depth);
    glBindVertexArray(state->no_vertices);
    tr_set_draw_state((tr_draw_state){TR_DEPTH_TEST, TR_BLEND_PREMULTIPLIED});
    for (size_t i = 0; i < TR_COUNT(BOX_SIDES); i++) {
        if (sky->rain > 0)
            draw_box(state, job, &RAINFALL, sky->rain, BOX_SIDES[i]);
        if (sky->snow > 0)
            draw_box(state, job, &SNOWFALL, sky->snow, BOX_SIDES[i]);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
}

static void free_weather(void *data, const tr_job_system *job_system)
{
    weather_state *state = data;
    glDeleteVertexArrays(1, &state->no_vertices);
    tr_target_free(&state->roofs);
    tr_draw_list_free(&state->shelters);
}

const tr_scenery_layer TR_WEATHER_LAYER = {sizeof(weather_state), .prepare = map_roofs, .blend = draw_weather,
                                           .free = free_weather};
