/* Models in map coordinates. A float steps by a quarter of a metre at a northing of 4,000,000, so a geometry that lies
 * far out is measured from a local origin, which its node holds in doubles. */
#pragma once

#include "import/text/words.h"

typedef TR_ARRAY(tr_vec3) tr_points;

/* Whether floats there are a thousandth or more apart. */
bool tr_is_far(tr_vec3 point);

/* Zero, unless most of the points lie far out for how widely they spread. It asks for only a sample of them. */
tr_vec3 tr_choose_origin(size_t count, tr_vec3 (*point)(const void *context, size_t index), const void *context);
tr_vec3 tr_origin_of_points(const tr_vec3 *points, size_t count);

/* Assimp rounds what it reads to floats. So a far point is kept in a list, and Assimp is given a placeholder: three
 * numbers that floats hold exactly, and that say where in the list it is. A near point is returned as it is. */
tr_vec3 tr_placeholder_for(tr_points *far_points, tr_vec3 point);

/* The point that a placeholder stands for; any other is returned as it is. `far_points` may be NULL. */
tr_vec3 tr_exact_point(const tr_points *far_points, tr_vec3 point);

/* Puts placeholders into a text, from its start to its end. Start it as {text, far_points}. */
typedef struct {
    tr_buffer *text;
    tr_points *far_points;
    tr_buffer rewritten;
    size_t copied;
} tr_rewriter;

/* The next number after any blanks and commas, in the rewriter's text. Empty where the list ends. */
tr_bytes tr_next_listed(const char **cursor);

void tr_rewrite_point(tr_rewriter *rewriter, const tr_bytes coordinates[3]);

/* Up to `most` points of a list of numbers. */
void tr_rewrite_points(tr_rewriter *rewriter, const char *list, size_t most);

/* Replaces the text. */
void tr_rewriter_finish(tr_rewriter *rewriter);
