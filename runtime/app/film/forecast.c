/* Estimates a movie's length, for the progress bar. */
#include "app/film/forecast.h"

#include "base/file.h"
#include "base/table.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

static double given_length(const tr_movie *movie)
{
    const tr_launch_options *options = movie->options;
    const tr_stage *stage = movie->stage;
    double frames = tr_min(options->frames >= 0 ? options->frames : INFINITY,
                           movie->playback.replay ? tr_replay_facts_of(movie->playback.replay)->frames : INFINITY);
    return tr_min(options->duration >= 0 ? options->duration : INFINITY,
                  tr_movie_time(movie) + (frames - movie->frames_before - (double)stage->frame) / stage->tempo);
}

tr_forecast tr_forecast_length(const tr_movie *movie, double last_length)
{
    double given = given_length(movie), now = movie->stage->time;
    if (isfinite(given))
        return (tr_forecast){TR_LENGTH_GIVEN, given};
    if (last_length > 0 && last_length >= now - TR_INSTANT)
        return (tr_forecast){TR_LENGTH_AS_BEFORE, last_length};
    double awaited = tr_script_latest_wait(movie->script);
    return awaited > now ? (tr_forecast){TR_LENGTH_AT_LEAST, awaited} : (tr_forecast){TR_LENGTH_UNKNOWN};
}

/* The caller frees it. NULL if there is no cache. */
static char *record_path(const tr_movie *movie)
{
    char *folder = tr_cache_folder(), *script = folder ? realpath(movie->paths.script, NULL) : NULL;
    if (!script) {
        free(folder);
        return NULL;
    }
    tr_buffer key = {0};
    tr_buffer_print(&key, "%s", script);
    for (int i = 0; i < movie->options->argument_count; i++)
        tr_buffer_print(&key, "\n%s", movie->options->arguments[i]);
    char *path = tr_format("%s/lengths/%016" PRIx64, folder, tr_hash_bytes(key.items, key.count));
    free(folder);
    free(script);
    free(key.items);
    return path;
}

double tr_recall_length(const tr_movie *movie)
{
    enum { LONGEST_RECORD = 64 };
    char *path = record_path(movie);
    tr_buffer text = {0};
    tr_error ignored;
    double length = 0;
    bool found = path && tr_read_file(path, LONGEST_RECORD, &text, &ignored) && tr_parse_decimal(text.items, &length);
    free(path);
    free(text.items);
    return found ? length : 0;
}

void tr_remember_length(const tr_movie *movie)
{
    char *path = movie->stage->time < given_length(movie) - TR_INSTANT ? record_path(movie) : NULL;
    if (!path)
        return;
    tr_make_folders_for(path);
    tr_new_file file;
    tr_error ignored;
    if (tr_new_file_open(&file, path, &ignored)) {
        fprintf(file.stream, "%.17g", movie->stage->time);
        tr_new_file_commit(&file, &ignored);
    }
    free(path);
}
