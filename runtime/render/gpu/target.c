/* Framebuffers, and blits between them. */
#include "render/gpu/target.h"

#include "base/affine.h"
#include "render/gpu/program.h"

static GLuint attach(const tr_target *target, GLenum attachment, GLenum format)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format, target->width, target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

bool tr_target_prepare(tr_target *target, int width, int height, int samples, tr_error *err)
{
    if (target->width == width && target->height == height && target->samples == samples) {
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        return true;
    }
    tr_target_free(target);
    *target = (tr_target){.width = width, .height = height, .samples = samples};
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    target->color = attach(target, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    target->depth = attach(target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return true;
    tr_target_free(target);
    return tr_fail(err, TR_DISPLAY, "the OpenGL driver cannot draw a picture of %dx%d; try a smaller size%s", width,
                   height, samples ? " or --quality low" : "");
}

tr_pixel_box tr_pixel_box_join(tr_pixel_box a, tr_pixel_box b)
{
    if (tr_pixel_box_is_empty(a) || tr_pixel_box_is_empty(b))
        return tr_pixel_box_is_empty(a) ? b : a;
    int x = (int)tr_min(a.x, b.x), y = (int)tr_min(a.y, b.y);
    return (tr_pixel_box){x, y, (int)tr_max(a.x + a.width, b.x + b.width) - x,
                          (int)tr_max(a.y + a.height, b.y + b.height) - y};
}

void tr_blit(GLuint source, tr_pixel_box from, GLuint destination, tr_pixel_box to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    glBlitFramebuffer(from.x, from.y, from.x + from.width, from.y + from.height, to.x, to.y, to.x + to.width,
                      to.y + to.height, GL_COLOR_BUFFER_BIT,
                      from.width == to.width && from.height == to.height ? GL_NEAREST : GL_LINEAR);
}

void tr_target_free(tr_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->color);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (tr_target){0};
}

static GLuint attach_texture(int width, int height, GLenum attachment, GLint stored_as, GLenum format, GLenum type)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, stored_as, width, height, 0, format, type, NULL);
    GLint filter = format == GL_RGBA ? GL_LINEAR : GL_NEAREST;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

void tr_texture_target_prepare(tr_texture_target *target, int width, int height)
{
    if (target->width != width || target->height != height) {
        tr_texture_target_free(target);
        *target = (tr_texture_target){.width = width, .height = height};
        glGenFramebuffers(1, &target->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
        target->texture = attach_texture(width, height, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
}

void tr_texture_target_free(tr_texture_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (tr_texture_target){0};
}

static void remake_copy(tr_frame_copy *copy, int width, int height)
{
    tr_frame_copy_free(copy);
    *copy = (tr_frame_copy){.width = width, .height = height};
    glGenFramebuffers(1, &copy->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer);
    copy->color = attach_texture(width, height, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    copy->depth =
        attach_texture(width, height, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
}

void tr_frame_copy_take(tr_frame_copy *copy, int width, int height, GLuint unit)
{
    GLint source = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &source);
    glActiveTexture(GL_TEXTURE0 + unit);
    if (copy->width != width || copy->height != height)
        remake_copy(copy, width, height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)source);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)source);
    glBindTexture(GL_TEXTURE_2D, copy->color);
    glActiveTexture(GL_TEXTURE0 + unit + 1);
    glBindTexture(GL_TEXTURE_2D, copy->depth);
}

void tr_frame_copy_free(tr_frame_copy *copy)
{
    glDeleteFramebuffers(1, &copy->framebuffer);
    glDeleteTextures(1, &copy->color);
    glDeleteTextures(1, &copy->depth);
    *copy = (tr_frame_copy){0};
}
