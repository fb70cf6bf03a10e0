/* Particles. Each is worked out afresh from its number and its age, so that any moment can be drawn by anyone. */
#include "render/overlay/quad_batch.h"

#include "scene/blend.h"
#include "scene/components/emitter.h"
#include "scene/components/lifetime.h"
#include "scene/components/trail.h"

enum { MOST_LAYERS = 4, MOST_PARTICLES = 100000 };

/* No particle of any preset gets further from an emitter of scale 1. */
static const double REACH = 16;

/* How much of its way a streak shows. */
static const double STREAK_SECONDS = 0.035;

typedef enum { PUFF, STREAK, FLAKE } particle_form;

/* One kind of particle in a preset. Metres and seconds; a life and a speed are the most that one gets.
 * No life may exceed TR_LONGEST_PARTICLE_LIFE. */
typedef struct {
    particle_form form;
    int count; /* alive at once */
    double life, speed;
    double spread;  /* degrees from the emitter's up */
    double scatter; /* of where it starts */
    double drag, lift;
    double radii[2];    /* young and old */
    double glow;        /* 1 adds its light to what is behind; 0 covers that */
    tr_color shades[3]; /* young, halfway and old */
} layer;

// clang-format off
static const layer PRESETS[][MOST_LAYERS] = {
    [TR_EXPLOSION] = {
        {PUFF, 36, 2, 6, 180, 0.3, 3, 1.8, {0.5, 1.5}, 0, {{0.2, 0.15, 0.1, 0}, {0.2, 0.19, 0.18, 0.55}, {0.4, 0.4, 0.4, 0}}},
        {PUFF, 60, 0.85, 10, 180, 0.2, 5, 2, {0.7, 1.15}, 0.45, {{1, 0.9, 0.5, 0.9}, {1, 0.4, 0.05, 0.8}, {0.4, 0.05, 0, 0}}},
        {STREAK, 50, 1.2, 17, 180, 0.1, 1.6, -9.81, {0.07, 0.04}, 0.4, {{1, 1, 0.8, 1}, {1, 0.7, 0.2, 1}, {1, 0.3, 0, 0}}}},
    [TR_SPARKS] = {
        {STREAK, 70, 1, 7, 100, 0.02, 1.2, -9.81, {0.035, 0.02}, 0.4, {{1, 1, 0.85, 1}, {1, 0.75, 0.25, 1}, {1, 0.3, 0, 0}}},
        {PUFF, 3, 0.2, 0, 0, 0.05, 1, 0, {0.3, 0.7}, 0.8, {{1, 1, 0.9, 1}, {1, 0.8, 0.4, 0.5}, {1, 0.5, 0, 0}}}},
    [TR_CONFETTI] = {
        {FLAKE, 260, 4, 15, 35, 0.1, 2.6, -3, {0.07, 0.07}, 0, {{1, 1, 1, 1}, {1, 1, 1, 4}, {1, 1, 1, 0}}}},
    [TR_FIRE] = {
        {PUFF, 80, 1.1, 0.8, 25, 0.3, 1, 3, {0.45, 0.12}, 0.55, {{1, 0.75, 0.25, 0.6}, {1, 0.33, 0.04, 0.6}, {0.6, 0.05, 0, 0}}},
        {STREAK, 10, 1.8, 2, 35, 0.3, 1, 1.5, {0.025, 0.015}, 0.4, {{1, 0.9, 0.5, 1}, {1, 0.6, 0.1, 1}, {1, 0.2, 0, 0}}}},
    [TR_SMOKE] = {
        {PUFF, 60, 4.5, 1.2, 22, 0.15, 0.6, 0.5, {0.3, 1.3}, 0, {{0.4, 0.4, 0.4, 0.5}, {0.55, 0.55, 0.56, 0.25}, {0.7, 0.7, 0.7, 0}}}},
    [TR_FOUNTAIN] = {
        {STREAK, 400, 1.5, 8, 11, 0.05, 0.1, -9.81, {0.04, 0.07}, 0.2, {{0.8, 0.92, 1, 0.8}, {0.55, 0.78, 1, 0.7}, {0.7, 0.85, 1, 0}}}},
};

static const tr_color FLAKE_COLORS[] = {
    {1, 0.25, 0.3, 1}, {1, 0.8, 0.15, 1}, {0.2, 0.8, 0.45, 1}, {0.2, 0.6, 1, 1}, {0.85, 0.4, 1, 1}, {1, 1, 1, 1}};
// clang-format on

typedef struct {
    const tr_quad_batch *batch;
    tr_emitter emitter;
    tr_node node;
    double scale, age, end; /* `age` and `end` count from its start */
    tr_color tint;
    bool is_tinted;
    size_t *room; /* how many more particles this drawing takes */
} source;

typedef struct {
    const layer *layer;
    uint64_t dice;
    double age, share; /* of its life */
    tr_vec3 origin;    /* the emitter's, from the eye, when the particle was born */
    tr_axes axes;
    tr_vec3 start, velocity;
} particle;

/* From 0 up to 1. */
static double roll(uint64_t *dice)
{
    *dice += 0x9e3779b97f4a7c15U;
    return (double)(tr_hash_number(*dice) >> 11) * 0x1p-53;
}

static tr_vec3 direction_within(const tr_axes *axes, double degrees, uint64_t *dice)
{
    double up = 1 - roll(dice) * (1 - cos(tr_radians(degrees))), out = sqrt(tr_max(1 - up * up, 0));
    double around = 2 * TR_PI * roll(dice);
    tr_vec3 level = tr_add_scaled(tr_scale(axes->side, cos(around)), axes->forward, sin(around));
    return tr_add_scaled(tr_scale(axes->up, up), level, out);
}

/* The exact path under a steady pull and a drag in proportion to speed. */
static tr_vec3 position_at(const source *from, const particle *p, double age)
{
    double drag = p->layer->drag, coasted = (1 - exp(-drag * age)) / drag;
    tr_vec3 offset = tr_add_scaled(p->start, p->velocity, coasted);
    offset.y += p->layer->lift * (age - coasted) / drag;
    return tr_add_scaled(p->origin, offset, from->scale);
}

static tr_color shade_of(const source *from, particle *p)
{
    const tr_color *a = &p->layer->shades[p->share >= 0.5], *b = a + 1;
    double share = 2 * p->share - (p->share >= 0.5);
    tr_vec3 rgb = tr_mix((tr_vec3){a->r, a->g, a->b}, (tr_vec3){b->r, b->g, b->b}, share);
    const tr_color *own =
        p->layer->form == FLAKE ? &FLAKE_COLORS[tr_hash_number(p->dice) % TR_COUNT(FLAKE_COLORS)] : NULL;
    if (from->is_tinted)
        own = &from->tint;
    if (own)
        rgb = (tr_vec3){own->r, own->g, own->b};
    return (tr_color){rgb.x, rgb.y, rgb.z, tr_min(a->a + (b->a - a->a) * share, 1) * from->tint.a};
}

static void stretch_along_its_way(const source *from, const particle *p, double radius, tr_affine *frame)
{
    tr_vec3 way = tr_sub(frame->origin, position_at(from, p, tr_max(p->age - STREAK_SECONDS, 0)));
    tr_vec3 sight = tr_view_direction_to(from->batch->view, frame->origin);
    tr_vec3 across = tr_cross(way, sight), along = tr_cross(sight, across);
    if (!tr_normalize(&across) || !tr_normalize(&along))
        return;
    frame->x = tr_scale(across, radius);
    frame->y = tr_scale(along, radius + fabs(tr_dot(way, along)));
}

static void tumble(particle *p, double radius, tr_affine *frame)
{
    tr_vec3 axis = direction_within(&p->axes, 180, &p->dice);
    tr_axes axes = tr_quat_axes(tr_quat_about(axis, (1 + p->age) * (300 + 500 * roll(&p->dice))));
    frame->x = tr_scale(axes.side, radius);
    frame->y = tr_scale(axes.up, 0.6 * radius);
}

static void draw_particle(const source *from, particle *p)
{
    const tr_quad_batch *batch = from->batch;
    const layer *kind = p->layer;
    double radius = (kind->radii[0] + (kind->radii[1] - kind->radii[0]) * p->share) * from->scale;
    radius *= 0.7 + 0.3 * roll(&p->dice);
    tr_affine frame = {tr_scale(batch->view->axes.side, radius), tr_scale(batch->view->axes.up, radius), TR_ZERO,
                       position_at(from, p, p->age)};
    tr_color color = shade_of(from, p);
    if (kind->form == STREAK)
        stretch_along_its_way(from, p, radius, &frame);
    if (kind->form == FLAKE)
        tumble(p, radius, &frame);
    unsigned shading = kind->form == FLAKE ? TR_PLAIN_QUADS : TR_PUFF_QUADS;
    tr_rectangle edges = tr_rectangle_about_origin(1, 1);
    tr_overlay_begin_run(batch->in_world, tr_quad_run_at(batch, shading, frame.origin, p->dice));
    tr_overlay_add_rectangle(batch->in_world, &frame, edges, color, edges, kind->glow, 0);
}

static void launch(const source *from, const layer *kind, uint64_t dice, double born)
{
    double life = kind->life * (0.6 + 0.4 * roll(&dice));
    particle p = {kind, dice, .age = from->age - born, .share = (from->age - born) / life};
    /* A stream stops in time for its last particle to die as the emitter does. */
    if (born < 0 || p.share >= 1 || (born > 0 && born + life > from->end))
        return;
    tr_trail_point then = tr_node_as_it_was(from->batch->world, from->node, from->emitter.since + born);
    p.origin = tr_sub(then.position, from->batch->view->eye);
    p.axes = tr_quat_axes(then.orientation);
    p.start = direction_within(&p.axes, 180, &p.dice);
    p.start = tr_scale(p.start, kind->scatter * roll(&p.dice));
    p.velocity = direction_within(&p.axes, kind->spread, &p.dice);
    p.velocity = tr_scale(p.velocity, kind->speed * (0.3 + 0.7 * sqrt(roll(&p.dice))));
    draw_particle(from, &p);
    --*from->room;
}

static void draw_layer(const source *from, const layer *kind, uint64_t seed)
{
    int count = (int)ceil(kind->count * from->emitter.amount);
    bool is_steady = isinf(tr_preset_seconds((tr_preset)from->emitter.preset));
    for (int i = 0; i < count && *from->room; i++) {
        /* In a stream, each place is taken by a new particle once in every longest life. */
        double phase = (double)i / count, round = is_steady ? floor(from->age / kind->life - phase) : 0;
        uint64_t dice = tr_hash_number(tr_hash_number(seed + (uint64_t)i) + (uint64_t)(round + 1));
        launch(from, kind, dice, is_steady ? (round + phase) * kind->life : 0);
    }
}

static void draw_emitter(source from, tr_node node)
{
    const tr_world *world = from.batch->world;
    tr_affine frame = tr_node_transform(world, node);
    from.emitter = tr_node_emitter(world, node);
    from.scale = tr_largest(tr_stretch_of(&frame));
    from.age = tr_blend_time(world) - from.emitter.since;
    tr_vec3 origin = tr_sub(frame.origin, from.batch->view->eye);
    double reach = REACH * from.scale + tr_node_history_reach(world, node);
    if (!(from.age >= 0 && from.age < 1e15 && tr_length(origin) + reach < TR_DRAWABLE) ||
        !tr_region_touches(from.batch->frustum, origin, tr_scale(TR_ONES, reach)))
        return;
    from.node = node;
    from.end = tr_node_end_time(world, node) - from.emitter.since;
    from.tint = tr_shown_color(world, node);
    from.is_tinted = tr_node_sets_material_field(world, node, TR_DIFFUSE);
    for (int i = 0; i < MOST_LAYERS; i++)
        draw_layer(&from, &PRESETS[from.emitter.preset][i],
                   tr_hash_number((uint64_t)from.emitter.pattern * MOST_LAYERS + (uint64_t)i));
}

void tr_batch_particles(const tr_quad_batch *batch)
{
    size_t room = MOST_PARTICLES;
    TR_EACH (node, *tr_world_emitters(batch->world))
        if (tr_view_shows(batch->view, batch->world, *node))
            draw_emitter((source){.batch = batch, .room = &room}, *node);
}
