/* `troupe render`: plays a movie as fast as it can be drawn, into pictures or a film. */
#include "app/film/capture.h"
#include "app/film/film.h"
#include "app/film/forecast.h"
#include "app/film/matte.h"
#include "app/film/output_name.h"
#include "app/film/progress_bar.h"
#include "app/loops.h"
#include "base/file.h"
#include "platform/linux/interrupt.h"
#include "scene/blend.h"

#include <signal.h>

static const double SHUTTER_ANGLE = 180;

typedef struct {
    tr_movie movie;
    tr_output_name name;
    double rate;
    long count;   /* of pictures taken or skipped */
    long skipped; /* how many come before --from */
    tr_render_bar bar;
    tr_film *film; /* NULL for PNG files */
    tr_subtitles subtitles;
    int width, height; /* a film keeps the size of its first picture */
} rendering;

static bool ended_well(const tr_movie *movie)
{
    return movie->stage->exit_status == 0 && !movie->playback.has_failed && !tr_was_interrupted();
}

static bool draw(rendering *r, double share, uint8_t *pixels, tr_error *err)
{
    if (r->movie.options->transparent)
        return tr_draw_transparent(&r->movie, share, r->width, r->height, pixels, err);
    if (!tr_movie_draw_at_size(&r->movie, share, r->width, r->height, err))
        return false;
    tr_renderer_read(r->movie.screen.renderer, pixels);
    return true;
}

static bool add_to_film(rendering *r, double share, tr_error *err)
{
    uint8_t *pixels = tr_film_next_picture(r->film, r->width, r->height, err);
    if (!pixels || !draw(r, share, pixels, err))
        return false;
    if (r->movie.options->transparent)
        tr_bleed_edges(pixels, r->width, r->height);
    return true;
}

static bool save_picture(rendering *r, double share, tr_error *err)
{
    char *path = tr_output_path(&r->name, r->count);
    uint8_t *pixels = tr_alloc((size_t)r->width * (size_t)r->height, 4);
    bool ok = draw(r, share, pixels, err) &&
              tr_save_pixels(pixels, r->width, r->height, r->movie.options->transparent, path, err);
    free(pixels);
    free(path);
    return ok;
}

static bool take_picture(rendering *r, double share, tr_error *err)
{
    if (r->count++ == 0 || !r->film) {
        r->width = r->movie.stage->window.width;
        r->height = r->movie.stage->window.height;
    }
    return r->count <= r->skipped || (r->film ? add_to_film : save_picture)(r, share, err);
}

static bool fail_by_ending_early(const rendering *r, tr_error *err)
{
    return tr_fail(err, TR_VALUE, "the movie ends at %.6g seconds, which leaves nothing to render after --from %g",
                   tr_movie_time(&r->movie), r->movie.options->from);
}

static bool render_still(rendering *r, tr_error *err)
{
    tr_movie *movie = &r->movie;
    const tr_launch_options *options = movie->options;
    bool has_length = options->frames >= 0 || options->duration >= 0 || (options->replay && options->from < 0);
    while (tr_movie_has_next_frame(movie) && (has_length || movie->stage->frame == 0))
        tr_movie_step(movie);
    while (!tr_movie_is_over(movie) && tr_movie_time(movie) < options->from - TR_INSTANT)
        tr_movie_step(movie);
    if (ended_well(movie) && tr_movie_time(movie) < options->from - TR_INSTANT)
        return fail_by_ending_early(r, err);
    return !ended_well(movie) || take_picture(r, 1, err);
}

static double seconds_so_far(const rendering *r)
{
    double limit = r->movie.options->duration;
    return tr_min(tr_movie_time(&r->movie), limit >= 0 ? limit : INFINITY);
}

/* Picture n shows the world at n / rate seconds. They count from 1, so that the last shows the end; but where there
 * may be sound they count from 0, or each would be on screen a whole picture before its moment. */
static double next_picture_time(const rendering *r)
{
    bool may_have_sound = r->film && r->name.film->audio_encoder;
    return (double)(r->count + !may_have_sound) / r->rate;
}

static bool take_due_pictures(rendering *r, tr_error *err)
{
    double now = tr_movie_time(&r->movie);
    for (double time; ended_well(&r->movie) && (time = next_picture_time(r)) <= seconds_so_far(r) + TR_INSTANT;)
        if (!take_picture(r, time > now - TR_INSTANT ? 1 : tr_max(1 - (now - time) / r->movie.stage->dt, 0), err))
            return false;
    return true;
}

static bool record_sound(rendering *r, tr_error *err)
{
    tr_view view = tr_screen_view(&r->movie.screen);
    return !r->film || tr_film_record_sound(r->film, r->movie.stage->world, &view, err);
}

static void step(rendering *r)
{
    tr_movie_step(&r->movie);
    if (r->movie.stage->frame > 0)
        return;
    /* A replay's script has started afresh. */
    tr_blend_enable(r->movie.stage->world);
    if (r->film)
        tr_film_change_world(r->film, tr_movie_time(&r->movie));
}

/* If the movie ends between two pictures, one more shows its end. */
static bool play_through(rendering *r, tr_error *err)
{
    tr_blend_enable(r->movie.stage->world);
    bool ok = record_sound(r, err);
    while (ok && tr_movie_has_next_frame(&r->movie)) {
        tr_render_bar_hide(&r->bar);
        step(r);
        tr_render_bar_show(&r->bar);
        ok = record_sound(r, err) && take_due_pictures(r, err);
    }
    bool end_is_unseen = r->count == 0 || (double)r->count / r->rate < seconds_so_far(r) - TR_INSTANT;
    if (!ok || !ended_well(&r->movie))
        return ok;
    if (r->skipped && seconds_so_far(r) <= (double)r->skipped / r->rate + TR_INSTANT)
        return fail_by_ending_early(r, err);
    return !end_is_unseen || take_picture(r, 1, err);
}

/* As many as a film has that ends at that time, so that parts meet. */
static long pictures_to_skip(const rendering *r)
{
    return lround((tr_max(r->movie.options->from, 0) + TR_INSTANT) * r->rate);
}

static bool render_in_motion(rendering *r, tr_error *err)
{
    r->skipped = pictures_to_skip(r);
    r->movie.shutter = SHUTTER_ANGLE / 360 / r->rate;
    r->bar = tr_render_bar_begin(&r->movie);
    bool ok = play_through(r, err), is_whole = ok && ended_well(&r->movie);
    if (is_whole && r->film) {
        tr_render_bar_say(&r->bar, "finishing the film");
        ok = is_whole = tr_film_finish(r->film, seconds_so_far(r), &r->subtitles, err);
    }
    tr_render_bar_hide(&r->bar);
    if (is_whole && !r->movie.options->replay)
        tr_remember_length(&r->movie);
    if (is_whole && r->bar.enabled)
        fprintf(stderr, "wrote %s: %.2f seconds, in %ld pictures at %g a second\n", r->name.text,
                seconds_so_far(r) - (double)r->skipped / r->rate,
                r->film ? tr_film_picture_count(r->film) : r->count - r->skipped, r->rate);
    if (!is_whole && r->film && tr_was_interrupted())
        fprintf(stderr, "troupe: interrupted, so \"%s\" was not written\n", r->name.text);
    /* Ctrl-C reaches ffmpeg too, and its failure is then no news. */
    return ok || tr_was_interrupted();
}

static bool open_film(rendering *r, tr_error *err)
{
    if (r->rate > r->name.film->highest_rate) {
        r->rate = r->name.film->highest_rate;
        fprintf(stderr, "troupe: a %s plays at most %g pictures a second, so this one has that many\n",
                r->name.film->extension, r->rate);
    }
    r->movie.subtitles = &r->subtitles;
    const tr_launch_options *options = r->movie.options;
    tr_film_options film = {r->rate, options->transparent, options->from >= 0, (double)pictures_to_skip(r) / r->rate};
    r->film = tr_film_open(r->name.text, film, tr_was_interrupted, err);
    return r->film != NULL;
}

int tr_render_movie(const tr_launch_options *options, const tr_output_name *name)
{
    rendering r = {.name = *name, .rate = options->fps};
    tr_error err;
    tr_catch_termination();
    /* A limit on the size of files is then a failure to write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    char *first = tr_output_path(&r.name, 1);
    bool ok = tr_movie_open(&r.movie, options, false, &err) && tr_check_writable(first, &err) &&
              (!r.name.film || open_film(&r, &err)) && tr_movie_open_display(&r.movie, &err);
    free(first);
    if (ok) {
        tr_movie_start(&r.movie);
        ok = r.film || r.name.mark ? render_in_motion(&r, &err) : render_still(&r, &err);
    }
    tr_film_close(r.film);
    int status = tr_movie_close(&r.movie, ok ? NULL : &err);
    tr_subtitles_free(&r.subtitles);
    return status;
}
