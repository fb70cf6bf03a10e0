/* Plays the movie's frames at its tempo, between the browser's animation frames, and draws between them. */
#include "base/clock.h"
#include "net/visitor/dragging.h"
#include "platform/live/player.h"
#include "scene/blend.h"
#include "scene/journal.h"
#include "scene/outdoors/outdoors.h"

/* In seconds. An idle page is stepped only now and then, and its clock makes up for as long a gap as this. */
static const double LONGEST_IDLE_GAP = 0.1;

static tr_stage *stage_of(const tr_live_player *p)
{
    return p->reloader.now.stage;
}

static void attend_to_user(tr_live_player *p)
{
    tr_world *world = stage_of(p)->world;
    tr_local_session_update(p->session);
    tr_web_visit_follow(&p->visit);
    p->is_moving = tr_journal_changes(world)->count > 0 || tr_world_is_animating(world);
    p->visit.changed |= p->is_moving;
}

/* The top level that is playing may fail too: at the very first, or after a wait. */
static void show_failure(const tr_live_player *p)
{
    if (!p->reloader.failure)
        tr_host_show_fault(p->reloader.host, tr_script_failure(p->reloader.now.script));
}

void tr_live_begin_frames(tr_live_player *p)
{
    tr_blend_enable(stage_of(p)->world);
    show_failure(p);
    attend_to_user(p);
    p->frame_due = tr_real_seconds();
    p->visit.changed = true;
    p->has_ended = p->was_idle = false;
}

static void end_movie(tr_live_player *p)
{
    tr_reloader_end(&p->reloader);
    attend_to_user(p);
    tr_web_speaker_hush(&p->visit.speaker);
    p->has_ended = true;
    tr_json_open(&p->visit.events, NULL, '{');
    tr_json_put_text(&p->visit.events, "name", "end");
    tr_json_close(&p->visit.events, '}');
}

static bool is_dragging(const tr_live_player *p)
{
    return tr_visitor_latest_drag(p->visit.visitor)->is_pressed;
}

/* Returns how many it played. During a drag, a frame that is nearly due is played now, so that a display at the movie's
 * own rate never shows a picture without one. */
static int play_due_frames(tr_live_player *p, double now)
{
    tr_stage *stage = stage_of(p);
    double most = tr_max(TR_MOST_FRAMES_BEHIND, p->was_idle ? LONGEST_IDLE_GAP * stage->tempo : 0);
    double lead = is_dragging(p) ? 0.5 / stage->tempo : 0;
    int played = 0;
    for (; played < most && now + lead >= p->frame_due && !tr_stage_is_over(stage); played++) {
        const tr_render_counts *drawn = tr_display_counts(p->visit.display);
        stage->last_drawing = (tr_drawing_counts){drawn->visible, drawn->draws, drawn->triangles};
        tr_console_steer(p->visit.console, 1 / stage->tempo);
        tr_stage_step(stage);
        show_failure(p);
        attend_to_user(p);
        p->frame_due += 1 / stage->tempo;
    }
    p->frame_due = tr_max(p->frame_due, now);
    return played;
}

/* True if there is more to play soon. */
static bool advance(tr_live_player *p, double now)
{
    tr_web_visit *v = &p->visit;
    tr_stage *stage = stage_of(p);
    tr_extent size = tr_display_size(v->display);
    stage->window.width = (int)tr_min(size.width, TR_MAX_STAGE_SIDE);
    stage->window.height = (int)tr_min(size.height, TR_MAX_STAGE_SIDE);
    /* A window hears input after a frame. Here it is heard before one too, so that this picture shows its effect. */
    if (v->console->active_at > v->stepped_at) {
        tr_web_visit_update(v, now);
        attend_to_user(p);
    }
    int played = play_due_frames(p, now);
    if (tr_stage_is_over(stage))
        end_movie(p);
    bool awaits_frame = !played && p->frame_due < now + LONGEST_IDLE_GAP;
    return awaits_frame || p->is_moving || stage->input.count || !tr_stage_is_idle(stage);
}

/* What is dragged is shown where it now is: blending would keep it up to a frame behind the finger. */
static bool show(tr_live_player *p, bool is_playing, double now)
{
    tr_stage *stage = stage_of(p);
    double share = is_playing && !is_dragging(p) ? tr_clamp(1 - (p->frame_due - now) * stage->tempo, 0, 1) : 1;
    p->visit.changed |= p->is_blending;
    p->is_blending = share < 1 && tr_blend_has_motion(stage->world);
    tr_blend_begin(stage->world, share);
    bool is_busy = tr_web_visit_show(&p->visit);
    tr_blend_end(stage->world);
    return is_busy;
}

bool tr_live_step(tr_live_player *p, bool may_draw)
{
    tr_web_visit *v = &p->visit;
    double now = tr_real_seconds();
    bool is_playing = !p->is_paused && !p->has_ended, is_busy = false;
    if (is_playing)
        is_busy = advance(p, now);
    else
        tr_web_visit_follow(v);
    v->stepped_at = now;
    tr_web_visit_update(v, now);
    v->speaker.is_off = p->is_paused || p->has_ended;
    is_busy |= may_draw ? show(p, is_playing, now) : v->changed;
    p->was_idle = !is_busy;
    return is_busy;
}

void tr_live_pause(tr_live_player *p, bool is_paused)
{
    p->is_paused = is_paused;
    p->frame_due = tr_real_seconds();
    tr_web_speaker_hush(&p->visit.speaker);
}

bool tr_live_takes_wheel(const tr_live_player *p, bool is_engaged)
{
    const tr_console *c = p->visit.console;
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    return is_engaged && (tr_console_visit(c)->walks || tr_console_visit(c)->script_reads_wheel ||
                          tr_screen_stack_at(&layout, c->pointer.x, c->pointer.y) >= 0);
}

bool tr_live_takes_finger(const tr_live_player *p, bool is_engaged)
{
    const tr_console *c = p->visit.console;
    const tr_visit *visit = tr_console_visit(c);
    if (c->controls.press.button || tr_is_grabbable(c->visitor, tr_console_grabbed_object(c)))
        return true;
    return is_engaged && (is_dragging(p) || visit->walks || visit->script_reads_moves);
}
