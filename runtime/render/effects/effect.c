/* Sets up an effect's shader and pass. */
#include "render/effects/effect.h"

const char TR_EFFECTS_SOURCE[] = {
#include "shaders/effects.glsl.inc"
};

GLuint tr_use_effect(const tr_scenery_job *job, const tr_shader *shader, unsigned switches)
{
    const tr_view *view = &job->shot->view;
    uint64_t features = (uint64_t)switches * TR_FIRST_SWITCH | (job->features & (TR_ORTHO | TR_ATMOSPHERE));
    GLuint program = tr_use_shader(&job->context->programs, shader, features);
    double range = view->far - view->near;
    bool is_orthographic = view->height > 0;
    glUniform3f(glGetUniformLocation(program, "depthScale"),
                (float)(is_orthographic ? view->near : view->near * view->far / range),
                (float)(is_orthographic ? range : view->near / range),
                (float)(tr_view_height_at(view, 1) / job->shot->height));
    return program;
}

void tr_draw_effect(const tr_scenery_job *job, const tr_target *target, tr_blend_mode blend)
{
    tr_begin_pass(&(tr_render_pass){target});
    tr_draw_full_screen(&job->context->programs, blend);
}
