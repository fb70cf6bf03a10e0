/* Adaptive sampling by bisection. An interval is split until its chord is close to the curve. One that is still not
 * close when it is too short to split holds a jump or a pole, and becomes a gap. Intervals are taken breadth first, so
 * that a curve which uses up its evaluations is equally coarse all along. */
#include "script/plots/sampling.h"

enum { DEEPEST = 30 };

/* Distances are in shares of the view. */
static const double TOLERANCE = 1.0 / 4000, LEAST_JUMP = 1.0 / 1000, LONGEST_CHORD = 1.0 / 16;

/* Off the middle, where a symmetrical jump or a wave in step with the grid would look like a straight line. */
static const double SPLIT = 0.4871;

/* A point of the curve, and the interval from it to the next. */
typedef struct {
    double t;
    tr_vec3 point;
    size_t next; /* 0 at the end */
    int depth;
    bool is_broken;
    bool is_suspect; /* its parent was far from straight, so looking straight may be chance */
} knot;

typedef struct {
    const tr_plot_sampling *sampling;
    tr_vector_function function;
    TR_ARRAY(knot) knots; /* the first `side` are the grid's */
    tr_interval view[3], deciles[3];
    tr_interval limits[3]; /* infinite on each side to which no pole runs off */
    size_t spare;
} curve;

typedef struct {
    double t;
    tr_vec3 point;
} row;

typedef TR_ARRAY(row) rows;

static const tr_vec3 GAP = {NAN, NAN, NAN};

static double along(tr_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static bool is_empty(tr_interval interval)
{
    return interval.min > interval.max;
}

static tr_vec3 point_at(tr_vector_function function, double t)
{
    tr_vec3 point = function.at(function.context, (tr_vec3){t});
    return tr_finite(point) ? point : GAP;
}

static tr_vec3 probe(curve *c, double t)
{
    c->spare -= c->spare > 0;
    return point_at(c->function, t);
}

/* Never so small that rounding errors would show. */
static double span_of(tr_interval view)
{
    return tr_max(tr_max(view.max - view.min, fabs(view.max) * 1e-11), 1e-200);
}

static double distance(const curve *c, tr_vec3 a, tr_vec3 b)
{
    tr_vec3 apart = tr_abs(tr_sub(a, b));
    return tr_largest(
        (tr_vec3){apart.x / span_of(c->view[0]), apart.y / span_of(c->view[1]), apart.z / span_of(c->view[2])});
}

static double distance_from_view(const curve *c, tr_vec3 p)
{
    const tr_interval *v = c->view;
    return distance(c, p,
                    (tr_vec3){tr_clamp(p.x, v[0].min, v[0].max), tr_clamp(p.y, v[1].min, v[1].max),
                              tr_clamp(p.z, v[2].min, v[2].max)});
}

static int compare_numbers(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

tr_interval tr_interdecile_range(double *values, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            values[kept++] = values[i];
    if (!kept)
        return TR_EMPTY_INTERVAL;
    qsort(values, kept, sizeof *values, compare_numbers);
    tr_interval deciles = {values[kept / 10], values[kept - 1 - kept / 10]};
    return deciles.min < deciles.max ? deciles : (tr_interval){values[0], values[kept - 1]};
}

/* Until the range of an `auto` axis is known, the bulk of the grid's values stands for it. */
static void lay_grid(curve *c)
{
    const tr_plot_sampling *s = c->sampling;
    for (size_t i = 0; i < s->side; i++) {
        double t = tr_grid_place(s->from.x, s->to.x, i, s->side);
        TR_PUSH(c->knots, (knot){t, point_at(c->function, t)});
    }
    double *values = tr_alloc(s->side, sizeof *values);
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < s->side; i++)
            values[i] = along(c->knots.items[i].point, axis);
        tr_interval deciles = tr_interdecile_range(values, s->side);
        c->deciles[axis] = is_empty(deciles) ? (tr_interval){-1, 1} : deciles;
        c->view[axis] = is_empty(s->view[axis]) ? c->deciles[axis] : s->view[axis];
    }
    free(values);
}

/* Beside a pole, even one as weak as log's, each step closer adds at least as much as the step before. */
static void note_pole(curve *c, const knot *edge, double away)
{
    if (!tr_finite(edge->point))
        return;
    tr_vec3 near = probe(c, edge->t + away * 0x1p8), far = probe(c, edge->t + away * 0x1p16);
    for (int axis = 0; axis < 3; axis++) {
        double last = along(edge->point, axis) - along(near, axis), before = along(near, axis) - along(far, axis);
        if (!(fabs(last) > fabs(before) / 2 && fabs(last) > LEAST_JUMP * span_of(c->deciles[axis])) ||
            last * before <= 0)
            continue;
        tr_interval fences = tr_fences_round(c->deciles[axis]);
        *(last > 0 ? &c->limits[axis].max : &c->limits[axis].min) = last > 0 ? fences.max : fences.min;
    }
}

/* For an interval that cannot be split further. */
static void settle(curve *c, knot *a, const knot *b)
{
    /* Where the evaluations ran out, only a stroke right across the view is taken for a pole. */
    a->is_broken = !(distance(c, a->point, b->point) <= (c->spare ? LEAST_JUMP : 2));
    if (a->is_broken && c->spare) {
        note_pole(c, a, a->t - b->t);
        note_pole(c, b, b->t - a->t);
    } else if (a->is_broken && tr_finite(a->point) && tr_finite(b->point)) {
        for (int axis = 0; axis < 3; axis++)
            if (fabs(along(a->point, axis) - along(b->point, axis)) > 2 * span_of(c->deciles[axis]))
                c->limits[axis] = tr_fences_round(c->deciles[axis]);
    }
}

/* Above 1 if the chord will not do. Far outside the view it need only be roughly right. */
static double error_of(const curve *c, tr_vec3 a, tr_vec3 middle, tr_vec3 b)
{
    double outside = tr_min(tr_min(distance_from_view(c, a), distance_from_view(c, b)), distance_from_view(c, middle));
    double allowed = tr_min(TOLERANCE * (1 + outside) * (1 + outside), TOLERANCE + outside / 10);
    return tr_max(distance(c, middle, tr_mix(a, b, SPLIT)) / allowed,
                  distance(c, a, b) / (LONGEST_CHORD + outside / 2));
}

/* True if it has split the interval. */
static bool examine(curve *c, size_t index)
{
    knot *a = &c->knots.items[index], *b = &c->knots.items[a->next];
    double t = a->t + (b->t - a->t) * SPLIT;
    int ends = tr_finite(a->point) + tr_finite(b->point);
    if (!ends && a->depth)
        return false;
    if (a->depth == DEEPEST || t == a->t || t == b->t || !c->spare) {
        settle(c, a, b);
        return false;
    }
    tr_vec3 middle = probe(c, t);
    int known = ends + tr_finite(middle);
    double error = known == 3 ? error_of(c, a->point, middle, b->point) : 2;
    if (!known || (error <= 1 && !a->is_suspect))
        return false;
    knot added = {t, middle, a->next, ++a->depth, .is_suspect = error > 8};
    a->is_suspect = added.is_suspect;
    a->next = c->knots.count;
    TR_PUSH(c->knots, added);
    return true;
}

/* Starts from the grid. */
static void refine(curve *c)
{
    TR_ARRAY(size_t) queue = {0};
    size_t side = c->knots.count = c->sampling->side;
    for (int axis = 0; axis < 3; axis++)
        c->limits[axis] = (tr_interval){-INFINITY, INFINITY};
    for (size_t i = 0; i + 1 < side; i++) {
        c->knots.items[i] = (knot){c->knots.items[i].t, c->knots.items[i].point, i + 1};
        TR_PUSH(queue, i);
    }
    c->spare = c->sampling->spare / 2;
    for (size_t turn = 0; turn < queue.count; turn++) {
        size_t index = queue.items[turn];
        if (examine(c, index)) {
            TR_PUSH(queue, index);
            TR_PUSH(queue, c->knots.count - 1);
        }
    }
    free(queue.items);
}

static tr_interval within(tr_interval range, tr_interval limits)
{
    tr_interval common = {tr_max(range.min, limits.min), tr_min(range.max, limits.max)};
    return is_empty(common) ? range : common;
}

/* True if some `auto` axis has turned out much longer than it seemed, as it does for a narrow peak. */
static bool widen_view(curve *c)
{
    bool has_widened = false;
    for (int axis = 0; axis < 3; axis++) {
        tr_interval range = TR_EMPTY_INTERVAL;
        TR_EACH (k, c->knots)
            if (tr_finite(k->point))
                range = tr_interval_join(range, (tr_interval){along(k->point, axis), along(k->point, axis)});
        range = within(range, c->limits[axis]);
        if (is_empty(c->sampling->view[axis]) && range.max - range.min > 4 * span_of(c->view[axis])) {
            c->view[axis] = range;
            has_widened = true;
        }
    }
    return has_widened;
}

/* Right beside a pole, every interval is too steep; that makes one gap, with no specks in it. */
static void add_gap(const curve *c, rows *found, double t)
{
    double speck = fabs(c->sampling->to.x - c->sampling->from.x) * 1e-9;
    for (size_t i = found->count; i-- > 0 && fabs(found->items[i].t - t) < speck;)
        if (!tr_finite(found->items[i].point))
            found->count = i + 1;
    if (!found->count || tr_finite(found->items[found->count - 1].point))
        TR_PUSH(*found, (row){t, GAP});
}

static tr_vec3 in_view(const curve *c, tr_vec3 v)
{
    return (tr_vec3){v.x / span_of(c->view[0]), v.y / span_of(c->view[1]), v.z / span_of(c->view[2])};
}

/* Whether the knots after `first`, up to `last`, lie along the stroke from `first` to the knot after `last`. Bisection
 * leaves many such, on steep slopes and beside gaps. */
static bool are_in_line(const curve *c, const knot *first, const knot *last)
{
    enum { LONGEST_RUN = 32 };
    tr_vec3 stroke = in_view(c, tr_sub(c->knots.items[last->next].point, first->point));
    const knot *k = first;
    for (int run = 0; run < LONGEST_RUN && k != last; run++) {
        k = &c->knots.items[k->next];
        tr_vec3 offset = in_view(c, tr_sub(k->point, first->point));
        double share = tr_clamp(tr_dot(offset, stroke) / tr_max(tr_dot(stroke, stroke), 1e-300), 0, 1);
        if (k->is_broken || !(tr_distance(offset, tr_scale(stroke, share)) < TOLERANCE))
            return false;
    }
    return k == last && !first->is_broken;
}

/* The first and the last are at the ends of the domain. */
static rows rows_of(const curve *c)
{
    rows found = {0};
    const knot *kept = c->knots.items;
    for (const knot *k = kept;; k = &c->knots.items[k->next]) {
        bool is_on_grid = k < c->knots.items + c->sampling->side, is_adaptive = c->sampling->is_adaptive;
        bool is_finite = tr_finite(k->point);
        if (is_on_grid ? is_finite || !is_adaptive || !k->next || !found.count
                       : is_finite && is_adaptive && !are_in_line(c, kept, k)) {
            TR_PUSH(found, (row){k->t, k->point});
            kept = k;
        } else if (!is_finite) {
            add_gap(c, &found, k->t);
        }
        if (!k->next)
            return found;
        if (k->is_broken)
            add_gap(c, &found, (k->t + c->knots.items[k->next].t) / 2);
    }
}

/* A curve's point at a parameter of the other's, which comes just before its own row `next`. */
static row row_before(tr_vector_function function, const row *next, double t)
{
    return (row){t, tr_finite(next[-1].point) && tr_finite(next->point) ? point_at(function, t) : GAP};
}

/* Gives each of two curves a row at every parameter of the other's. */
static void merge(const tr_vector_function *functions, rows *both, double direction)
{
    rows merged[2] = {0};
    for (size_t at[2] = {0}; at[0] < both[0].count && at[1] < both[1].count;) {
        double first = both[0].items[at[0]].t, second = both[1].items[at[1]].t;
        double t = (second - first) * direction < 0 ? second : first;
        for (int i = 0; i < 2; i++) {
            const row *next = &both[i].items[at[i]];
            TR_PUSH(merged[i], next->t == t ? *next : row_before(functions[i], next, t));
            at[i] += next->t == t;
        }
    }
    for (int i = 0; i < 2; i++) {
        free(both[i].items);
        both[i] = merged[i];
    }
}

static tr_samples *samples_of(const curve *c, const rows *found)
{
    tr_samples *samples = tr_samples_create(TR_CURVE_SAMPLES, c->sampling->columns, found->count);
    for (int axis = 0; axis < 3; axis++) {
        double *values = tr_samples_column(samples, (tr_column_id)axis)->values;
        for (size_t i = 0; values && i < found->count; i++)
            values[i] = along(found->items[i].point, axis);
    }
    tr_samples_finish(samples);
    for (int axis = 0; axis < 3; axis++)
        samples->extent[axis] = within(samples->extent[axis], c->limits[axis]);
    return samples;
}

void tr_sample_curves(const tr_plot_sampling *sampling, const tr_vector_function *functions, int count,
                      tr_samples **results)
{
    TR_REQUIRE(sampling->side >= 2 && (count == 1 || count == 2));
    curve curves[2];
    rows found[2];
    for (int i = 0; i < count; i++) {
        curves[i] = (curve){sampling, functions[i]};
        lay_grid(&curves[i]);
        refine(&curves[i]);
        if (widen_view(&curves[i]))
            refine(&curves[i]);
        found[i] = rows_of(&curves[i]);
        free(curves[i].knots.items);
    }
    if (count == 2)
        merge(functions, found, sampling->to.x < sampling->from.x ? -1 : 1);
    for (int i = 0; i < count; i++) {
        results[i] = samples_of(&curves[i], &found[i]);
        free(found[i].items);
    }
}
