/* Commands that load models and play their clips. */
#include "asset/model_variant.h"
#include "base/file.h"
#include "scene/components/model_lights.h"
#include "scene/components/rig.h"
#include "script/assets.h"
#include "script/binding/command.h"
#include "script/run.h"
#include "script/source.h"

#include <string.h>
#include <strings.h>

/* A # is a file's own if a file of that whole name exists. */
static const char *part_named_in(const tr_script *script, const char *name)
{
    const char *mark = tr_is_url(name) ? strchr(name, '#') : strrchr(name, '#');
    char *path = tr_resolve_path(script, name);
    bool is_whole_name = tr_is_file(path);
    free(path);
    return mark && !is_whole_name ? mark + 1 : NULL;
}

static tr_node make_model(tr_call *call, tr_model *model, const char *part)
{
    unsigned with = (call->arg[1].value.flag ? TR_WITH_LIGHTS : 0U) | (call->arg[2].value.flag ? TR_WITH_CAMERAS : 0U);
    if (call->arg[3].word && call->arg[3].value.text.size)
        model = tr_model_in_variant(model, call->arg[3].value.text.bytes, &call->err);
    return model ? tr_node_from_model_with(call->world, model, part, with, &call->err) : TR_WORLD;
}

static bool load_model(tr_call *call)
{
    const char *name = call->arg[0].value.text.bytes, *part = part_named_in(call->script, name);
    char *file = tr_copy(name, part ? (size_t)(part - 1 - name) : strlen(name));
    tr_model *model = tr_script_load_asset(call->script, file, &call->err);
    tr_node node = TR_WORLD;
    if (model && tr_model_is_image(model))
        tr_error_set(&call->err, TR_FILE, "it is an image, not a model; give it to a shape as -texture");
    else if (model && model->sound)
        tr_error_set(&call->err, TR_FILE, "it is a sound, not a model; give it to PlaySound");
    else if (model)
        node = make_model(call, model, part);
    if (model && !node)
        tr_error_prepend(&call->err, "\"%s\": ", file);
    free(file);
    if (!tr_finish_making(call, node))
        return false;
    tr_scale_model_lights(call->world, node);
    return true;
}

static const tr_model *model_of(tr_call *call, tr_node node)
{
    const tr_model *model = tr_node_model(call->world, node);
    if (!model)
        tr_error_set(&call->err, TR_OBJECT, "only an object that LoadModel made, or a clone of one, has clips");
    return model;
}

/* By name, in its own case first; else by number. */
static bool find_clip(tr_call *call, uint32_t *index)
{
    const tr_model *model = model_of(call, call->node);
    if (!model)
        return false;
    const char *name = call->arg[1].value.text.bytes;
    for (int any_case = 0; any_case < 2; any_case++)
        for (*index = 0; *index < model->clips.count; ++*index)
            if ((any_case ? strcasecmp : strcmp)(name, model->clips.items[*index].name) == 0)
                return true;
    double number;
    if (tr_parse_decimal(name, &number) && number >= 0 && number < (double)model->clips.count &&
        number == floor(number)) {
        *index = (uint32_t)number;
        return true;
    }
    tr_error_set(&call->err, TR_VALUE, "the model has no clip \"%.100s\"; it has%s", name,
                 model->clips.count ? "" : " none");
    for (size_t i = 0; i < model->clips.count && i < 12; i++)
        tr_error_append(&call->err, "%s \"%.50s\"", i ? "," : "", model->clips.items[i].name);
    return false;
}

static bool check_clip(tr_call *call)
{
    return find_clip(call, &(uint32_t){0});
}

static bool play_animation(tr_call *call)
{
    tr_playback playback = {.loop = call->arg[2].value.flag,
                            .speed = call->arg[3].word ? call->arg[3].value.number : 1,
                            .fade = call->arg[4].value.number};
    if (!find_clip(call, &playback.clip))
        return false;
    tr_play_clip(&call->stage->clips, call->world, call->node, &playback, tr_run_clock(call->script));
    double length = tr_node_model(call->world, call->node)->clips.items[playback.clip].duration;
    return tr_return(call, Tcl_NewDoubleObj(fabs(playback.speed) > 1e-9 ? length / fabs(playback.speed) : 0));
}

static bool stop_animation(tr_call *call)
{
    tr_stop_clips(&call->stage->clips, call->node);
    return true;
}

static bool get_animations(tr_call *call)
{
    const tr_model *model = tr_node_model(call->world, call->arg[0].value.node);
    Tcl_Obj *names = Tcl_NewObj();
    for (size_t i = 0; model && i < model->clips.count; i++)
        tr_append(names, tr_new_string(call->script, model->clips.items[i].name));
    return tr_return(call, names);
}

// clang-format off
const tr_command TR_MODEL_COMMANDS[] = {
    {"LoadModel", load_model, "fileOrUrl:text -lights:flag -cameras:flag -variant:text", TR_PROPERTIES,
     "One object, with the file's groups and bones as named parts. `file#part` loads that part alone, about its own "
     "origin. `-lights 1` and `-cameras 1` make a glTF file's own lights and cameras too, and `-variant` chooses "
     "one of its sets of materials. It returns once loaded, taking none of the movie's time; only in a handler in a window does it pause "
     "that run instead.",
     "LoadModel robot.gltf -at {4 0 0} -fit 2"},
    {"PlayAnimation", play_animation, "objects:objects clip:text -loop:flag -speed:number -fade:seconds", TR_FOR_EACH,
     "Starts one of a model's clips, by name or by number from 0, and returns how many seconds it takes once through. "
     "`-fade` blends from what was playing over that many seconds. A negative `-speed` plays it backwards. Clips move "
     "their parts after `enterframe`, so adjust those in `exitframe`.",
     "Wait [PlayAnimation robot wave]; PlayAnimation robot walk -loop 1 -fade 0.3", .check = check_clip},
    {"StopAnimation", stop_animation, "objects:objects", TR_FOR_EACH,
     "Stops its clips, leaving its parts as they stand.",
     "StopAnimation robot"},
    {"GetAnimations", get_animations, "object:object", TR_QUERY,
     "The names of its clips.",
     "puts [GetAnimations robot]"},
    {0},
};
// clang-format on
