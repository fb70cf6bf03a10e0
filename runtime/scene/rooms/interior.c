/* Builds rooms, doors, windows, stairs and ramps from cubes, and cuts openings in walls. */
#include "scene/rooms/interior.h"

#include "base/text.h"
#include "scene/components/material.h"
#include "scene/components/name.h"
#include "scene/components/solid.h"
#include "scene/components/tag.h"
#include "scene/query.h"
#include "scene/transform.h"

#include <string.h>

static const char SLAB_TAG[] = "room:slab", DOOR_TAG[] = "door";
static const double SLIVER = 1e-6, COMFORTABLE_RISE = 0.18;
static const tr_color WOOD = {0.55, 0.36, 0.22, 1}, BRASS = {0.85, 0.7, 0.3, 1}, GLASS = {0.65, 0.82, 0.92, 0.3};

static bool check_room_for(const tr_world *world, size_t count, tr_error *err)
{
    return tr_world_object_count(world) + count <= TR_MAX_OBJECTS ||
           tr_fail(err, TR_LIMIT, "a world holds at most %d objects", TR_MAX_OBJECTS);
}

bool tr_check_room_to_build(const tr_world *world, tr_error *err)
{
    return check_room_for(world, TR_MAX_STEPS + 1, err);
}

static char *sanitize_name(const char *name)
{
    char *sanitized = tr_copy_text(name);
    for (char *c = sanitized; *c; c++)
        if ((unsigned char)*c <= ' ' || *c == '/')
            *c = '_';
    char *prefixed = tr_format("_%s", sanitized);
    tr_error why;
    if (strlen(sanitized) > TR_MAX_NAME - 16 || !tr_check_name(sanitized, &why))
        tr_replace_text(&sanitized,
                        strlen(sanitized) <= TR_MAX_NAME - 16 && tr_check_name(prefixed, &why) ? prefixed : "part");
    free(prefixed);
    return sanitized;
}

static char *numbered(const char *name, unsigned number)
{
    return number > 1 ? tr_format("%s_%u", name, number) : tr_copy_text(name);
}

static bool is_taken(const tr_world *world, tr_node parent, const char *name, unsigned number)
{
    char *candidate = numbered(name, number);
    bool taken = tr_find_child(world, parent, candidate) != TR_WORLD;
    free(candidate);
    return taken;
}

/* Finds an unused number for the name by exponential search, since a file may hold thousands of chairs. */
static char *free_name(const tr_world *world, tr_node parent, const char *wanted)
{
    char *name = sanitize_name(wanted);
    unsigned taken = 0, vacant = 1;
    for (; is_taken(world, parent, name, vacant); vacant *= 2)
        taken = vacant;
    while (vacant - taken > 1) {
        unsigned middle = (taken + vacant) / 2;
        *(is_taken(world, parent, name, middle) ? &taken : &vacant) = middle;
    }
    char *result = numbered(name, vacant);
    free(name);
    return result;
}

static tr_node add_node(tr_world *world, tr_node parent, const char *wanted, tr_mesh *mesh, tr_vec3 at)
{
    tr_error err;
    tr_node node = tr_node_create(world, mesh ? TR_SHAPE : TR_GROUP, mesh, &err);
    TR_REQUIRE(node);
    tr_mesh_release(mesh);
    char *name = wanted ? free_name(world, parent, wanted) : NULL;
    tr_node_place(world, node, parent, name);
    free(name);
    tr_node_set_position(world, node, at);
    return node;
}

tr_node tr_add_group(tr_world *world, tr_node parent, const char *name, tr_vec3 at)
{
    return add_node(world, parent, name, NULL, at);
}

tr_node tr_add_block(tr_world *world, tr_node parent, const char *name, tr_box box)
{
    tr_vec3 size = tr_sub(box.max, box.min);
    tr_primitive cube = {TR_CUBE, {tr_max(size.x, SLIVER), tr_max(size.y, SLIVER), tr_max(size.z, SLIVER)}};
    return add_node(world, parent, name, tr_mesh_from_primitive(tr_world_meshes(world), &cube), tr_box_centre(box));
}

tr_node tr_add_surface(tr_world *world, tr_node parent, const char *name, tr_geometry *geometry)
{
    tr_geometry_shade(geometry, false);
    tr_geometry_finish(geometry);
    return add_node(world, parent, name, tr_mesh_from_geometry(tr_world_meshes(world), geometry), TR_ZERO);
}

void tr_add_slab(tr_world *world, tr_node parent, tr_box box)
{
    tr_vec3 size = tr_sub(box.max, box.min);
    if (size.x < SLIVER || size.y < SLIVER)
        return;
    tr_node slab = tr_add_block(world, parent, NULL, box);
    tr_node_set_tags(world, slab, SLAB_TAG);
    /* Once a metre, so that a texture keeps its scale however the wall is cut. */
    tr_node_set_material_field(world, slab, TR_TILE, (double[]){tr_min(size.x, 1e6), tr_min(size.y, 1e6)});
}

void tr_paint(tr_world *world, tr_node node, tr_color color)
{
    tr_node_set_material_field(world, node, TR_DIFFUSE, &color);
}

/* The floor hangs below 0 and the rest stops as far short of the height, so stacked rooms share no visible face. */
void tr_build_room(tr_world *world, tr_node room, tr_vec3 size, double thickness)
{
    double x = size.x / 2, z = size.z / 2, t = thickness, top = size.y - t / 2;
    const struct {
        const char *name;
        tr_vec3 at;
        tr_angles facing; /* into the room */
        tr_box box;
    } sides[] = {
        {"floor", {0, 0, 0}, {.pitch = -90}, {{-x, -z, -t / 2}, {x, z, 0}}},
        {"ceiling", {0, size.y - t, 0}, {.pitch = 90}, {{t - x, t - z, -t / 2}, {x - t, z - t, 0}}},
        {"north", {0, 0, t - z}, {.yaw = 0}, {{-x, 0, -t}, {x, top, 0}}},
        {"south", {0, 0, z - t}, {.yaw = 180}, {{-x, 0, -t}, {x, top, 0}}},
        {"east", {x - t, 0, 0}, {.yaw = -90}, {{t - z, 0, -t}, {z - t, top, 0}}},
        {"west", {t - x, 0, 0}, {.yaw = 90}, {{t - z, 0, -t}, {z - t, top, 0}}},
    };
    for (size_t i = 0; i < TR_COUNT(sides); i++) {
        tr_node side = tr_add_group(world, room, sides[i].name, sides[i].at);
        tr_node_set_angles(world, side, sides[i].facing);
        tr_add_slab(world, side, sides[i].box);
    }
}

/* Lines the opening, and gives the width of its bars. */
static double add_frame(tr_world *world, tr_node parent, tr_vec3 size, bool has_sill)
{
    double x = size.x / 2, y = size.y, z = size.z / 2, bar = tr_min(0.05, tr_min(size.x, size.y) / 8);
    tr_node frame = tr_add_group(world, parent, "frame", TR_ZERO);
    tr_add_block(world, frame, NULL, (tr_box){{-x, 0, -z}, {bar - x, y, z}});
    tr_add_block(world, frame, NULL, (tr_box){{x - bar, 0, -z}, {x, y, z}});
    tr_add_block(world, frame, NULL, (tr_box){{bar - x, y - bar, -z}, {x - bar, y, z}});
    if (has_sill)
        tr_add_block(world, frame, NULL, (tr_box){{bar - x, 0, -z}, {x - bar, bar, z}});
    return bar;
}

void tr_build_door(tr_world *world, tr_node door, tr_vec3 size)
{
    double bar = add_frame(world, door, size, false), width = size.x - 2 * bar;
    tr_node leaf = tr_add_group(world, door, "leaf", (tr_vec3){-width / 2, 0, 0});
    tr_add_block(world, leaf, "panel", (tr_box){{0, 0, -bar / 2}, {width, size.y - bar, bar / 2}});
    tr_box handle = tr_box_around((tr_vec3){width - 2.5 * bar, size.y * 0.45, 0}, (tr_vec3){bar / 3, bar * 2, bar});
    tr_paint(world, tr_add_block(world, leaf, "handle", handle), BRASS);
    tr_paint(world, door, WOOD);
    tr_node_set_tags(world, door, DOOR_TAG);
}

void tr_build_window(tr_world *world, tr_node window, tr_vec3 size)
{
    double bar = add_frame(world, window, size, true), x = size.x / 2 - bar;
    tr_paint(world, tr_add_block(world, window, "pane", (tr_box){{-x, bar, -0.005}, {x, size.y - bar, 0.005}}), GLASS);
}

void tr_build_stairs(tr_world *world, tr_node stairs, tr_vec3 size, int steps)
{
    steps = steps ? steps : (int)tr_clamp(ceil(size.y / COMFORTABLE_RISE - SLIVER), 1, TR_MAX_STEPS);
    for (int i = 1; i <= steps; i++) {
        char *name = tr_format("step%d", i);
        tr_add_block(
            world, stairs, name,
            (tr_box){{-size.x / 2, 0, size.z * (i - 1) / steps}, {size.x / 2, size.y * i / steps, size.z * i / steps}});
        free(name);
    }
}

void tr_build_ramp(tr_world *world, tr_node ramp, tr_vec3 size)
{
    static const tr_vec3 corners[] = {{-0.5, 0, 0}, {0.5, 0, 0}, {-0.5, 0, 1}, {0.5, 0, 1}, {-0.5, 1, 1}, {0.5, 1, 1}};
    static const uint32_t faces[][3] = {{0, 4, 5}, {0, 5, 1}, {0, 1, 3}, {0, 3, 2},
                                        {2, 3, 5}, {2, 5, 4}, {0, 2, 4}, {1, 5, 3}};
    tr_geometry *wedge = tr_geometry_create();
    for (size_t i = 0; i < TR_COUNT(corners); i++)
        tr_geometry_add_vertex(wedge, tr_mul(corners[i], size), TR_AXIS_Y, corners[i].x + 0.5, corners[i].z);
    for (size_t i = 0; i < TR_COUNT(faces); i++)
        tr_geometry_add_triangle(wedge, faces[i][0], faces[i][1], faces[i][2]);
    tr_add_surface(world, ramp, "slope", wedge);
}

/* A door is known by its children's names and not by its tag, which a script may replace. */
tr_node tr_door_leaf(const tr_world *world, tr_node node)
{
    for (; node; node = tr_node_parent(world, node)) {
        tr_node leaf = tr_find_child(world, node, "leaf");
        if (leaf && tr_find_child(world, leaf, "panel"))
            return leaf;
    }
    return TR_WORLD;
}

/* Both boxes are in the frame of the slab's parent. */
typedef struct {
    tr_node slab;
    tr_box bounds, hole;
} slab_cut;

static bool plan_cut(const tr_world *world, tr_node opening, tr_box box, slab_cut *cut)
{
    tr_affine frame = tr_node_parent_frame(world, cut->slab), between, to_world = tr_node_transform(world, opening);
    double alike = tr_dot(tr_node_world_axes(world, opening).forward, tr_node_world_axes(world, cut->slab).forward);
    if (fabs(alike) < 0.99 || !tr_affine_within(&frame, &to_world, &between))
        return false;
    tr_box hole = tr_box_transformed(box, &between);
    tr_box bounds =
        tr_box_around(tr_node_pose(world, cut->slab)->position, tr_box_half(tr_node_mesh(world, cut->slab)->bounds));
    cut->bounds = bounds;
    cut->hole = (tr_box){{tr_max(hole.min.x, bounds.min.x), tr_max(hole.min.y, bounds.min.y), bounds.min.z},
                         {tr_min(hole.max.x, bounds.max.x), tr_min(hole.max.y, bounds.max.y), bounds.max.z}};
    return cut->hole.max.x - cut->hole.min.x > SLIVER && cut->hole.max.y - cut->hole.min.y > SLIVER &&
           hole.min.z < bounds.max.z + SLIVER && hole.max.z > bounds.min.z - SLIVER;
}

static void make_cut(tr_world *world, const slab_cut *cut)
{
    tr_node wall = tr_node_parent(world, cut->slab);
    tr_box left = cut->bounds, right = cut->bounds, below = cut->hole, above = cut->hole;
    left.max.x = cut->hole.min.x;
    right.min.x = cut->hole.max.x;
    below.min.y = cut->bounds.min.y;
    below.max.y = cut->hole.min.y;
    above.min.y = cut->hole.max.y;
    above.max.y = cut->bounds.max.y;
    tr_node_delete(world, cut->slab);
    tr_add_slab(world, wall, left);
    tr_add_slab(world, wall, right);
    tr_add_slab(world, wall, below);
    tr_add_slab(world, wall, above);
}

static bool may_cut(const tr_world *world, tr_node within, tr_node drawable)
{
    return tr_node_has_tag(world, drawable, SLAB_TAG) && tr_node_mesh(world, drawable) &&
           !tr_node_first_child(world, drawable) && !tr_node_owned_root(world, drawable) &&
           (!within || tr_node_contains(world, within, drawable));
}

static int compare_slots(const void *a, const void *b)
{
    return (int)tr_node_slot(*(const tr_node *)a) - (int)tr_node_slot(*(const tr_node *)b);
}

bool tr_cut_opening(tr_world *world, tr_node within, tr_node opening, tr_vec3 size, size_t *cut, tr_error *err)
{
    tr_box box = {{-size.x / 2, 0, -size.z / 2}, {size.x / 2, size.y, size.z / 2}};
    tr_affine to_world = tr_node_transform(world, opening);
    tr_region region = tr_region_from_box(tr_box_transformed(box, &to_world));
    tr_nodes near = {0};
    tr_find_drawables(world, &region, &near);
    if (near.count)
        qsort(near.items, near.count, sizeof *near.items, compare_slots);
    TR_ARRAY(slab_cut) cuts = {0};
    TR_EACH (drawable, near) {
        slab_cut planned = {*drawable};
        if (may_cut(world, within, *drawable) && plan_cut(world, opening, box, &planned))
            TR_PUSH(cuts, planned);
    }
    bool ok = check_room_for(world, 3 * cuts.count, err);
    for (size_t i = 0; ok && i < cuts.count; i++)
        make_cut(world, &cuts.items[i]);
    *cut = cuts.count;
    free(cuts.items);
    free(near.items);
    return ok;
}
