/* Starts, reloads and stops the page's script, with the desktop's reloader and local session. */
#include "platform/live/player.h"

#include "base/clock.h"

#include <stdio.h>

static const char LIBRARY[] = "/troupe/lib";

/* clang-format off */
EM_JS(void, tr_js_tell_fault, (const char *text), { Module["onFault"](UTF8ToString(text)); })
EM_JS(void, tr_js_tell_failure, (const char *text), { Module["onFailure"](UTF8ToString(text)); })
EM_JS(void, tr_js_tell_answer, (const char *text, bool has_failed), {
    Module["onAnswer"](UTF8ToString(text), Boolean(has_failed));
})
/* clang-format on */

tr_live_player *tr_live_open(const char *options, size_t size)
{
    tr_live_player *p = TR_NEW(tr_live_player);
    if (tr_web_visit_open(&p->visit, options, size))
        return p;
    free(p);
    return NULL;
}

static void tell_answer(void *context, const char *text, bool has_failed)
{
    tr_js_tell_answer(text, has_failed);
}

static void tell_fault(void *context, const char *text)
{
    tr_js_tell_fault(text);
}

static bool never_stop(void *context)
{
    return false;
}

static bool refuse_capture(void *context, const char *path, tr_error *err)
{
    return tr_fail(err, TR_FILE, "a page in a browser cannot save a picture as a file");
}

/* A download cannot go on while the page's one thread waits for it. */
static bool give_up_load(void *context, const char *location, const tr_download_progress *progress)
{
    ((tr_live_player *)context)->lacks_assets |= progress != NULL;
    return false;
}

static void move_to(void *context, const tr_script_instance *next)
{
    tr_live_player *p = context;
    tr_web_visit *v = &p->visit;
    tr_avatar_dressing_destroy(v->dressing);
    v->dressing = tr_avatar_dressing_create(next->stage->world);
    tr_visitor_move(v->visitor, next->stage->world);
    tr_web_speaker_hush(&v->speaker);
    tr_console_forget_world(v->console);
}

static void forget_options(tr_live_player *p)
{
    tr_replace_text(&p->path, NULL);
    tr_texts_free(&p->arguments);
    p->arguments = (tr_texts){0};
}

/* For the next instance. The stage has the size of the canvas, whatever the script asks for. */
static void take_options(tr_live_player *p, const char *options, size_t size)
{
    tr_json given;
    TR_REQUIRE(tr_json_parse(options, size, &given));
    forget_options(p);
    p->path = tr_copy_text(tr_json_text(&given, "script"));
    TR_EACH (argument, tr_json_member(&given, "arguments", TR_JSON_ARRAY)->members)
        TR_PUSH(p->arguments, tr_copy_text(argument->text));
    p->listener = (tr_prompt_listener){p, tell_answer, tell_fault, never_stop};
    p->reloader.script = (tr_script_options){.path = p->path,
                                             .library = LIBRARY,
                                             .loader = tr_live_loader(),
                                             .arguments = p->arguments.items,
                                             .argument_count = (int)p->arguments.count,
                                             .seed = strtoull(tr_json_text(&given, "seed"), NULL, 10),
                                             .is_live = true,
                                             .has_window = true,
                                             .is_restricted = tr_json_flag(&given, "isRestricted"),
                                             .listener = &p->listener};
    tr_json_number(&given, "allowance", &p->reloader.script.allowance);
    tr_json_free(&given);
    tr_extent canvas = tr_display_size(p->visit.display);
    p->reloader.width = (int)tr_min(canvas.width, TR_MAX_STAGE_SIDE);
    p->reloader.height = (int)tr_min(canvas.height, TR_MAX_STAGE_SIDE);
    p->lacks_assets = false;
}

static void unload(tr_live_player *p)
{
    tr_web_visit *v = &p->visit;
    tr_error err;
    if (p->session) {
        tr_web_speaker_hush(&v->speaker);
        tr_console_destroy(v->console);
        tr_avatar_dressing_destroy(v->dressing);
    }
    if (!tr_local_session_close(p->session, &err))
        fprintf(stderr, "troupe: %s\n", err.message);
    tr_reloader_close(&p->reloader);
    forget_options(p);
    p->session = NULL;
    v->visitor = NULL;
    v->console = NULL;
    v->people_version = 0;
}

tr_live_outcome tr_live_start(tr_live_player *p, const char *options, size_t size)
{
    tr_error err;
    p->reloader = (tr_reloader){.outputs = {p, refuse_capture, give_up_load}, .move = move_to};
    take_options(p, options, size);
    tr_store *store = tr_reloader_open(&p->reloader, &err) ? tr_store_open("browser", &err) : NULL;
    if (!store) {
        fprintf(stderr, "troupe: %s\n", err.message);
        tr_js_tell_failure(err.message);
        unload(p);
        return TR_LIVE_FAILED;
    }
    p->session = tr_local_session_open(p->reloader.now.stage, store, true, NULL);
    p->reloader.host = tr_local_session_host(p->session);
    p->visit.visitor = tr_local_session_visitor(p->session);
    tr_web_visit_enter(&p->visit, false);
    tr_reloader_begin(&p->reloader);
    if (p->lacks_assets) {
        unload(p);
        return TR_LIVE_LACKS_ASSETS;
    }
    tr_live_begin_frames(p);
    const char *failure = tr_script_failure(p->reloader.now.script);
    if (failure)
        tr_js_tell_failure(failure);
    return failure ? TR_LIVE_FAILED : TR_LIVE_STARTED;
}

bool tr_live_is_loaded(const tr_live_player *p)
{
    return p->session != NULL;
}

bool tr_live_may_end(tr_live_player *p)
{
    return tr_reloader_may_end(&p->reloader, tr_real_seconds()) || p->has_ended || p->is_paused;
}

tr_live_outcome tr_live_reload(tr_live_player *p, const char *options, size_t size)
{
    take_options(p, options, size);
    if (tr_reloader_renew(&p->reloader)) {
        tr_live_begin_frames(p);
        return TR_LIVE_STARTED;
    }
    if (p->lacks_assets)
        tr_host_show_fault(p->reloader.host, NULL);
    else
        tr_js_tell_failure(p->reloader.failure);
    return p->lacks_assets ? TR_LIVE_LACKS_ASSETS : TR_LIVE_FAILED;
}

void tr_live_stop(tr_live_player *p)
{
    if (!p->session)
        return;
    if (!p->has_ended)
        tr_reloader_end(&p->reloader);
    unload(p);
}
