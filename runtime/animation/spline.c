/* Centripetal Catmull-Rom, which neither loops nor overshoots where points are spaced unevenly. A table of lengths
 * gives it an arc-length parameter. */
#include "animation/spline.h"

#include "base/memory.h"

enum { SAMPLES = 16 };

typedef struct {
    tr_vec3 a, b, c, d;          /* a + bt + ct² + dt³ */
    double reached[SAMPLES + 1]; /* the length of the whole curve up to each sample of t */
} span;

struct tr_spline {
    span *spans;
    size_t count;
    tr_vec3 end;
    bool closed;
    unsigned references;
};

static tr_vec3 velocity_at(const span *s, double t)
{
    return tr_add_scaled(s->b, tr_add_scaled(tr_scale(s->c, 2), s->d, 3 * t), t);
}

/* By Simpson's rule. */
static double length_between(const span *s, double from, double to)
{
    return (tr_length(velocity_at(s, from)) + 4 * tr_length(velocity_at(s, (from + to) / 2)) +
            tr_length(velocity_at(s, to))) *
           (to - from) / 6;
}

/* For a span that leaves or reaches `at`, and whose own length is the square of `pace`. */
static tr_vec3 tangent_at(tr_vec3 before, tr_vec3 at, tr_vec3 after, double pace)
{
    double in = sqrt(tr_distance(before, at)), out = sqrt(tr_distance(at, after));
    if (in == 0 || out == 0)
        return tr_sub(after, before);
    return tr_scale(tr_add_scaled(tr_scale(tr_sub(at, before), out / in), tr_sub(after, at), in / out),
                    pace / (in + out));
}

static span span_through(const tr_vec3 p[4], double length_before)
{
    tr_vec3 chord = tr_sub(p[2], p[1]);
    double pace = sqrt(tr_length(chord));
    tr_vec3 leaving = tangent_at(p[0], p[1], p[2], pace), both = tr_add(leaving, tangent_at(p[1], p[2], p[3], pace));
    span s = {p[1],
              leaving,
              tr_sub(tr_scale(chord, 3), tr_add(both, leaving)),
              tr_add_scaled(both, chord, -2),
              {length_before}};
    for (int i = 0; i < SAMPLES; i++)
        s.reached[i + 1] = s.reached[i] + length_between(&s, (double)i / SAMPLES, (i + 1.0) / SAMPLES);
    return s;
}

static tr_spline *through_distinct(const tr_vec3 *points, size_t count, bool closed)
{
    tr_spline *spline = TR_NEW(tr_spline);
    *spline = (tr_spline){tr_alloc(count, sizeof(span)), count - !closed, points[closed ? 0 : count - 1], closed, 1};
    for (size_t i = 0; i < spline->count; i++) {
        tr_vec3 around[4];
        for (size_t k = 0; k < 4; k++)
            around[k] = points[closed ? (i + k + count - 1) % count
                                      : (size_t)tr_clamp((double)(i + k) - 1, 0, (double)count - 1)];
        spline->spans[i] = span_through(around, i ? spline->spans[i - 1].reached[SAMPLES] : 0);
    }
    return spline;
}

tr_spline *tr_spline_create(const tr_vec3 *points, size_t count, bool closed)
{
    static const double APART = 1e-12;
    tr_vec3 *distinct = tr_alloc(count, sizeof *distinct);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || tr_distance(points[i], distinct[kept - 1]) > APART)
            distinct[kept++] = points[i];
    kept -= closed && kept > 1 && tr_distance(distinct[0], distinct[kept - 1]) <= APART;
    tr_spline *spline = kept > 1 ? through_distinct(distinct, kept, closed) : NULL;
    free(distinct);
    return spline;
}

tr_spline *tr_spline_retain(tr_spline *spline)
{
    spline->references++;
    return spline;
}

void tr_spline_release(tr_spline *spline)
{
    if (--spline->references)
        return;
    free(spline->spans);
    free(spline);
}

size_t tr_spline_knot_count(const tr_spline *spline)
{
    return spline->count + !spline->closed;
}

tr_vec3 tr_spline_knot(const tr_spline *spline, size_t index)
{
    return index < spline->count ? spline->spans[index].a : spline->end;
}

bool tr_spline_is_closed(const tr_spline *spline)
{
    return spline->closed;
}

double tr_spline_length(const tr_spline *spline)
{
    return spline->spans[spline->count - 1].reached[SAMPLES];
}

static const span *span_at(const tr_spline *spline, double distance)
{
    size_t low = 0;
    for (size_t high = spline->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (spline->spans[middle].reached[SAMPLES] < distance)
            low = middle + 1;
        else
            high = middle;
    }
    return &spline->spans[low];
}

/* The parameter at a distance along the curve: a first guess from the table, refined by Newton's method. */
static double parameter_at(const span *s, double distance)
{
    int i = 0;
    while (i < SAMPLES - 1 && s->reached[i + 1] < distance)
        i++;
    double from = (double)i / SAMPLES, to = (i + 1.0) / SAMPLES, left = distance - s->reached[i];
    double t = from + left / tr_max(s->reached[i + 1] - s->reached[i], 1e-300) / SAMPLES;
    for (int refinement = 0; refinement < 2; refinement++) {
        double speed = tr_max(tr_length(velocity_at(s, t)), 1e-300);
        t = tr_clamp(t + (left - length_between(s, from, t)) / speed, from, to);
    }
    return t;
}

tr_vec3 tr_spline_point(const tr_spline *spline, double share, tr_vec3 *direction)
{
    share -= spline->closed ? floor(share) : 0;
    double length = tr_spline_length(spline), within = tr_clamp(share, 0, 1);
    const span *s = span_at(spline, within * length);
    double t = parameter_at(s, within * length);
    *direction = velocity_at(s, t);
    tr_normalize(direction);
    tr_vec3 point = tr_add_scaled(s->a, tr_add_scaled(s->b, tr_add_scaled(s->c, s->d, t), t), t);
    return tr_add_scaled(within == 1 ? spline->end : point, *direction, (share - within) * length);
}
