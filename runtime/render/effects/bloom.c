/* Builds the pyramid of blurs, and sums it. */
#include "render/effects/bloom.h"

/* Of the first level, and at most of the last, so that bloom covers the same share of a picture of any size. */
enum { FIRST_ROWS = 180, LAST_ROWS = 8 };

/* How much each level counts beside the next finer. With all alike, a glow would veil the whole picture. */
static const double FALLOFF = 0.6;

enum { THRESHOLD = 1 << 0, PLAIN_SOURCE = 1 << 1, DOWNSAMPLE = 1 << 2, UPSAMPLE = 0 };

static const char SOURCE[] = {
#include "shaders/bloom.frag.glsl.inc"
};
static const tr_shader SHADER = {
    TR_FULL_SCREEN_VERTEX_SOURCE, SOURCE, {"source"}, {"THRESHOLD", "PLAIN_SOURCE", "DOWNSAMPLE"}, TR_EFFECTS_SOURCE};

/* Waiting for a query would stall a GPU, and WebGL answers none before the next frame. */
static bool can_query(const tr_scenery_job *job)
{
#ifdef __EMSCRIPTEN__
    return false;
#else
    return job->software;
#endif
}

/* False if there is certainly no light above white. */
static bool take_excess(tr_bloom *bloom, const tr_scenery_job *job, GLuint source, bool is_plain, int stride)
{
    GLuint program = tr_use_effect(job, &SHADER, THRESHOLD | (is_plain ? PLAIN_SOURCE : 0)), has_passed = 1;
    glUniform1i(glGetUniformLocation(program, "stride"), stride);
    tr_bind_texture(0, source);
    tr_begin_pass(&(tr_render_pass){&bloom->levels[0], .clears_color = true});
    if (can_query(job)) {
        if (!bloom->query)
            glGenQueries(1, &bloom->query);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, bloom->query);
    }
    tr_draw_full_screen(&job->context->programs, TR_NO_BLEND);
    if (can_query(job)) {
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        glGetQueryObjectuiv(bloom->query, GL_QUERY_RESULT, &has_passed);
    }
    return has_passed;
}

static void resample(const tr_scenery_job *job, unsigned step, const tr_target *from, const tr_target *to,
                     tr_blend_mode blend)
{
    GLuint program = tr_use_effect(job, &SHADER, step);
    glUniform2f(glGetUniformLocation(program, "texelSize"), 1.0F / (float)from->format.width,
                1.0F / (float)from->format.height);
    glUniform1f(glGetUniformLocation(program, "falloff"), (float)FALLOFF);
    tr_bind_texture(0, from->color);
    tr_draw_effect(job, to, blend);
}

bool tr_bloom_draw(tr_bloom *bloom, const tr_scenery_job *job, GLuint source, bool is_plain)
{
    double strength = tr_world_get_settings(job->world)->bloom;
    int stride = tr_stride_for(job->shot, FIRST_ROWS), count = 1;
    tr_target *levels = bloom->levels;
    tr_target_format format = {tr_divide_up(job->shot->width, stride), tr_divide_up(job->shot->height, stride),
                               tr_linear_format()};
    if (!(strength > 0) || format.color != GL_RGBA16F || !tr_target_prepare(&levels[0], format, NULL) ||
        !take_excess(bloom, job, source, is_plain, stride))
        return false;
    for (; count < TR_MOST_BLOOM_LEVELS && (count < 2 || format.height > LAST_ROWS); count++) {
        format.width = tr_divide_up(format.width, 2);
        format.height = tr_divide_up(format.height, 2);
        if (!tr_target_prepare(&levels[count], format, NULL))
            return false;
        resample(job, DOWNSAMPLE, &levels[count - 1], &levels[count], TR_NO_BLEND);
    }
    /* The first level is not blurred, and its squares would show, so it is replaced. */
    for (int i = count - 1; i > 0; i--)
        resample(job, UPSAMPLE, &levels[i], &levels[i - 1], i > 1 ? TR_BLEND_ADD : TR_NO_BLEND);
    bloom->scale[0] = 1.0F / (float)(stride * levels[0].format.width);
    bloom->scale[1] = 1.0F / (float)(stride * levels[0].format.height);
    bloom->scale[2] = (float)(strength * (1 - FALLOFF) / (FALLOFF - pow(FALLOFF, count)));
    return true;
}

void tr_bloom_bind(const tr_bloom *bloom, GLuint program, int map)
{
    glUniform3fv(glGetUniformLocation(program, "bloomScale"), 1, bloom->scale);
    tr_bind_texture(map, bloom->levels[0].color);
}

void tr_bloom_free(tr_bloom *bloom)
{
    for (size_t i = 0; i < TR_COUNT(bloom->levels); i++)
        tr_target_free(&bloom->levels[i]);
    glDeleteQueries(1, &bloom->query);
}
