/* Makes batches of lines, strokes those that have changed, and draws them. */
#include "render/overlay/lines.h"

#include "render/gpu/geometry.h"
#include "render/gpu/state.h"
#include "render/overlay/quad_batch.h"
#include "scene/components/line.h"
#include "scene/components/sign.h"

#include <string.h>

/* A change to one line remakes its batch, which holds this many points unless one line has more. */
enum { BATCH_POINTS = 512, CORNERS = 4 };

/* A little below OPAQUE in line.frag.glsl. */
static const float NEARLY_OPAQUE = 0.95F;

static const uint32_t TRIANGLES[] = {0, 1, 2, 2, 1, 3};

static const char VERTEX_SOURCE[] = {
#include "shaders/line.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/line.frag.glsl.inc"
};
static const tr_shader SHADER = {VERTEX_SOURCE, FRAGMENT_SOURCE, .switches = {"BLENDED"}};

static void empty(tr_line_batch *batch)
{
    batch->lines.count = batch->points.count = batch->colors.count = 0;
    batch->bounds = TR_EMPTY_BOX;
    batch->digest = 0;
}

static void add_point(tr_line_batch *batch, tr_vec3 point)
{
    TR_PUSH(batch->points, point);
    if (tr_finite(point))
        batch->bounds = tr_box_join(batch->bounds, (tr_box){point, point});
}

void tr_lines_begin(tr_lines *lines)
{
    if (!lines->batches.count)
        TR_PUSH(lines->batches, (tr_line_batch){0});
    empty(&lines->batches.items[0]);
}

void tr_lines_add(tr_lines *lines, const tr_polyline *line)
{
    if (line->count < 2)
        return;
    tr_line_batch *batch = &lines->batches.items[0];
    TR_PUSH(batch->lines, (tr_batched_line){*line, batch->points.count, batch->colors.count, line->colors != NULL});
    for (size_t i = 0; i < line->count; i++) {
        add_point(batch, line->points[i]);
        if (line->colors)
            TR_PUSH(batch->colors, line->colors[i]);
    }
    const double style[] = {line->width, line->dash[0], line->dash[1], line->heads, line->undrawn, line->head_share};
    batch->digest = tr_hash_more(batch->digest, style, sizeof style);
    batch->digest = tr_hash_more(batch->digest, line->points, line->count * sizeof(tr_vec3));
    batch->digest = line->colors ? tr_hash_more(batch->digest, line->colors, line->count * sizeof(tr_color))
                                 : tr_hash_more(batch->digest, &line->color, sizeof(tr_color));
}

static void add_object(tr_line_batch *batch, const tr_world *world, tr_node node)
{
    const tr_line *line = tr_node_line(world, node);
    tr_polyline style = {.count = line->points.count,
                         .color = tr_shown_color(world, node),
                         .width = line->width,
                         .dash = {line->dash[0], line->dash[1]},
                         .heads = line->heads,
                         .undrawn = 1 - tr_node_drawn(world, node)};
    if (style.color.a <= 0 || style.width <= 0 || style.count < 2)
        return;
    TR_PUSH(batch->lines, (tr_batched_line){style, batch->points.count});
    tr_affine frame = tr_node_transform(world, node);
    for (size_t i = 0; i < style.count; i++)
        add_point(batch, tr_line_drawn_point(world, node, &frame, i));
}

/* `frustum` may be NULL. */
static void cull(tr_lines *lines, tr_line_batch *batch, const tr_view *view, const tr_region *frustum)
{
    if (tr_box_is_empty(batch->bounds))
        return;
    tr_vec3 centre = tr_sub(tr_box_centre(batch->bounds), view->eye), half = tr_box_half(batch->bounds);
    /* Enough for the arrowhead of the widest line. */
    double reach = 0.4 * tr_view_height_at(view, tr_length(centre) + tr_length(half));
    batch->is_in_use = !frustum || tr_region_touches(frustum, centre, tr_add_scaled(half, TR_ONES, reach));
    if (batch->is_in_use)
        lines->nearest =
            tr_min(lines->nearest, tr_dot(centre, view->axes.forward) - tr_dot(half, tr_abs(view->axes.forward)));
}

/* Lists the shown lines from `*next` that fill one batch, and returns their digest. */
static uint64_t take_members(tr_lines *lines, const tr_world *world, const tr_view *view, size_t *next)
{
    const tr_nodes *all = tr_world_lines(world);
    uint64_t digest = 1;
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
    size_t used = 1;
    for (size_t next = 0; next < tr_world_lines(world)->count; used++) {
        uint64_t digest = take_members(lines, world, view, &next);
        if (used == lines->batches.count)
            TR_PUSH(lines->batches, (tr_line_batch){0});
        tr_line_batch *batch = &lines->batches.items[used];
        if (batch->digest == digest)
            continue;
        empty(batch);
        batch->digest = digest;
        TR_EACH (node, lines->members)
            add_object(batch, world, *node);
    }
    lines->nearest = INFINITY;
    lines->visible = 0;
    for (size_t i = 0; i < lines->batches.count; i++) {
        tr_line_batch *batch = &lines->batches.items[i];
        if (i >= used)
            empty(batch);
        batch->is_in_use = false;
        cull(lines, batch, view, tr_world_get_settings(world)->culling ? frustum : NULL);
        lines->visible += i && batch->is_in_use ? batch->lines.count : 0;
    }
}

uint64_t tr_line_pass_digest(const tr_line_pass *pass)
{
    const tr_view *view = pass->view;
    const tr_vec3 frame[] = {view->eye, view->axes.side, view->axes.up, view->axes.forward};
    const double numbers[] = {view->fov,   view->height, view->near,       view->far,
                              pass->width, pass->height, pass->width_share};
    return tr_hash_more(tr_hash_bytes(frame, sizeof frame), numbers, sizeof numbers);
}

static tr_pixel_box pixels_of(const tr_overlay_vertex corners[CORNERS], const tr_line_pass *pass)
{
    tr_box box = TR_EMPTY_BOX;
    for (int i = 0; i < CORNERS; i++)
        box = tr_box_join(box, tr_box_around(tr_from_floats(corners[i].position), TR_ZERO));
    return tr_pixels_around(box, 1, pass->width, pass->height);
}

/* Notes the quads that differ between two states of a batch, leaving out what they start and end with alike. */
static void note_changes(tr_lines *lines, const tr_line_pass *pass, tr_stroke_corners old, tr_stroke_corners new)
{
    const size_t size = CORNERS * sizeof(tr_overlay_vertex);
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): floats that differ in any bit count as changed
    while (old.count && new.count && !memcmp(old.items + old.count - CORNERS, new.items + new.count - CORNERS, size))
        old.count -= CORNERS, new.count -= CORNERS;
    for (size_t i = 0; i < old.count || i < new.count; i += CORNERS) {
        if (i < old.count && i < new.count && !memcmp(old.items + i, new.items + i, size))
            continue;
        if (i < old.count)
            lines->changed = tr_pixel_box_join(lines->changed, pixels_of(old.items + i, pass));
        if (i < new.count)
            lines->changed = tr_pixel_box_join(lines->changed, pixels_of(new.items + i, pass));
    }
    // NOLINTEND(bugprone-suspicious-memory-comparison)
}

static void upload(tr_line_batch *batch)
{
    if (!batch->vertex_array) {
        glGenVertexArrays(1, &batch->vertex_array);
        glGenBuffers(1, &batch->vertices);
        glGenBuffers(1, &batch->indices);
        glBindVertexArray(batch->vertex_array);
        glBindBuffer(GL_ARRAY_BUFFER, batch->vertices);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->indices);
        tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_overlay_vertex), offsetof(tr_overlay_vertex, position));
        tr_gpu_attribute(TR_IN_COLOR, 4, GL_FLOAT, sizeof(tr_overlay_vertex), offsetof(tr_overlay_vertex, color));
        tr_gpu_attribute(TR_IN_UV, 4, GL_FLOAT, sizeof(tr_overlay_vertex), offsetof(tr_overlay_vertex, uv));
    }
    glBindBuffer(GL_ARRAY_BUFFER, batch->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->corners.count * sizeof(tr_overlay_vertex)), batch->corners.items,
                 GL_DYNAMIC_DRAW);
}

static void stroke_batch(tr_lines *lines, tr_line_batch *batch, const tr_line_pass *pass)
{
    tr_stroker *stroker = &lines->stroker;
    stroker->corners.count = 0;
    for (size_t i = 0; batch->is_in_use && i < batch->lines.count; i++) {
        const tr_batched_line *kept = &batch->lines.items[i];
        tr_polyline line = kept->line;
        line.points = batch->points.items + kept->first_point;
        line.colors = kept->has_colors ? batch->colors.items + kept->first_color : NULL;
        tr_stroke(stroker, &line);
    }
    tr_stroke_corners old = batch->corners;
    batch->corners = stroker->corners;
    stroker->corners = old;
    note_changes(lines, pass, old, batch->corners);
    batch->chosen = batch->opaque = 0;
    if (batch->corners.count)
        upload(batch);
}

static void free_batch(tr_line_batch *batch)
{
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(1, &batch->vertices);
    glDeleteBuffers(1, &batch->indices);
    free(batch->lines.items);
    free(batch->points.items);
    free(batch->colors.items);
    free(batch->corners.items);
}

void tr_lines_stroke(tr_lines *lines, const tr_line_pass *pass)
{
    lines->stroker.projection = tr_projection_of(pass->view, pass->width, pass->height);
    lines->stroker.eye = pass->view->eye;
    lines->stroker.pixels_per_unit = pass->width_share * pass->height / TR_SCREEN_HEIGHT;
    lines->changed = (tr_pixel_box){0};
    lines->visible_quads = 0;
    uint64_t pass_digest = tr_line_pass_digest(pass);
    TR_EACH (batch, lines->batches) {
        uint64_t digest = batch->is_in_use ? batch->digest ^ pass_digest : 0;
        if (digest != batch->stroked_digest)
            stroke_batch(lines, batch, pass);
        batch->stroked_digest = digest;
        lines->visible_quads += batch->corners.count / CORNERS;
    }
    while (lines->batches.count > 1 && !lines->batches.items[lines->batches.count - 1].digest)
        free_batch(&lines->batches.items[--lines->batches.count]);
}

/* Adds the indices of the opaque quads or of the others, and returns how many quads there then are. `part` may be NULL.
 */
static size_t choose_quads(tr_lines *lines, const tr_line_batch *batch, const tr_line_pass *pass,
                           const tr_pixel_box *part, bool opaque)
{
    for (uint32_t i = 0; i < batch->corners.count; i += CORNERS) {
        const tr_overlay_vertex *quad = &batch->corners.items[i];
        bool is_opaque = false;
        for (int corner = 0; corner < CORNERS; corner++)
            is_opaque |= quad[corner].color[3] >= NEARLY_OPAQUE;
        if (is_opaque == opaque && (!part || tr_pixel_boxes_overlap(pixels_of(quad, pass), *part)))
            for (size_t corner = 0; corner < TR_COUNT(TRIANGLES); corner++)
                TR_PUSH(lines->indices, i + TRIANGLES[corner]);
    }
    return lines->indices.count / TR_COUNT(TRIANGLES);
}

void tr_lines_choose(tr_lines *lines, const tr_line_pass *pass, tr_pixel_box part)
{
    bool is_whole = part.width == pass->width && part.height == pass->height;
    TR_EACH (batch, lines->batches) {
        if (is_whole && batch->chosen * CORNERS == batch->corners.count)
            continue;
        lines->indices.count = 0;
        batch->opaque = choose_quads(lines, batch, pass, is_whole ? NULL : &part, true);
        batch->chosen = choose_quads(lines, batch, pass, is_whole ? NULL : &part, false);
        if (!batch->chosen)
            continue;
        glBindVertexArray(batch->vertex_array);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(lines->indices.count * sizeof(uint32_t)),
                     lines->indices.items, GL_DYNAMIC_DRAW);
    }
}

size_t tr_lines_draw(const tr_lines *lines, tr_programs *programs, const tr_line_pass *pass, tr_line_pixels pixels)
{
    if (!lines->visible_quads)
        return 0;
    bool blends = pixels == TR_BLENDED_LINE_PIXELS;
    GLuint program = tr_use_shader(programs, &SHADER, pass->atmosphere | (blends ? TR_FIRST_SWITCH : 0U));
    glUniform2f(glGetUniformLocation(program, "pictureSize"), (float)pass->width, (float)pass->height);
    tr_set_draw_state((tr_draw_state){blends ? TR_DEPTH_TEST : TR_DEPTH_WRITE, TR_BLEND_PREMULTIPLIED});
    size_t draws = 0;
    TR_EACH (batch, lines->batches) {
        size_t quads = blends ? batch->chosen : batch->opaque;
        if (!quads)
            continue;
        glBindVertexArray(batch->vertex_array);
        glDrawElements(GL_TRIANGLES, (GLsizei)(quads * TR_COUNT(TRIANGLES)), GL_UNSIGNED_INT, NULL);
        draws++;
    }
    return draws;
}

void tr_lines_free(tr_lines *lines)
{
    TR_EACH (batch, lines->batches)
        free_batch(batch);
    free(lines->batches.items);
    free(lines->members.items);
    free(lines->indices.items);
    tr_stroker_free(&lines->stroker);
}
