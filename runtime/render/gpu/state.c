/* Render passes, draw states and blits. */
#include "render/gpu/state.h"

const char TR_FULL_SCREEN_VERTEX_SOURCE[] = {
#include "shaders/full_screen.vert.glsl.inc"
};

/* A thread has one current context. Each pass starts by setting everything, since that may be another by then. */
static _Thread_local struct {
    tr_target target;
    bool is_scissored;
    tr_depth_bias bias;
    tr_draw_state state;
} current;

static void set_enabled(GLenum capability, bool is_on)
{
    if (is_on)
        glEnable(capability);
    else
        glDisable(capability);
}

static void set_blend(tr_blend_mode mode)
{
    static const GLenum factors[][4] = {
        [TR_BLEND_STRAIGHT] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [TR_BLEND_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [TR_BLEND_ADD] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
        [TR_BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_ONE}};
    set_enabled(GL_BLEND, mode != TR_NO_BLEND);
    if (mode != TR_NO_BLEND)
        glBlendFuncSeparate(factors[mode][0], factors[mode][1], factors[mode][2], factors[mode][3]);
}

static bool is_biased(tr_depth_bias bias)
{
    return bias.slope != 0 || bias.steps != 0;
}

/* `was` is NULL if it is not known. */
static void apply(tr_draw_state state, const tr_draw_state *was)
{
    if (!is_biased(state.bias))
        state.bias = current.bias;
    if (!was || state.depth != was->depth) {
        set_enabled(GL_DEPTH_TEST, state.depth != TR_DEPTH_OFF);
        glDepthMask(state.depth == TR_DEPTH_WRITE);
    }
    if (!was || state.blend != was->blend)
        set_blend(state.blend);
    if (!was || state.cull != was->cull) {
        set_enabled(GL_CULL_FACE, state.cull != TR_CULL_NONE);
        glCullFace(state.cull == TR_CULL_FRONT ? GL_FRONT : GL_BACK);
    }
    if (!was || state.is_clockwise != was->is_clockwise)
        glFrontFace(state.is_clockwise ? GL_CW : GL_CCW);
    if (!was || state.alpha_to_coverage != was->alpha_to_coverage)
        set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
    if (!was || state.masks_color != was->masks_color || state.masks_alpha != was->masks_alpha)
        glColorMask(!state.masks_color, !state.masks_color, !state.masks_color,
                    !state.masks_color && !state.masks_alpha);
    if (!was || state.bias.slope != was->bias.slope || state.bias.steps != was->bias.steps) {
        set_enabled(GL_POLYGON_OFFSET_FILL, is_biased(state.bias));
        glPolygonOffset(state.bias.slope, state.bias.steps);
    }
    current.state = state;
}

void tr_set_draw_state(tr_draw_state state)
{
    apply(state, &current.state);
}

void tr_begin_pass(const tr_render_pass *pass)
{
    current.target = *pass->target;
    current.is_scissored = !tr_pixel_box_is_empty(pass->scissor);
    current.bias = pass->bias;
    glBindFramebuffer(GL_FRAMEBUFFER, pass->target->framebuffer);
    tr_pixel_box viewport = tr_pixel_box_is_empty(pass->viewport) ? tr_target_box(pass->target) : pass->viewport;
    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    set_enabled(GL_SCISSOR_TEST, current.is_scissored);
    if (current.is_scissored)
        glScissor(pass->scissor.x, pass->scissor.y, pass->scissor.width, pass->scissor.height);
#ifndef __EMSCRIPTEN__ /* WebGL always has these on */
    glEnable(GL_PROGRAM_POINT_SIZE);
    set_enabled(GL_FRAMEBUFFER_SRGB, pass->target->format.color == GL_SRGB8_ALPHA8);
#endif
    glDepthFunc(GL_LEQUAL);
    apply((tr_draw_state){0}, NULL);
    glClearColor(pass->color[0], pass->color[1], pass->color[2], pass->color[3]);
    if (pass->clears_color || pass->clears_depth)
        glClear((pass->clears_color ? GL_COLOR_BUFFER_BIT : 0U) | (pass->clears_depth ? GL_DEPTH_BUFFER_BIT : 0U));
}

void tr_draw_full_screen(tr_programs *programs, tr_blend_mode blend)
{
    if (!programs->no_vertices)
        glGenVertexArrays(1, &programs->no_vertices);
    glBindVertexArray(programs->no_vertices);
    tr_set_draw_state((tr_draw_state){TR_DEPTH_OFF, blend});
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void blit(const tr_target *source, tr_pixel_box from, const tr_target *destination, tr_pixel_box to,
                 GLbitfield what)
{
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination->framebuffer);
    glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y, to.x + to.width,
                      to.y + to.height, what,
                      from.width == to.width && from.height == to.height ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, current.target.framebuffer);
    set_enabled(GL_SCISSOR_TEST, current.is_scissored);
}

void tr_blit(const tr_target *source, tr_pixel_box from, const tr_target *destination, tr_pixel_box to)
{
    blit(source, from, destination, to, GL_COLOR_BUFFER_BIT);
}

void tr_resolve(const tr_target *source, const tr_target *destination, tr_pixel_box box, GLbitfield what)
{
    blit(source, box, destination, box, what);
}

void tr_copy_frame(tr_target *copy, bool is_mipmapped, GLuint unit)
{
    tr_target_format format = current.target.format;
    format = (tr_target_format){format.width, format.height, format.color, is_mipmapped ? 0 : format.depth,
                                .is_mipmapped = is_mipmapped};
    if (!tr_target_prepare(copy, format, NULL))
        return;
    tr_resolve(&current.target, copy, tr_target_box(copy),
               GL_COLOR_BUFFER_BIT | (format.depth ? GL_DEPTH_BUFFER_BIT : 0U));
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, copy->color);
    if (is_mipmapped) {
        glGenerateMipmap(GL_TEXTURE_2D);
        return;
    }
    glActiveTexture(GL_TEXTURE0 + unit + 1);
    glBindTexture(GL_TEXTURE_2D, copy->depth);
}

void tr_present(const tr_target *picture)
{
    tr_begin_pass(&(tr_render_pass){picture});
    tr_blit(picture, tr_target_box(picture), &(tr_target){0}, tr_target_box(picture));
}

void tr_read_pixels(const tr_target *target, uint8_t *pixels)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glReadPixels(0, 0, target->format.width, target->format.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
