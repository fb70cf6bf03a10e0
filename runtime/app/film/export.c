/* `troupe export`: plays a movie, and writes it and the viewer to a folder that any web server can serve. */
#include "app/film/export_folder.h"
#include "app/film/progress_bar.h"
#include "app/live/words.h"
#include "app/loops.h"
#include "base/file.h"
#include "platform/linux/home.h"
#include "platform/linux/interrupt.h"
#include "replay/film_writer.h"
#include "script/file_observer.h"

#include <dirent.h>
#include <signal.h>

#define PAGE_NAME "index.html"
#define FILM_FILE_NAME "film.reel"

enum { LARGEST_VIEWER_FILE = 64 << 20 };

/* What a view depends on, other than smoothly. */
typedef struct {
    tr_node camera;
    uint64_t teleports;
    bool is_own;
} view_source;

typedef struct {
    tr_movie movie;
    tr_export_folder folder;
    tr_film_writer *writer;
    bool has_stage; /* the writer is attached to the movie's */
    view_source view_source;
    tr_error err;
    bool has_failed; /* to keep an asset */
} exporting;

static bool copy_in(exporting *e, const char *viewer, const char *name, const char *new_name, tr_buffer *bytes)
{
    char *path = tr_format("%s/%s", viewer, name);
    bool ok = tr_read_file(path, LARGEST_VIEWER_FILE, bytes, &e->err) &&
              tr_export_folder_add(&e->folder, new_name, bytes->items, bytes->count, &e->err);
    free(path);
    return ok;
}

static bool quotes(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (at > text && strchr("\"'/", at[-1]) && at[strlen(name)] && strchr("\"'", at[strlen(name)]))
            return true;
    return false;
}

/* The player's page, and each of the viewer's files that it names, or that those name. */
static bool copy_viewer(exporting *e, const char *viewer)
{
    struct dirent **entries = NULL;
    int count = scandir(viewer, &entries, NULL, alphasort);
    tr_buffer texts = {0};
    bool ok = copy_in(e, viewer, "film.html", PAGE_NAME, &texts);
    for (int i = 0; ok && i < count; i++) {
        char *name = entries[i]->d_name;
        if (!name[0] || name[0] == '.' || strcmp(name, PAGE_NAME) == 0 || !quotes(texts.items, name))
            continue;
        tr_buffer bytes = {0};
        ok = copy_in(e, viewer, name, name, &bytes);
        tr_buffer_print(&texts, "%s", ok ? bytes.items : "");
        free(bytes.items);
        name[0] = '\0';
        i = -1;
    }
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    free(texts.items);
    return ok;
}

static void keep_asset(void *context, const uint8_t *hash, const tr_blob *cooked)
{
    exporting *e = context;
    char text[TR_HASH_TEXT_SIZE];
    tr_spell_hash(hash, text);
    char *name = tr_format("%s.asset", text);
    e->has_failed = e->has_failed || !tr_export_folder_add(&e->folder, name, cooked->bytes, cooked->size, &e->err);
    free(name);
}

/* Its next step puts a new stage in place of this one. */
static bool is_about_to_start_afresh(const tr_movie *movie)
{
    return movie->playback.next && movie->playback.next->kind == TR_INPUT_EVENT_SCRIPT;
}

/* False if a film would show the world's own camera. */
static bool find_view(exporting *e, tr_film_view *told)
{
    const tr_screen *screen = &e->movie.screen;
    tr_view view = tr_screen_view(screen), shared = tr_view_of(e->movie.stage->world);
    view_source before = e->view_source;
    e->view_source = (view_source){tr_visitor_camera(screen->visitor), screen->viewpoint.teleports,
                                   tr_has_own_view(&screen->viewpoint, screen->visitor)};
    tr_node unseen = tr_viewpoint_unseen(&screen->viewpoint, screen->visitor);
    *told = (tr_film_view){view.eye, tr_quat_from_axes(view.axes),        view.fov, view.near,
                           view.far, tr_film_writer_id(e->writer, unseen)};
    told->height = view.height;
    told->focus = view.focus;
    told->aperture = view.aperture;
    told->is_cut = e->view_source.camera != before.camera || e->view_source.teleports != before.teleports ||
                   e->view_source.is_own != before.is_own;
    bool is_shared = tr_same(view.eye, shared.eye) && tr_same(view.axes.forward, shared.axes.forward) &&
                     view.fov == shared.fov && view.height == shared.height && view.aperture == shared.aperture &&
                     (view.aperture == 0 || view.focus == shared.focus);
    return !is_shared && tr_film_view_is_sound(told);
}

static bool fail_too_long(tr_error *err)
{
    return tr_fail(err, TR_LIMIT, "an export is at most %d seconds long; give a length within that with --duration",
                   TR_LONGEST_FILM);
}

static bool add_frame(exporting *e)
{
    tr_movie *movie = &e->movie;
    double time = tr_movie_time(movie);
    if (time > TR_LONGEST_FILM)
        return fail_too_long(&e->err);
    if (!e->has_stage)
        tr_film_writer_attach(e->writer, movie->stage, tr_screen_view(&movie->screen).user);
    tr_film_view view;
    bool is_last = !tr_movie_has_next_frame(movie) || is_about_to_start_afresh(movie);
    e->has_stage = !is_last;
    tr_film_writer_add_frame(e->writer, time, find_view(e, &view) ? &view : NULL, is_last);
    if (is_last)
        tr_film_writer_attach(e->writer, NULL, 0);
    if (tr_film_writer_is_overfull(e->writer))
        return tr_fail(&e->err, TR_LIMIT,
                       "after %.0f seconds the export is over the limit of %d MB, or of %d meshes, pictures and "
                       "sounds; give a shorter length with --duration",
                       time, TR_LARGEST_FILM >> 20, TR_MOST_FILM_ASSETS);
    return !e->has_failed;
}

static bool play_through(exporting *e)
{
    e->movie.has_free_camera = true;
    tr_movie_start(&e->movie);
    tr_render_bar bar = tr_render_bar_begin(&e->movie);
    bool ok = add_frame(e);
    while (ok && tr_movie_has_next_frame(&e->movie)) {
        tr_render_bar_hide(&bar);
        tr_movie_step(&e->movie);
        tr_render_bar_show(&bar);
        ok = add_frame(e);
    }
    tr_render_bar_hide(&bar);
    tr_film_writer_attach(e->writer, NULL, 0);
    const tr_buffer *film_file = tr_film_writer_finish(e->writer, &e->movie.stage->window);
    return ok && tr_export_folder_add(&e->folder, FILM_FILE_NAME, film_file->items, film_file->count, &e->err);
}

static bool takes_input(tr_script *script)
{
    tr_buffer text = {0};
    tr_script_words words = {0};
    tr_script_append_sources(script, &text);
    tr_split_script(text.items, &words);
    bool takes = tr_words_take_input(&words);
    tr_script_words_free(&words);
    free(text.items);
    return takes;
}

static int write_folder(exporting *e, const tr_launch_options *options)
{
    bool ok = tr_movie_open(&e->movie, options, false, &e->err) && play_through(e);
    double seconds = ok ? tr_movie_time(&e->movie) : 0;
    bool ignores_input = ok && !options->replay && takes_input(e->movie.script);
    int status = tr_movie_close(&e->movie, ok ? NULL : &e->err);
    if (tr_was_interrupted())
        fprintf(stderr, "troupe: interrupted, so \"%s\" was not written\n", options->output);
    if (status != 0)
        return status;
    if (!tr_export_folder_commit(&e->folder, &e->err))
        return tr_complain(&e->err, TR_EXIT_FAULT);
    printf("wrote %s: %.2f seconds, in %.0f kB besides the viewer. Put that folder on any web server.\n",
           options->output, seconds, ceil((double)tr_film_writer_size(e->writer) / 1e3));
    if (ignores_input)
        puts("This script takes input, which an exported film ignores. Add --live for a page that people can play.");
    return 0;
}

int tr_export_movie(const tr_launch_options *options)
{
    exporting e = {0};
    if (options->duration > TR_LONGEST_FILM && !fail_too_long(&e.err))
        return tr_complain(&e.err, TR_EXIT_USAGE);
    char *viewer = tr_find_web_viewer();
    if (!viewer) {
        tr_error_set(&e.err, TR_FILE,
                     "this Troupe was built without its viewer for browsers; run `make web` in its source folder, "
                     "and `make install` if it is installed");
        return tr_complain(&e.err, TR_EXIT_FAULT);
    }
    tr_catch_interrupt();
    tr_catch_termination();
    /* A limit on the size of files is then a failure to write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    e.writer = tr_film_writer_create(keep_asset, &e);
    bool is_ready = tr_export_folder_open(&e.folder, options->output, &e.err) &&
                    tr_export_folder_check(&e.folder, FILM_FILE_NAME, &e.err) && copy_viewer(&e, viewer);
    int status = is_ready ? write_folder(&e, options) : tr_complain(&e.err, TR_EXIT_FAULT);
    tr_film_writer_destroy(e.writer);
    tr_export_folder_close(&e.folder);
    free(viewer);
    return status;
}
