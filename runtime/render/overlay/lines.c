/* Makes batches of line segments, keeps them until their lines change, and draws them. */
#include "render/overlay/lines.h"

#include "render/gpu/geometry.h"
#include "render/overlay/quad_batch.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"

#include <string.h>

/* A change to one line remakes its batch, which holds this many points unless one line has more. */
enum { BATCH_POINTS = 512, CORNERS = 4 };

static const uint32_t TRIANGLES[] = {0, 1, 2, 2, 1, 3};

/* As in line.vert.glsl: an arrowhead's length is this many widths, and this share of the picture's height more. */
static const double HEAD_WIDTHS = 3.5, HEAD_EXTRA = 0.012;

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
        TR_PUSH(batch->segments,
                (tr_line_segment){
                    tr_hash_bytes(&s, sizeof s), {at[0], at[1]}, (float)line->width, s.style[1] + s.style[2] > 0});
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
    if (!batch->vertex_array)
        make_buffers(batch);
    glBindBuffer(GL_ARRAY_BUFFER, batch->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(all->count * sizeof(segment)), all->items, GL_STATIC_DRAW);
}

static void note_change(tr_line_changes *changes, const tr_line_segment *s)
{
    for (int i = 0; i < 2; i++)
        changes->bounds = tr_box_join(changes->bounds, (tr_box){s->ends[i], s->ends[i]});
    changes->widest = tr_max(changes->widest, s->width);
    changes->has_head |= s->has_head;
}

/* Notes the segments that differ between two states of a batch, leaving out what they start and end with alike. */
static void note_changes(tr_line_changes *changes, const tr_line_batch *before, const tr_line_batch *after)
{
    const tr_line_segment *old = before->segments.items, *new = after->segments.items;
    size_t old_count = before->segments.count, new_count = after->segments.count;
    while (old_count && new_count && old[old_count - 1].digest == new[new_count - 1].digest)
        old_count--, new_count--;
    for (size_t i = 0; i < old_count || i < new_count; i++) {
        if (i < old_count && i < new_count && old[i].digest == new[i].digest)
            continue;
        if (i < old_count)
            note_change(changes, &old[i]);
        if (i < new_count)
            note_change(changes, &new[i]);
    }
}

static void remake(tr_lines *lines, tr_line_batch *batch, const tr_world *world)
{
    tr_line_batch before = *batch;
    corners all = {0};
    path points = {0};
    batch->bounds = TR_EMPTY_BOX;
    batch->widest = 0;
    batch->covered_digest = 0;
    memset(&batch->segments, 0, sizeof batch->segments);
    TR_EACH (node, lines->members) {
        const tr_line *line = tr_node_line(world, *node);
        tr_color color = tr_shown_color(world, *node);
        if (color.a <= 0 || line->width <= 0)
            continue;
        trace(world, *node, &points);
        add_segments(batch, line, color, &points, &all);
    }
    upload(batch, &all);
    note_changes(&lines->changes, &before, batch);
    if (batch->segments.count != before.segments.count || batch->chosen != batch->segments.count)
        batch->chosen = 0;
    free(before.segments.items);
    free(all.items);
    free(points.items);
}

static void free_batch(tr_line_batch *batch)
{
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->vertices);
    glDeleteBuffers(1, &batch->indices);
    free(batch->segments.items);
    free(batch->covered.items);
}

/* How far an arrowhead may reach from its line, as a share of the picture's height. */
static double head_reach(double width)
{
    return 1.1 * (HEAD_WIDTHS * width / TR_SCREEN_HEIGHT + HEAD_EXTRA);
}

static void cull(tr_lines *lines, tr_line_batch *batch, const tr_view *view, const tr_region *frustum)
{
    batch->is_in_view = false;
    if (!batch->segments.count)
        return;
    tr_vec3 centre = tr_sub(tr_box_centre(batch->bounds), view->eye), half = tr_box_half(batch->bounds);
    double picture_height = 2 * tr_view_slope(view) * (tr_length(centre) + tr_length(half));
    double reach = head_reach(batch->widest) * picture_height;
    batch->is_in_view = !frustum || tr_region_touches(frustum, centre, tr_add_scaled(half, TR_ONES, reach));
    if (!batch->is_in_view)
        return;
    lines->visible += lines->members.count;
    lines->visible_segments += batch->segments.count;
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
    lines->visible = lines->visible_segments = 0;
    lines->changes = (tr_line_changes){TR_EMPTY_BOX};
    size_t used = 0;
    for (size_t next = 0; next < tr_world_lines(world)->count; used++) {
        uint64_t digest = take_members(lines, world, view, &next);
        if (used == lines->batches.count)
            TR_PUSH(lines->batches, (tr_line_batch){0});
        tr_line_batch *batch = &lines->batches.items[used];
        if (batch->digest != digest)
            remake(lines, batch, world);
        batch->digest = digest;
        cull(lines, batch, view, tr_world_get_settings(world)->culling ? frustum : NULL);
    }
    while (lines->batches.count > used) {
        tr_line_batch *batch = &lines->batches.items[--lines->batches.count];
        note_changes(&lines->changes, batch, &(tr_line_batch){0});
        free_batch(batch);
    }
}

uint64_t tr_line_pass_digest(const tr_line_pass *pass)
{
    const tr_view *view = pass->view;
    const tr_vec3 frame[] = {view->eye, view->axes.side, view->axes.up, view->axes.forward};
    const double numbers[] = {view->fov, view->near, view->far, pass->width, pass->height, pass->width_share};
    return tr_hash_more(tr_hash_bytes(frame, sizeof frame), numbers, sizeof numbers);
}

double tr_line_reach(const tr_line_pass *pass, double width, bool has_head)
{
    return (has_head ? head_reach(width) : width / TR_SCREEN_HEIGHT / 2) * pass->width_share * pass->height + 2;
}

static void find_covered(tr_line_batch *batch, const tr_line_pass *pass)
{
    tr_projection projection = tr_projection_of(pass->view, pass->width, pass->height);
    batch->covered.count = 0;
    TR_EACH (s, batch->segments) {
        const tr_vec3 ends[] = {tr_sub(s->ends[0], pass->view->eye), tr_sub(s->ends[1], pass->view->eye)};
        TR_PUSH(batch->covered, tr_projected_box(&projection, ends, 2, tr_line_reach(pass, s->width, s->has_head)));
    }
}

void tr_lines_choose(tr_lines *lines, const tr_line_pass *pass, tr_pixel_box part)
{
    bool is_whole = part.width == pass->width && part.height == pass->height;
    uint64_t digest = tr_line_pass_digest(pass);
    TR_EACH (batch, lines->batches) {
        if (!batch->is_in_view || (is_whole && batch->chosen == batch->segments.count))
            continue;
        if (!is_whole && batch->covered_digest != digest) {
            find_covered(batch, pass);
            batch->covered_digest = digest;
        }
        lines->indices.count = 0;
        for (uint32_t i = 0; i < batch->segments.count; i++)
            if (is_whole || tr_pixel_boxes_overlap(batch->covered.items[i], part))
                for (size_t corner = 0; corner < TR_COUNT(TRIANGLES); corner++)
                    TR_PUSH(lines->indices, i * CORNERS + TRIANGLES[corner]);
        batch->chosen = lines->indices.count / TR_COUNT(TRIANGLES);
        if (!batch->chosen)
            continue;
        glBindVertexArray(batch->vertex_array);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(lines->indices.count * sizeof(uint32_t)),
                     lines->indices.items, GL_DYNAMIC_DRAW);
    }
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
        if (!batch->is_in_view || !batch->chosen)
            continue;
        glBindVertexArray(batch->vertex_array);
        glDrawElements(GL_TRIANGLES, (GLsizei)(batch->chosen * TR_COUNT(TRIANGLES)), GL_UNSIGNED_INT, NULL);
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
    free(lines->indices.items);
}
