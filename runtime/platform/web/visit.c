/* A page's frame: steps the visitor, and draws when something has changed. */
#include "platform/web/visit.h"

#include "base/clock.h"
#include "scene/journal.h"
#include "scene/node.h"
#include "scene/outdoors/outdoors.h"

/* No key counts for longer than this, in seconds. */
static const double LONGEST_STEP = 0.25;

tr_web_visit *tr_web_open(const char *options, size_t size)
{
    tr_json given;
    tr_error err;
    TR_REQUIRE(tr_json_parse(options, size, &given));
    tr_display *display = tr_display_open(tr_json_text(&given, "canvas"), tr_json_text(&given, "quality"), &err);
    tr_web_visit *v = display ? TR_NEW(tr_web_visit) : NULL;
    if (v)
        *v = (tr_web_visit){display, tr_json_flag(&given, "radar")};
    tr_json_free(&given);
    return v;
}

void tr_web_join(tr_web_visit *v, const tr_json *credentials)
{
    tr_web_link_open(v, credentials);
    v->stepped_at = tr_real_seconds();
    v->viewpoint = tr_viewpoint_create();
    v->dressing = tr_avatar_dressing_create(tr_visitor_world(v->visitor));
    v->console = tr_console_create(v->visitor, &v->viewpoint, tr_display_panel(v->display), true, v->stepped_at);
    v->console->overhear = tr_web_note_news;
    v->console->context = v;
    v->console->controls.is_mirrored = true;
    tr_extent size = tr_display_size(v->display);
    tr_hud_begin(&v->console->hud, size.width, size.height);
}

static void advance(tr_web_visit *v)
{
    tr_world *world = tr_visitor_world(v->visitor);
    double now = tr_real_seconds(), seconds = tr_min(now - v->stepped_at, LONGEST_STEP);
    v->stepped_at = now;
    tr_console_steer(v->console, seconds);
    tr_visitor_advance(v->visitor, now);
    tr_web_link_advance(v, seconds, now);
    tr_viewpoint_follow(&v->viewpoint, v->visitor, tr_max(tr_world_time(world) - v->world_time, 0));
    tr_avatar_dressing_update(v->dressing, tr_viewpoint_unseen(&v->viewpoint, v->visitor));
    v->world_time = tr_world_time(world);
    tr_console_update(v->console, now);
    /* The page has its own field for the answer. */
    if (v->console->typing == TR_TYPING_ANSWER)
        v->console->typing = TR_NOT_TYPING;
    v->changed |= tr_journal_changes(world)->count > 0 || tr_world_is_animating(world);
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

bool tr_web_step(tr_web_visit *v, bool may_draw)
{
    advance(v);
    if (!may_draw)
        return v->changed;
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
