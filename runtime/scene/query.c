/* Bounds of objects, and searches of the spatial index and of a shape's triangles. */
#include "scene/query.h"

#include "scene/components/body.h"
#include "scene/components/line.h"
#include "scene/components/rig.h"
#include "scene/outdoors/outdoors.h"
#include "scene/plots/marks.h"
#include "scene/record.h"

static tr_box own_bounds(const tr_world *world, tr_node drawable, const tr_record *record)
{
    const tr_mesh *mesh = record->mesh;
    if (!mesh)
        return tr_record_has(record, TR_BODY_COMPONENT) ? TR_BODY_BOX : tr_sign_box(world, drawable);
    if (tr_record_has(record, TR_RIG_COMPONENT) && tr_geometry_deforms(mesh->geometry))
        return tr_deformed_bounds(mesh->geometry, tr_drawable_deformation(world, drawable));
    return mesh->bounds;
}

tr_oriented_box tr_drawable_box(const tr_world *world, tr_node drawable)
{
    const tr_record *record = tr_record_of(world, drawable);
    /* The commonest case, worked out in place. */
    if (record->mesh && !record->parent &&
        !(record->components & (TR_WITH(TR_MODELLING_COMPONENT) | TR_WITH(TR_RIG_COMPONENT))))
        return (tr_oriented_box){record->mesh->bounds, tr_affine_from_pose(&record->pose)};
    tr_affine frame = tr_node_transform(world, drawable);
    if (tr_record_has(record, TR_MODELLING_COMPONENT)) {
        tr_affine modelling = tr_node_geometry_transform(world, drawable);
        frame = tr_affine_mul(&frame, &modelling);
    }
    return (tr_oriented_box){own_bounds(world, drawable, record), frame};
}

/* Flattened, so that the frame stays in registers: reading it back from memory stalls. */
__attribute__((flatten)) tr_box tr_drawable_aabb(const tr_world *world, tr_node drawable)
{
    tr_oriented_box own = tr_drawable_box(world, drawable);
    return tr_box_transformed(own.box, &own.frame);
}

const tr_index *tr_world_index(const tr_world *world)
{
    return tr_derived_index(world);
}

void tr_find_drawables(const tr_world *world, const tr_region *region, tr_nodes *found)
{
    tr_index_items *slots = &world->derived->found;
    slots->count = 0;
    tr_index_search(tr_derived_index(world), region, slots);
    TR_RESERVE(*found, found->count + slots->count);
    TR_EACH (slot, *slots)
        found->items[found->count++] = tr_handle_at(world, *slot);
}

static tr_box axes_aabb(const tr_world *world, tr_node axes)
{
    tr_affine frame = tr_node_transform(world, axes);
    return tr_box_transformed(tr_axes_bounds(world, axes), &frame);
}

static tr_box plot_aabb(const tr_world *world, tr_node plot)
{
    tr_affine frame = tr_node_transform(world, plot);
    tr_box own = tr_plot_bounds(world, plot);
    return tr_box_is_empty(own) ? own : tr_box_transformed(own, &frame);
}

tr_box tr_node_bounds(const tr_world *world, tr_node node)
{
    /* Any plot further down lies within its axes. */
    tr_box bounds = tr_node_plot(world, node) ? plot_aabb(world, node) : TR_EMPTY_BOX;
    TR_EACH_IN_TREE (drawable, world, node)
        if (tr_is_drawable(world, drawable) && !tr_node_is_render_only(world, drawable))
            bounds = tr_box_join(bounds, tr_drawable_aabb(world, drawable));
        else if (tr_node_kind(world, drawable) == TR_TERRAIN)
            bounds = tr_box_join(bounds, tr_terrain_bounds(world, drawable));
        else if (tr_node_is_axes_in_world(world, drawable))
            bounds = tr_box_join(bounds, axes_aabb(world, drawable));
        else if (tr_node_line(world, drawable))
            bounds = tr_box_join(bounds, tr_line_bounds(world, drawable));
    return tr_box_is_empty(bounds) ? tr_box_around(tr_node_world_position(world, node), TR_ZERO) : bounds;
}

typedef struct {
    tr_node node;
    tr_affine to_root;
} nested_frame;

static bool has_own_geometry(const tr_world *world, tr_node node)
{
    return tr_node_mesh(world, node) || tr_node_model(world, node);
}

/* In the root's frame. Built up from local poses, since the root's own transform may have no inverse. */
static tr_box bounds_within(const tr_world *world, tr_node root)
{
    tr_box bounds = tr_plot_bounds(world, root);
    TR_ARRAY(nested_frame) pending = {0};
    TR_PUSH(pending, (nested_frame){root, TR_IDENTITY});
    while (pending.count) {
        nested_frame at = pending.items[--pending.count];
        const tr_record *record = tr_record_of(world, at.node);
        tr_affine modelling = tr_node_geometry_transform(world, at.node), own = tr_affine_mul(&at.to_root, &modelling);
        if (tr_is_drawable(world, at.node) && !(record->flags & TR_RENDER_ONLY))
            bounds = tr_box_join(bounds, tr_box_transformed(own_bounds(world, at.node, record), &own));
        if (tr_node_is_axes_in_world(world, at.node))
            bounds = tr_box_join(bounds, tr_box_transformed(tr_axes_bounds(world, at.node), &at.to_root));
        const tr_line *line = tr_node_line(world, at.node);
        if (line && !tr_box_is_empty(line->fixed_bounds))
            bounds = tr_box_join(bounds, tr_box_transformed(line->fixed_bounds, &at.to_root));
        TR_EACH_CHILD (child, world, at.node) {
            bool in_model = tr_record_of(world, child)->flags & TR_IN_MODEL;
            tr_affine local = tr_affine_from_pose(tr_node_pose(world, child));
            if (in_model || at.node != root || !has_own_geometry(world, root))
                TR_PUSH(pending, (nested_frame){child, tr_affine_mul(in_model ? &own : &at.to_root, &local)});
        }
    }
    free(pending.items);
    return bounds;
}

double tr_node_extent(const tr_world *world, tr_node node)
{
    tr_box bounds = bounds_within(world, node);
    if (tr_box_is_empty(bounds))
        return 0;
    return tr_largest(tr_abs(tr_mul(tr_sub(bounds.max, bounds.min), tr_node_pose(world, node)->scale)));
}

void tr_node_set_extent(tr_world *world, tr_node node, double extent)
{
    double factor = extent / tr_node_extent(world, node);
    if (!isfinite(factor))
        return;
    if (!has_own_geometry(world, node)) {
        tr_node_set_scale(world, node, tr_scale(tr_node_pose(world, node)->scale, factor));
        return;
    }
    tr_node_set_model_scale(world, node, tr_scale(tr_node_modelling(world, node).scale, factor));
}

bool tr_node_is_collidable(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return (record->mesh || tr_record_has(record, TR_BODY_COMPONENT)) && !(record->flags & TR_RENDER_ONLY);
}

void tr_search_shape(const tr_world *world, tr_node shape, tr_vec3 origin, tr_search_effort effort,
                     tr_triangle_search *search)
{
    const tr_record *record = tr_record_of(world, shape);
    tr_oriented_box own = tr_drawable_box(world, shape);
    own.frame.origin = tr_sub(own.frame.origin, origin);
    if (!(search->bound(search, tr_box_transformed(own.box, &own.frame)) < search->best))
        return;
    tr_geometry *geometry = record->mesh->geometry;
    tr_vec3 stretch = record->mesh->stretch;
    tr_affine frame = {tr_scale(own.frame.x, stretch.x), tr_scale(own.frame.y, stretch.y),
                       tr_scale(own.frame.z, stretch.z), own.frame.origin};
    if (!tr_record_has(record, TR_RIG_COMPONENT) || !tr_geometry_deforms(geometry)) {
        tr_search_geometry(geometry, &frame, effort.triangles, search);
    } else if (geometry->vertices.count > effort.posed_vertices) {
        tr_search_box(&own, search);
    } else {
        tr_morph_vertex *posed = tr_alloc(geometry->vertices.count, sizeof *posed);
        tr_deform(geometry, tr_drawable_deformation(world, shape), posed);
        tr_search_posed(geometry, posed, &frame, search);
        free(posed);
    }
}
