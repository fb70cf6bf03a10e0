#include "render/gpu/frame_copy.h"

static GLuint attach(const tr_frame_copy *copy, GLenum attachment, GLint stored_as, GLenum format, GLenum type)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, stored_as, copy->width, copy->height, 0, format, type, NULL);
    GLint filter = format == GL_RGBA ? GL_LINEAR : GL_NEAREST;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void remake(tr_frame_copy *copy, int width, int height)
{
    tr_frame_copy_free(copy);
    *copy = (tr_frame_copy){.width = width, .height = height};
    glGenFramebuffers(1, &copy->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, copy->framebuffer);
    copy->color = attach(copy, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
    copy->depth = attach(copy, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT);
}

void tr_frame_copy_take(tr_frame_copy *copy, int width, int height, GLuint unit)
{
    GLint source = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &source);
    glActiveTexture(GL_TEXTURE0 + unit);
    if (copy->width != width || copy->height != height)
        remake(copy, width, height);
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
