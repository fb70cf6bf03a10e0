/* From an HDR frame to what is shown: ambient occlusion, depth of field, bloom and tone mapping; and the mean of many
 * samples of a picture. */
#pragma once

#include "render/effects/bloom.h"
#include "render/effects/depth_of_field.h"

/* Zeroed is ready. */
typedef struct {
    tr_occlusion occlusion;
    tr_depth_of_field field;
    tr_bloom bloom;
    tr_target mean;
    const tr_target *source; /* of tone mapping */
    unsigned drawn;          /* a bit for each effect that has a result */
} tr_effects;

/* Works out the effects of a whole frame, whose colours are resolved. They hold until the next call. `frame` is NULL if
 * its depths are resolved too. */
void tr_effects_draw(tr_effects *effects, const tr_scenery_job *job, const tr_draw_list *list, const tr_target *frame,
                     const tr_target *resolved);

/* Whether the last ones reach beyond the pixels of the shapes that cause them. */
bool tr_effects_spread(const tr_effects *effects);

/* Over the pass that has begun. */
void tr_effects_tone_map(const tr_effects *effects, const tr_scenery_job *job);

/* Adds the shot's sample to the mean. `has_frame` says that `finished` was made by the calls above. After the last
 * sample, it is the mean that is tone mapped. */
bool tr_effects_accumulate(tr_effects *effects, const tr_scenery_job *job, const tr_target *finished, bool has_frame,
                           tr_error *err);

void tr_effects_free(tr_effects *effects);
