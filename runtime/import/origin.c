/* Keeps map coordinates exact through floats, by local origins and placeholders. */
#include "import/origin.h"

#include <string.h>

/* A placeholder's z, which is beyond any number that a model may hold. */
static const double MARK = 1e30;
enum { PLACEHOLDER_BASE = 1 << 16 };

bool tr_is_far(tr_vec3 point)
{
    return tr_finite(point) && tr_largest(tr_abs(point)) >= 8192;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* By the median and the interquartile range, since scans often have a few stray points at 0 0 0. */
tr_vec3 tr_choose_origin(size_t count, tr_vec3 (*point)(const void *context, size_t index), const void *context)
{
    enum { MOST_SAMPLES = 255, LEAST_GAIN = 16 };
    double samples[3][MOST_SAMPLES], medians[3], spread = 0;
    bool has_far = false;
    size_t taken = 0;
    for (size_t i = 0; i < count && i < MOST_SAMPLES; i++) {
        /* Steps of the golden ratio fall in with no pattern in the list. */
        tr_vec3 p =
            point(context, count <= MOST_SAMPLES ? i : (size_t)(fmod((double)i * 0.6180339887, 1) * (double)count));
        if (!tr_is_sane(p.x) || !tr_is_sane(p.y) || !tr_is_sane(p.z))
            continue;
        has_far |= tr_is_far(p);
        samples[0][taken] = p.x;
        samples[1][taken] = p.y;
        samples[2][taken++] = p.z;
    }
    if (!has_far)
        return TR_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        qsort(samples[axis], taken, sizeof(double), by_value);
        medians[axis] = round(samples[axis][taken / 2]);
        spread = tr_max(spread, samples[axis][taken * 3 / 4] - samples[axis][taken / 4]);
    }
    tr_vec3 origin = {medians[0], medians[1], medians[2]};
    return tr_is_far(origin) && tr_largest(tr_abs(origin)) >= spread * LEAST_GAIN ? origin : TR_ZERO;
}

static tr_vec3 listed_point(const void *points, size_t index)
{
    return ((const tr_vec3 *)points)[index];
}

tr_vec3 tr_origin_of_points(const tr_vec3 *points, size_t count)
{
    return tr_choose_origin(count, listed_point, points);
}

tr_vec3 tr_placeholder_for(tr_points *far_points, tr_vec3 point)
{
    if (!tr_is_far(point))
        return point;
    size_t low = far_points->count % PLACEHOLDER_BASE, high = far_points->count / PLACEHOLDER_BASE;
    TR_PUSH(*far_points, point);
    return (tr_vec3){(double)low, (double)high, MARK};
}

tr_vec3 tr_exact_point(const tr_points *far_points, tr_vec3 point)
{
    double index = point.x + point.y * PLACEHOLDER_BASE;
    bool is_placeholder = far_points && point.z > MARK / 2 && index >= 0 && index < (double)far_points->count;
    return is_placeholder ? far_points->items[(size_t)index] : point;
}

tr_bytes tr_next_listed(const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, " \t\n,");
    *cursor = start + strspn(start, "0123456789+-.eE");
    return (tr_bytes){start, (size_t)(*cursor - start)};
}

void tr_rewrite_point(tr_rewriter *rewriter, const tr_bytes coordinates[3])
{
    tr_vec3 point;
    if (!tr_word_number(coordinates[0], &point.x) || !tr_word_number(coordinates[1], &point.y) ||
        !tr_word_number(coordinates[2], &point.z))
        return;
    tr_vec3 placeholder = tr_placeholder_for(rewriter->far_points, point);
    const double numbers[3] = {placeholder.x, placeholder.y, placeholder.z};
    for (int i = 0; i < 3 && placeholder.z == MARK; i++) {
        const char *text = rewriter->text->items, *uncopied = text + rewriter->copied;
        if (coordinates[i].data < uncopied) /* in a malformed file, one list may run into the next */
            return;
        tr_buffer_append(&rewriter->rewritten, uncopied, (size_t)(coordinates[i].data - uncopied));
        if (i < 2)
            tr_buffer_print(&rewriter->rewritten, "%u", (unsigned)numbers[i]);
        else
            tr_buffer_append(&rewriter->rewritten, "1e30", 4);
        rewriter->copied = (size_t)(coordinates[i].data - text) + coordinates[i].size;
    }
}

void tr_rewrite_points(tr_rewriter *rewriter, const char *list, size_t most)
{
    for (; most; most--) {
        tr_bytes coordinates[3];
        for (int i = 0; i < 3; i++)
            coordinates[i] = tr_next_listed(&list);
        if (!coordinates[2].size)
            return;
        tr_rewrite_point(rewriter, coordinates);
    }
}

void tr_rewriter_finish(tr_rewriter *rewriter)
{
    if (!rewriter->copied)
        return;
    tr_buffer *text = rewriter->text;
    tr_buffer_append(&rewriter->rewritten, text->items + rewriter->copied, text->count - rewriter->copied);
    free(text->items);
    *text = rewriter->rewritten;
}
