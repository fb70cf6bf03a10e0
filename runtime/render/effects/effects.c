/* Chooses which effects to draw, and joins their results in one pass. */
#include "render/effects/effects.h"

enum {
    OCCLUSION = 1 << 0,
    DEPTH_OF_FIELD = 1 << 1,
    BLOOM = 1 << 2,
    PLAIN_SOURCE = 1 << 3,
    ACCUMULATES = 1 << 4,
    HAS_NO_FRAME = 1 << 5,
    HALOS = 1 << 6
};

enum { FRAME_MAP, DEPTHS_MAP, OCCLUSION_MAP, BLURRED_MAP, FOREGROUND_MAP, BLOOM_MAP, FINISHED_MAP };

static const char SOURCE[] = {
#include "shaders/tone_map.frag.glsl.inc"
};
static const tr_shader SHADER = {
    TR_FULL_SCREEN_VERTEX_SOURCE,
    SOURCE,
    {"frame", "depths", "occlusion", "blurred", "foreground", "bloom", "finished"},
    {"OCCLUSION", "DEPTH_OF_FIELD", "BLOOM", "PLAIN_SOURCE", "ACCUMULATES", "HAS_NO_FRAME", "HALOS"},
    TR_EFFECTS_SOURCE};

/* Only a source of light spills over what is not lit. A mere glint leaves the background exact. */
static bool has_light_source(const tr_draw_list *list)
{
    TR_EACH (item, list->items) {
        const tr_model_material *material = item->geometry->material;
        const float *emissive = material ? material->values.emissive : NULL;
        if (item->material->values.glow > 0 || (emissive && emissive[0] + emissive[1] + emissive[2] > 0))
            return true;
    }
    return false;
}

void tr_effects_draw(tr_effects *effects, const tr_scenery_job *job, const tr_draw_list *list, const tr_target *frame,
                     const tr_target *resolved)
{
    bool occludes = tr_occlusion_may_show(job, list), blurs = tr_depth_of_field_may_show(job->shot);
    if (frame && (occludes || blurs))
        tr_resolve(frame, resolved, tr_target_box(frame), GL_DEPTH_BUFFER_BIT);
    occludes = occludes && tr_occlusion_draw(&effects->occlusion, job, resolved->depth);
    blurs = blurs && tr_depth_of_field_draw(&effects->field, job, resolved, occludes ? &effects->occlusion : NULL);
    bool blooms = job->shot->sample_count <= 1 && tr_bloom_draw(&effects->bloom, job, resolved->color, false);
    effects->source = resolved;
    effects->drawn = (occludes ? OCCLUSION : 0U) | (blurs ? DEPTH_OF_FIELD : 0U) | (blooms ? BLOOM : 0U);
    effects->drawn |= has_light_source(list) ? HALOS : 0U;
}

bool tr_effects_spread(const tr_effects *effects)
{
    return (effects->drawn & DEPTH_OF_FIELD) || (effects->drawn & (BLOOM | HALOS)) == (BLOOM | HALOS);
}

static GLuint use_shader(const tr_effects *effects, const tr_scenery_job *job, unsigned switches)
{
    GLuint program = tr_use_effect(job, &SHADER, switches);
    if (!(switches & HAS_NO_FRAME)) {
        tr_bind_texture(FRAME_MAP, effects->source->color);
        tr_bind_texture(DEPTHS_MAP, effects->source->depth);
    }
    if (switches & OCCLUSION)
        tr_occlusion_bind(&effects->occlusion, program, OCCLUSION_MAP);
    if (switches & DEPTH_OF_FIELD)
        tr_depth_of_field_bind(&effects->field, job->shot, program, BLURRED_MAP);
    if (switches & BLOOM)
        tr_bloom_bind(&effects->bloom, program, BLOOM_MAP);
    return program;
}

void tr_effects_tone_map(const tr_effects *effects, const tr_scenery_job *job)
{
    use_shader(effects, job, effects->drawn);
    tr_draw_full_screen(&job->context->programs, TR_NO_BLEND);
}

bool tr_effects_accumulate(tr_effects *effects, const tr_scenery_job *job, const tr_target *finished, bool has_frame,
                           tr_error *err)
{
    const tr_shot *shot = job->shot;
    if (!tr_target_prepare(&effects->mean, (tr_target_format){shot->width, shot->height, GL_RGBA32F}, err))
        return false;
    GLuint program = use_shader(effects, job, ACCUMULATES | (has_frame ? effects->drawn : HAS_NO_FRAME));
    glUniform1f(glGetUniformLocation(program, "weight"), 1.0F / (float)shot->sample_count);
    tr_bind_texture(FINISHED_MAP, finished->color);
    tr_draw_effect(job, &effects->mean, shot->sample ? TR_BLEND_ADD : TR_NO_BLEND);
    if (shot->sample == shot->sample_count - 1) {
        effects->source = &effects->mean;
        effects->drawn = (effects->drawn & HALOS) | PLAIN_SOURCE |
                         (tr_bloom_draw(&effects->bloom, job, effects->mean.color, true) ? BLOOM : 0U);
    }
    return true;
}

void tr_effects_free(tr_effects *effects)
{
    tr_occlusion_free(&effects->occlusion);
    tr_depth_of_field_free(&effects->field);
    tr_bloom_free(&effects->bloom);
    tr_target_free(&effects->mean);
}
