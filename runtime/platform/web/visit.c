/* A page's visitor, in a hosted world or alone: their console, and drawing when something has changed. */
#include "platform/web/visit.h"

#include "base/clock.h"
#include "scene/node.h"

bool tr_web_visit_open(tr_web_visit *v, const char *options, size_t size)
{
    tr_json given;
    tr_error err;
    TR_REQUIRE(tr_json_parse(options, size, &given));
    *v = (tr_web_visit){tr_display_open(tr_json_text(&given, "canvas"), tr_json_text(&given, "quality"), &err),
                        tr_json_flag(&given, "radar")};
    tr_json_free(&given);
    return v->display != NULL;
}

void tr_web_visit_enter(tr_web_visit *v, bool is_hosted)
{
    v->stepped_at = tr_real_seconds();
    v->viewpoint = tr_viewpoint_create();
    v->dressing = tr_avatar_dressing_create(tr_visitor_world(v->visitor));
    v->console = tr_console_create(v->visitor, &v->viewpoint, tr_display_panel(v->display), is_hosted, v->stepped_at);
    v->console->overhear = tr_web_note_news;
    v->console->context = v;
    v->console->controls.is_mirrored = true;
    tr_extent size = tr_display_size(v->display);
    tr_hud_begin(&v->console->hud, size.width, size.height);
}

void tr_web_visit_follow(tr_web_visit *v)
{
    double time = tr_world_time(tr_visitor_world(v->visitor));
    tr_viewpoint_follow(&v->viewpoint, v->visitor, tr_max(time - v->world_time, 0));
    tr_avatar_dressing_update(v->dressing, tr_viewpoint_unseen(&v->viewpoint, v->visitor));
    v->world_time = time;
}

void tr_web_visit_update(tr_web_visit *v, double now)
{
    tr_console_update(v->console, now);
    /* The page has its own field for the answer. */
    if (v->console->typing == TR_TYPING_ANSWER)
        v->console->typing = TR_NOT_TYPING;
}

/* The view and the overlays can change while the world stands still. */
static void look_for_changes(tr_web_visit *v)
{
    tr_view view = tr_viewpoint_view(&v->viewpoint, v->visitor);
    tr_web_lay_out(v, &view);
    uint64_t overlays = tr_console_digest(v->console);
    v->changed |= overlays != v->overlays || !tr_view_looks_same(&view, &v->view);
    v->view = view;
    v->overlays = overlays;
}

static void draw(tr_web_visit *v)
{
    tr_error err;
    if (tr_display_draw(v->display, tr_visitor_world(v->visitor), &v->view, tr_console_preview(v->console), &err)) {
        /* The drawing has moved the script's objects, which the overlays keep clear of. */
        look_for_changes(v);
        v->page.is_rearranged = false;
        tr_display_present(v->display, &v->console->hud.panel);
    } else {
        tr_console_report(v->console, err.message, true);
    }
    v->changed = false;
    v->drawings++;
}

bool tr_web_visit_show(tr_web_visit *v)
{
    v->changed |= tr_display_begin(v->display);
    look_for_changes(v);
    tr_web_speaker_listen(&v->speaker, tr_visitor_world(v->visitor), &v->view);
    bool is_busy = v->changed || tr_keypad_is_in_use(&v->console->keypad) || tr_visitor_pending(v->visitor) ||
                   tr_controls_are_busy(v->console) ||
                   (v->speaker.mixer && tr_world_sounds(tr_visitor_world(v->visitor))->count);
    if (v->changed && v->console->has_been_present)
        draw(v);
    return is_busy;
}
