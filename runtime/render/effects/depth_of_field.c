/* Runs the steps of depth_of_field.frag.glsl. */
#include "render/effects/depth_of_field.h"

#include "render/effects/lens.h"

enum { ROWS = 300, TILE_SIDE = 8 };

/* The radius at which a blur stops growing, as a share of the picture's height. */
static const double LARGEST_BLUR = 0.02;

enum { COLORS = 1 << 0, OCCLUSION = 1 << 1, BLURS = 1 << 2, REACHES = 1 << 3, FOREGROUND = 1 << 4, GATHER = 0 };

static const char SOURCE[] = {
#include "shaders/depth_of_field.frag.glsl.inc"
};
static const tr_shader SHADER = {TR_FULL_SCREEN_VERTEX_SOURCE,
                                 SOURCE,
                                 {"frame", "depths", "occlusion", "blurs", "reaches"},
                                 {"COLORS", "OCCLUSION", "BLURS", "REACHES", "FOREGROUND"},
                                 TR_EFFECTS_SOURCE};

/* In pixels. Where the lens is sampled, this need only fill the gaps between the samples. */
static double blur_at(const tr_shot *shot, double depth)
{
    return tr_blur_radius(&shot->view, depth) * shot->height / sqrt(tr_max(shot->sample_count, 1));
}

static double largest_blur(const tr_shot *shot)
{
    return tr_min(tr_max(fabs(blur_at(shot, shot->view.near)), fabs(blur_at(shot, shot->view.far))),
                  LARGEST_BLUR * shot->height);
}

bool tr_depth_of_field_may_show(const tr_shot *shot)
{
    return largest_blur(shot) > (shot->sample_count > 1 ? 1 : 0.5);
}

static void set_blur(const tr_depth_of_field *field, const tr_shot *shot, GLuint program)
{
    double largest = largest_blur(shot);
    double nearest = blur_at(shot, shot->view.near) / largest, furthest = blur_at(shot, shot->view.far) / largest;
    glUniform2f(glGetUniformLocation(program, "blurScale"), (float)furthest, (float)(nearest - furthest));
    glUniform1f(glGetUniformLocation(program, "largestBlur"), (float)(largest / field->stride));
    glUniform1i(glGetUniformLocation(program, "stride"), field->stride);
}

static GLuint use_step(const tr_depth_of_field *field, const tr_scenery_job *job, unsigned step)
{
    GLuint program = tr_use_effect(job, &SHADER, step);
    set_blur(field, job->shot, program);
    glUniform1i(glGetUniformLocation(program, "tileSide"), TILE_SIDE);
    return program;
}

static bool prepare_targets(tr_depth_of_field *field, const tr_shot *shot)
{
    field->stride = (int)tr_max(tr_stride_for(shot, ROWS), 2);
    int width = tr_divide_up(shot->width, field->stride), height = tr_divide_up(shot->height, field->stride);
    tr_target_format light = {width, height, tr_linear_format()}, bytes = {width, height, GL_R8};
    tr_target_format tiles = {tr_divide_up(width, TILE_SIDE), tr_divide_up(height, TILE_SIDE), GL_R8};
    return tr_target_prepare(&field->colors, light, NULL) && tr_target_prepare(&field->blurred, light, NULL) &&
           tr_target_prepare(&field->blurs, bytes, NULL) &&
           tr_target_prepare(&field->foreground, (tr_target_format){width, height, GL_RG8}, NULL) &&
           tr_target_prepare(&field->reaches, tiles, NULL);
}

bool tr_depth_of_field_draw(tr_depth_of_field *field, const tr_scenery_job *job, const tr_target *frame,
                            const tr_occlusion *occlusion)
{
    if (!prepare_targets(field, job->shot))
        return false;
    tr_bind_texture(0, frame->color);
    tr_bind_texture(1, frame->depth);
    GLuint program = use_step(field, job, COLORS | (occlusion ? OCCLUSION : 0));
    if (occlusion)
        tr_occlusion_bind(occlusion, program, 2);
    tr_draw_effect(job, &field->colors, TR_NO_BLEND);
    use_step(field, job, BLURS);
    tr_draw_effect(job, &field->blurs, TR_NO_BLEND);

    tr_bind_texture(0, field->colors.color);
    tr_bind_texture(3, field->blurs.color);
    use_step(field, job, REACHES);
    tr_draw_effect(job, &field->reaches, TR_NO_BLEND);

    tr_bind_texture(4, field->reaches.color);
    use_step(field, job, GATHER);
    tr_draw_effect(job, &field->blurred, TR_NO_BLEND);
    use_step(field, job, FOREGROUND);
    tr_draw_effect(job, &field->foreground, TR_NO_BLEND);
    return true;
}

void tr_depth_of_field_bind(const tr_depth_of_field *field, const tr_shot *shot, GLuint program, int map)
{
    set_blur(field, shot, program);
    tr_bind_texture(map, field->blurred.color);
    tr_bind_texture(map + 1, field->foreground.color);
}

void tr_depth_of_field_free(tr_depth_of_field *field)
{
    tr_target *targets[] = {&field->colors, &field->blurs, &field->reaches, &field->blurred, &field->foreground};
    for (size_t i = 0; i < TR_COUNT(targets); i++)
        tr_target_free(targets[i]);
}
