#include "scene/components/lifetime.h"
#include "script/assets.h"
#include "script/binding/command.h"
#include "script/run.h"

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
