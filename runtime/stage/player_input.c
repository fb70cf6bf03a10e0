#include "stage/player_input.h"

#include "scene/transform.h"
#include "scene/view.h"
#include "stage/input_event.h"

#include <string.h>

/* The cosine of the widest angle between a walker's camera boom and straight back along their view. */
static const double BOOM_COSINE = 0.9;

static void want(tr_stage *stage, bool *flag)
{
    stage->wanted_input.version += !*flag;
    *flag = true;
}

void tr_stage_want_key(tr_stage *stage, tr_key key)
{
    tr_wanted_input *wanted = &stage->wanted_input;
    stage->script_reads_input = stage->script_reads_keys = true;
    if (key == TR_NO_KEY) {
        want(stage, &wanted->any_key);
    } else if (!tr_key_use_of(&wanted->keys, key)) {
        TR_PUSH(wanted->keys, (tr_key_use){key});
        wanted->version++;
    }
}

void tr_stage_describe_key(tr_stage *stage, tr_key key, const char *text)
{
    tr_stage_want_key(stage, key);
    tr_key_uses *keys = &stage->wanted_input.keys;
    tr_key_use *use = tr_key_use_of(keys, key);
    if (strcmp(text, use->text ? use->text : "") == 0)
        return;
    /* Keys are shown in the order that they were first described. */
    if (!use->text) {
        tr_key_use *last = &keys->items[keys->count - 1];
        memmove(use, use + 1, (size_t)(last - use) * sizeof *use);
        *(use = last) = (tr_key_use){key};
    }
    tr_replace_text(&use->text, *text ? text : NULL);
    stage->wanted_input.version++;
}

void tr_stage_want_stick(tr_stage *stage, tr_stick_side side)
{
    stage->script_reads_input = stage->script_reads_keys = true;
    want(stage, &stage->wanted_input.sticks[side]);
}

void tr_stage_want_aim(tr_stage *stage)
{
    want(stage, &stage->wanted_input.aim);
}

void tr_stage_tilt_stick(tr_stage *stage, tr_user *user, tr_stick_side side, tr_stick stick)
{
    /* Brought into the circle only when it is read, since doing that again in a replay could change the last bit. */
    if (!(fabs(stick.x) <= 1 && fabs(stick.y) <= 1))
        stick = tr_stick_clamped(stick.x, stick.y);
    if (!stage->wanted_input.sticks[side] || tr_sticks_equal(stick, user->sticks[side]))
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_STICK, user->id, .stick = {(int)side, stick}});
    user->sticks[side] = stick;
}

void tr_stage_aim(tr_stage *stage, tr_user *user, tr_aim aim)
{
    if (!tr_finite(aim.offset) || !tr_finite(aim.direction) || tr_largest(tr_abs(aim.offset)) > TR_MAX_DISTANCE ||
        fabs(tr_length(aim.direction) - 1) > 1e-3 || tr_aims_equal(&aim, &user->aim))
        return;
    tr_stage_note(stage, &(tr_input_event){TR_INPUT_EVENT_AIM, user->id, .aim = aim});
    user->aim = aim;
}

static tr_stick stick_of(const tr_stage *stage, const tr_user *user, tr_stick_side side)
{
    tr_stick keys = {0};
    for (tr_key key = 0; key < TR_MAX_KEYS; key++)
        if (user->keys_down[key]) {
            tr_stick tilt = tr_stick_of_key(&stage->wanted_input, side, key);
            keys = (tr_stick){keys.x + tilt.x, keys.y + tilt.y};
        }
    return tr_stick_clamped(user->sticks[side].x + tr_clamp(keys.x, -1, 1),
                            user->sticks[side].y + tr_clamp(keys.y, -1, 1));
}

tr_stick tr_stage_stick(const tr_stage *stage, const tr_user *user, tr_stick_side side)
{
    if (user)
        return stick_of(stage, user, side);
    tr_stick sum = {0};
    TR_EACH (each, stage->users) {
        tr_stick stick = stick_of(stage, *each, side);
        sum = (tr_stick){sum.x + stick.x, sum.y + stick.y};
    }
    return tr_stick_clamped(sum.x, sum.y);
}

/* The offset is the visitor's word, so it is held to where a camera boom can be: behind them, and short of any wall. */
static tr_ray walkers_aim(const tr_world *world, const tr_user *user)
{
    tr_vec3 eyes = tr_add_scaled(tr_node_world_position(world, user->avatar), TR_AXIS_Y, TR_WALKER_EYES);
    tr_vec3 back = user->aim.offset, direction = user->aim.direction;
    if (!user->aim.is_own)
        return (tr_ray){eyes, tr_node_world_axes(world, user->avatar).forward};
    double length = tr_min(tr_length(back), TR_LONGEST_BOOM);
    if (user->options.view == TR_FIRST_PERSON || !tr_normalize(&back) || -tr_dot(back, direction) < BOOM_COSINE)
        return (tr_ray){eyes, direction};
    tr_hit wall = tr_pick(world, &(tr_ray){eyes, back, length, user->avatar, .solid_only = true, .user = user->id});
    return (tr_ray){tr_add_scaled(eyes, back, wall.node ? wall.distance : length), direction};
}

static tr_vec3 along(const tr_axes *axes, tr_vec3 v)
{
    return tr_add_scaled(tr_add_scaled(tr_scale(axes->side, v.x), axes->up, v.y), axes->forward, v.z);
}

static tr_ray cameras_aim(const tr_world *world, const tr_user *user, tr_node camera)
{
    tr_aim aim = user->aim.is_own || tr_same(user->aim.direction, TR_ZERO) ? TR_STRAIGHT_AIM : user->aim;
    tr_view view = tr_view_through(world, camera);
    return (tr_ray){tr_add(view.eye, along(&view.axes, aim.offset)), along(&view.axes, aim.direction)};
}

tr_ray tr_user_aim(const tr_stage *stage, const tr_user *user)
{
    const tr_world *world = stage->world;
    tr_node camera = tr_user_camera(stage, user);
    tr_ray ray = !camera && tr_node_exists(world, user->avatar)
                     ? walkers_aim(world, user)
                     : cameras_aim(world, user, camera ? camera : tr_world_get_settings(world)->camera);
    tr_normalize(&ray.direction);
    return ray;
}
