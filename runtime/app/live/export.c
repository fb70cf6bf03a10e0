/* `troupe export --live`: writes a page that runs the script, as a folder or as one file, and lists what it holds. */
#include "app/live/gather.h"
#include "app/live/live_page.h"
#include "app/live/private_files.h"
#include "app/loops.h"
#include "base/file.h"
#include "load/content.h"
#include "platform/linux/home.h"
#include "platform/linux/interrupt.h"

#include <signal.h>
#include <sys/stat.h>

enum { ID_LENGTH = 32 };

typedef struct {
    const tr_launch_options *options;
    tr_script_paths paths;
    tr_piece piece;
    char *player;
    char *file;              /* absolute, since a script may change the working folder; NULL for a folder */
    tr_export_folder folder; /* unused for a file */
} exporting;

static bool check_replaceable(const char *path, tr_error *err)
{
    struct stat status;
    bool is_free = stat(path, &status) != 0 || (S_ISREG(status.st_mode) && (!status.st_size || tr_is_live_page(path)));
    return is_free ||
           tr_fail(err, TR_FILE, "\"%s\" is in the way, and no export wrote it; move it, or choose another name", path);
}

/* Before the script runs, which may take a while. */
static bool prepare(exporting *e, tr_error *err)
{
    const char *output = e->options->output;
    if (!tr_script_paths_find(&e->paths, e->options->subject, err) ||
        !tr_piece_open(&e->piece, e->paths.script, e->paths.library, e->paths.importer, err))
        return false;
    e->player = tr_find_web_part("live", "live.js");
    if (!e->player)
        return tr_fail(err, TR_FILE,
                       "this Troupe was built without its player for browsers; run `make web` in its source folder, "
                       "and `make install` if it is installed");
    if (!tr_ends_with_any_case(output, ".html") && !tr_ends_with_any_case(output, ".htm"))
        return tr_export_folder_open(&e->folder, output, err) && tr_export_folder_check(&e->folder, "index.html", err);
    e->file = *output == '/' ? tr_copy_text(output) : tr_format("%s/%s", e->piece.first_folder, output);
    return check_replaceable(output, err) && tr_check_writable(output, err);
}

/* The script's place tells pieces apart, and lasts through edits. A bundled one has the same id wherever Troupe is. */
static tr_digest storage_id(const exporting *e)
{
    char *home = tr_folder_of(e->paths.library), *scenes = tr_format("%s/scenes/", home),
         *examples = tr_format("%s/examples/", home);
    const char *script = e->piece.script;
    bool is_bundled = tr_starts_with(script, scenes) || tr_starts_with(script, examples);
    tr_digest id =
        tr_digest_of_new_text(e->options->storage ? tr_format("name %s", e->options->storage)
                                                  : tr_format("path %s", script + (is_bundled ? strlen(home) : 0)));
    id.text[ID_LENGTH] = '\0';
    free(home);
    free(scenes);
    free(examples);
    return id;
}

static bool write_page(exporting *e, tr_error *err)
{
    tr_digest id = storage_id(e);
    tr_live_page page = {&e->piece, e->player, tr_piece_needs_full_player(&e->piece), id.text, e->options->seed};
    if (!e->file)
        return tr_live_page_write_folder(&page, &e->folder, err) && tr_export_folder_commit(&e->folder, err);
    tr_new_file file;
    if (!tr_new_file_open(&file, e->file, err))
        return false;
    if (tr_live_page_write_file(&page, file.stream, err) && check_replaceable(e->file, err))
        return tr_new_file_commit(&file, err);
    tr_new_file_discard(&file);
    return false;
}

/* The script's own folder may hold a world's data, or notes. */
static bool holds_script(const exporting *e)
{
    char *real = e->file ? NULL : realpath(e->options->output, NULL), *start = real ? tr_format("%s/", real) : NULL;
    bool holds = start && tr_starts_with(e->piece.script, start);
    free(real);
    free(start);
    return holds;
}

static void report(const exporting *e)
{
    printf("wrote %s. Anyone who gets the page can read all that it holds:\n", e->options->output);
    TR_EACH (entry, e->piece.entries)
        printf("%9.0f kB  %s\n", ceil((double)entry->bytes->size / 1e3), entry->label);
    if (e->piece.needs_mathjax)
        puts("It also holds MathJax, for formulas that are worked out as the script runs.");
    puts(e->file ? "Open that file in a browser, or put it on any web server." : "Put that folder on any web server.");
    fflush(stdout);
    if (holds_script(e))
        fprintf(stderr,
                "troupe: warning: that folder also holds the script and all that is beside it, which a web server "
                "would make public too; export to a folder of its own\n");
    TR_EACH (note, e->piece.notes)
        fprintf(stderr, "troupe: warning: %s\n", *note);
}

int tr_export_live(const tr_launch_options *options)
{
    exporting e = {options};
    tr_error err;
    tr_catch_interrupt();
    tr_catch_termination();
    /* A limit on the size of files is then a failure to write, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    int status = prepare(&e, &err) ? tr_gather(&e.piece, options) : tr_complain(&err, TR_EXIT_FAULT);
    if (tr_was_interrupted())
        fprintf(stderr, "troupe: interrupted, so \"%s\" was not written\n", options->output);
    if (status == 0 && !write_page(&e, &err))
        status = tr_complain(&err, TR_EXIT_FAULT);
    if (status == 0)
        report(&e);
    tr_export_folder_close(&e.folder);
    tr_piece_free(&e.piece);
    tr_script_paths_free(&e.paths);
    free(e.player);
    free(e.file);
    return status;
}
