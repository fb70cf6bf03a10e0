/* Generates the meshes of spruces and birches. */
#include "render/outdoors/tree_shape.h"

#include "base/vector.h"
#include "land/noise.h"
#include "render/outdoors/tree_texture.h"

/* Between one branch and the next, so that none lies over another. */
static const double GOLDEN_ANGLE = 2.39996;
/* The trunk goes this far into the ground, for slopes. */
static const double ROOT_DEPTH = 0.05;
static const double BARK_REPEATS = 6;

typedef struct {
    tr_tree_mesh *mesh;
    uint64_t random;
    double reach;
} builder;

typedef struct {
    tr_vec3 centre;
    double radius, openness;
} joint;

static double between(builder *b, double low, double high)
{
    return low + (high - low) * tr_next_random(&b->random);
}

static tr_vec3 unit(tr_vec3 v)
{
    return tr_normalize(&v) ? v : TR_AXIS_Y;
}

static tr_vec3 heading(double angle)
{
    return (tr_vec3){cos(angle), 0, sin(angle)};
}

static tr_vec3 raised(tr_vec3 point, double height)
{
    return tr_add_scaled(point, TR_AXIS_Y, height);
}

static float across_swatch(tr_tree_swatch swatch, double share)
{
    return (float)((swatch + 0.02 + 0.96 * share) / TR_TREE_SWATCHES);
}

static void add_vertex(builder *b, tr_vec3 position, tr_vec3 normal, tr_tree_vertex vertex)
{
    double squeeze = tr_min(0.98 * b->reach / hypot(position.x, position.z), 1);
    tr_to_floats((tr_vec3){position.x * squeeze, tr_min(position.y, 1), position.z * squeeze}, vertex.position);
    tr_to_floats(unit(normal), vertex.normal);
    TR_PUSH(b->mesh->vertices, vertex);
}

/* Joins the latest vertices, which were added row by row. */
static void weave(builder *b, int rows, int columns)
{
    int first = (int)b->mesh->vertices.count - rows * columns;
    TR_REQUIRE(b->mesh->vertices.count < UINT16_MAX);
    for (int row = 0; row < rows - 1; row++)
        for (int column = 0; column < columns - 1; column++) {
            const int corners[] = {0, 1, columns, 1, columns + 1, columns};
            for (size_t i = 0; i < TR_COUNT(corners); i++)
                TR_PUSH(b->mesh->indices, (uint16_t)(first + row * columns + column + corners[i]));
        }
}

static void add_limb(builder *b, const joint *joints, int count, int sides, tr_tree_swatch bark)
{
    tr_vec3 along = unit(tr_sub(joints[count - 1].centre, joints[0].centre));
    tr_vec3 right = unit(tr_cross(along, (tr_vec3){0.6, 0, 0.8})), front = tr_cross(along, right);
    double length = between(b, 0, 1);
    for (int i = 0; i < count; i++) {
        length += i ? tr_distance(joints[i].centre, joints[i - 1].centre) : 0;
        for (int side = 0; side <= sides; side++) {
            tr_vec3 round = heading(2 * TR_PI * side / sides);
            tr_vec3 out = tr_add_scaled(tr_scale(right, round.x), front, round.z);
            add_vertex(
                b, tr_add_scaled(joints[i].centre, out, joints[i].radius), out,
                (tr_tree_vertex){.uv = {across_swatch(bark, (double)side / sides), (float)(length * BARK_REPEATS)},
                                 .openness = (float)joints[i].openness});
        }
    }
    weave(b, count, sides + 1);
}

/* A ridge with a flap hanging to each side. It sags from the trunk, and lifts again at its tip. */
static void add_bough(builder *b, double height, double angle, double length, double slope)
{
    tr_vec3 out = heading(angle), aside = heading(angle + TR_PI / 2);
    double width = (0.36 * length + 0.004) * between(b, 0.9, 1.2), light = between(b, 0.8, 1.15);
    double hang[] = {between(b, 0.6, 1.25), 0, between(b, 0.6, 1.25)}, sag = between(b, 0.06, 0.16);
    for (int row = 0; row < 3; row++) {
        /* It follows the outline of its needles, since clear pixels cost as much as the rest. */
        double share = row / 2.0, taper = row == 1 ? 1 : 0.3;
        tr_vec3 ridge = raised(tr_scale(out, share * length), height + length * (slope * share - (row == 1) * sag));
        for (int side = -1; side <= 1; side++) {
            tr_vec3 flap = raised(tr_scale(aside, side * cos(hang[side + 1])), -sin(hang[side + 1]));
            double openness = light * (0.25 + 0.3 * height + (0.8 - 0.25 * height) * share) * (side ? 0.85 : 1.1);
            add_vertex(b, tr_add_scaled(ridge, flap, width * taper),
                       raised(tr_add_scaled(out, aside, 0.5 * side), side ? 0.45 : 0.9),
                       (tr_tree_vertex){
                           .uv = {across_swatch(TR_NEEDLES, 0.5 + 0.5 * side * taper), (float)(0.01 + 0.98 * share)},
                           .openness = (float)openness,
                           .leafiness = (float)(0.05 + 2 * share * length)});
        }
    }
    weave(b, 3, 3);
}

/* The dead ones below the crown. */
static void add_snags(builder *b, double crown_base)
{
    for (int i = 0; i < 8; i++) {
        tr_vec3 root = {0, between(b, 0.07, crown_base + 0.05), 0};
        tr_vec3 tip =
            raised(tr_add_scaled(root, heading(i * GOLDEN_ANGLE), between(b, 0.03, 0.07)), -between(b, 0, 0.02));
        add_limb(b, (joint[]){{root, 0.0014, 0.5}, {tip, 0.0003, 0.7}}, 2, 3, TR_SPRUCE_BARK);
    }
}

static void shape_spruce(builder *b, double crown_base, double spread)
{
    const joint trunk[] = {{{0, -ROOT_DEPTH, 0}, 0.022, 0.7}, {{0, 0.02, 0}, 0.013, 0.85}, {{0, 0.15, 0}, 0.011, 0.8},
                           {{0, 0.5, 0}, 0.007, 0.4},         {{0, 0.97, 0}, 0.0012, 0.5}, {{0, 1, 0}, 0.0006, 0.5}};
    add_limb(b, trunk, TR_COUNT(trunk), 8, TR_SPRUCE_BARK);
    add_snags(b, crown_base);
    double angle = 0, height = 0.975;
    while (height > crown_base) {
        double depth = (1 - height) / (1 - crown_base);
        double length = (0.012 + spread * pow(depth, 0.9)) * tr_min(1, 4.2 - 3.5 * depth) * between(b, 0.85, 1.1);
        for (int i = 0; i < (depth < 0.2 ? 4 : 6); i++) {
            angle += GOLDEN_ANGLE + between(b, -0.3, 0.3);
            add_bough(b, height + between(b, -0.008, 0.008), angle, length * between(b, 0.7, 1.15),
                      0.55 - 1.15 * pow(depth, 0.4) + between(b, -0.12, 0.12));
        }
        height -= (0.018 + 0.03 * depth) * between(b, 0.8, 1.25);
    }
}

/* Twigs and their leaves, hanging from a point. */
static void add_spray(builder *b, tr_vec3 root, double size)
{
    tr_vec3 out = unit((tr_vec3){root.x, 0, root.z}), stray = heading(between(b, 0, 2 * TR_PI));
    tr_vec3 along = unit(raised(tr_add_scaled(tr_scale(out, 0.35), stray, 0.6), -between(b, 0.3, 1.4)));
    tr_vec3 aside = unit(tr_cross(along, raised(heading(between(b, 0, 2 * TR_PI)), 0.6)));
    double light = between(b, 0.8, 1.15);
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 2; column++) {
            tr_vec3 at =
                tr_add_scaled(tr_add_scaled(root, along, (row - 0.15) * size), aside, (column - 0.5) * 0.6 * size);
            tr_vec3 in_crown = {at.x / 0.18, (at.y - 0.58) / 0.38, at.z / 0.18};
            add_vertex(b, at, raised(tr_add_scaled(unit(in_crown), stray, 0.4), 0.5),
                       (tr_tree_vertex){.uv = {across_swatch(TR_LEAVES, column), (float)(0.01 + 0.98 * row)},
                                        .openness = (float)(light * tr_min(0.45 + 0.55 * tr_length(in_crown), 1.1)),
                                        .leafiness = row ? 1 : 0.2F});
        }
    weave(b, 2, 2);
}

/* It rises steeply, and arches outward. */
static void add_branch(builder *b, joint root, double angle, double reach, double rise)
{
    joint joints[4];
    for (int i = 0; i < 4; i++) {
        double share = i / 3.0;
        tr_vec3 out = tr_scale(heading(angle + between(b, -0.2, 0.2)), reach * share * (0.7 + 0.3 * share));
        joints[i] = (joint){raised(tr_add(root.centre, out), rise * share * (1.45 - 0.45 * share)),
                            0.42 * root.radius * (1 - share) + 0.0004, 0.7 * (1 - share) * (1 - share) + 0.08};
    }
    add_limb(b, joints, 4, 3, TR_BIRCH_BARK);
    for (int i = 0, sprays = 4 + (int)(reach * 30); i < sprays; i++) {
        double place = 2.999 - 2.0 * i / sprays;
        int last = (int)place;
        add_spray(b, tr_mix(joints[last].centre, joints[last + 1].centre, place - last), between(b, 0.1, 0.16));
    }
}

/* The trunk is straight at its foot, where walkers meet it. */
static joint birch_trunk_at(double height, double bend)
{
    double wander = 0.016 * tr_clamp(height * 3 - 0.15, 0, 1);
    return (joint){{wander * sin(bend + 7 * height), height, wander * cos(2 * bend + 5 * height)},
                   0.0105 * (1 - height) + 0.05 * tr_max(0.03 - height, 0),
                   tr_clamp(0.2 + 14 * height, 0.1, 1)};
}

static void shape_birch(builder *b, double crown_base, double spread)
{
    static const double heights[] = {-ROOT_DEPTH, 0, 0.03, 0.08, 0.2, 0.32, 0.44, 0.56, 0.7, 0.83, 0.96};
    enum { BRANCHES = 20 };
    double bend = between(b, 0, 2 * TR_PI);
    joint trunk[TR_COUNT(heights)];
    for (size_t i = 0; i < TR_COUNT(heights); i++)
        trunk[i] = birch_trunk_at(heights[i], bend);
    add_limb(b, trunk, TR_COUNT(trunk), 8, TR_BIRCH_BARK);
    for (int i = 0; i < BRANCHES; i++) {
        double share = i / (BRANCHES - 1.0), height = crown_base + (0.9 - crown_base) * share;
        double reach = spread * tr_min(0.7 + 1.5 * share, 1.45 * (1.12 - share)) * between(b, 0.65, 1.1);
        add_branch(b, birch_trunk_at(height, bend), i * GOLDEN_ANGLE + between(b, -0.5, 0.5), reach,
                   tr_min(between(b, 0.12, 0.22), 0.98 - height));
    }
}

void tr_shape_tree(tr_tree_mesh *mesh, int variant)
{
    static const struct {
        double crown_base, spread;
    } habits[TR_TREE_VARIANTS] = {{0.13, 0.19}, {0.2, 0.16},  {0.15, 0.125}, {0.3, 0.15},
                                  {0.25, 0.19}, {0.36, 0.17}, {0.3, 0.14},   {0.42, 0.18}};
    bool is_spruce = variant < TR_TREE_VARIANTS / 2;
    builder b = {mesh, tr_hash_number((uint64_t)variant + 1), is_spruce ? TR_SPRUCE_REACH : TR_BIRCH_REACH};
    (is_spruce ? shape_spruce : shape_birch)(&b, habits[variant].crown_base, habits[variant].spread);
}
