/* Runs ffmpeg's two passes, and puts the finished film in place. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for pipe2 and mkostemp */
#include "app/film/film.h"

#include "app/film/feeder.h"
#include "app/film/soundtrack.h"
#include "app/film/subtitle_files.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct tr_film {
    const char *path;
    tr_film_plan plan;
    double start;
    tr_give_up *give_up;
    tr_ffmpeg ffmpeg;
    tr_feeder *feeder;  /* from the first picture on */
    long picture_count; /* the last is held back from the feeder, until the film is known to be that long */
    tr_soundtrack soundtrack;
};

/* Is `ok`. If that is false, says which film the error is about. */
static bool explain(const tr_film *film, bool ok, tr_error *err)
{
    if (!ok)
        tr_error_prepend(err, "cannot write \"%s\": ", film->path);
    return ok;
}

static bool check_encoder(const char *listed, const char *encoder, tr_error *err)
{
    char *spaced = tr_format(" %s ", encoder);
    bool found = strstr(listed, spaced);
    free(spaced);
    return found ||
           tr_fail(err, TR_FILE,
                   "this ffmpeg lacks the encoder %s; install a full build, or choose another kind of film", encoder);
}

static bool check_ffmpeg(tr_film *film, tr_error *err)
{
    const tr_film_format *format = film->plan.format;
    tr_buffer listed = {0};
    bool ok = tr_ffmpeg_start(&film->ffmpeg, "-encoders", -1, err) &&
              tr_ffmpeg_finish(&film->ffmpeg, film->give_up, &listed, err) &&
              check_encoder(listed.items, format->video_encoder, err) &&
              (!format->audio_encoder || check_encoder(listed.items, format->audio_encoder, err));
    free(listed.items);
    return ok;
}

/* Beside the film, since /tmp may be small, or in memory. */
static bool open_nameless_file(const tr_film *film, int *file, tr_error *err)
{
    char *real = tr_is_file(film->path) ? realpath(film->path, NULL) : NULL;
    char *folder = tr_folder_of(real ? real : film->path), *path = tr_format("%s/.troupe-XXXXXX", folder);
    *file = mkostemp(path, O_CLOEXEC);
    bool ok = (*file >= 0 && unlink(path) == 0) || tr_fail_from_errno(err);
    free(real);
    free(folder);
    free(path);
    return ok;
}

static void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

tr_film *tr_film_open(const char *path, tr_film_options options, tr_give_up *give_up, tr_error *err)
{
    tr_film *film = TR_NEW(tr_film);
    *film = (tr_film){path,
                      {tr_film_format_of(path), .rate = options.rate, .is_transparent = options.is_transparent,
                       .pictures = -1, .extra = -1, .whole = -1},
                      options.start,
                      give_up};
    tr_film_plan *plan = &film->plan;
    bool ok = check_ffmpeg(film, err) && open_nameless_file(film, &plan->pictures, err) &&
              open_nameless_file(film, &plan->extra, err) && open_nameless_file(film, &plan->whole, err);
    film->soundtrack =
        (tr_soundtrack){tr_mixer_create(INFINITY), plan->extra, .first_sample = llround(options.start * TR_MIX_RATE),
                        .has_sound = options.is_part && plan->format->audio_encoder};
    if (explain(film, ok, err))
        return film;
    tr_film_close(film);
    return NULL;
}

void tr_film_close(tr_film *film)
{
    if (!film)
        return;
    tr_ffmpeg_stop(&film->ffmpeg);
    tr_feeder_destroy(film->feeder);
    tr_mixer_destroy(film->soundtrack.mixer);
    close_file(&film->plan.pictures);
    close_file(&film->plan.extra);
    close_file(&film->plan.whole);
    free(film);
}

long tr_film_picture_count(const tr_film *film)
{
    return film->picture_count;
}

static bool start_first_pass(tr_film *film, int width, int height, tr_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return tr_fail_from_errno(err);
    film->plan.width = width;
    film->plan.height = height;
    char *arguments = tr_first_pass(&film->plan);
    bool ok = tr_ffmpeg_start(&film->ffmpeg, arguments, ends[0], err);
    free(arguments);
    close(ends[0]);
    film->feeder = tr_feeder_create(ends[1], (size_t)width * (size_t)height * 4);
    return ok;
}

static bool end_first_pass(tr_film *film, bool took_all, tr_error *err)
{
    tr_feeder_destroy(film->feeder);
    film->feeder = NULL;
    return tr_ffmpeg_finish(&film->ffmpeg, film->give_up, NULL, err) &&
           (took_all || tr_fail(err, TR_FILE, "ffmpeg ended before the last picture"));
}

uint8_t *tr_film_next_picture(tr_film *film, int width, int height, tr_error *err)
{
    if (film->feeder)
        tr_feeder_send(film->feeder);
    else if (!explain(film, start_first_pass(film, width, height, err), err))
        return NULL;
    TR_REQUIRE(width == film->plan.width && height == film->plan.height);
    uint8_t *pixels = tr_feeder_next_picture(film->feeder, film->give_up);
    if (pixels)
        film->picture_count++;
    else
        explain(film, end_first_pass(film, false, err), err);
    return pixels;
}

void tr_film_change_world(tr_film *film, double time)
{
    tr_mixer_destroy(film->soundtrack.mixer);
    film->soundtrack.mixer = tr_mixer_create(INFINITY);
    film->soundtrack.start = time;
}

bool tr_film_record_sound(tr_film *film, const tr_world *world, const tr_view *view, tr_error *err)
{
    return !film->plan.format->audio_encoder ||
           explain(film, tr_soundtrack_record(&film->soundtrack, world, view, err), err);
}

static double length_of(const tr_film *film)
{
    return (double)film->picture_count / film->plan.rate;
}

/* Leaves the result in `plan.whole`. */
static bool run_second_pass(tr_film *film, tr_error *err)
{
    tr_film_plan *plan = &film->plan;
    if (!film->soundtrack.has_sound && !plan->format->has_palette) {
        close_file(&plan->whole);
        plan->whole = plan->pictures;
        plan->pictures = -1;
        return true;
    }
    char *arguments = tr_second_pass(plan, film->picture_count);
    bool ok = (!film->soundtrack.has_sound || tr_soundtrack_finish(&film->soundtrack, length_of(film), err)) &&
              tr_ffmpeg_start(&film->ffmpeg, arguments, -1, err) &&
              tr_ffmpeg_finish(&film->ffmpeg, film->give_up, NULL, err);
    free(arguments);
    close_file(&plan->pictures);
    close_file(&plan->extra);
    return ok;
}

static bool copy_film(const tr_film *film, FILE *stream, tr_error *err)
{
    char block[1 << 16];
    off_t copied = 0;
    for (ssize_t got; (got = pread(film->plan.whole, block, sizeof block, copied)) != 0; copied += got) {
        if (film->give_up())
            return tr_fail(err, TR_FILE, "it was interrupted");
        if (got < 0 || fwrite(block, 1, (size_t)got, stream) < (size_t)got)
            return tr_fail_from_errno(err);
    }
    if (!copied)
        return tr_fail(err, TR_FILE, "ffmpeg wrote nothing");
    return fflush(stream) == 0 || tr_fail_from_errno(err);
}

/* All are written before any is replaced, so that a film and its subtitles stay a pair. */
static bool put_in_place(const tr_film *film, const tr_subtitles *subtitles, tr_error *err)
{
    tr_new_file file;
    tr_subtitle_file subrip = {0}, webvtt = {0};
    bool ok = tr_new_file_open(&file, film->path, err) && explain(film, copy_film(film, file.stream, err), err) &&
              tr_subtitle_file_prepare(&subrip, film->path, subtitles, TR_SUBRIP, length_of(film), err) &&
              tr_subtitle_file_prepare(&webvtt, film->path, subtitles, TR_WEBVTT, length_of(film), err) &&
              tr_new_file_commit(&file, err) && tr_subtitle_file_commit(&subrip, err) &&
              tr_subtitle_file_commit(&webvtt, err);
    if (file.stream)
        tr_new_file_discard(&file);
    tr_subtitle_file_close(&subrip);
    tr_subtitle_file_close(&webvtt);
    return ok;
}

bool tr_film_finish(tr_film *film, double seconds, const tr_subtitles *subtitles, tr_error *err)
{
    TR_REQUIRE(film->feeder);
    if (film->picture_count > 1 && film->picture_count > lround((seconds - film->start + TR_INSTANT) * film->plan.rate))
        film->picture_count--;
    else
        tr_feeder_send(film->feeder);
    bool encoded =
        end_first_pass(film, tr_feeder_drain(film->feeder, film->give_up), err) && run_second_pass(film, err);
    tr_subtitles own = {0};
    TR_EACH (subtitle, *subtitles)
        tr_subtitles_add(&own, subtitle->text, subtitle->start - film->start, subtitle->end - film->start);
    bool ok = explain(film, encoded, err) && put_in_place(film, &own, err);
    tr_subtitles_free(&own);
    return ok;
}
