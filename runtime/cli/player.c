#include "cli/player.h"

#include "base/clock.h"
#include "base/text.h"
#include "desktop/speaker.h"
#include "scene/blend.h"
#include "scene/journal.h"

#include <stdio.h>
#include <string.h>

/* Further behind than this, the movie's clock slows instead of racing to catch up. */
enum { MOST_FRAMES_BEHIND = 4 };

/* Under `--quality auto`, this many slow drawings in a row drop the quality. */
enum { SLOW_DRAWINGS_TOLERATED = 8 };
static const double SLOW_DRAWING = 1.0 / 20;

/* A GPU's swap waits for the display. Software's may not, and would draw pictures that nobody sees. */
static const double GPU_DRAWING_GAP = 1.0 / 240, SOFTWARE_DRAWING_GAP = 1.0 / 60;

static const double TITLE_PERIOD = 0.5;

typedef struct {
    tr_movie *movie;
    tr_speaker *speaker;
    double frame_due, drawing_due; /* in real time */
    bool changed;                  /* since the last drawing */
    bool blending;                 /* the last drawing was part of the way through a move */
    bool closed;
    int slow_drawings;
    int width, height; /* as the stage and the window last agreed */

    bool show_counts;
    double counted_since, rate;
    int drawings;
    char *title;
} player;

static void press_key(player *p, const tr_input *input)
{
    tr_stage *stage = p->movie->stage;
    tr_key key = tr_key_by_position(input->position);
    if (key == TR_NO_KEY)
        return;
    if (input->down && key == tr_key_by_name("f3"))
        p->show_counts = !p->show_counts;
    if (input->down && key == tr_key_by_name("escape") && !stage->script_reads_input)
        p->closed = true;
    tr_stage_key(stage, key, input->down);
}

static void take_input(player *p, const tr_input *input)
{
    tr_stage *stage = p->movie->stage;
    if (input->type == TR_INPUT_KEY)
        press_key(p, input);
    for (tr_key key = 0; input->type == TR_INPUT_FOCUS_LOST && tr_key_name(key); key++)
        tr_stage_key(stage, key, false);
    if (input->type == TR_INPUT_DRAG && !stage->script_reads_input)
        tr_orbit_drag(&p->movie->orbit, stage->world, input->dx / p->height, input->dy / p->height);
    if (input->type == TR_INPUT_WHEEL && !stage->script_reads_input)
        tr_orbit_zoom(&p->movie->orbit, stage->world, input->dy);
    p->changed |= input->type == TR_INPUT_DRAG || input->type == TR_INPUT_WHEEL || input->type == TR_INPUT_REDRAW;
    p->closed |= input->type == TR_INPUT_CLOSE;
}

/* The script and the user may each resize the stage; whichever did so last wins. */
static void agree_on_size(player *p)
{
    tr_stage_frame *frame = &p->movie->stage->window;
    if (frame->width != p->width || frame->height != p->height)
        tr_window_resize(p->movie->window, frame->width, frame->height);
    int width, height;
    tr_window_get_size(p->movie->window, &width, &height);
    frame->width = (int)tr_clamp(width, 1, TR_MAX_STAGE_SIDE);
    frame->height = (int)tr_clamp(height, 1, TR_MAX_STAGE_SIDE);
    p->changed |= frame->width != p->width || frame->height != p->height;
    p->width = frame->width;
    p->height = frame->height;
}

static void update_title(player *p, double now)
{
    const tr_stage *stage = p->movie->stage;
    bool period_over = now >= p->counted_since + TITLE_PERIOD;
    if (period_over) {
        p->rate = p->drawings / (now - p->counted_since);
        p->counted_since = now;
        p->drawings = 0;
    }
    if (p->title && (p->show_counts ? !period_over : strcmp(p->title, stage->window.title) == 0))
        return;
    const tr_drawing_counts *drawn = &stage->last_drawing;
    free(p->title);
    p->title = !p->show_counts ? tr_copy_text(stage->window.title)
                               : tr_format("%s | %.0f fps | %zu objects, %zu visible, %zu draws, %zu triangles",
                                           stage->window.title, p->rate, tr_world_object_count(stage->world),
                                           drawn->visible, drawn->draws, drawn->triangles);
    tr_window_set_title(p->movie->window, p->title);
}

static void advance(player *p, double now)
{
    tr_stage *stage = p->movie->stage;
    for (int i = 0; i < MOST_FRAMES_BEHIND && now >= p->frame_due && !tr_movie_is_over(p->movie); i++) {
        tr_stage_step(stage);
        tr_speaker_listen(p->speaker, stage->world);
        p->changed |= tr_journal_changes(stage->world)->count > 0 || tr_world_is_restless(stage->world);
        p->frame_due += 1 / stage->tempo;
    }
    p->frame_due = tr_max(p->frame_due, now);
}

static void watch_speed(player *p, double seconds)
{
    tr_movie *movie = p->movie;
    p->slow_drawings = seconds > SLOW_DRAWING ? p->slow_drawings + 1 : 0;
    if (p->slow_drawings < SLOW_DRAWINGS_TOLERATED || movie->options->quality != TR_QUALITY_AUTO ||
        movie->quality == TR_LOW_QUALITY)
        return;
    movie->quality = TR_LOW_QUALITY;
    p->changed = true;
    fputs("troupe: drawing is slow here, so shadows and antialiasing are off; --quality high keeps them\n", stderr);
}

static bool draw(player *p, double now, tr_error *err)
{
    tr_movie *movie = p->movie;
    double share = tr_clamp(1 - (p->frame_due - now) * movie->stage->tempo, 0, 1), began = tr_real_seconds();
    if (!tr_movie_draw(movie, share, err))
        return false;
    tr_renderer_present(movie->renderer);
    /* Timed before the swap, which a hidden window may be kept waiting in. */
    tr_renderer_finish(movie->renderer);
    p->changed = false;
    watch_speed(p, tr_real_seconds() - began);
    tr_window_swap(movie->window);
    p->blending = share < 1 && tr_blend_has_motion(movie->stage->world);
    p->drawing_due = tr_max(
        p->drawing_due + (tr_renderer_is_software(movie->renderer) ? SOFTWARE_DRAWING_GAP : GPU_DRAWING_GAP), now);
    p->drawings++;
    return true;
}

bool tr_play_in_window(tr_movie *movie, tr_error *err)
{
    if (tr_movie_is_over(movie))
        return true;
    if (!tr_movie_open_display(movie, err))
        return false;
    tr_blend_enable(movie->stage->world);
    player p = {.movie = movie, .frame_due = tr_real_seconds(), .counted_since = tr_real_seconds(), .changed = true};
    tr_window_get_size(movie->window, &p.width, &p.height);
    p.speaker = tr_speaker_create();
    tr_speaker_listen(p.speaker, movie->stage->world);
    bool ok = true;
    while (ok && !p.closed && !tr_movie_is_over(movie)) {
        double now = tr_real_seconds();
        advance(&p, now);
        agree_on_size(&p);
        if ((p.changed || p.blending) && now >= p.drawing_due)
            ok = draw(&p, now, err);
        update_title(&p, now);
        double wake = tr_min(p.changed || p.blending ? p.drawing_due : now + TITLE_PERIOD, p.frame_due);
        const tr_inputs *inputs = tr_window_wait(movie->window, tr_movie_is_over(movie) ? 0 : wake - tr_real_seconds());
        TR_EACH (input, *inputs)
            take_input(&p, input);
    }
    tr_speaker_destroy(p.speaker);
    free(p.title);
    return ok;
}
