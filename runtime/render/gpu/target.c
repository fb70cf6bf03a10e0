/* Framebuffers and their attachments. */
#include "render/gpu/target.h"

#include "base/affine.h"

tr_pixel_box tr_pixel_box_join(tr_pixel_box a, tr_pixel_box b)
{
    if (tr_pixel_box_is_empty(a) || tr_pixel_box_is_empty(b))
        return tr_pixel_box_is_empty(a) ? b : a;
    int x = (int)tr_min(a.x, b.x), y = (int)tr_min(a.y, b.y);
    return (tr_pixel_box){x, y, (int)tr_max(a.x + a.width, b.x + b.width) - x,
                          (int)tr_max(a.y + a.height, b.y + b.height) - y};
}

static GLuint bound(GLenum binding)
{
    GLint name = 0;
    glGetIntegerv(binding, &name);
    return (GLuint)name;
}

/* WebGL wants a layout and a type that suit the format, even with no pixels to send. */
static void allocate(GLenum stored_as, int width, int height)
{
    static const GLenum formats[][3] = {{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                        {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
                                        {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
                                        {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
                                        {GL_RG16F, GL_RG, GL_HALF_FLOAT},
                                        {GL_R16F, GL_RED, GL_HALF_FLOAT},
                                        {GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                        {GL_R32F, GL_RED, GL_FLOAT},
                                        {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT},
                                        {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
                                        {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (formats[i][0] == stored_as)
            glTexImage2D(GL_TEXTURE_2D, 0, (GLint)stored_as, width, height, 0, formats[i][1], formats[i][2], NULL);
}

static GLuint make_texture(const tr_target_format *format, bool is_depth)
{
    GLuint texture = 0, before = bound(GL_TEXTURE_BINDING_2D);
    GLenum stored_as = is_depth ? format->depth : format->color;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    allocate(stored_as, format->width, format->height);
    /* WebGL filters neither plain depths nor 32-bit floats. */
    bool is_filtered = is_depth ? format->compares : stored_as != GL_R32F && stored_as != GL_RGBA32F;
    GLint filter = is_filtered ? GL_LINEAR : GL_NEAREST;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    format->is_mipmapped && !is_depth ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (is_depth && format->compares)
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, before);
    return texture;
}

static GLuint make_renderbuffer(const tr_target_format *format, bool is_depth)
{
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, format->samples, is_depth ? format->depth : format->color,
                                     format->width, format->height);
    return buffer;
}

static GLuint make_image(const tr_target_format *format, bool is_depth)
{
    return format->samples ? make_renderbuffer(format, is_depth) : make_texture(format, is_depth);
}

static void attach(const tr_target_format *format, GLenum attachment, GLuint image)
{
    if (format->samples)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, image);
    else
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, image, 0);
}

static bool are_alike(const tr_target_format *a, const tr_target_format *b)
{
    return a->width == b->width && a->height == b->height && a->color == b->color && a->depth == b->depth &&
           a->samples == b->samples && a->is_mipmapped == b->is_mipmapped && a->compares == b->compares &&
           a->shared_depth == b->shared_depth;
}

bool tr_target_prepare(tr_target *target, tr_target_format format, tr_error *err)
{
    if (target->framebuffer && are_alike(&target->format, &format))
        return true;
    tr_target_free(target);
    GLuint before = bound(GL_DRAW_FRAMEBUFFER_BINDING);
    target->format = format;
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (format.color) {
        target->color = make_image(&format, false);
        attach(&format, GL_COLOR_ATTACHMENT0, target->color);
    } else {
        glDrawBuffers(1, (GLenum[]){GL_NONE});
        glReadBuffer(GL_NONE);
    }
    if (format.depth) {
        target->depth = format.shared_depth ? 0 : make_image(&format, true);
        attach(&format, GL_DEPTH_ATTACHMENT, format.shared_depth ? format.shared_depth : target->depth);
    }
    bool is_complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, before);
    if (is_complete)
        return true;
    tr_target_free(target);
    return err && tr_fail(err, TR_DISPLAY, "the OpenGL driver cannot draw a picture of %dx%d; try a smaller size%s",
                          format.width, format.height, format.samples ? " or --quality low" : "");
}

void tr_target_borrow(tr_target *target, GLuint texture, GLenum face, int level, tr_target_format format)
{
    GLuint before = bound(GL_DRAW_FRAMEBUFFER_BINDING);
    if (!target->framebuffer)
        glGenFramebuffers(1, &target->framebuffer);
    target->format = format;
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, face, texture, level);
    glBindFramebuffer(GL_FRAMEBUFFER, before);
}

void tr_target_free(tr_target *target)
{
    const GLuint images[] = {target->color, target->depth};
    glDeleteFramebuffers(1, &target->framebuffer);
    if (target->format.samples)
        glDeleteRenderbuffers(2, images);
    else
        glDeleteTextures(2, images);
    *target = (tr_target){0};
}

GLenum tr_linear_format(void)
{
    return tr_gl_draws_floats() ? GL_RGBA16F : GL_SRGB8_ALPHA8;
}
