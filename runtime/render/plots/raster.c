/* Splats dots and rasterises triangles into a z-buffer, and composites the result. */
#include "render/plots/raster.h"

#include "render/gpu/state.h"

#include <float.h>

static const char VERTEX_SOURCE[] = {
#include "shaders/raster.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/raster.frag.glsl.inc"
};
static const tr_shader SHADER = {VERTEX_SOURCE, FRAGMENT_SOURCE, {"colors", "depths"}};

void tr_raster_drop_pixels(tr_raster *raster)
{
    free(raster->colors);
    free(raster->depths);
    raster->colors = NULL;
    raster->depths = NULL;
}

void tr_raster_clear(tr_raster *raster, tr_pixel_box box)
{
    size_t count = (size_t)box.width * (size_t)box.height;
    tr_raster_drop_pixels(raster);
    raster->colors = tr_alloc(count, sizeof *raster->colors);
    raster->depths = tr_alloc(count, sizeof *raster->depths);
    for (size_t i = 0; i < count; i++)
        raster->depths[i] = FLT_MAX;
    raster->box = box;
    raster->first_changed = 0;
    raster->last_changed = box.height - 1;
}

/* The pixels whose centres are within a box that is measured from the raster's corner. Notes their rows as changed. */
static tr_pixel_box touch(tr_raster *raster, tr_vec3 low, tr_vec3 high)
{
    int width = raster->box.width, height = raster->box.height;
    int x = (int)tr_clamp(low.x + 0.4999, 0, width), y = (int)tr_clamp(low.y + 0.4999, 0, height);
    int right = (int)tr_clamp(high.x + 0.5, 0, width), top = (int)tr_clamp(high.y + 0.5, 0, height);
    raster->first_changed = y < raster->first_changed ? y : raster->first_changed;
    raster->last_changed = top - 1 > raster->last_changed ? top - 1 : raster->last_changed;
    return (tr_pixel_box){x, y, right - x, top - y};
}

static tr_vec3 from_corner(const tr_raster *raster, tr_vec3 place)
{
    return (tr_vec3){place.x - raster->box.x, place.y - raster->box.y, place.z};
}

void tr_raster_add_dot(tr_raster *raster, tr_vec3 centre, double radius, tr_color color)
{
    /* A dot that is smaller than a pixel is paler instead. */
    double reach = tr_max(radius, 0.5) + 0.5, alpha = color.a * tr_min(4 * radius * radius, 1);
    const float paint[] = {(float)(255 * color.r), (float)(255 * color.g), (float)(255 * color.b), 255};
    centre = from_corner(raster, centre);
    tr_pixel_box box = touch(raster, tr_add_scaled(centre, TR_ONES, -reach), tr_add_scaled(centre, TR_ONES, reach));
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            double dx = x + 0.5 - centre.x, dy = y + 0.5 - centre.y, square = dx * dx + dy * dy;
            if (square >= reach * reach)
                continue;
            size_t at = (size_t)y * (size_t)raster->box.width + (size_t)x;
            uint8_t *pixel = raster->colors[at];
            double coverage = tr_min(reach - sqrt(square), 1);
            bool is_over = (float)centre.z <= raster->depths[at];
            float added = (float)(alpha * coverage) * (is_over ? 1 : 1 - (float)pixel[3] / 255);
            float kept = is_over ? 1 - added : 1;
            /* A pixel's depth is that of whatever gives most of its colour. */
            if (255 * added >= kept * (float)pixel[3])
                raster->depths[at] = (float)centre.z;
            for (int i = 0; i < 4; i++)
                pixel[i] = (uint8_t)((float)pixel[i] * kept + paint[i] * added + 0.5F);
        }
}

static double twice_area(tr_vec3 a, tr_vec3 b, tr_vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

void tr_raster_add_triangle(tr_raster *raster, const tr_vec3 corners[3], const tr_vec3 colors[3])
{
    const double ON_EDGE = -1e-9;
    tr_vec3 a = from_corner(raster, corners[0]), b = from_corner(raster, corners[1]);
    tr_vec3 c = from_corner(raster, corners[2]);
    double per_area = 1 / twice_area(a, b, c);
    if (!isfinite(per_area))
        return;
    tr_box bounds = tr_box_join(tr_box_join((tr_box){a, a}, (tr_box){b, b}), (tr_box){c, c});
    tr_pixel_box box = touch(raster, bounds.min, bounds.max);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            tr_vec3 centre = {x + 0.5, y + 0.5, 0};
            double u = twice_area(centre, b, c) * per_area, v = twice_area(a, centre, c) * per_area, w = 1 - u - v;
            size_t at = (size_t)y * (size_t)raster->box.width + (size_t)x;
            float depth = (float)(u * a.z + v * b.z + w * c.z);
            if (u < ON_EDGE || v < ON_EDGE || w < ON_EDGE || depth > raster->depths[at])
                continue;
            tr_vec3 rgb = tr_add_scaled(tr_add_scaled(tr_scale(colors[0], u), colors[1], v), colors[2], w);
            const double channels[] = {rgb.x, rgb.y, rgb.z, 1};
            for (int i = 0; i < 4; i++)
                raster->colors[at][i] = (uint8_t)(255 * channels[i] + 0.5);
            raster->depths[at] = depth;
        }
}

/* Both textures take four bytes for a pixel. */
static void upload(const tr_raster *raster, GLuint *texture, const void *pixels, bool is_depths)
{
    tr_pixel_box box = raster->box;
    GLenum format = is_depths ? GL_RED : GL_RGBA, type = is_depths ? GL_FLOAT : GL_UNSIGNED_BYTE;
    bool fits = *texture && box.width == raster->uploaded.width && box.height == raster->uploaded.height;
    if (!*texture)
        glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    if (fits) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, raster->first_changed, box.width,
                        raster->last_changed + 1 - raster->first_changed, format, type,
                        (const uint8_t *)pixels + 4 * (size_t)raster->first_changed * (size_t)box.width);
        return;
    }
    glTexImage2D(GL_TEXTURE_2D, 0, is_depths ? GL_R32F : GL_RGBA8, box.width, box.height, 0, format, type, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_depths ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_depths ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void tr_raster_upload(tr_raster *raster, bool with_depths)
{
    if (raster->first_changed > raster->last_changed)
        return;
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    upload(raster, &raster->color_texture, raster->colors, false);
    if (with_depths) {
        upload(raster, &raster->depth_texture, raster->depths, true);
    } else {
        glDeleteTextures(1, &raster->depth_texture);
        raster->depth_texture = 0;
    }
    if (!raster->vertex_array)
        glGenVertexArrays(1, &raster->vertex_array);
    raster->uploaded = raster->box;
    raster->first_changed = raster->box.height;
    raster->last_changed = -1;
}

void tr_raster_draw(const tr_raster *raster, tr_programs *programs, const tr_projection *projection,
                    unsigned atmosphere, bool writes_depth)
{
    GLuint program = tr_use_shader(programs, &SHADER, atmosphere);
    tr_pixel_box box = raster->box;
    float forward[3];
    tr_to_floats(projection->forward, forward);
    glUniform4f(glGetUniformLocation(program, "box"), (float)box.x, (float)box.y, (float)box.width, (float)box.height);
    glUniform2f(glGetUniformLocation(program, "pictureSize"), (float)projection->width, (float)projection->height);
    glUniform3fv(glGetUniformLocation(program, "forward"), 1, forward);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT + 1);
    glBindTexture(GL_TEXTURE_2D, raster->depth_texture);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    glBindTexture(GL_TEXTURE_2D, raster->color_texture);
    glBindVertexArray(raster->vertex_array);
    tr_set_draw_state((tr_draw_state){writes_depth ? TR_DEPTH_WRITE : TR_DEPTH_TEST, TR_BLEND_PREMULTIPLIED});
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void tr_raster_free(tr_raster *raster)
{
    glDeleteTextures(1, &raster->color_texture);
    glDeleteTextures(1, &raster->depth_texture);
    glDeleteVertexArrays(1, &raster->vertex_array);
    tr_raster_drop_pixels(raster);
    *raster = (tr_raster){0};
}
