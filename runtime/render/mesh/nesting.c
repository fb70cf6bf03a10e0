/* Finds each translucent shape's smallest container with a k-d tree of their middles, and lists the forest that this
 * makes in post-order. */
#include "render/mesh/nesting.h"

enum { LEAF_SIZE = 8 };

typedef struct shape {
    tr_sorted_item sorted;
    float size;
    struct shape *container, *first_inside, *next_beside;
} shape;

typedef struct {
    float centre[3];
    shape *shape;
} point;

static float size_of(const tr_item *item)
{
    return item->half[0] * item->half[0] + item->half[1] * item->half[1] + item->half[2] * item->half[2];
}

/* Hoare's selection: the median goes to the middle, with nothing greater before it and nothing less after. */
static void split_at_median(point *points, ptrdiff_t count, int axis)
{
    for (ptrdiff_t low = 0, high = count - 1, middle = count / 2; low < high;) {
        float pivot = points[middle].centre[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (points[i].centre[axis] < pivot)
                i++;
            while (points[j].centre[axis] > pivot)
                j--;
            if (i <= j) {
                point swapped = points[i];
                points[i++] = points[j];
                points[j--] = swapped;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static void build_tree(point *points, size_t count, int axis)
{
    if (count <= LEAF_SIZE)
        return;
    split_at_median(points, (ptrdiff_t)count, axis);
    build_tree(points, count / 2, (axis + 1) % 3);
    build_tree(points + count / 2 + 1, count - count / 2 - 1, (axis + 1) % 3);
}

/* By the faces of a convex shape's coarsest level of detail, and by the box of any other. */
static bool holds(const tr_item *item, tr_vec3 place)
{
    tr_affine frame = tr_item_frame(item);
    tr_vec3 own;
    if (!tr_affine_solve(&frame, tr_sub(place, frame.origin), &own))
        return false;
    const tr_geometry *geometry = item->geometry;
    if (!item->convex)
        return tr_distance_to_box(tr_sub(tr_box_centre(geometry->bounds), own), tr_box_half(geometry->bounds)) == 0;
    while (geometry->coarser)
        geometry = geometry->coarser;
    for (size_t i = 0; i < geometry->indices.count; i += 3) {
        const uint32_t *triangle = geometry->indices.items + i;
        tr_vec3 corner = tr_from_floats(geometry->vertices.items[triangle[0]].position);
        if (tr_dot(tr_geometry_face_vector(geometry, triangle), tr_sub(own, corner)) > 0)
            return false;
    }
    return true;
}

static void claim_if_inside(shape *outer, const point *p)
{
    const tr_item *item = outer->sorted.item;
    for (int i = 0; i < 3; i++)
        if (fabsf(p->centre[i] - item->centre[i]) > item->half[i])
            return;
    shape *inner = p->shape;
    if (inner->size >= outer->size || (inner->container && inner->container->size <= outer->size))
        return;
    /* A box says little of where the faces are, so only what is wholly in it counts. */
    for (int i = 0; i < 3 && !item->convex; i++)
        if (fabsf(p->centre[i] - item->centre[i]) + inner->sorted.item->half[i] > item->half[i])
            return;
    if (holds(item, tr_from_floats(p->centre)))
        inner->container = outer;
}

static void claim_contents(shape *outer, const point *points, size_t count, int axis)
{
    if (count <= LEAF_SIZE) {
        for (size_t i = 0; i < count; i++)
            claim_if_inside(outer, &points[i]);
        return;
    }
    const point *median = points + count / 2;
    float beyond = median->centre[axis] - outer->sorted.item->centre[axis], half = outer->sorted.item->half[axis];
    claim_if_inside(outer, median);
    if (beyond >= -half)
        claim_contents(outer, points, count / 2, (axis + 1) % 3);
    if (beyond <= half)
        claim_contents(outer, median + 1, count - count / 2 - 1, (axis + 1) % 3);
}

/* A shape that holds the eye has no face in front of its contents. */
static bool may_cover_contents(const tr_draw_list *list, const tr_item *item)
{
    return item->geometry->topology == TR_TRIANGLES &&
           (!tr_same(list->sight, TR_ZERO) ||
            tr_distance_to_box(tr_from_floats(item->centre), tr_from_floats(item->half)) > 0 || !holds(item, TR_ZERO));
}

static void find_containers(const tr_draw_list *list, shape *shapes, size_t count, float smallest)
{
    point *points = tr_alloc(count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        const float *centre = shapes[i].sorted.item->centre;
        points[i] = (point){{centre[0], centre[1], centre[2]}, &shapes[i]};
    }
    build_tree(points, count, 0);
    /* In the tree's order, so that each search goes much the way of the last. */
    for (const point *p = points; p < points + count; p++)
        if (p->shape->size > smallest && may_cover_contents(list, p->shape->sorted.item))
            claim_contents(p->shape, points, count, 0);
    free(points);
}

static tr_sorted_item *list_contents_first(tr_draw_list *list, const shape *outermost, tr_sorted_item *out)
{
    for (const shape *s = outermost;; s = s->next_beside) {
        while (s->first_inside)
            s = s->first_inside;
        for (;; s = s->container) {
            list->items.items[s->sorted.item - list->items.items].distance = outermost->sorted.item->distance;
            *out++ = s->sorted;
            if (!s->container)
                return out;
            if (s->next_beside)
                break;
        }
    }
}

void tr_order_nested_items(tr_draw_list *list)
{
    size_t first = list->order.count;
    float smallest = INFINITY, largest = 0;
    for (; first && list->order.items[first - 1].item->translucent; first--) {
        float size = size_of(list->order.items[first - 1].item);
        smallest = size < smallest ? size : smallest;
        largest = size > largest ? size : largest;
    }
    if (largest <= smallest)
        return;
    size_t count = list->order.count - first;
    tr_sorted_item *out = list->order.items + first;
    shape *shapes = tr_alloc(count, sizeof *shapes);
    for (size_t i = 0; i < count; i++)
        shapes[i] = (shape){out[i], size_of(out[i].item)};
    find_containers(list, shapes, count, smallest);
    for (size_t i = count; i--;)
        if (shapes[i].container) {
            shapes[i].next_beside = shapes[i].container->first_inside;
            shapes[i].container->first_inside = &shapes[i];
        }
    for (size_t i = 0; i < count; i++)
        if (!shapes[i].container)
            out = list_contents_first(list, &shapes[i], out);
    free(shapes);
}
