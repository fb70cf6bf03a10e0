#include "scene/components/caption.h"
#include "scene/components/lifetime.h"
#include "scene/components/sign.h"
#include "script/run.h"

static bool make_sign(tr_call *call, tr_kind kind, tr_property_id content)
{
    tr_node node = tr_node_create(call->world, kind, NULL, &call->err);
    if (node && !tr_node_set(call->world, node, content, call->arg[0].value, &call->err)) {
        tr_node_delete(call->world, node);
        return false;
    }
    return tr_finish_making(call, node);
}

static bool create_text(tr_call *call)
{
    return make_sign(call, TR_TEXT_SIGN, TR_PROP_TEXT);
}

/* Loaded here, after the options, since loading a later image may let go of an earlier one. */
static bool create_image(tr_call *call)
{
    tr_argument *file = &call->arg[0];
    return tr_value_of(call->script, &tr_property_by_id(TR_PROP_TEXTURE)->type, "fileOrUrl", &file->word, 1,
                       &file->value, &call->err) &&
           make_sign(call, TR_PICTURE_SIGN, TR_PROP_TEXTURE);
}

static bool is_part_of(const tr_world *world, tr_node old, tr_node caption)
{
    return tr_node_exists(world, old) && tr_node_contains(world, old, caption);
}

static bool check_outlives_old_caption(tr_call *call, tr_node caption)
{
    bool is_part = is_part_of(call->world, tr_world_caption(call->world), caption);
    TR_EACH (user, call->stage->users)
        is_part = is_part || is_part_of(call->world, (*user)->caption, caption);
    return !is_part || tr_fail(&call->err, TR_OBJECT, "a caption cannot be a part of the one that it replaces");
}

/* One user's stands clear of the one that everyone sees, which it does not replace. */
static void make_room(tr_call *call, tr_node caption)
{
    TR_EACH (setting, call->settings)
        if (tr_property_id_of(setting->property) == TR_PROP_AT ||
            tr_property_id_of(setting->property) == TR_PROP_ANCHOR)
            return;
    tr_node_set(call->world, caption, TR_PROP_AT, (tr_value){.vector = {0, 1.6, 0}}, &call->err);
}

static void replace_caption(tr_call *call, tr_node caption, double end)
{
    tr_user_id audience = tr_node_audience(call->world, caption);
    TR_EACH (each, call->stage->users) {
        tr_user *user = *each;
        if (audience && audience != user->id)
            continue;
        if (tr_node_exists(call->world, user->caption))
            tr_node_delete(call->world, user->caption);
        user->caption = audience ? caption : TR_WORLD;
    }
    if (audience && tr_world_caption(call->world))
        make_room(call, caption);
    if (audience)
        tr_node_set_end_time(call->world, caption, end);
    else
        tr_caption_show(call->world, caption, end);
}

static void tell_outputs(const tr_call *call, tr_node caption, double start, double end)
{
    const tr_outputs *outputs = &call->stage->outputs;
    if (!outputs->caption || tr_node_audience(call->world, caption) > TR_LOCAL_USER)
        return;
    char *text = tr_text_printable(tr_node_sign(call->world, caption)->text);
    outputs->caption(outputs->context, text, start, end);
    free(text);
    call->stage->subtitle = (__typeof__(call->stage->subtitle)){caption, end};
}

static bool show_caption(tr_call *call)
{
    const tr_argument *over = &call->arg[1], *wait = &call->arg[2];
    tr_text text = call->arg[0].value.text;
    double seconds = over->word ? over->value.number : tr_text_reading_time(text);
    double start = tr_run_clock(call->script), end = start + seconds;
    bool waits = (!wait->word || wait->value.flag) && seconds > TR_INSTANT;

    tr_node caption = tr_caption_create(call->world, text, seconds, &call->err);
    if (!tr_finish_making(call, caption))
        return false;
    if (!check_outlives_old_caption(call, caption) || (waits && !tr_wait_while_it_lasts(call, caption, end))) {
        tr_node_delete(call->world, caption);
        return false;
    }
    replace_caption(call, caption, end);
    tell_outputs(call, caption, start, end);
    return true;
}

// clang-format off
const tr_command TR_TEXT_COMMANDS[] = {
    {"CreateText", create_text, "text:text", TR_PROPERTIES,
     "Words in any language, shown exactly as given. They stand in the world, centred on their origin and facing the "
     "viewer, or with `-anchor` on the screen, which is 10 units high whatever its size.",
     "CreateText \"Score: 0\" -name score -anchor topleft"},
    {"CreateImage", create_image, "fileOrUrl:text", TR_PROPERTIES,
     "A flat, unlit picture, placed as a text is: in the world, or with `-anchor` on the screen. `-size` is its "
     "height, and `-texture` changes what it shows.",
     "CreateImage leaf.png -anchor topright -size 1.5"},
    {"Caption", show_caption, "text:text -over:seconds -wait:flag", TR_PROPERTIES,
     "Shows a text at the foot of the screen, in place of any other caption, and waits until it has gone. Without "
     "`-over` it stays long enough to be read. With `-wait 0` it returns the text's handle at once. One with "
     "`-user` replaces only that user's own.",
     "Caption \"The inner planets\" -over 2"},
    {0},
};
// clang-format on
