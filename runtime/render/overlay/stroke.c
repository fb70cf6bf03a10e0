/* A polyline is simplified, clipped and projected here, and not in a vertex shader: software OpenGL pays for every
 * triangle and attribute that it is sent. Each segment becomes a quad, cut at the bisector of each join so that no
 * pixel is blended twice. The fragment shader takes coverage from the signed distance to a rounded rectangle. */
#include "render/overlay/stroke.h"

#include "scene/components/line.h"

/* How many pixels a simplified line may stray, and how far a colour. */
static const double TOLERANCE = 0.15, COLOR_TOLERANCE = 0.01;

/* An arrowhead's length is this many widths, and this many of the screen's units more. */
static const double HEAD_WIDTHS = 3.5, HEAD_EXTRA = 0.12;
static const double HEAD_SPREAD = 0.38; /* its half width, for each unit of its length */

/* Pixels of quad beyond all coverage, so that multisampling does not thin the edge a second time. */
static const double MARGIN = 0.5;

/* Dashes that repeat in fewer pixels than this merge into a paler line, which is drawn a stretch at a time. */
static const double SHORTEST_PERIOD = 3, PALE_STRETCH = 16;

typedef tr_stroke_vertex vertex;

typedef struct {
    tr_stroker *stroker;
    const tr_polyline *line;
    double radius;   /* in pixels, at which coverage reaches 0 */
    double strength; /* below 1 for a line that is thinner than a pixel */
    double head;     /* its length in pixels */
    bool run_has_head;
} stroke;

/* Before it is projected. */
typedef struct {
    tr_vec3 point; /* relative to the eye */
    double along;
    tr_color color;
} path_point;

static double mix(double from, double to, double share)
{
    return from + (to - from) * share;
}

static tr_color mix_colors(tr_color a, tr_color b, double share)
{
    return (tr_color){mix(a.r, b.r, share), mix(a.g, b.g, share), mix(a.b, b.b, share), mix(a.a, b.a, share)};
}

static path_point point_between(const path_point *a, const path_point *b, double share)
{
    return (path_point){tr_mix(a->point, b->point, share), mix(a->along, b->along, share),
                        mix_colors(a->color, b->color, share)};
}

/* `share` is of the way on the screen. */
static vertex vertex_between(const vertex *a, const vertex *b, double share)
{
    double in_world = share * a->divisor / mix(b->divisor, a->divisor, share);
    return (vertex){tr_mix(a->place, b->place, share), mix(a->divisor, b->divisor, in_world),
                    mix(a->along, b->along, in_world), mix_colors(a->color, b->color, share)};
}

static tr_vec3 run_between(const vertex *a, const vertex *b)
{
    return (tr_vec3){b->place.x - a->place.x, b->place.y - a->place.y, 0};
}

static double pixels_between(const vertex *a, const vertex *b)
{
    return tr_length(run_between(a, b));
}

static tr_vec3 left_of(tr_vec3 direction)
{
    return (tr_vec3){-direction.y, direction.x, 0};
}

typedef struct {
    const vertex *a, *b;
    tr_vec3 direction;
    double length;
} segment;

static segment segment_between(const vertex *a, const vertex *b)
{
    double length = pixels_between(a, b);
    return length > 1e-6 ? (segment){a, b, tr_scale(run_between(a, b), 1 / length), length}
                         : (segment){a, b, TR_AXIS_X, 1e-6};
}

/* `offset` is in pixels from the segment's start. Depth carries on a little past its ends. */
static void add_corner(const stroke *s, const segment *on, tr_vec3 offset, double strength, const double uv[4])
{
    double share = tr_dot(offset, on->direction) / on->length;
    tr_vec3 place = tr_add(on->a->place, offset);
    place.z = tr_max(mix(on->a->place.z, on->b->place.z, tr_clamp(share, -0.5, 1.5)), -1);
    tr_color color = mix_colors(on->a->color, on->b->color, tr_clamp(share, 0, 1));
    color.a *= strength;
    tr_overlay_vertex corner = tr_overlay_vertex_at(place, color);
    for (int i = 0; i < 4; i++)
        corner.uv[i] = (float)uv[i];
    TR_PUSH(s->stroker->corners, corner);
}

/* One end of a quad. */
typedef struct {
    double at;     /* pixels along the segment */
    double skew;   /* how much further along its edge is for each pixel to the left */
    double shape;  /* how far past `at` coverage reaches */
    double beyond; /* and the quad */
} quad_end;

static quad_end cut_end(const stroke *s, double at, double skew)
{
    return (quad_end){at, skew, s->radius, 0};
}

static quad_end round_cap(const stroke *s, double at)
{
    return (quad_end){at, 0, s->radius, s->radius + MARGIN};
}

static quad_end butt_cap(double at)
{
    return (quad_end){at, 0, 0.5, 0.5 + MARGIN};
}

static void add_quad(const stroke *s, const segment *on, quad_end from, quad_end to, double rounding, double strength)
{
    double low = from.at - from.shape, high = to.at + to.shape, reach = s->radius + MARGIN;
    for (int i = 0; i < 4; i++) {
        double aside = i & 1 ? reach : -reach, start = from.at + from.skew * aside, end = to.at + to.skew * aside;
        /* A dash that is shorter than its mitre must not fold over. */
        double along = i & 2 ? (to.beyond > 0 ? tr_max(end + to.beyond, start) : end)
                             : (from.beyond > 0 ? tr_min(start - from.beyond, end) : start);
        add_corner(s, on, tr_add_scaled(tr_scale(on->direction, along), left_of(on->direction), aside),
                   strength * s->strength,
                   (double[]){(along - (low + high) / 2) / rounding, aside / rounding,
                              tr_max((high - low) / 2 / rounding - 1, 0), s->radius / rounding - 1});
    }
}

/* How many pixels along the segment is the point that far along the line. */
static double pixel_at(const segment *on, double along)
{
    double share = tr_clamp((along - on->a->along) / (on->b->along - on->a->along), 0, 1);
    return on->length * share * on->b->divisor / mix(on->a->divisor, on->b->divisor, share);
}

static void add_dashes(const stroke *s, const segment *on, quad_end first, quad_end last)
{
    const vertex *a = on->a, *b = on->b;
    double dash = s->line->dash[0], period = dash + s->line->dash[1];
    double scale = on->length * a->divisor * b->divisor / (b->along - a->along);
    double at = -1, next = 0;
    /* It always gains half a pixel, however the lengths round. */
    while ((at = tr_max(next, at + 0.5)) < on->length) {
        vertex here = vertex_between(a, b, at / on->length);
        if (period * scale / (here.divisor * here.divisor) < SHORTEST_PERIOD) {
            next = at + 2 * PALE_STRETCH < on->length ? at + PALE_STRETCH : on->length;
            add_quad(s, on, at > 0 ? cut_end(s, at, 0) : first, next < on->length ? cut_end(s, next, 0) : last,
                     s->radius, dash / period);
            continue;
        }
        double start = floor(here.along / period + 1e-6) * period, to = pixel_at(on, start + dash);
        next = start + period < b->along ? pixel_at(on, start + period) : on->length;
        bool has_start = at > 0 || first.beyond > 0, has_end = start + dash < b->along || last.beyond > 0;
        if (to > at)
            add_quad(s, on, has_start ? butt_cap(at) : first, has_end ? butt_cap(to) : last, 1,
                     has_start && has_end ? tr_min(to - at, 1) : 1);
    }
}

/* Where the turn is too sharp for a mitre to fit, the two overlap with round caps. */
static void join(const stroke *s, const segment *before, const segment *after, quad_end *end, quad_end *start)
{
    double skew = tr_dot(left_of(before->direction), after->direction) /
                  tr_max(1 + tr_dot(before->direction, after->direction), 1e-9);
    bool fits = tr_dot(before->direction, after->direction) > -0.999 &&
                fabs(skew) * (s->radius + MARGIN) <= tr_min(before->length, after->length) / 2;
    *end = fits ? cut_end(s, before->length, -skew) : round_cap(s, before->length);
    *start = fits ? cut_end(s, 0, skew) : round_cap(s, 0);
}

static void add_shaft(const stroke *s, const vertex *first, const vertex *last, const bool has_head[2])
{
    bool is_dashed = s->line->dash[0] > 0 && s->line->dash[1] > 0;
    segment on = segment_between(first, first < last ? first + 1 : first), next = on;
    quad_end from = has_head[0] ? cut_end(s, 0, 0) : round_cap(s, 0), next_from = from;
    for (bool is_last = false; !is_last; on = next, from = next_from) {
        quad_end to = has_head[1] ? cut_end(s, on.length, 0) : round_cap(s, on.length);
        is_last = on.b == last;
        if (!is_last) {
            next = segment_between(on.b, on.b + 1);
            join(s, &on, &next, &to, &next_from);
        }
        if (is_dashed && on.b->along > on.a->along)
            add_dashes(s, &on, from, to);
        else
            add_quad(s, &on, from, to, s->radius, 1);
    }
}

/* Three triangles that meet at its incentre, in each of which the distance to one side gives coverage. */
static void add_head(const stroke *s, const vertex *base, const vertex *tip, double length)
{
    segment on = segment_between(base, tip);
    double half = length * HEAD_SPREAD, inradius = length * half / (half + hypot(length, half));
    double fringe = 0.5 + MARGIN, growth = 1 + fringe / inradius;
    tr_vec3 centre = tr_scale(on.direction, on.length - length + inradius);
    tr_vec3 back = tr_scale(on.direction, -inradius * growth), left = tr_scale(left_of(on.direction), half * growth);
    const tr_vec3 spokes[] = {tr_scale(on.direction, (length - inradius) * growth), tr_add(back, left),
                              tr_sub(back, left)};
    for (int i = 0; i < 3; i++) {
        const tr_vec3 corners[] = {TR_ZERO, TR_ZERO, spokes[i], spokes[(i + 1) % 3]};
        tr_vec3 side = tr_sub(corners[3], corners[2]);
        tr_normalize(&side);
        for (int j = 0; j < 4; j++)
            add_corner(
                s, &on, tr_add(centre, corners[j]), 1,
                (double[]){(j < 2 ? 0 : inradius + fringe) + 0.5, tr_dot(corners[j], side), inradius, growth * length});
    }
}

/* Moves an end of the run that many pixels towards the other, and returns the new end. */
static vertex *shorten(vertex *end, const vertex *other, double pixels)
{
    for (int step = end < other ? 1 : -1; end != other; end += step) {
        double length = pixels_between(end, end + step);
        if (length > pixels) {
            *end = vertex_between(end, end + step, pixels / length);
            break;
        }
        pixels -= length;
    }
    return end;
}

/* Strokes the unbroken run of vertices that has been gathered, and begins another. */
static void end_run(stroke *s, bool ends_with_head)
{
    size_t count = s->stroker->run.count;
    if (!count)
        return;
    s->stroker->run.count = 0;
    vertex *ends[] = {s->stroker->run.items, s->stroker->run.items + count - 1};
    const bool has_head[] = {s->run_has_head && count > 1, ends_with_head && count > 1};
    double length = 0;
    for (const vertex *v = ends[0]; (has_head[0] || has_head[1]) && v < ends[1]; v++)
        length += pixels_between(v, v + 1);
    /* The heads of a short arrow shrink to fit it. */
    double room = has_head[0] && has_head[1] ? length / 2 : length;
    double head = tr_min(s->head, s->line->head_share > 0 ? tr_min(room, s->line->head_share * length) : room);
    for (int i = 0; i < 2; i++) {
        if (!has_head[i])
            continue;
        vertex tip = *ends[i];
        ends[i] = shorten(ends[i], ends[!i], tr_max(head - 1, head / 2));
        add_head(s, ends[i], &tip, head);
    }
    if (!(has_head[0] || has_head[1]) || head < room)
        add_shaft(s, ends[0], ends[1], has_head);
}

static void add_vertex(const stroke *s, const path_point *point)
{
    const tr_projection *projection = &s->stroker->projection;
    tr_vec3 place = tr_project(projection, point->point);
    double divisor = tr_perspective_divisor(projection, place.z);
    /* It comes forward by about its own width, so that a line that lies on a surface shows whole. */
    double bias = 2.5 * (s->radius - 0.5) * divisor / projection->focal;
    place.z = tr_clip_depth(projection, place.z - (projection->is_orthographic ? bias : tr_min(bias, 0.05 * place.z)));
    vertex added = {place, divisor, point->along, point->color};
    size_t count = s->stroker->run.count;
    if (!count || pixels_between(&s->stroker->run.items[count - 1], &added) > 0.01)
        TR_PUSH(s->stroker->run, added);
}

enum { PLANES = 5 };

/* How far inside the near plane and each side of the picture, with room for what reaches into it. */
static void find_clearances(const stroke *s, tr_vec3 point, double clearances[PLANES])
{
    const tr_projection *p = &s->stroker->projection;
    double depth = tr_dot(point, p->forward), divisor = tr_perspective_divisor(p, depth);
    double room = s->radius + 1 + (s->line->heads ? 2 * s->head : 0);
    double x = tr_dot(point, p->right), wide = (p->width / 2.0 + room) * divisor;
    double y = tr_dot(point, p->up), tall = (p->height / 2.0 + room) * divisor;
    clearances[0] = depth - p->near;
    clearances[1] = wide + x;
    clearances[2] = wide - x;
    clearances[3] = tall + y;
    clearances[4] = tall - y;
}

/* Clips by Liang and Barsky's method. Returns whether `b` is in view. */
static bool add_segment(stroke *s, const path_point *a, const path_point *b)
{
    double from[PLANES], to[PLANES], enters = 0, leaves = 1;
    find_clearances(s, a->point, from);
    find_clearances(s, b->point, to);
    for (int i = 0; i < PLANES; i++) {
        if (from[i] < 0 && to[i] < 0)
            leaves = -1;
        else if (from[i] < 0)
            enters = tr_max(enters, from[i] / (from[i] - to[i]));
        else if (to[i] < 0)
            leaves = tr_min(leaves, from[i] / (from[i] - to[i]));
    }
    if (enters < leaves) {
        path_point start = point_between(a, b, enters), end = point_between(a, b, leaves);
        if (!s->stroker->run.count) {
            s->run_has_head = start.along == 0 && (s->line->heads & TR_HEAD_AT_FIRST);
            add_vertex(s, &start);
        }
        add_vertex(s, &end);
    }
    if (leaves < 1)
        end_run(s, false);
    return leaves == 1;
}

/* Whether the path between them is sure to keep close to their chord. It lies within the ellipse that has them as its
 * foci and the path's length as its major axis. */
static bool is_straight(const stroke *s, const path_point *a, const path_point *b)
{
    const tr_projection *p = &s->stroker->projection;
    double depth = tr_max(tr_min(tr_dot(a->point, p->forward), tr_dot(b->point, p->forward)), p->near);
    double minor_axis = 2 * TOLERANCE * tr_perspective_divisor(p, depth) / p->focal, length = b->along - a->along;
    tr_vec3 chord = tr_sub(b->point, a->point);
    return length * length - tr_dot(chord, chord) <= minor_axis * minor_axis;
}

static bool looks_same(tr_color a, tr_color b)
{
    return fabs(a.r - b.r) + fabs(a.g - b.g) + fabs(a.b - b.b) + fabs(a.a - b.a) <= COLOR_TOLERANCE;
}

static bool is_gap(tr_vec3 point)
{
    return !(tr_dot(point, point) < TR_DRAWABLE * TR_DRAWABLE);
}

static double length_of(const tr_polyline *line)
{
    double length = 0;
    for (size_t i = 1; i < line->count; i++)
        if (!is_gap(line->points[i - 1]) && !is_gap(line->points[i]))
            length += tr_distance(line->points[i - 1], line->points[i]);
    return length;
}

static path_point path_point_at(const stroke *s, size_t index, double along)
{
    return (path_point){tr_sub(s->line->points[index], s->stroker->eye), along,
                        s->line->colors ? s->line->colors[index] : s->line->color};
}

void tr_stroke(tr_stroker *stroker, const tr_polyline *line)
{
    double width = line->width * stroker->pixels_per_unit;
    if (!(width > 0))
        return;
    stroke s = {stroker, line, tr_max(width, 1) / 2 + 0.5, tr_min(width, 1),
                HEAD_WIDTHS * width + HEAD_EXTRA * stroker->pixels_per_unit};
    double along = 0, limit = line->undrawn > 0 ? length_of(line) * (1 - line->undrawn) : INFINITY;
    for (size_t i = 0; i < line->count && along < limit; i++) {
        if (is_gap(line->points[i]))
            continue;
        path_point anchor = path_point_at(&s, i, along), last = anchor;
        for (; i + 1 < line->count && !is_gap(line->points[i + 1]) && along < limit; i++) {
            along += tr_distance(line->points[i], line->points[i + 1]);
            path_point next = path_point_at(&s, i + 1, along);
            if (along > limit)
                next = point_between(&last, &next, (limit - last.along) / (along - last.along));
            bool is_even =
                !line->colors || (looks_same(anchor.color, last.color) && looks_same(last.color, next.color));
            if (last.along > anchor.along && !(is_even && is_straight(&s, &anchor, &next))) {
                add_segment(&s, &anchor, &last);
                anchor = last;
            }
            last = next;
        }
        bool is_in_view = last.along > anchor.along && add_segment(&s, &anchor, &last);
        end_run(&s, is_in_view && (line->heads & TR_HEAD_AT_LAST) && (i + 1 == line->count || along >= limit));
    }
}

void tr_stroker_free(tr_stroker *stroker)
{
    free(stroker->corners.items);
    free(stroker->run.items);
}
