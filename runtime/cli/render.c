#include "base/file.h"
#include "cli/movie.h"
#include "scene/blend.h"

#include <string.h>
#include <unistd.h>

/* `x-%04d.png`, taken apart so that the user's text never becomes a format. */
typedef struct {
    const char *text;
    const char *mark, *after_mark; /* NULL for one picture */
    int digits;
} output_name;

static bool parse_output(const char *text, output_name *name, tr_error *err)
{
    if (!text)
        return tr_fail(err, TR_USAGE, "render needs somewhere to write, such as -o picture.png");
    if (!tr_ends_with_any_case(text, ".png"))
        return tr_fail(err, TR_USAGE, "-o: the name must end in .png, not \"%s\"", text);
    *name = (output_name){.text = text};
    for (const char *mark = text; (mark = strchr(mark, '%')); mark++) {
        size_t digits = strspn(mark + 1, "0123456789");
        if (mark[1 + digits] != 'd')
            continue;
        if (name->mark || digits > 2 + (mark[1] == '0'))
            return tr_fail(err, TR_USAGE, "-o: the name must hold just one number, such as %%04d, not \"%s\"", text);
        *name = (output_name){text, mark, mark + digits + 2, (int)strtol(mark + 1, NULL, 10)};
    }
    return true;
}

static char *path_for(const output_name *name, long number)
{
    if (!name->mark)
        return tr_copy_text(name->text);
    return tr_format("%.*s%0*ld%s", (int)(name->mark - name->text), name->text, name->digits, number, name->after_mark);
}

static bool save(tr_movie *movie, const output_name *name, long number, double share, tr_error *err)
{
    char *path = path_for(name, number);
    bool ok = tr_movie_save(movie, share, path, err);
    if (ok && name->mark && isatty(STDERR_FILENO))
        fprintf(stderr, "\r%s", path);
    free(path);
    return ok;
}

/* Even a movie in which nothing happens has a first frame. */
static bool has_next_frame(const tr_movie *movie)
{
    return !tr_movie_is_over(movie) && (movie->stage->frame == 0 || !tr_stage_is_idle(movie->stage));
}

static bool render_still(tr_movie *movie, const output_name *name, tr_error *err)
{
    bool has_length = movie->options->frames >= 0 || movie->options->duration >= 0;
    while (has_next_frame(movie) && (has_length || movie->stage->frame == 0))
        tr_stage_step(movie->stage);
    return movie->stage->exit_status != 0 || tr_movie_was_interrupted() || save(movie, name, 0, 1, err);
}

/* Picture n shows the world at n / fps seconds. If the movie ends between two, one more shows its end. */
static bool render_sequence(tr_movie *movie, const output_name *name, tr_error *err)
{
    tr_stage *stage = movie->stage;
    double fps = movie->options->fps, limit = movie->options->duration >= 0 ? movie->options->duration : INFINITY;
    long count = 0;
    tr_blend_enable(stage->world);
    while (has_next_frame(movie)) {
        tr_stage_step(stage);
        for (double time;
             !stage->halted && (time = (double)(count + 1) / fps) <= tr_min(stage->time, limit) + TR_INSTANT;)
            if (!save(movie, name, ++count, time > stage->time - TR_INSTANT ? 1 : 1 - (stage->time - time) / stage->dt,
                      err))
                return false;
    }
    bool end_is_unseen = count == 0 || (double)count / fps < tr_min(stage->time, limit) - TR_INSTANT;
    if (stage->exit_status == 0 && end_is_unseen && !save(movie, name, ++count, 1, err))
        return false;
    if (isatty(STDERR_FILENO))
        fprintf(stderr, "\rwrote %ld pictures of %.2f seconds, at %g a second\033[K\n", count, stage->time, fps);
    return true;
}

int tr_render_subcommand(const tr_options *options)
{
    output_name name;
    tr_error err;
    if (!parse_output(options->output, &name, &err))
        return tr_complain(&err, TR_SHOW_USAGE);
    tr_movie movie;
    char *first = path_for(&name, 1);
    bool ok = tr_movie_open(&movie, options, false, &err) && tr_check_writable(first, &err) &&
              tr_movie_open_display(&movie, &err);
    free(first);
    if (ok) {
        tr_movie_start(&movie);
        ok = name.mark ? render_sequence(&movie, &name, &err) : render_still(&movie, &name, &err);
    }
    return tr_movie_close(&movie, ok ? NULL : &err);
}
