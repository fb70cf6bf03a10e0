/* Makes batches of line segments, keeps them until their lines change, and draws them. */
#include "render/overlay/lines.h"

#include "render/gpu/geometry.h"
#include "render/overlay/quad_batch.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"

/* A change to one line remakes its batch, which holds this many points unless one line has more. */
enum { BATCH_POINTS = 512, CORNERS = 4 };

/* How far an arrowhead may reach from the line, in the line's widths. */
static const double HEAD_REACH = 3;

/* A segment's four corners are all the same, and the shader tells them apart by gl_VertexID. Each end is the sum of two
 * floats, so that it keeps its precision far from the origin. */
typedef struct {
    float start[3], start_low[3], end[3], end_low[3];
    float before[3], after[3]; /* from its ends to the neighbouring points, or zero */
    float color[4];
    float dash[3];  /* the lengths of a dash and a gap, and how far into those it starts */
    float style[3]; /* the width as a share of the picture's height; 1 for a head at its start; 1 for one at its end */
} segment;

typedef TR_ARRAY(segment) corners;
typedef TR_ARRAY(tr_vec3) path;

static const char VERTEX_SOURCE[] = {
#include "shaders/line.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/line.frag.glsl.inc"
};
static const tr_shader SHADER = {VERTEX_SOURCE, FRAGMENT_SOURCE, .switches = {"BLENDED"}};

static void split(tr_vec3 point, float high[3], float low[3])
{
    tr_to_floats(point, high);
    tr_to_floats(tr_sub(point, tr_from_floats(high)), low);
}

/* In the world, without repeats; empty if any point is too far off to draw. */
static void trace(const tr_world *world, tr_node node, path *points)
{
    tr_affine frame = tr_node_transform(world, node);
    points->count = 0;
    for (size_t i = 0, count = tr_node_line(world, node)->points.count; i < count; i++) {
        tr_vec3 position = tr_line_drawn_point(world, node, &frame, i);
        if (!(tr_length(position) < TR_DRAWABLE)) {
            points->count = 0;
            return;
        }
        if (!points->count || !tr_same(position, points->items[points->count - 1]))
            TR_PUSH(*points, position);
    }
}

static void add_segments(tr_line_batch *batch, const tr_line *line, tr_color color, const path *points, corners *out)
{
    double period = line->dash[0] > 0 && line->dash[1] > 0 ? line->dash[0] + line->dash[1] : 0, travelled = 0;
    batch->widest = tr_max(batch->widest, line->width);
    for (size_t i = 0; i + 1 < points->count; i++) {
        const tr_vec3 *at = &points->items[i];
        bool is_first = i == 0, is_last = i + 2 == points->count;
        segment s = {.color = {(float)color.r, (float)color.g, (float)color.b, (float)color.a},
                     .style = {(float)(line->width / TR_SCREEN_HEIGHT),
                               is_first && (line->heads & TR_HEAD_AT_FIRST) ? 1.0F : 0.0F,
                               is_last && (line->heads & TR_HEAD_AT_LAST) ? 1.0F : 0.0F}};
        split(at[0], s.start, s.start_low);
        split(at[1], s.end, s.end_low);
        tr_to_floats(is_first ? TR_ZERO : tr_sub(at[-1], at[0]), s.before);
        tr_to_floats(is_last ? TR_ZERO : tr_sub(at[2], at[1]), s.after);
        if (period > 0)
            tr_to_floats((tr_vec3){line->dash[0], line->dash[1], fmod(travelled, period)}, s.dash);
        travelled += tr_distance(at[0], at[1]);
        for (int corner = 0; corner < CORNERS; corner++)
            TR_PUSH(*out, s);
        batch->bounds = tr_box_join(batch->bounds, tr_box_join((tr_box){at[0], at[0]}, (tr_box){at[1], at[1]}));
    }
}

static void make_buffers(tr_line_batch *batch)
{
    static const struct {
        GLint size;
        size_t offset;
    } attributes[] = {
        {3, offsetof(segment, start)},   {3, offsetof(segment, start_low)}, {3, offsetof(segment, end)},
        {3, offsetof(segment, end_low)}, {3, offsetof(segment, before)},    {3, offsetof(segment, after)},
        {4, offsetof(segment, color)},   {3, offsetof(segment, dash)},      {3, offsetof(segment, style)}};
    glGenVertexArrays(1, &batch->vertex_array);
    glGenBuffers(1, &batch->vertices);
    glGenBuffers(1, &batch->indices);
    glBindVertexArray(batch->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->indices);
    for (GLuint i = 0; i < TR_COUNT(attributes); i++)
        tr_gpu_attribute(i, attributes[i].size, GL_FLOAT, sizeof(segment), attributes[i].offset);
}

static void upload(tr_line_batch *batch, const corners *all)
{
    static const uint32_t order[] = {0, 1, 2, 2, 1, 3};
    if (!batch->vertex_array)
        make_buffers(batch);
    glBindVertexArray(batch->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(all->count * sizeof(segment)), all->items, GL_STATIC_DRAW);
    if (batch->segments == all->count / CORNERS)
        return;
    batch->segments = all->count / CORNERS;
    size_t count = batch->segments * TR_COUNT(order);
    uint32_t *indices = tr_alloc(count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint32_t)(i / TR_COUNT(order) * CORNERS) + order[i % TR_COUNT(order)];
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices, GL_STATIC_DRAW);
    free(indices);
}

static void remake(tr_line_batch *batch, const tr_world *world, const tr_nodes *members)
{
    corners all = {0};
    path points = {0};
    batch->bounds = TR_EMPTY_BOX;
    batch->widest = 0;
    TR_EACH (node, *members) {
        const tr_line *line = tr_node_line(world, *node);
        tr_color color = tr_shown_color(world, *node);
        if (color.a <= 0 || line->width <= 0)
            continue;
        trace(world, *node, &points);
        add_segments(batch, line, color, &points, &all);
    }
    upload(batch, &all);
    free(all.items);
    free(points.items);
}

static void free_batch(tr_line_batch *batch)
{
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->vertices);
    glDeleteBuffers(1, &batch->indices);
}

static void cull(tr_lines *lines, tr_line_batch *batch, const tr_view *view, const tr_region *frustum)
{
    batch->is_in_view = false;
    if (!batch->segments)
        return;
    tr_vec3 centre = tr_sub(tr_box_centre(batch->bounds), view->eye), half = tr_box_half(batch->bounds);
    double picture_height = 2 * tr_view_slope(view) * (tr_length(centre) + tr_length(half));
    double reach = HEAD_REACH * batch->widest / TR_SCREEN_HEIGHT * picture_height;
    batch->is_in_view = !frustum || tr_region_touches(frustum, centre, tr_add_scaled(half, TR_ONES, reach));
    if (!batch->is_in_view)
        return;
    lines->visible += lines->members.count;
    lines->nearest =
        tr_min(lines->nearest, tr_dot(centre, view->axes.forward) - tr_dot(half, tr_abs(view->axes.forward)));
}

/* Lists the shown lines from `*next` that fill one batch, and returns their digest. */
static uint64_t take_members(tr_lines *lines, const tr_world *world, const tr_view *view, size_t *next)
{
    const tr_nodes *all = tr_world_lines(world);
    uint64_t digest = 0;
    lines->members.count = 0;
    for (size_t points = 0; *next < all->count; ++*next) {
        tr_node node = all->items[*next];
        size_t count = tr_node_line(world, node)->points.count;
        if (points && points + count > BATCH_POINTS)
            break;
        /* A hidden line keeps its room, so that showing it remakes no other batch. */
        points += count;
        if (!tr_view_shows(view, world, node))
            continue;
        TR_PUSH(lines->members, node);
        digest = tr_hash_number(digest + tr_line_digest(world, node));
    }
    return digest;
}

void tr_lines_gather(tr_lines *lines, const tr_world *world, const tr_view *view, const tr_region *frustum)
{
    lines->nearest = INFINITY;
    lines->visible = 0;
    size_t used = 0;
    for (size_t next = 0; next < tr_world_lines(world)->count; used++) {
        uint64_t digest = take_members(lines, world, view, &next);
        if (used == lines->batches.count)
            TR_PUSH(lines->batches, (tr_line_batch){0});
        tr_line_batch *batch = &lines->batches.items[used];
        if (batch->digest != digest)
            remake(batch, world, &lines->members);
        batch->digest = digest;
        cull(lines, batch, view, tr_world_get_settings(world)->culling ? frustum : NULL);
    }
    while (lines->batches.count > used)
        free_batch(&lines->batches.items[--lines->batches.count]);
}

size_t tr_lines_draw(const tr_lines *lines, tr_programs *programs, const tr_line_pass *pass, tr_line_pixels pixels)
{
    if (!lines->visible)
        return 0;
    bool blends = pixels == TR_BLENDED_LINE_PIXELS;
    GLuint program = tr_use_shader(programs, &SHADER, pass->atmosphere | (blends ? TR_FIRST_SWITCH : 0U));
    float eye[3], eye_low[3];
    split(pass->view->eye, eye, eye_low);
    glUniform3fv(glGetUniformLocation(program, "eye"), 1, eye);
    glUniform3fv(glGetUniformLocation(program, "eyeLow"), 1, eye_low);
    glUniform4f(glGetUniformLocation(program, "sizeNearAndSlope"), (float)pass->width, (float)pass->height,
                (float)pass->view->near, (float)tr_view_slope(pass->view));
    glUniform1f(glGetUniformLocation(program, "widthShare"), (float)pass->width_share);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDepthMask(!blends);
    size_t draws = 0;
    TR_EACH (batch, lines->batches) {
        if (!batch->is_in_view)
            continue;
        glBindVertexArray(batch->vertex_array);
        glDrawElements(GL_TRIANGLES, (GLsizei)(batch->segments * 6), GL_UNSIGNED_INT, NULL);
        draws++;
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    return draws;
}

void tr_lines_free(tr_lines *lines)
{
    TR_EACH (batch, lines->batches)
        free_batch(batch);
    free(lines->batches.items);
    free(lines->members.items);
}
