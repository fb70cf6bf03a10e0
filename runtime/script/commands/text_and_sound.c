/* Commands that show text, images and captions, and play sounds. */
#include "scene/components/caption.h"
#include "scene/components/lifetime.h"
#include "scene/components/sign.h"
#include "script/assets.h"
#include "script/binding/command.h"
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

/* Leaves `sound` NULL if the caption has none. */
static bool load_narration(tr_call *call, tr_sound **sound)
{
    const tr_argument *file = &call->arg[3], *voice = &call->arg[4];
    tr_text text = call->arg[0].value.text;
    bool has_file = file->word && file->value.text.size, has_voice = voice->word && voice->value.text.size;
    if (has_file && has_voice)
        return tr_fail(&call->err, TR_VALUE, "a caption takes -sound or -voice, but not both");
    if (has_file)
        return (*sound = tr_script_load_sound(call->script, file->value.text.bytes, &call->err)) != NULL;
    if (!has_voice || !text.size)
        return true;
    char *printable = tr_text_printable(text);
    bool ok = tr_script_load_speech(call->script, voice->value.text.bytes, printable, sound, &call->err);
    free(printable);
    return ok;
}

/* As a part of the caption, it is heard by those who see that, and stops when that is deleted or replaced. */
static bool add_narration(tr_call *call, tr_node caption, tr_sound *sound, double start)
{
    tr_voice voice = {.sound = sound, .volume = 1, .start = start, .speed = 1};
    tr_node node = tr_node_create_sound(call->world, &voice, &call->err);
    if (node && tr_node_set(call->world, node, TR_PROP_PARENT, (tr_value){.node = caption}, &call->err))
        return true;
    if (node)
        tr_node_delete(call->world, node);
    return false;
}

/* In a page, the browser says what was not cooked. Any other caption silences it. */
static void tell_platform(const tr_call *call, const tr_sound *sound)
{
    const tr_argument *voice = &call->arg[4];
    bool is_unsaid = !sound && voice->word && voice->value.text.size;
    if (call->script->assets.loader.speak)
        call->script->assets.loader.speak(is_unsaid ? voice->value.text.bytes : "",
                                          is_unsaid ? call->arg[0].value.text.bytes : "");
}

static bool show_caption(tr_call *call)
{
    const tr_argument *over = &call->arg[1], *wait = &call->arg[2];
    tr_text text = call->arg[0].value.text;
    tr_sound *sound = NULL;
    if (!load_narration(call, &sound))
        return false;
    double seconds = over->word ? over->value.number : sound ? tr_sound_seconds(sound) : tr_text_reading_time(text);
    double start = tr_run_clock(call->script), end = start + seconds;
    bool waits = (!wait->word || wait->value.flag) && seconds > TR_INSTANT;

    tr_node caption = tr_caption_create(call->world, text, seconds, &call->err);
    if (!tr_finish_making(call, caption))
        return false;
    if (!check_outlives_old_caption(call, caption) || (sound && !add_narration(call, caption, sound, start)) ||
        (waits && !tr_wait_while_it_lasts(call, caption, end))) {
        tr_node_delete(call->world, caption);
        return false;
    }
    replace_caption(call, caption, end);
    tell_outputs(call, caption, start, end);
    tell_platform(call, sound);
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
    {"Caption", show_caption, "text:text -over:seconds -wait:flag -sound:text -voice:text", TR_PROPERTIES,
     "Shows a text at the foot of the screen, in place of any other caption, and waits until it has gone. Without "
     "`-over` it stays long enough to be read, or as long as its narration: `-sound` plays a file or URL, and `-voice` "
     "speaks the text in a language such as `en` or `pt-BR`. With `-wait 0` it returns the text's handle at once. One with "
     "`-user` replaces only that user's own.",
     "Caption \"The inner planets\" -over 2"},
    {0},
};
// clang-format on

static bool is_given_a_place(const tr_call *call)
{
    TR_EACH (setting, call->settings) {
        tr_property_id id = tr_property_id_of(setting->property);
        if (id == TR_PROP_AT || (id == TR_PROP_PARENT && setting->value.node != TR_WORLD))
            return true;
    }
    return false;
}

static int return_after_wait(void *data[], Tcl_Interp *interp, int code)
{
    if (code == TCL_OK)
        Tcl_SetObjResult(interp, data[0]);
    tr_drop(data[0]);
    return code;
}

static bool wait_for_end(tr_call *call, tr_node node)
{
    double end = tr_node_end_time(call->world, node);
    if (isinf(end) ? tr_fail(&call->err, TR_VALUE, "-wait would never end; leave out -loop, or give a -lifetime")
                   : tr_wait_while_it_lasts(call, node, end)) {
        Tcl_NRAddCallback(call->script->interp, return_after_wait, tr_keep(tr_new_node(node)), NULL, NULL, NULL);
        return true;
    }
    tr_node_delete(call->world, node);
    return false;
}

static bool play_sound(tr_call *call)
{
    const tr_argument *file = &call->arg[0], *loop = &call->arg[1], *speed = &call->arg[2], *wait = &call->arg[3];
    tr_voice voice = {.sound = tr_script_load_sound(call->script, file->value.text.bytes, &call->err),
                      .volume = 1,
                      .start = tr_run_clock(call->script),
                      .speed = speed->word ? speed->value.number : 1,
                      .loop = loop->value.flag,
                      .placed = is_given_a_place(call)};
    tr_node node = voice.sound ? tr_node_create_sound(call->world, &voice, &call->err) : TR_WORLD;
    return tr_finish_making(call, node) && (!wait->value.flag || wait_for_end(call, node));
}

// clang-format off
const tr_command TR_SOUND_COMMANDS[] = {
    {"PlaySound", play_sound, "fileOrUrl:text -loop:flag -speed:speed -wait:flag", TR_PROPERTIES,
     "Plays a WAV, Ogg, FLAC, MP3 or Opus file, as an object that deletes itself when it has played. `DeleteObject` "
     "stops it, and `-visible 0` mutes it. Given `-at` or `-parent`, it is heard from that place by the camera in use; "
     "otherwise it is the same everywhere. `-speed 2` is twice as fast and an octave higher. It keeps a film going only "
     "with `-wait 1`, which pauses this run for as long as the sound is to last.",
     "PlaySound chime.ogg -parent tank -range 40 -volume 0.8"},
    {0},
};
// clang-format on
