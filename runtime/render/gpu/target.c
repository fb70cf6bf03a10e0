#include "render/gpu/target.h"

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

void tr_target_copy(const tr_target *target, GLuint framebuffer, int width, int height)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      width == target->width && height == target->height ? GL_NEAREST : GL_LINEAR);
}

void tr_target_free(tr_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->color);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (tr_target){0};
}
