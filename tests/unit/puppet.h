#pragma once

#include "asset/model.h"

/* A triangle on two bones, with a morph, and a clip that lifts the second bone a metre in each of its two seconds. */
static inline tr_model *make_puppet(void)
{
    tr_geometry *skin = tr_geometry_create();
    tr_morph morph = {0};
    for (int i = 0; i < 3; i++) {
        tr_geometry_add_vertex(skin, (tr_vec3){i, i * i, 0}, TR_AXIS_Z, 0, 0);
        TR_PUSH(skin->influences, (tr_influence){{i == 2}, {1}});
        TR_PUSH(morph.shifts, (tr_morph_vertex){{1}});
    }
    tr_geometry_add_triangle(skin, 0, 1, 2);
    TR_PUSH(skin->morphs, morph);
    TR_PUSH(skin->joints, (tr_joint){1, TR_IDENTITY});
    TR_PUSH(skin->joints, (tr_joint){2, TR_IDENTITY});
    tr_geometry_finish(skin);
    tr_model *model = tr_model_create();
    TR_PUSH(model->geometries, skin);
    TR_PUSH(model->nodes, (tr_model_node){tr_copy_text("skin"), TR_NONE, 0, TR_REST_POSE});
    TR_PUSH(model->nodes, (tr_model_node){tr_copy_text("hip"), TR_NONE, TR_NONE, TR_REST_POSE});
    TR_PUSH(model->nodes, (tr_model_node){tr_copy_text("knee"), 1, TR_NONE, TR_REST_POSE});
    tr_clip_track lift = {2, TR_CHANNEL_POSITION}, swell = {0, TR_CHANNEL_MORPH};
    for (int i = 0; i < 2; i++) {
        TR_PUSH(lift.times, 2.0F * (float)i);
        TR_PUSH(swell.times, 2.0F * (float)i);
        TR_PUSH(swell.values, (float)i);
        for (int axis = 0; axis < 3; axis++)
            TR_PUSH(lift.values, axis == 1 ? 2.0F * (float)i : 0);
    }
    tr_clip clip = {tr_copy_text("lift"), 2};
    TR_PUSH(clip.tracks, lift);
    TR_PUSH(clip.tracks, swell);
    TR_PUSH(model->clips, clip);
    return model;
}
