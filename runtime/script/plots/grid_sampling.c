/* Surfaces and fields, which are sampled on even grids. */
#include "script/plots/sampling.h"

enum { BISECTIONS = 16, CLIMBING_STEPS = 80, LEAST_SIDE_FOR_JUMPS = 6 };

/* A value that grows this many times over as it is approached is taken to be infinite. */
static const double POLE_GROWTH = 50;

/* A step may be a jump if it is this many times as high as the two on each side, and more than rounding. */
static const double JUMP_RATIO = 2, ROUNDING = 1e-11;

typedef struct {
    const tr_plot_sampling *sampling;
    tr_vector_function function;
    tr_samples *samples;
    double *heights;
    size_t spare;
} surface;

typedef TR_ARRAY(size_t) indices;

static double probe(surface *s, tr_vec3 place)
{
    s->spare -= s->spare > 0;
    return s->function.at(s->function.context, place).z;
}

/* Bisects towards the steepest point, to see whether the step there grows without bound. */
static bool has_pole_between(surface *s, size_t first, size_t second)
{
    tr_vec3 a = tr_sample_place(s->samples, first), b = tr_sample_place(s->samples, second);
    double step = fabs(b.z - a.z);
    for (int i = 0; i < BISECTIONS && s->spare && fabs(b.z - a.z) >= step; i++) {
        tr_vec3 middle = tr_mix(a, b, 0.5);
        middle.z = probe(s, middle);
        if (isinf(middle.z))
            return true;
        *(fabs(middle.z - a.z) < fabs(middle.z - b.z) ? &a : &b) = middle;
    }
    return fabs(b.z - a.z) > POLE_GROWTH * step;
}

/* Across a pole such as tan's, the height rises, leaps down and rises again; a wall there would be false. Of the two
 * corners, the one that is nearer to the pole is listed. */
static indices find_poles(surface *s)
{
    size_t side = s->sampling->side;
    const double *z = s->heights;
    indices gaps = {0};
    for (size_t stride = 1; stride <= side; stride *= side)
        for (size_t line = 0; line < side; line++)
            for (size_t i = 0, at = line * (side / stride); i + 1 < side; i++, at += stride) {
                double step = z[at + stride] - z[at];
                double before = i ? z[at] - z[at - stride] : 0;
                double after = i + 2 < side ? z[at + 2 * stride] - z[at + stride] : 0;
                if (step * before <= 0 && step * after <= 0 && step * (before + after) < 0 &&
                    has_pole_between(s, at, at + stride))
                    TR_PUSH(gaps, fabs(before) > fabs(after) ? at : at + stride);
            }
    return gaps;
}

/* Between a sample and the next along a line of the grid. */
typedef struct {
    size_t at, stride;
    bool starts_line;
    tr_vec3 sides[2]; /* the places just before and after it */
} jump;

typedef TR_ARRAY(jump) jumps;

/* Of the step after place `i` of a line. Steps that come closer together than this allows are too narrow to draw. */
static bool stands_out(const surface *s, size_t at, size_t stride, size_t i)
{
    const double *z = s->heights;
    double step = fabs(z[at + stride] - z[at]);
    if (!(isfinite(step) && step > ROUNDING * fabs(z[at])))
        return false;
    for (size_t far = 1; far <= 2; far++)
        if ((i >= far && JUMP_RATIO * fabs(z[at - far * stride] - z[at - (far - 1) * stride]) > step) ||
            (i + far + 1 < s->sampling->side &&
             JUMP_RATIO * fabs(z[at + (far + 1) * stride] - z[at + far * stride]) > step))
            return false;
    return true;
}

/* Bisects towards the steepest point. At a jump, the step there neither dwindles nor grows as at a pole. */
static bool close_in_on(surface *s, jump *j)
{
    tr_vec3 *a = &j->sides[0], *b = &j->sides[1];
    *a = tr_sample_place(s->samples, j->at);
    *b = tr_sample_place(s->samples, j->at + j->stride);
    double step = fabs(b->z - a->z);
    for (int i = 0; i < BISECTIONS; i++) {
        tr_vec3 middle = tr_mix(*a, *b, 0.5);
        middle.z = s->spare ? probe(s, middle) : NAN;
        *(fabs(middle.z - a->z) < fabs(middle.z - b->z) ? a : b) = middle;
        if (!(fabs(b->z - a->z) > step / 4 && fabs(b->z - a->z) < step * 4))
            return false;
    }
    return true;
}

static jumps find_jumps(surface *s)
{
    size_t side = s->sampling->side;
    jumps found = {0};
    for (size_t stride = 1; stride <= side && side >= LEAST_SIDE_FOR_JUMPS; stride *= side)
        for (size_t line = 0; line < side; line++)
            for (size_t i = 0, at = line * (side / stride); i + 1 < side; i++, at += stride) {
                if (!stands_out(s, at, stride, i))
                    continue;
                jump j = {at, stride, !i};
                if (close_in_on(s, &j))
                    TR_PUSH(found, j);
            }
    return found;
}

static void move_sample(surface *s, size_t index, tr_vec3 place)
{
    tr_samples_column(s->samples, TR_COLUMN_X)->values[index] = place.x;
    tr_samples_column(s->samples, TR_COLUMN_Y)->values[index] = place.y;
    s->heights[index] = place.z;
}

/* The sample before each jump becomes a gap, and its two neighbours move up to the jump, so that no strip is lost. */
static void open_jumps(surface *s, const jumps *all)
{
    TR_EACH (j, *all)
        s->heights[j->at] = NAN;
    TR_EACH (j, *all) {
        if (!j->starts_line && isfinite(s->heights[j->at - j->stride]))
            move_sample(s, j->at - j->stride, j->sides[0]);
        if (isfinite(s->heights[j->at + j->stride]))
            move_sample(s, j->at + j->stride, j->sides[1]);
    }
}

/* Bisects for the last point with a height on the way from `inside`. False if the height runs off to infinity there. */
static bool find_edge(surface *s, tr_vec3 inside, tr_vec3 outside, tr_vec3 *edge)
{
    double first = inside.z, halfway = first;
    for (int i = 0; i < BISECTIONS; i++) {
        tr_vec3 middle = tr_mix(inside, outside, 0.5);
        middle.z = probe(s, middle);
        *(isfinite(middle.z) ? &inside : &outside) = middle;
        halfway = i < BISECTIONS / 2 ? inside.z : halfway;
    }
    *edge = inside;
    return fabs(inside.z - halfway) <= fabs(halfway - first) / 2;
}

/* Moves each gap that is next to the surface onto the edge of the function's domain, or a hemisphere would have a
 * serrated rim. */
static void snap_to_edges(surface *s)
{
    size_t side = s->sampling->side, count = s->samples->count;
    bool *was_gap = tr_alloc(count, sizeof *was_gap);
    for (size_t i = 0; i < count; i++)
        was_gap[i] = !isfinite(s->heights[i]);
    for (size_t i = 0; i < count && s->spare; i++) {
        if (!isnan(s->heights[i]))
            continue;
        const size_t neighbours[] = {i % side ? i - 1 : i, (i + 1) % side ? i + 1 : i, i >= side ? i - side : i,
                                     i + side < count ? i + side : i};
        tr_vec3 gap = tr_sample_place(s->samples, i), best = gap, edge;
        double least = INFINITY;
        for (const size_t *other = neighbours; other < neighbours + TR_COUNT(neighbours); other++) {
            if (was_gap[*other] || !find_edge(s, tr_sample_place(s->samples, *other), gap, &edge))
                continue;
            tr_vec3 size = tr_sub(s->sampling->to, s->sampling->from);
            double distance = fabs(edge.x - gap.x) / size.x + fabs(edge.y - gap.y) / size.y;
            best = distance < least ? edge : best;
            least = tr_min(least, distance);
        }
        move_sample(s, i, best);
    }
    free(was_gap);
}

/* Climbs from the grid's highest point, or with a `sign` of -1 descends from its lowest, by compass search. */
static bool is_unbounded(surface *s, double sign, double span)
{
    const tr_plot_sampling *job = s->sampling;
    size_t best = 0;
    for (size_t i = 1; i < s->samples->count; i++)
        if (sign * s->heights[i] > sign * s->heights[best] || isnan(s->heights[best]))
            best = i;
    tr_vec3 start = tr_sample_place(s->samples, best), top = start;
    tr_vec3 stride = tr_scale(tr_sub(job->to, job->from), 0.5 / (double)(job->side - 1));
    for (int step = 0; step < CLIMBING_STEPS && s->spare && isfinite(top.z); step++) {
        tr_vec3 from = top;
        for (int way = 0; way < 4; way++) {
            tr_vec3 next = {tr_clamp(from.x + stride.x * ((way == 0) - (way == 1)), job->from.x, job->to.x),
                            tr_clamp(from.y + stride.y * ((way == 2) - (way == 3)), job->from.y, job->to.y)};
            next.z = probe(s, next);
            top = sign * next.z > sign * top.z ? next : top;
        }
        stride = tr_scale(stride, top.z == from.z ? 0.5 : 1);
    }
    return isinf(top.z) || sign * (top.z - start.z) > POLE_GROWTH * span;
}

static tr_interval limits_of(surface *s)
{
    tr_interval range = TR_EMPTY_INTERVAL, limits = {-INFINITY, INFINITY};
    size_t count = s->samples->count;
    for (size_t i = 0; i < count; i++)
        if (isfinite(s->heights[i]))
            range = tr_interval_join(range, (tr_interval){s->heights[i], s->heights[i]});
    if (!(range.min < range.max))
        return limits;
    bool rises = is_unbounded(s, 1, range.max - range.min), falls = is_unbounded(s, -1, range.max - range.min);
    if (!rises && !falls)
        return limits;
    double *values = tr_copy(s->heights, count * sizeof *values);
    tr_interval fences = tr_fences_round(tr_interdecile_range(values, count));
    free(values);
    return (tr_interval){falls ? fences.min : limits.min, rises ? fences.max : limits.max};
}

tr_samples *tr_sample_surface(const tr_plot_sampling *sampling, tr_vector_function function)
{
    size_t side = sampling->side;
    TR_REQUIRE(side >= 2);
    tr_samples *samples = tr_samples_create(TR_SURFACE_SAMPLES, TR_COLUMNS_XYZ, side * side);
    double *x = tr_samples_column(samples, TR_COLUMN_X)->values, *y = tr_samples_column(samples, TR_COLUMN_Y)->values;
    surface s = {sampling, function, samples, tr_samples_column(samples, TR_COLUMN_Z)->values, sampling->spare};
    samples->across = side;
    for (size_t i = 0; i < samples->count; i++) {
        x[i] = i < side ? tr_grid_place(sampling->from.x, sampling->to.x, i, side) : x[i - side];
        y[i] = tr_grid_place(sampling->from.y, sampling->to.y, i / side, side);
        s.heights[i] = function.at(function.context, (tr_vec3){x[i], y[i]}).z;
    }
    bool is_auto = sampling->view[2].min > sampling->view[2].max;
    tr_interval limits = is_auto ? limits_of(&s) : (tr_interval){-INFINITY, INFINITY};
    indices beside_poles = find_poles(&s);
    jumps found = find_jumps(&s);
    snap_to_edges(&s);
    open_jumps(&s, &found);
    free(found.items);
    TR_EACH (gap, beside_poles)
        s.heights[*gap] = NAN;
    free(beside_poles.items);
    tr_samples_finish(samples);
    tr_interval *heights = &samples->extent[2];
    *heights = (tr_interval){tr_max(heights->min, limits.min), tr_min(heights->max, limits.max)};
    return samples;
}

tr_samples *tr_sample_field(const tr_plot_sampling *sampling, tr_vector_function function, int dimensions)
{
    size_t side = sampling->side;
    tr_samples *samples =
        tr_samples_create(TR_FIELD_SAMPLES, sampling->columns, side * side * (dimensions == 3 ? side : 1));
    tr_vec3 cell = tr_scale(tr_sub(sampling->to, sampling->from), 1 / (double)side);
    for (size_t i = 0; i < samples->count; i++) {
        size_t column = i % side, line = i / side % side, layer = i / side / side;
        tr_vec3 middle = {(double)column + 0.5, (double)line + 0.5, (double)layer + 0.5};
        tr_vec3 place = tr_add(sampling->from, tr_mul(cell, middle)), vector = function.at(function.context, place);
        if (!tr_finite(vector))
            place = vector = (tr_vec3){NAN, NAN, NAN};
        const double values[] = {place.x, place.y, place.z, vector.x, vector.y, vector.z};
        for (tr_column_id id = TR_COLUMN_X; id <= TR_COLUMN_DZ; id++)
            if (sampling->columns >> id & 1)
                tr_samples_column(samples, id)->values[i] = values[id];
    }
    tr_samples_finish(samples);
    return samples;
}
