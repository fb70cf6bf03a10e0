/* A line's points, and how they follow objects. */
#include "scene/components/line.h"

#include "scene/component.h"
#include "scene/query.h"

#include <string.h>

static tr_line *line_of(const tr_world *world, tr_node node)
{
    return tr_component_row(world, node, TR_LINE_COMPONENT);
}

static void start_empty(tr_world *world, tr_node node, void *row)
{
    ((tr_line *)row)->fixed_bounds = TR_EMPTY_BOX;
    ((tr_line *)row)->blend = 1;
}

static tr_line_points copy_of(tr_line_points points)
{
    return (tr_line_points){tr_copy(points.items, points.count * sizeof *points.items), points.count};
}

static void free_list(tr_line_points points)
{
    free((void *)points.items);
}

/* `line` must own no points. */
static void take_points(tr_line *line, tr_line_points points)
{
    memset(&line->points, 0, sizeof line->points);
    memset(&line->following, 0, sizeof line->following);
    line->fixed_bounds = TR_EMPTY_BOX;
    line->points_hash = points.count ? tr_hash_bytes(points.items, points.count * sizeof *points.items) : 0;
    line->digest = 0;
    TR_RESERVE(line->points, points.count);
    for (uint32_t i = 0; i < points.count; i++) {
        tr_line_point point = points.items[i];
        TR_PUSH(line->points, point);
        if (point.object)
            TR_PUSH(line->following, i);
        else
            line->fixed_bounds = tr_box_join(line->fixed_bounds, (tr_box){point.position, point.position});
    }
}

static void copy_points(tr_world *world, tr_node node, void *row)
{
    tr_line *line = row;
    line->ends = (tr_line_ends){0};
    take_points(line, (tr_line_points){line->points.items, line->points.count});
}

static void forget_digest(tr_world *world, tr_node node, void *row)
{
    ((tr_line *)row)->digest = 0;
}

static void free_points(tr_world *world, tr_node node, void *row)
{
    free(((tr_line *)row)->points.items);
    free(((tr_line *)row)->following.items);
    free_list(((tr_line *)row)->ends.from);
    free_list(((tr_line *)row)->ends.to);
}

const tr_component TR_LINE_DESCRIPTOR = {sizeof(tr_line),     .flags = TR_LISTED,       .added = start_empty,
                                         .copy = copy_points, .changed = forget_digest, .release = free_points};

const tr_component TR_DRAWN_DESCRIPTOR = {sizeof(double), .flags = TR_DROPPED_AT_DEFAULT};

double tr_node_drawn(const tr_world *world, tr_node node)
{
    return *(const double *)tr_component_read(world, node, TR_DRAWN_COMPONENT);
}

const tr_line *tr_node_line(const tr_world *world, tr_node node)
{
    return tr_component_find(world, node, TR_LINE_COMPONENT);
}

const tr_nodes *tr_world_lines(const tr_world *world)
{
    return tr_component_members(world, TR_LINE_COMPONENT);
}

void tr_line_invalidate(tr_world *world, tr_node node)
{
    line_of(world, node)->digest = 0;
}

tr_vec3 tr_line_point_in_world(const tr_world *world, const tr_affine *frame, const tr_line_point *point)
{
    return tr_node_exists(world, point->object) ? tr_node_world_position(world, point->object)
                                                : tr_affine_point(frame, point->position);
}

/* The share of the way from the object's origin to `target` at which one leaves its sphere or box; 0 if never. */
static double share_inside(const tr_world *world, tr_node object, tr_vec3 origin, tr_vec3 target)
{
    const tr_mesh *mesh = tr_node_mesh(world, object);
    tr_oriented_box body =
        mesh ? tr_drawable_box(world, object) : (tr_oriented_box){tr_node_bounds(world, object), TR_IDENTITY};
    tr_vec3 start, run;
    if (!tr_affine_solve(&body.frame, tr_sub(origin, body.frame.origin), &start) ||
        !tr_affine_solve(&body.frame, tr_sub(target, origin), &run))
        return 0;
    tr_vec3 low = tr_sub(body.box.min, start), high = tr_sub(body.box.max, start);
    double share = fmin(fmax(low.x / run.x, high.x / run.x),
                        fmin(fmax(low.y / run.y, high.y / run.y), fmax(low.z / run.z, high.z / run.z)));
    if (mesh && mesh->unit_shape && mesh->primitive.shape == TR_SPHERE)
        share = body.box.max.y / tr_length(run);
    return share > 0 && share < 1 ? share : 0;
}

tr_vec3 tr_line_drawn_point(const tr_world *world, tr_node node, const tr_affine *frame, size_t index)
{
    const tr_line *line = line_of(world, node);
    const tr_line_point *point = &line->points.items[index];
    tr_vec3 position = tr_line_point_in_world(world, frame, point);
    bool has_head = index == 0 ? line->heads & TR_HEAD_AT_FIRST
                               : index + 1 == line->points.count && (line->heads & TR_HEAD_AT_LAST);
    if (!has_head || line->points.count < 2 || !tr_node_exists(world, point->object))
        return position;
    tr_vec3 neighbour = tr_line_point_in_world(world, frame, index == 0 ? point + 1 : point - 1);
    return tr_add_scaled(position, tr_sub(neighbour, position),
                         share_inside(world, point->object, position, neighbour));
}

tr_vec3 tr_line_label_point(const tr_world *world, tr_node node)
{
    const tr_line *line = line_of(world, node);
    const tr_line_point *points = line->points.items;
    tr_affine frame = tr_node_transform(world, node);
    size_t last = line->points.count - 1;
    if (line->heads == TR_HEAD_AT_FIRST || line->heads == TR_HEAD_AT_LAST) {
        size_t tip = line->heads == TR_HEAD_AT_LAST ? last : 0;
        return tr_line_point_in_world(world, &frame, &points[points[tip].object ? last - tip : tip]);
    }
    return tr_scale(tr_add(tr_line_point_in_world(world, &frame, &points[last / 2]),
                           tr_line_point_in_world(world, &frame, &points[(last + 1) / 2])),
                    0.5);
}

static tr_vec3 local_position(const tr_world *world, const tr_affine *frame, const tr_line_point *point)
{
    tr_vec3 local;
    bool is_found =
        tr_node_exists(world, point->object) &&
        tr_affine_solve(frame, tr_sub(tr_node_world_position(world, point->object), frame->origin), &local) &&
        tr_finite(local) && tr_largest(tr_abs(local)) <= TR_MAX_DISTANCE;
    return is_found ? local : point->position;
}

/* True if it fixed a point whose object has gone. */
static bool note_followed(tr_world *world, tr_node node)
{
    tr_line *line = line_of(world, node);
    tr_affine frame = tr_node_transform(world, node);
    bool has_lost_one = false;
    TR_EACH (index, line->following) {
        tr_line_point *point = &line->points.items[*index];
        tr_vec3 position = local_position(world, &frame, point);
        if (!tr_same(position, point->position))
            line->moved_at = world->time;
        point->position = position;
        if (point->object && !tr_node_exists(world, point->object)) {
            point->object = TR_WORLD;
            has_lost_one = true;
        }
    }
    return has_lost_one;
}

void tr_line_set_points(tr_world *world, tr_node node, tr_line_points points)
{
    tr_line *line = line_of(world, node), old = *line; /* freed last, because `points` may be borrowed from it */
    take_points(line, points);
    line->ends = (tr_line_ends){0};
    free_points(world, node, &old);
    note_followed(world, node);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_POINTS));
}

void tr_lines_end_frame(tr_world *world)
{
    TR_EACH (node, *tr_world_lines(world))
        if (line_of(world, *node)->following.count && note_followed(world, *node))
            tr_journal_note(world, *node, TR_CHANGED(TR_PROP_POINTS));
}

void tr_line_follow(tr_world *world, tr_node node, size_t index, tr_node object)
{
    tr_line_point *point = &line_of(world, node)->points.items[index];
    if (point->object == object)
        return;
    point->object = object;
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_POINTS));
}

/* Point `index` of a list that is subdivided into `count` points, among which its own are spread evenly. */
static tr_line_point subdivided(const tr_world *world, const tr_affine *frame, tr_line_points list, size_t index,
                                size_t count)
{
    if (list.count == 1)
        return (tr_line_point){local_position(world, frame, list.items), list.items[0].object};
    size_t steps = count - 1, segments = list.count - 1, segment = index * segments / steps;
    size_t first = (segment * steps + segments - 1) / segments,
           next = ((segment + 1) * steps + segments - 1) / segments;
    const tr_line_point *point = &list.items[segment];
    tr_vec3 start = local_position(world, frame, point);
    if (index == first)
        return (tr_line_point){start, point->object};
    return (tr_line_point){
        tr_mix(start, local_position(world, frame, point + 1), (double)(index - first) / (double)(next - first))};
}

/* Neither end may be empty. The caller frees the result. */
static tr_line_points mix_ends(const tr_world *world, tr_node node, tr_line_ends ends, double share)
{
    if (share == 0 || share == 1)
        return copy_of(share == 0 ? ends.from : ends.to);
    tr_affine frame = tr_node_transform(world, node);
    size_t count = ends.from.count > ends.to.count ? ends.from.count : ends.to.count;
    tr_line_point *mixed = tr_alloc(count, sizeof *mixed);
    for (size_t i = 0; i < count; i++) {
        tr_line_point a = subdivided(world, &frame, ends.from, i, count),
                      b = subdivided(world, &frame, ends.to, i, count);
        mixed[i] = (tr_line_point){tr_mix(a.position, b.position, share), a.object == b.object ? a.object : TR_WORLD};
    }
    return (tr_line_points){mixed, count};
}

void tr_line_set_blend(tr_world *world, tr_node node, double blend)
{
    tr_line *line = line_of(world, node);
    line->blend = tr_clamp(blend, 0, 1);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_BLEND));
    if (!line->ends.from.count)
        return;
    tr_line_points mixed = mix_ends(world, node, line->ends, line->blend);
    free(line->points.items);
    free(line->following.items);
    take_points(line, mixed);
    free_list(mixed);
}

static bool is_same_list(tr_line_points a, tr_line_points b)
{
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): one is a copy of the other, or they count as different
    return a.count == b.count && !memcmp(a.items, b.items, a.count * sizeof *a.items);
}

static bool is_fixed(tr_line_points points)
{
    TR_EACH (point, points)
        if (point->object)
            return false;
    return true;
}

void tr_line_morph(tr_world *world, tr_node node, tr_line_points from, tr_line_points to, double share)
{
    tr_line *line = line_of(world, node);
    if (!from.count || !to.count) {
        tr_line_set_points(world, node, share == 0 ? from : to);
    } else if (share < 0 || share > 1 || !is_fixed(from) || !is_fixed(to)) {
        tr_line_points mixed = mix_ends(world, node, (tr_line_ends){from, to}, share);
        tr_line_set_points(world, node, mixed);
        free_list(mixed);
    } else if (!is_same_list(line->ends.from, from) || !is_same_list(line->ends.to, to)) {
        tr_line_ends old = line->ends;
        line->ends = (tr_line_ends){copy_of(from), copy_of(to)};
        free_list(old.from);
        free_list(old.to);
        tr_journal_note(world, node, TR_CHANGED(TR_PROP_POINTS));
    }
    tr_line_set_blend(world, node, share);
}

tr_box tr_line_bounds(const tr_world *world, tr_node node)
{
    const tr_line *line = line_of(world, node);
    tr_affine frame = tr_node_transform(world, node);
    tr_box bounds = tr_box_is_empty(line->fixed_bounds) ? TR_EMPTY_BOX : tr_box_transformed(line->fixed_bounds, &frame);
    TR_EACH (index, line->following) {
        tr_vec3 position = tr_line_point_in_world(world, &frame, &line->points.items[*index]);
        bounds = tr_box_join(bounds, (tr_box){position, position});
    }
    return bounds;
}

uint64_t tr_line_digest(const tr_world *world, tr_node node)
{
    tr_line *line = line_of(world, node);
    if (!line->digest) {
        struct {
            tr_affine frame;
            tr_color color;
            double style[5];
        } look = {tr_node_transform(world, node), .style = {line->width, line->dash[0], line->dash[1], line->heads,
                                                            tr_node_material(world, node)->values.opacity}};
        tr_node_get_material_field(world, node, TR_DIFFUSE, &look.color);
        line->digest = tr_hash_bytes(&look, sizeof look) ^ line->points_hash;
    }
    double drawn = tr_node_drawn(world, node);
    uint64_t digest = drawn < 1 ? tr_hash_more(line->digest, &drawn, sizeof drawn) : line->digest;
    if (!line->following.count)
        return digest;
    tr_affine frame = tr_node_transform(world, node);
    TR_EACH (index, line->following) {
        tr_vec3 position = tr_line_drawn_point(world, node, &frame, *index);
        digest = tr_hash_number(digest) ^ tr_hash_bytes(&position, sizeof position);
    }
    return digest;
}

typedef struct {
    tr_node original, copy;
} copied_node;

static int compare_originals(const void *a, const void *b)
{
    tr_node x = ((const copied_node *)a)->original, y = ((const copied_node *)b)->original;
    return (x > y) - (x < y);
}

static tr_node next_cloned(const tr_world *world, tr_node root, tr_node node)
{
    do
        node = tr_node_next_in_tree(world, root, node);
    while (node && (tr_record_of(world, node)->flags & TR_RENDER_ONLY));
    return node;
}

void tr_lines_end_copying(tr_world *world, tr_node original, tr_node clone)
{
    if (!tr_world_lines(world)->count)
        return;
    TR_ARRAY(copied_node) pairs = {0};
    TR_PUSH(pairs, (copied_node){original, clone});
    for (tr_node from = original, to = clone;
         (from = next_cloned(world, original, from)) && (to = next_cloned(world, clone, to));)
        TR_PUSH(pairs, (copied_node){from, to});
    qsort(pairs.items, pairs.count, sizeof *pairs.items, compare_originals);
    TR_EACH (pair, pairs) {
        tr_line *line = tr_component_find(world, pair->copy, TR_LINE_COMPONENT);
        for (size_t i = 0; line && i < line->following.count; i++) {
            tr_line_point *point = &line->points.items[line->following.items[i]];
            const copied_node *found =
                bsearch(&(copied_node){point->object}, pairs.items, pairs.count, sizeof *found, compare_originals);
            if (found)
                point->object = found->copy;
        }
    }
    free(pairs.items);
}
