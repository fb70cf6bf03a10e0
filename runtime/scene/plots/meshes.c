/* The triangles of surfaces and bars, and a surface's grid lines. */
#include "scene/plots/marks.h"

/* Places further outside the unit box than this are brought in, so that floats can hold them. */
static const double FURTHEST = 1e6;

static void paint(tr_vertex *vertex, tr_color color)
{
    const double channels[] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++)
        vertex->color[i] = (uint8_t)(tr_clamp(channels[i], 0, 1) * 255 + 0.5);
}

tr_geometry *tr_bars_geometry(const tr_plot_view *view, const tr_bars *bars)
{
    /* The corners of each face, anticlockwise from outside. The first is all that a flat bar needs. */
    static const int faces[6][4] = {{4, 5, 7, 6}, {0, 2, 3, 1}, {1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3}, {0, 1, 5, 4}};
    static const tr_vec3 normals[6] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    tr_geometry *geometry = tr_geometry_create();
    geometry->two_sided = view->map.dimensions == 2;
    TR_EACH (bar, *bars)
        for (int face = 0; face < (geometry->two_sided ? 1 : 6); face++) {
            uint32_t first = (uint32_t)geometry->vertices.count;
            for (int i = 0; i < 4; i++) {
                tr_geometry_add_vertex(geometry, tr_box_corner(bar->box, faces[face][i]), normals[face], 0, 0);
                if (view->colors.is_used)
                    paint(&geometry->vertices.items[first + i], bar->color);
            }
            tr_geometry_add_triangle(geometry, first, first + 1, first + 2);
            tr_geometry_add_triangle(geometry, first, first + 2, first + 3);
        }
    tr_geometry_finish(geometry);
    return geometry;
}

/* A surface's samples, as places in and around the unit box. */
typedef struct {
    const tr_plot_view *view;
    size_t across, down;
    tr_vec3 *places;
    tr_geometry *geometry;
} lattice;

static lattice lattice_of(const tr_plot_view *view)
{
    const tr_samples *samples = view->samples;
    lattice l = {view, samples->across, samples->count / samples->across, tr_alloc(samples->count, sizeof(tr_vec3))};
    for (size_t i = 0; i < samples->count; i++) {
        tr_vec3 place = tr_mark_place(view, i);
        if (tr_finite(place))
            place = (tr_vec3){tr_clamp(place.x, -FURTHEST, FURTHEST), tr_clamp(place.y, -FURTHEST, FURTHEST),
                              tr_clamp(place.z, -FURTHEST, FURTHEST)};
        l.places[i] = place;
    }
    return l;
}

/* Whether the surface leaves by the top and comes back by the bottom, or the reverse, between sample `index` and the
 * one `stride` further on, against its slope on either side. `position` is the first one's place in a line of `count`.
 */
static bool has_pole(const lattice *l, size_t index, size_t stride, size_t position, size_t count)
{
    double from = l->places[index].z, to = l->places[index + stride].z, jump = to - from;
    if (!(fabs(jump) > 1))
        return false;
    double before = position ? from - l->places[index - stride].z : NAN;
    double after = position + 2 < count ? l->places[index + 2 * stride].z - to : NAN;
    return before * jump < 0 && after * jump < 0 && fabs(before) + fabs(after) < fabs(jump);
}

static bool cell_has_pole(const lattice *l, size_t column, size_t row)
{
    size_t index = row * l->across + column;
    return has_pole(l, index, 1, column, l->across) || has_pole(l, index + l->across, 1, column, l->across) ||
           has_pole(l, index, l->across, row, l->down) || has_pole(l, index + 1, l->across, row, l->down);
}

/* A central difference, or a one-sided one at an edge, a gap or a pole. */
static tr_vec3 tangent_at(const lattice *l, size_t index, size_t stride, size_t position, size_t count)
{
    bool has_before =
        position && tr_finite(l->places[index - stride]) && !has_pole(l, index - stride, stride, position - 1, count);
    bool has_after =
        position + 1 < count && tr_finite(l->places[index + stride]) && !has_pole(l, index, stride, position, count);
    return tr_sub(l->places[has_after ? index + stride : index], l->places[has_before ? index - stride : index]);
}

typedef struct {
    tr_vec3 place, normal;
    double value; /* for the colour scale */
} corner;

static uint32_t add_vertex(const lattice *l, const corner *c)
{
    uint32_t index = tr_geometry_add_vertex(l->geometry, c->place, c->normal, 0, 0);
    if (l->view->colors.is_used)
        paint(&l->geometry->vertices.items[index], tr_scale_color(&l->view->colors, c->value));
    return index;
}

static double value_at(const lattice *l, size_t index)
{
    const tr_plot_view *view = l->view;
    if (view->map.dimensions == 2 || view->colors.column != TR_COLUMN_Z)
        return tr_sample_value(view->samples, view->colors.column, index);
    return view->map.range[2].from + l->places[index].z * (view->map.range[2].to - view->map.range[2].from);
}

/* Each clipping plane adds at most one corner to a triangle. */
enum { PLANES = 6, CLIPPED_CORNERS = 3 + PLANES };

/* How far inside that face of the unit box. -drawn moves the face at x = 1. */
static double clearance(const lattice *l, tr_vec3 place, int plane)
{
    double at = plane < 2 ? place.x : plane < 4 ? place.y : place.z;
    return TR_UNIT_BOX_SLACK + (plane & 1 ? (plane == 1 ? l->view->drawn : 1) - at : at);
}

/* Sutherland and Hodgman's method. Returns the new number of corners. */
static int clip_polygon(const lattice *l, const corner *in, int count, int plane, corner *out)
{
    int kept = 0;
    for (int i = 0; i < count && kept < CLIPPED_CORNERS; i++) {
        const corner *a = &in[i], *b = &in[(i + 1) % count];
        double from = clearance(l, a->place, plane), to = clearance(l, b->place, plane);
        if (from >= 0)
            out[kept++] = *a;
        if ((from >= 0) == (to >= 0) || kept == CLIPPED_CORNERS)
            continue;
        double share = from / (from - to);
        out[kept++] = (corner){tr_mix(a->place, b->place, share), tr_mix(a->normal, b->normal, share),
                               a->value + (b->value - a->value) * share};
    }
    return kept;
}

static bool is_shown(const lattice *l, size_t index)
{
    return tr_in_unit_box(l->places[index]) && clearance(l, l->places[index], 1) >= 0;
}

static void add_triangle(const lattice *l, const uint32_t indices[3])
{
    if (is_shown(l, indices[0]) && is_shown(l, indices[1]) && is_shown(l, indices[2])) {
        tr_geometry_add_triangle(l->geometry, indices[0], indices[1], indices[2]);
        return;
    }
    corner polygons[2][CLIPPED_CORNERS];
    int count = 3;
    for (int i = 0; i < count; i++)
        polygons[0][i] = (corner){l->places[indices[i]], tr_from_floats(l->geometry->vertices.items[indices[i]].normal),
                                  value_at(l, indices[i])};
    for (int plane = 0; plane < PLANES; plane++)
        count = clip_polygon(l, polygons[plane & 1], count, plane, polygons[!(plane & 1)]);
    uint32_t first = (uint32_t)l->geometry->vertices.count;
    for (int i = 0; i < count; i++) {
        uint32_t index = add_vertex(l, &polygons[0][i]);
        if (i >= 2)
            tr_geometry_add_triangle(l->geometry, first, index - 1, index);
    }
}

/* With one corner in a gap, the other three still make a triangle. */
static void add_cell(const lattice *l, size_t column, size_t row)
{
    uint32_t first = (uint32_t)(row * l->across + column), next_row = first + (uint32_t)l->across, kept[4];
    const uint32_t around[] = {first, first + 1, next_row + 1, next_row};
    int count = 0;
    for (int i = 0; i < 4; i++)
        if (tr_finite(l->places[around[i]]))
            kept[count++] = around[i];
    if (count < 3 || cell_has_pole(l, column, row))
        return;
    add_triangle(l, kept);
    if (count == 4)
        add_triangle(l, (uint32_t[]){kept[0], kept[2], kept[3]});
}

tr_geometry *tr_surface_geometry(const tr_plot_view *view)
{
    lattice l = lattice_of(view);
    l.geometry = tr_geometry_create();
    l.geometry->two_sided = true;
    /* Normals are made of one length as the axes stretch them, so that they blend evenly. */
    const double *length = view->map.length;
    tr_vec3 cofactors = view->map.dimensions == 2 ? TR_ONES : (tr_vec3){1 / length[0], 1 / length[1], 1 / length[2]};
    for (size_t row = 0, i = 0; row < l.down; row++)
        for (size_t column = 0; column < l.across; column++, i++) {
            tr_vec3 normal = tr_cross(tangent_at(&l, i, 1, column, l.across), tangent_at(&l, i, l.across, row, l.down));
            double size = tr_length(tr_mul(normal, cofactors)) / tr_largest(cofactors);
            add_vertex(&l, &(corner){tr_finite(l.places[i]) ? l.places[i] : TR_ZERO,
                                     size > 0 ? tr_scale(normal, 1 / size) : TR_AXIS_Z, value_at(&l, i)});
        }
    for (size_t row = 0; row + 1 < l.down && view->drawn > 0; row++)
        for (size_t column = 0; column + 1 < l.across; column++)
            add_cell(&l, column, row);
    free(l.places);
    tr_geometry_finish(l.geometry);
    return l.geometry;
}

/* One line along a row of the lattice or, with `is_down`, along a column. `offset` may fall between two of them. */
static void add_grid_line(const lattice *l, bool is_down, double offset, tr_path *lines)
{
    size_t count = is_down ? l->down : l->across, stride = is_down ? l->across : 1, aside = is_down ? 1 : l->across;
    size_t beside = (size_t)tr_min(offset, (double)(is_down ? l->across : l->down) - 2);
    double share = offset - (double)beside, drawn = l->view->drawn;
    tr_vec3 last = TR_ZERO;
    for (size_t i = 0; i < count; i++) {
        const tr_vec3 *place = &l->places[beside * aside + i * stride];
        tr_vec3 ends[] = {last, share == 0 ? *place : share == 1 ? place[aside] : tr_mix(*place, place[aside], share)};
        last = ends[1];
        if (!i || cell_has_pole(l, is_down ? beside : i - 1, is_down ? i - 1 : beside) ||
            (drawn < 1 && tr_min(ends[0].x, ends[1].x) >= drawn))
            continue;
        int further = ends[1].x > ends[0].x;
        if (drawn < 1 && ends[further].x > drawn)
            ends[further] = tr_mix(ends[0], ends[1], (drawn - ends[0].x) / (ends[1].x - ends[0].x));
        tr_path_add_segment(lines, ends, (tr_color[2]){0});
    }
}

void tr_make_surface_grid(const tr_plot_view *view, tr_path *lines)
{
    int cells = (int)view->plot->grid;
    if (!cells)
        return;
    lattice l = lattice_of(view);
    for (int i = 0; i <= cells && l.across > 1 && l.down > 1; i++) {
        add_grid_line(&l, false, (double)(l.down - 1) * i / cells, lines);
        add_grid_line(&l, true, (double)(l.across - 1) * i / cells, lines);
    }
    free(l.places);
}
