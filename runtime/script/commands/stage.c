/* Commands that set up the stage, wait on its clock, and start runs. */
#include "script/assets.h"
#include "script/binding/camera_user.h"
#include "script/binding/command.h"
#include "script/binding/timed.h"
#include "script/commands/environment.h"
#include "script/handler.h"
#include "script/run.h"
#include "script/sandbox.h"
#include "script/variables/closure.h"
#include "stage/player_input.h"

#include <string.h>

static bool set_background(tr_call *call, tr_color color)
{
    return tr_perform(
        call, TR_WORLD,
        &(tr_motion){TR_TINT_BACKGROUND, .tint = {color, tr_world_get_settings(call->world)->background}});
}

static bool size_of(tr_call *call, const tr_argument *arg, double *width, double *height)
{
    if (tr_parse_size(arg->value.text.bytes, width, height))
        return tr_check_stage_size(*width, *height, &call->err);
    tr_error_set(&call->err, TR_VALUE, "-size must be WIDTHxHEIGHT, such as 1280x720");
    tr_error_append_word(call->script, &call->err, arg->word);
    return false;
}

/* The panorama is borrowed. */
static bool load_environment(tr_call *call, Tcl_Obj *word, tr_environment *environment, tr_image **panorama)
{
    if (!tr_environment_of(call, word, environment))
        return false;
    if (*environment != TR_PANORAMA_ENVIRONMENT)
        return true;
    char *file = tr_copy_text(tr_text_of(call->script, word).bytes);
    *panorama = tr_script_load_image(call->script, file, &call->err);
    free(file);
    return *panorama != NULL;
}

static bool set_stage(tr_call *call)
{
    const tr_argument *size = &call->arg[0], *background = &call->arg[1], *title = &call->arg[2], *fill = &call->arg[3];
    const tr_argument *orbit = &call->arg[4], *fit = &call->arg[5], *tonemap = &call->arg[6];
    const tr_argument *exposure = &call->arg[7], *occlusion = &call->arg[8], *bloom = &call->arg[9];
    tr_stage_frame *window = &call->stage->window;
    double width = 1, height = 1;
    if (size->word && !size_of(call, size, &width, &height))
        return false;
    const tr_argument *surroundings = &call->arg[10];
    tr_environment environment = TR_AUTO_ENVIRONMENT;
    tr_image *panorama = NULL;
    if (surroundings->word && !load_environment(call, surroundings->word, &environment, &panorama))
        return false;
    if (size->word && !window->size_is_fixed) {
        window->width = (int)width;
        window->height = (int)height;
    }
    if (background->word)
        set_background(call, background->value.color);
    if (title->word)
        tr_stage_set_title(call->stage, title->value.text.bytes);
    tr_world_settings settings = *tr_world_get_settings(call->world);
    if (size->word)
        settings.aspect = width / height;
    if (fill->word)
        settings.fill = fill->value.number;
    if (orbit->word)
        settings.locks_view = !orbit->value.flag;
    if (fit->word)
        settings.contain = fit->value.choice != 0;
    if (tonemap->word)
        settings.tonemap = (tr_tonemap)tonemap->value.choice;
    if (exposure->word)
        settings.exposure = exposure->value.number;
    if (occlusion->word)
        settings.occlusion = occlusion->value.number;
    if (bloom->word)
        settings.bloom = bloom->value.number;
    if (surroundings->word) {
        settings.environment = environment;
        settings.panorama = panorama;
    }
    if (surroundings->word || size->word || fill->word || orbit->word || fit->word || tonemap->word || exposure->word ||
        occlusion->word || bloom->word)
        tr_world_set_settings(call->world, &settings);
    return true;
}

static bool set_background_color(tr_call *call)
{
    return set_background(call, call->arg[0].value.color);
}

static bool frustum_cull(tr_call *call)
{
    tr_world_settings settings = *tr_world_get_settings(call->world);
    settings.culling = call->arg[0].value.flag;
    tr_world_set_settings(call->world, &settings);
    return true;
}

static bool key_pressed(tr_call *call)
{
    tr_key key;
    tr_user *user;
    if (!tr_key_of(call, call->arg[0].word, &key))
        return false;
    tr_stage_want_key(call->stage, key);
    bool is_down =
        tr_find_viewer(call, &call->arg[1], &user) && (user ? user->keys_down[key] : call->stage->keys_down[key] > 0);
    if (is_down)
        tr_cause_take_input(call->script, user ? user->id : 0);
    return tr_return(call, Tcl_NewWideIntObj(is_down));
}

static bool screenshot(tr_call *call)
{
    const tr_outputs *outputs = &call->stage->outputs;
    tr_text path = call->arg[0].value.text;
    if (strlen(path.bytes) != path.size || !tr_ends_with_any_case(path.bytes, ".png")) {
        tr_error_set(&call->err, TR_VALUE, "the file's name must end in .png");
        tr_error_append_word(call->script, &call->err, call->arg[0].word);
        return false;
    }
    if (tr_is_restricted(call->script))
        return tr_refuse(call->script, &call->err, "write files");
    if (!outputs->capture)
        return tr_fail(&call->err, TR_DISPLAY, "nothing can be drawn here");
    return outputs->capture(outputs->context, path.bytes, &call->err);
}

static bool get_stats(tr_call *call)
{
    const tr_drawing_counts *drawn = &call->stage->last_drawing;
    const struct {
        const char *name;
        size_t count;
    } stats[] = {{"objects", tr_world_object_count(call->world)},
                 {"meshes", tr_world_meshes(call->world)->mesh_count},
                 {"visible", drawn->visible},
                 {"draws", drawn->draws},
                 {"triangles", drawn->triangles}};
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (size_t i = 0; i < TR_COUNT(stats); i++)
        Tcl_DictObjPut(NULL, dict, Tcl_NewStringObj(stats[i].name, -1), Tcl_NewWideIntObj((Tcl_WideInt)stats[i].count));
    return tr_return(call, dict);
}

// clang-format off
const tr_command TR_STAGE_COMMANDS[] = {
    {"SetStage", set_stage, "-size:text -background:-color -title:text -fill:-intensity -orbit:flag -fit:fit "
     "-tonemap:tonemap -exposure:exposure -occlusion:occlusion -bloom:bloom -environment:word", 0,
     "Sets the picture's size (1280x720 unless told), its background colour and the window's title. `--size` on the "
     "command line overrides the size. `-fill` scales the soft light from the sky that shaded sides get: 1 is day, and "
     "0 leaves only the script's own lights. It is dimmer under a black background with no sun. `-orbit 0` stops "
     "users turning and zooming the camera's view. A screen of another shape shows the stage's full height, so a "
     "narrow one cuts off its sides; `-fit contain` keeps all of it in view. `-environment` is the light from all "
     "round, which metal and glass mirror: `auto` (the sky), `studio`, `none`, or a panorama's file or URL, `.hdr` too. "
     "It leaves the background as it is.",
     "SetStage -size 800x600 -background skyblue -title \"My first movie\""},
    {"SetBackGroundColor", set_background_color, "r,g,b,a:-color", TR_TIMED,
     "Sets the background colour. Its alpha counts for nothing; `troupe render --transparent` leaves it out.",
     "SetBackGroundColor 0.5 0.7 1 1"},
    {"FrustumCull", frustum_cull, "flag:flag", 0,
     "Whether what is out of view is skipped. It is on unless turned off, and never changes the picture.",
     "FrustumCull 0"},
    {"KeyPressed", key_pressed, "key:word -user:user", 0,
     "1 while `-user`, or else anyone, holds that key down, else 0. Keys go by position, under their US names.",
     "on enterframe { if {[KeyPressed up]} { MoveObjectForward tank 0.2 } }"},
    {"Screenshot", screenshot, "file:text", 0,
     "Draws the world as it stands, and saves it as a PNG.",
     "Screenshot picture.png"},
    {"GetStats", get_stats, "", TR_QUERY,
     "A dict: the `objects` (cameras and lights too) and `meshes` alive, and the `visible` pieces, `draws` and "
     "`triangles` of the last drawing, not counting its shadows.",
     "puts [dict get [GetStats] objects]"},
    {0},
};
// clang-format on

/* A loop of shorter waits than this would all but hang its frame. */
static const double SHORTEST_WAIT = 1e-6;

static bool pause_for(tr_call *call, double seconds)
{
    return tr_wait(call, seconds < SHORTEST_WAIT ? -1 : tr_run_clock(call->script) + seconds);
}

static bool wait_for(tr_call *call)
{
    return pause_for(call, call->arg[0].value.number);
}

static bool wait_until(tr_call *call)
{
    double time = call->arg[0].value.number;
    return time <= tr_run_clock(call->script) + TR_INSTANT || tr_wait(call, time);
}

typedef struct {
    const tr_stage *stage;
    uint64_t clicks_before;
} click_wait;

static bool was_clicked(void *context)
{
    const click_wait *wait = context;
    return wait->stage->clicks.count > wait->clicks_before;
}

static bool credit_clicker(tr_call *call, void *context)
{
    tr_cause_take_input(call->script, call->stage->clicks.last_user);
    return true;
}

static bool wait_for_click(tr_call *call)
{
    if (!call->script->has_window && !call->script->is_hosted)
        return pause_for(call, call->arg[0].word ? call->arg[0].value.number : 2);
    call->stage->clicks.are_awaited = true;
    click_wait wait = {call->stage, call->stage->clicks.count};
    return tr_wait_until(call, (tr_awaited){tr_copy(&wait, sizeof wait), was_clicked, credit_clicker, free});
}

static bool spawn(tr_call *call)
{
    tr_closure closure = tr_closure_make(call->script, NULL, call->arg[0].word);
    bool ok = tr_run_start(call->script, tr_closure_command(call->script, &closure, NULL, 0),
                           (tr_origin){closure.body, closure.declaration, NULL}, &call->err);
    tr_closure_free(&closure);
    return ok;
}

static bool send_message(tr_call *call)
{
    tr_event event = {
        .type = TR_MESSAGE, .object = call->node, .message = call->arg[1].word, .value = call->arg[2].word};
    return tr_handlers_dispatch(call->script, &event, &call->err);
}

static bool set_tempo(tr_call *call)
{
    tr_stage_set_tempo(call->stage, call->arg[0].value.number);
    return true;
}

static bool get_time(tr_call *call)
{
    return tr_return(call, Tcl_NewDoubleObj(call->stage->time));
}
static bool get_frame(tr_call *call)
{
    return tr_return(call, Tcl_NewWideIntObj((Tcl_WideInt)call->stage->frame));
}

/* Escape means "quit" to someone alone. On a host, stopping would restart the world for everyone. */
static bool stop_movie(tr_call *call)
{
    const tr_user *user = tr_stage_user(call->stage, tr_causing_user(call->script));
    bool is_visitors_escape = user && user->id != TR_LOCAL_USER && user->keys_down[tr_key_by_name("escape")];
    call->stage->stopping |= !is_visitors_escape;
    return true;
}

// clang-format off
const tr_command TR_TIME_COMMANDS[] = {
    {"on", tr_declare_handler, "event:text | ?-filter value ...? ?fields? body", TR_REST | TR_QUERY,
     "Declares a handler. `fields` names those of the event's fields that the body wants, in any order. An event may "
     "have many handlers, which run in the order written. `troupe help events` lists the events.",
     "on keydown -key space {user} { puts \"user $user fired\" }"},
    {"Wait", wait_for, "seconds:seconds", TR_QUERY,
     "Pauses this run alone, on the movie's clock. `Wait 0` resumes next frame. Fractions of a frame are kept, so a "
     "thousand waits of 0.01 take ten seconds.",
     "Wait 0.5"},
    {"WaitUntil", wait_until, "time:seconds", TR_QUERY,
     "Pauses this run until the movie's clock reaches that time, if it has not already.",
     "WaitUntil 2"},
    {"WaitForClick", wait_for_click, "-or:seconds", TR_QUERY,
     "Pauses this run until a click or tap anywhere, Space or Right; on a host, an admin's. Where nobody can click, as "
     "in a film, it waits `-or` seconds (2).",
     "Spawn { WaitForClick -or 3; SetBackGroundColor navy }"},
    {"Spawn", spawn, "script:word", TR_QUERY,
     "Starts a separate run, which goes at once up to its first wait. It sees variables as a handler does.",
     "Spawn { Wait 1; DeleteObject ball }"},
    {"Send", send_message, "objects:objects message:word ?value:word", TR_FOR_EACH | TR_QUERY,
     "Runs the `message` handlers for each object at once, each up to its first wait.",
     "Send @tree grow 1.1"},
    {"SetTempo", set_tempo, "framesPerSecond:tempo", 0,
     "How many frames the world advances each second, whatever the display's rate. It starts at 60.",
     "SetTempo 30"},
    {"GetTime", get_time, "", TR_QUERY,
     "The movie's time in seconds. The top level starts at 0, and each frame adds one over the tempo.",
     "puts [GetTime]"},
    {"GetFrame", get_frame, "", TR_QUERY,
     "The frame's number: 0 as the top level starts, then 1, 2 and so on.",
     "puts [GetFrame]"},
    {"StopMovie", stop_movie, "", TR_QUERY,
     "Ends the movie once this frame is finished. On a host, it does nothing in answer to a visitor's Escape.",
     "Wait 1; StopMovie"},
    {0},
};
// clang-format on
