/* Collects, sorts and draws runs of quads. */
#include "render/overlay/overlay.h"

#include "render/gpu/geometry.h"

#include <string.h>

void tr_overlay_clear(tr_overlay *overlay)
{
    overlay->vertices.count = overlay->runs.count = 0;
}

void tr_overlay_begin_run(tr_overlay *overlay, tr_quad_run run)
{
    run.first = overlay->vertices.count;
    run.count = 0;
    TR_PUSH(overlay->runs, run);
}

tr_overlay_vertex tr_overlay_vertex_at(tr_vec3 position, tr_color color)
{
    tr_overlay_vertex vertex = {.color[3] = (float)color.a};
    tr_to_floats(position, vertex.position);
    tr_to_floats(tr_scale((tr_vec3){color.r, color.g, color.b}, color.a), vertex.color);
    return vertex;
}

void tr_overlay_add_quad(tr_overlay *overlay, const tr_overlay_vertex corners[4])
{
    static const int order[] = {0, 1, 2, 2, 1, 3};
    for (size_t i = 0; i < TR_COUNT(order); i++)
        TR_PUSH(overlay->vertices, corners[order[i]]);
    overlay->runs.items[overlay->runs.count - 1].count += TR_COUNT(order);
}

void tr_overlay_add_rectangle(tr_overlay *overlay, const tr_affine *frame, tr_rectangle rectangle, tr_color color,
                              tr_rectangle uvs, double z, double w)
{
    tr_overlay_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        bool right = i & 1, top = i & 2;
        tr_vec3 corner = {right ? rectangle.right : rectangle.left, top ? rectangle.top : rectangle.bottom, 0};
        corners[i] = tr_overlay_vertex_at(tr_affine_point(frame, corner), color);
        tr_to_floats((tr_vec3){right ? uvs.right : uvs.left, top ? uvs.top : uvs.bottom, z}, corners[i].uv);
        corners[i].uv[3] = (float)w;
    }
    tr_overlay_add_quad(overlay, corners);
}

void tr_overlay_add_feathered_picture(tr_overlay *overlay, const tr_affine *frame, double half_width,
                                      double half_height, tr_color color, double pixel)
{
    /* Half a pixel each way, as a share of the half size. */
    double x = pixel / (2 * half_width * tr_length(frame->x)), y = pixel / (2 * half_height * tr_length(frame->y));
    if (!isfinite(x + y))
        return;
    color.a /= tr_max(x, 1) * tr_max(y, 1);
    tr_overlay_vertex rings[2][4];
    for (int outer = 0; outer < 2; outer++)
        for (int i = 0; i < 4; i++) {
            double across = (outer ? 1 + x : fabs(1 - x)) * (i & 1 ? 1 : -1);
            double up = (outer ? 1 + y : fabs(1 - y)) * (i & 2 ? 1 : -1);
            tr_vec3 corner = tr_affine_point(frame, (tr_vec3){across * half_width, up * half_height, 0});
            rings[outer][i] = tr_overlay_vertex_at(corner, outer ? (tr_color){0} : color);
            tr_to_floats((tr_vec3){0.5 + across / 2, 0.5 - up / 2, 0}, rings[outer][i].uv);
        }
    tr_overlay_add_quad(overlay, rings[0]);
    static const int SIDES[][2] = {{0, 1}, {1, 3}, {3, 2}, {2, 0}};
    for (size_t i = 0; i < TR_COUNT(SIDES); i++) {
        int a = SIDES[i][0], b = SIDES[i][1];
        tr_overlay_add_quad(overlay, (tr_overlay_vertex[]){rings[0][a], rings[0][b], rings[1][a], rings[1][b]});
    }
}

static int compare_runs(const void *a, const void *b)
{
    const tr_quad_run *x = a, *y = b;
    if (x->depth != y->depth)
        return x->depth > y->depth ? -1 : 1;
    if (x->rank != y->rank)
        return x->rank < y->rank ? -1 : 1;
    return (x->first > y->first) - (x->first < y->first);
}

static void make_buffer(tr_overlay *overlay)
{
    glGenVertexArrays(1, &overlay->vertex_array);
    glGenBuffers(1, &overlay->buffer);
    glBindVertexArray(overlay->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_overlay_vertex), offsetof(tr_overlay_vertex, position));
    tr_gpu_attribute(TR_IN_COLOR, 4, GL_FLOAT, sizeof(tr_overlay_vertex), offsetof(tr_overlay_vertex, color));
    tr_gpu_attribute(TR_IN_UV, 4, GL_FLOAT, sizeof(tr_overlay_vertex), offsetof(tr_overlay_vertex, uv));
}

void tr_overlay_finish(tr_overlay *overlay)
{
    if (!overlay->runs.count)
        return;
    qsort(overlay->runs.items, overlay->runs.count, sizeof(tr_quad_run), compare_runs);
    TR_RESERVE(overlay->sorted, overlay->vertices.count);
    size_t count = 0;
    TR_EACH (run, overlay->runs) {
        memcpy(overlay->sorted.items + count, overlay->vertices.items + run->first,
               run->count * sizeof(tr_overlay_vertex));
        run->first = count;
        count += run->count;
    }
    if (!overlay->buffer)
        make_buffer(overlay);
    glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(tr_overlay_vertex)), overlay->sorted.items,
                 GL_STREAM_DRAW);
}

size_t tr_overlay_draw(const tr_overlay *overlay, tr_programs *programs, unsigned atmosphere, tr_depth_mode depth,
                       size_t first, size_t end)
{
    glBindVertexArray(overlay->vertex_array);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    /* A sign that lies on a wall wins over it. */
    tr_set_draw_state((tr_draw_state){depth, TR_BLEND_PREMULTIPLIED, .bias = {-1, -8}});
    size_t draws = 0;
    for (const tr_quad_run *runs = overlay->runs.items; first < end; draws++) {
        tr_quad_run run = runs[first++];
        for (; first < end && runs[first].shading == run.shading && runs[first].texture == run.texture; first++)
            run.count += runs[first].count;
        tr_use_program(programs, run.shading | atmosphere);
        glBindTexture(GL_TEXTURE_2D, run.texture);
        glDrawArrays(GL_TRIANGLES, (GLint)run.first, (GLsizei)run.count);
    }
    return draws;
}

void tr_overlay_free(tr_overlay *overlay)
{
    glDeleteVertexArrays(1, &overlay->vertex_array);
    glDeleteBuffers(1, &overlay->buffer);
    free(overlay->vertices.items);
    free(overlay->sorted.items);
    free(overlay->runs.items);
}
