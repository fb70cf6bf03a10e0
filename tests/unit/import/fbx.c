/* An FBX take moves a node as its file says, whatever helper nodes Assimp makes for it. */
#include "fixture.h"

/* A turn about Z from 0 to 90 degrees. */
#define TAKE                                                                                               \
    "AnimationStack: 3, \"AnimStack::turn\", \"\" {\n}\nAnimationLayer: 4, \"AnimLayer::\", \"\" {\n}\n"   \
    "AnimationCurveNode: 5, \"AnimCurveNode::R\", \"\" {\n}\nAnimationCurve: 6, \"AnimCurve::\", \"\" {\n" \
    "KeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: 0,90\n}\n}\n"
#define WIRING "C: \"OO\",4,3\nC: \"OO\",5,4\nC: \"OP\",5,1, \"Lcl Rotation\"\nC: \"OP\",6,5, \"d|Z\"\n"
#define TURNING(properties)        \
    BYTES(FBX("0,0,0,2,0,0,0,1,0", \
              FBX_VECTOR("Lcl Translation", "10,0,0") FBX_VECTOR("Lcl Rotation", "0,0,0") properties, TAKE, WIRING))

static void go_to_last_keys(tr_model *model)
{
    assert_int_equal(model->clips.count, 1);
    TR_EACH (track, model->clips.items[0].tracks) {
        tr_pose *pose = &model->nodes.items[track->node].pose;
        const float *end = track->values.items + track->values.count;
        if (track->channel == TR_CHANNEL_ORIENTATION)
            pose->orientation = (tr_quat){end[-4], end[-3], end[-2], end[-1]};
        else
            *(track->channel == TR_CHANNEL_POSITION ? &pose->position : &pose->scale) = tr_from_floats(end - 3);
    }
}

/* Where the corner at (2, 0, 0) is, at rest and at the take's end. */
static void assert_moves(tr_bytes file, tr_vec3 from, tr_vec3 to)
{
    tr_model *model = import(FILES({"a.fbx", file}));
    assert_near(tr_distance(in_world(model, node_named(model, "plot"), (tr_vec3){2, 0, 0}), from), 0);
    go_to_last_keys(model);
    assert_near(tr_distance(in_world(model, node_named(model, "plot"), (tr_vec3){2, 0, 0}), to), 0);
    tr_model_release(model);
}

static void a_pre_rotation_counts_once(void **state)
{
    assert_moves(TURNING(FBX_VECTOR("PreRotation", "0,0,90")), (tr_vec3){10, 2, 0}, (tr_vec3){8, 0, 0});
}

static void a_post_rotation_is_undone(void **state)
{
    assert_moves(TURNING(FBX_VECTOR("PostRotation", "0,0,90")), (tr_vec3){10, -2, 0}, (tr_vec3){12, 0, 0});
}

static void a_node_turns_about_its_pivot(void **state)
{
    assert_moves(TURNING(FBX_VECTOR("RotationPivot", "1,0,0")), (tr_vec3){12, 0, 0}, (tr_vec3){11, 1, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pre_rotation_counts_once),
        cmocka_unit_test(a_post_rotation_is_undone),
        cmocka_unit_test(a_node_turns_about_its_pivot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
