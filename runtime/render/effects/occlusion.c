/* Estimates occlusion at reduced resolution, and blurs it. */
#include "render/effects/occlusion.h"

#include "scene/node.h"
#include "scene/outdoors/outdoors.h"

enum { ROWS = 220 };

/* As a share of the picture's height. */
static const double RADIUS = 0.08;

/* At `-occlusion 1`, the very crease of a right angle loses about 40% of its light. */
static const double STRENGTH = 2.2;

static const char ESTIMATE_SOURCE[] = {
#include "shaders/occlusion.frag.glsl.inc"
};
static const char BLUR_SOURCE[] = {
#include "shaders/occlusion_blur.frag.glsl.inc"
};
static const tr_shader ESTIMATE = {TR_FULL_SCREEN_VERTEX_SOURCE, ESTIMATE_SOURCE, {"depths"}, {0}, TR_EFFECTS_SOURCE};
static const tr_shader BLUR = {TR_FULL_SCREEN_VERTEX_SOURCE, BLUR_SOURCE, {"occlusion"}, {"WIDE"}, TR_EFFECTS_SOURCE};

bool tr_occlusion_may_show(const tr_scenery_job *job, const tr_draw_list *list)
{
    if (!(tr_world_get_settings(job->world)->occlusion > 0))
        return false;
    /* A plot alone keeps its colours, as it does by casting no shadows. */
    TR_EACH (item, list->items)
        if (!item->translucent && item->material->values.unlit < 1 && tr_node_kind(job->world, item->node) != TR_PLOT)
            return true;
    return tr_world_terrain(job->world);
}

static void estimate(const tr_occlusion *occlusion, const tr_scenery_job *job, GLuint depths)
{
    const tr_shot *shot = job->shot;
    GLuint program = tr_use_effect(job, &ESTIMATE, 0);
    float axes[9];
    tr_to_floats(tr_scale(shot->view.axes.side, -1), axes);
    tr_to_floats(shot->view.axes.up, axes + 3);
    tr_to_floats(shot->view.axes.forward, axes + 6);
    glUniformMatrix3fv(glGetUniformLocation(program, "viewAxes"), 1, GL_FALSE, axes);
    glUniform4i(glGetUniformLocation(program, "pictureSizeAndOffset"), shot->width, shot->height, occlusion->offset[0],
                occlusion->offset[1]);
    glUniform1i(glGetUniformLocation(program, "stride"), occlusion->stride);
    glUniform1f(glGetUniformLocation(program, "radius"), (float)(RADIUS * shot->height));
    glUniform1f(glGetUniformLocation(program, "firstTurn"), (float)shot->sample);
    tr_bind_texture(0, depths);
    tr_draw_effect(job, &occlusion->result, TR_NO_BLEND);
}

static void blur(const tr_occlusion *occlusion, const tr_scenery_job *job, bool is_wide)
{
    const tr_target_format *format = &occlusion->result.format;
    GLuint program = tr_use_effect(job, &BLUR, is_wide);
    glUniform2i(glGetUniformLocation(program, "lastTexel"), format->width - 1, format->height - 1);
    glUniform1f(glGetUniformLocation(program, "tolerance"), 3.0F * (float)occlusion->stride);
    glUniform1f(glGetUniformLocation(program, "strength"),
                (float)(STRENGTH * tr_world_get_settings(job->world)->occlusion));
    tr_bind_texture(0, (is_wide ? occlusion->spare : occlusion->result).color);
    tr_draw_effect(job, is_wide ? &occlusion->result : &occlusion->spare, TR_NO_BLEND);
}

bool tr_occlusion_draw(tr_occlusion *occlusion, const tr_scenery_job *job, GLuint depths)
{
    const tr_shot *shot = job->shot;
    int stride = occlusion->stride = tr_stride_for(shot, ROWS);
    /* The samples of a picture take each pixel of a square in turn. */
    occlusion->offset[0] = (stride / 2 + shot->sample) % stride;
    occlusion->offset[1] = (stride / 2 + shot->sample / stride) % stride;
    tr_target_format format = {tr_divide_up(shot->width, stride) + 1, tr_divide_up(shot->height, stride) + 1, GL_RGBA8};
    if (!tr_target_prepare(&occlusion->result, format, NULL) || !tr_target_prepare(&occlusion->spare, format, NULL))
        return false;
    estimate(occlusion, job, depths);
    blur(occlusion, job, false);
    blur(occlusion, job, true);
    return true;
}

void tr_occlusion_bind(const tr_occlusion *occlusion, GLuint program, int map)
{
    float scale = 1.0F / (float)occlusion->stride;
    glUniform3f(glGetUniformLocation(program, "occlusionGrid"), scale, -scale * (float)occlusion->offset[0],
                -scale * (float)occlusion->offset[1]);
    tr_bind_texture(map, occlusion->result.color);
}

void tr_occlusion_free(tr_occlusion *occlusion)
{
    tr_target_free(&occlusion->result);
    tr_target_free(&occlusion->spare);
}
