/* The window's loop: takes input, advances the world, and draws when something has changed. */
#include "app/player.h"

#include "app/authoring_overlays.h"
#include "base/clock.h"
#include "base/text.h"
#include "platform/linux/gamepads.h"
#include "platform/linux/speaker.h"
#include "scene/blend.h"
#include "scene/journal.h"
#include "scene/outdoors/outdoors.h"
#include "ui/console.h"
#include "ui/game/mouse_look.h"
#include "ui/window/layout.h"

#include <stdio.h>
#include <string.h>

/* Under `--quality auto`, a world is drawn with no fewer pixels than this, or than its window has. */
static const double FEWEST_PIXELS = 640 * 350;

/* A GPU's swap waits for the display. Software's may not, and would draw pictures that nobody sees. */
static const double GPU_DRAWING_GAP = 1.0 / 240, SOFTWARE_DRAWING_GAP = 1.0 / 60;

/* After a picture has stood still for this long, it or the next is drawn with every pixel. */
static const double RESTING = 0.4;

static const double TITLE_PERIOD = 0.5;

/* A visit that shows nothing new still listens every LISTENING_GAP. A held key counts for at most LONGEST_STEP. */
static const double LISTENING_GAP = 1.0 / 60, LONGEST_STEP = 0.25;

/* While a run holds everything up, the window is drawn this often. */
static const double HELD_UP_DRAWING_GAP = 0.5;

typedef struct {
    const tr_player_source *source;
    tr_screen *screen;
    tr_world *world;
    tr_console *console;
    tr_speaker *speaker;
    tr_gamepads *gamepads;
    double frame_due, drawing_due, still_since, stepped_at; /* in real time */
    bool changed;                                           /* since the last drawing */
    bool blending;                                          /* the last drawing was part of the way through a move */
    tr_view view;                                           /* with `overlays`, as last compared */
    uint64_t overlays;
    bool has_shown_land, has_warned;
    bool is_rough;     /* the last drawing is to be done again at rest */
    int width, height; /* as the stage and the window last agreed */

    bool show_counts;
    double counted_since, rate;
    int drawings;
    char *title;

    tr_authoring_overlays authoring;
    bool is_muted;                /* for a pause */
    TR_ARRAY(tr_input) postponed; /* came while a run held everything up; their texts are copies */
} player;

static bool is_over(const player *p)
{
    return tr_console_wants_to_close(p->console) || p->source->is_over(p->source->context);
}

static bool is_paused(const player *p)
{
    return p->source->shell && p->source->shell->messages.is_paused;
}

static bool is_typing(const player *p)
{
    return p->authoring.shows_messages || tr_console_is_typing(p->console);
}

static const char *key_of(const tr_input *input)
{
    return input->type == TR_INPUT_KEY ? tr_key_name(tr_key_by_position(input->position)) : NULL;
}

static void take_input(player *p, const tr_input *input)
{
    const char *key = key_of(input);
    if (key && input->down && strcmp(key, "f3") == 0)
        p->show_counts = !p->show_counts;
    p->changed |= input->type == TR_INPUT_REDRAW;
    if (!tr_authoring_overlays_take(&p->authoring, p->screen->window, input, key, tr_real_seconds()))
        tr_console_take(p->console, input, key, tr_real_seconds());
    if (p->authoring.shows_messages)
        tr_console_release_keys(p->console);
    tr_window_set_typing(p->screen->window, is_typing(p));
}

static void take_all_input(player *p)
{
    for (size_t i = 0; i < p->postponed.count; i++) {
        tr_input input = p->postponed.items[i];
        take_input(p, &input);
        free((char *)input.text);
    }
    p->postponed.count = 0;
    for (tr_input input; !p->postponed.count && tr_window_next_input(p->screen->window, &input);)
        take_input(p, &input);
    for (tr_gamepad pad; !p->postponed.count && tr_gamepads_next(p->gamepads, tr_real_seconds(), &pad);)
        tr_console_take_gamepad(p->console, pad, tr_real_seconds());
}

/* The script and the user may each resize the stage; whichever did so last wins. */
static void agree_on_size(player *p)
{
    tr_stage_frame *frame = p->source->frame;
    if (frame->width != p->width || frame->height != p->height)
        tr_window_resize(p->screen->window, frame->width, frame->height);
    int width, height;
    tr_window_get_size(p->screen->window, &width, &height);
    frame->width = (int)tr_clamp(width, 1, TR_MAX_STAGE_SIDE);
    frame->height = (int)tr_clamp(height, 1, TR_MAX_STAGE_SIDE);
    p->changed |= frame->width != p->width || frame->height != p->height;
    p->width = frame->width;
    p->height = frame->height;
}

static void update_title(player *p, double now)
{
    const char *title = p->source->frame->title;
    bool period_over = now >= p->counted_since + TITLE_PERIOD;
    if (period_over) {
        p->rate = p->drawings / (now - p->counted_since);
        p->counted_since = now;
        p->drawings = 0;
    }
    if (p->title && (p->show_counts ? !period_over : strcmp(p->title, title) == 0))
        return;
    const tr_render_counts *drawn = &p->screen->counts;
    free(p->title);
    p->title = !p->show_counts
                   ? tr_copy_text(title)
                   : tr_format("%s | %.0f fps | %zu objects, %zu visible, %zu draws, %zu triangles", title, p->rate,
                               tr_world_object_count(p->world), drawn->visible, drawn->draws, drawn->triangles);
    tr_window_set_title(p->screen->window, p->title);
}

static void play_sounds(player *p)
{
    tr_view view = tr_screen_view(p->screen);
    if (!is_paused(p))
        tr_speaker_listen(p->speaker, p->world, &view);
    else if (!p->is_muted)
        tr_speaker_forget_world(p->speaker);
    p->is_muted = is_paused(p);
}

static void enter_reloaded_world(player *p)
{
    p->world = tr_visitor_world(p->screen->visitor);
    tr_blend_enable(p->world);
    tr_speaker_forget_world(p->speaker);
    tr_console_forget_world(p->console);
    tr_inspector_let_go(&p->authoring.inspector);
    p->changed = true;
}

static void step(player *p, double seconds)
{
    if (!is_paused(p) || p->source->shell->messages.steps > 0)
        tr_console_steer(p->console, tr_min(seconds, LONGEST_STEP));
    double time = tr_world_time(p->world);
    p->source->step(p->source->context);
    if (p->world != tr_visitor_world(p->screen->visitor))
        enter_reloaded_world(p);
    play_sounds(p);
    if (!is_paused(p) || tr_world_time(p->world) != time)
        p->changed |= tr_journal_changes(p->world)->count > 0 || tr_world_is_animating(p->world);
}

static void advance_movie(player *p, double now)
{
    for (int i = 0; i < TR_MOST_FRAMES_BEHIND && now >= p->frame_due && !is_over(p); i++) {
        step(p, 1 / *p->source->tempo);
        p->frame_due += 1 / *p->source->tempo;
    }
    p->frame_due = tr_max(p->frame_due, now);
}

static void advance_visit(player *p, double now)
{
    if (now < p->frame_due)
        return;
    step(p, now - p->stepped_at);
    p->stepped_at = now;
    p->frame_due = now + LISTENING_GAP;
}

/* The view and the overlays can change while the world stands still. */
static void look_for_changes(player *p, double now)
{
    tr_view view = tr_screen_view(p->screen);
    tr_console_lay_out(p->console, &view, p->width, p->height, now);
    tr_authoring_overlays_lay_out(&p->authoring, &view, p->width, p->height, now);
    uint64_t overlays = tr_console_digest(p->console) ^ tr_hash_number(tr_panel_digest(&p->authoring.hud.panel));
    p->changed |= overlays != p->overlays || !tr_view_looks_same(&view, &p->view);
    p->view = view;
    p->overlays = overlays;
}

static void watch_speed(player *p, double seconds)
{
    tr_auto_quality *auto_quality = &p->screen->auto_quality, before = *auto_quality;
    auto_quality->least_sharpness = sqrt(FEWEST_PIXELS / p->width / p->height);
    tr_auto_quality_note(auto_quality, seconds);
    p->changed |= auto_quality->quality != before.quality || auto_quality->sharpness != before.sharpness;
    if (p->has_warned || auto_quality->is_fixed || auto_quality->quality == TR_HIGH_QUALITY)
        return;
    p->has_warned = true;
    fputs("troupe: drawing is slow here, so shadows and antialiasing are off, and motion may look soft; --quality high "
          "keeps them\n",
          stderr);
}

/* The first drawing of a landscape can take seconds, so the window first says why. Software would be too slow at high
 * quality, and is spared compiling those shaders to find that out. */
static void prepare_for_land(player *p)
{
    tr_renderer *renderer = p->screen->renderer;
    if (tr_renderer_is_software(renderer) && !p->screen->auto_quality.is_fixed)
        p->screen->auto_quality.quality = TR_LOW_QUALITY;
    tr_world *nothing = tr_world_create();
    tr_shot shot = {tr_view_of(nothing), p->width, p->height, TR_LOW_QUALITY};
    tr_hud notice = {tr_renderer_panel(renderer)};
    tr_hud_begin(&notice, p->width, p->height);
    tr_hud_tag(&notice, p->width / 2.0, p->height / 2.0, "Making the land…", TR_ACCENT, 1);
    if (tr_renderer_draw(renderer, nothing, &shot, &(tr_render_counts){0}, &(tr_error){0})) {
        tr_renderer_draw_panel(renderer, &notice.panel);
        tr_renderer_present(renderer);
        tr_window_swap(p->screen->window);
    }
    tr_hud_free(&notice);
    tr_world_destroy(nothing);
}

static bool compose(player *p, double share, double now, tr_error *err)
{
    tr_blend_begin(p->world, share);
    tr_view view = tr_screen_view(p->screen);
    p->screen->is_hurried = true;
    bool ok = tr_screen_draw(p->screen, &view, p->width, p->height, tr_console_preview(p->console), err);
    p->screen->is_hurried = false;
    const tr_hud *hud = tr_console_lay_out(p->console, &view, p->width, p->height, now);
    tr_authoring_overlays_lay_out(&p->authoring, &view, p->width, p->height, now);
    tr_blend_end(p->world);
    if (ok) {
        tr_renderer_draw_panel(p->screen->renderer, &hud->panel);
        tr_renderer_draw_panel(p->screen->renderer, &p->authoring.hud.panel);
    }
    hud = p->authoring.shows_messages ? &p->authoring.hud : hud;
    if (is_typing(p))
        tr_window_set_caret(p->screen->window, (int)hud->caret_x, (int)hud->caret_y);
    return ok;
}

static bool draw(player *p, double now, tr_error *err)
{
    const tr_renderer *renderer = p->screen->renderer;
    const double *tempo = p->source->tempo;
    if (!p->has_shown_land && tr_world_terrain(p->world)) {
        prepare_for_land(p);
        p->has_shown_land = true;
    }
    double share = tempo && !is_paused(p) ? tr_clamp(1 - (p->frame_due - now) * *tempo, 0, 1) : 1,
           began = tr_real_seconds();
    if (!compose(p, share, now, err))
        return false;
    tr_renderer_present(renderer);
    /* Timed before the swap, which a hidden window may be kept waiting in. */
    tr_renderer_finish(renderer);
    p->changed = p->screen->counts.is_incomplete;
    p->is_rough = p->screen->auto_quality.sharpness < 1;
    watch_speed(p, tr_real_seconds() - began);
    tr_window_swap(p->screen->window);
    p->blending = share < 1 && tr_blend_has_motion(p->world);
    p->drawing_due =
        tr_max(p->drawing_due + (tr_renderer_is_software(renderer) ? SOFTWARE_DRAWING_GAP : GPU_DRAWING_GAP), now);
    if (!tempo)
        p->frame_due = p->drawing_due;
    p->drawings++;
    return true;
}

static bool draw_sharp(player *p, double now, tr_error *err)
{
    tr_auto_quality moving = p->screen->auto_quality;
    p->screen->auto_quality = tr_auto_quality_fixed(moving.quality);
    bool ok = draw(p, now, err);
    p->screen->auto_quality = moving;
    /* More pixels call for more scenery. Its coming is no motion, and must not make the picture soft again. */
    p->is_rough = p->changed;
    p->changed = false;
    return ok;
}

static bool draw_if_due(player *p, double now, tr_error *err)
{
    bool is_stale = p->changed || p->blending, has_rested = now >= p->still_since + RESTING;
    if (now < p->drawing_due || !(is_stale || (has_rested && p->is_rough)))
        return true;
    bool ok = (has_rested && p->screen->auto_quality.sharpness < 1 ? draw_sharp : draw)(p, now, err);
    if (is_stale)
        p->still_since = tr_real_seconds();
    return ok;
}

static bool asks_to_stop(const tr_input *input)
{
    const char *key = key_of(input);
    return (key && input->down && strcmp(key, "escape") == 0) ||
           (input->type == TR_INPUT_EDIT &&
            (input->edit == TR_TEXT_EDIT_CANCEL || input->edit == TR_TEXT_EDIT_INTERRUPT));
}

/* Called from inside a run, so it only reads the world, and leaves all input but a stop for later. */
static bool while_held_up(void *context)
{
    player *p = context;
    tr_window *window = p->screen->window;
    tr_window_lock_pointer(window, false); /* a busy script must not keep the pointer */
    tr_error ignored;                      /* the next ordinary drawing will meet it again */
    double now = tr_real_seconds();
    if (p->world != tr_visitor_world(p->screen->visitor))
        enter_reloaded_world(p);
    p->authoring.is_held_up = true;
    if (now > p->drawing_due + HELD_UP_DRAWING_GAP && compose(p, 1, now, &ignored)) {
        tr_renderer_present(p->screen->renderer);
        tr_window_swap(window);
        p->drawing_due = tr_real_seconds();
    }
    p->authoring.is_held_up = false;
    p->changed = true;
    tr_window_wait(window, 0);
    for (tr_input input; tr_window_next_input(window, &input);) {
        if (asks_to_stop(&input))
            return true;
        input.text = input.text ? tr_copy_text(input.text) : NULL;
        TR_PUSH(p->postponed, input);
        if (input.type == TR_INPUT_CLOSE)
            return true;
    }
    return false;
}

static void attend_to_shell(player *p)
{
    tr_shell *shell = p->source->shell;
    tr_shell_attend(shell);
    if (shell->has_given)
        tr_screen_follow(p->screen);
    p->changed |= shell->has_given;
    shell->has_given = false;
}

/* The message window and the inspector need the pointer. */
static void lock_pointer(player *p)
{
    if (tr_console_locks_pointer(p->console) && (p->authoring.shows_messages || p->authoring.shows_inspector))
        tr_console_free_pointer(p->console, false);
    if (!tr_window_lock_pointer(p->screen->window, tr_console_locks_pointer(p->console)))
        tr_console_free_pointer(p->console, true);
}

static bool play_once(player *p, tr_error *err)
{
    tr_window *window = p->screen->window;
    double now = tr_real_seconds();
    if (p->source->shell)
        attend_to_shell(p);
    (p->source->tempo ? advance_movie : advance_visit)(p, now);
    agree_on_size(p);
    tr_console_update(p->console, now);
    tr_window_set_typing(window, is_typing(p));
    tr_window_set_cursor(window, tr_console_cursor(p->console));
    lock_pointer(p);
    look_for_changes(p, now);
    if (!draw_if_due(p, now, err))
        return false;
    update_title(p, now);
    double wake = tr_min(p->changed || p->blending ? p->drawing_due : now + TITLE_PERIOD, p->frame_due);
    if (p->source->shell && p->source->shell->reads_input)
        wake = tr_min(wake, now + LISTENING_GAP);
    tr_window_wait(window, is_over(p) ? 0 : wake - tr_real_seconds());
    take_all_input(p);
    return true;
}

static void open_authoring(player *p)
{
    tr_shell *shell = p->source->shell;
    p->authoring =
        (tr_authoring_overlays){{tr_renderer_panel(p->screen->renderer)},
                                {p->screen->visitor, &p->screen->viewpoint, shell ? &shell->messages : NULL}};
    if (shell) {
        shell->while_held_up = while_held_up;
        shell->context = p;
    }
}

static void close_authoring(player *p)
{
    if (p->source->shell)
        p->source->shell->while_held_up = NULL;
    TR_EACH (input, p->postponed)
        free((char *)input->text);
    free(p->postponed.items);
    tr_hud_free(&p->authoring.hud);
}

bool tr_play_in_window(const tr_player_source *source, tr_error *err)
{
    tr_screen *screen = source->screen;
    double now = tr_real_seconds();
    player p = {source,
                screen,
                tr_visitor_world(screen->visitor),
                tr_console_create(screen->visitor, &screen->viewpoint, tr_renderer_panel(screen->renderer),
                                  !source->tempo, now),
                tr_speaker_create(),
                tr_gamepads_create(),
                .frame_due = now,
                .stepped_at = now,
                .counted_since = now,
                .changed = true};
    if (source->tempo)
        tr_blend_enable(p.world);
    tr_window_get_size(screen->window, &p.width, &p.height);
    play_sounds(&p);
    open_authoring(&p);
    bool ok = true;
    while (ok && !is_over(&p))
        ok = play_once(&p, err);
    close_authoring(&p);
    tr_gamepads_destroy(p.gamepads);
    tr_speaker_destroy(p.speaker);
    tr_console_destroy(p.console);
    free(p.title);
    return ok;
}
