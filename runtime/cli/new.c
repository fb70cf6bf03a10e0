/* `troupe new`: writes a starter script. */
#include "base/file.h"
#include "cli/options.h"
#include "platform/linux/home.h"

#include <errno.h>
#include <string.h>

static const size_t LONGEST_STARTER = (size_t)1 << 20;

static bool read_starter(tr_buffer *text, tr_error *err)
{
    char *home = tr_find_home(err), *path = home ? tr_format("%s/lib/starter.tcl", home) : NULL;
    bool ok = path && tr_read_file(path, LONGEST_STARTER, text, err);
    free(path);
    free(home);
    return ok;
}

static bool write_fresh(const char *path, const tr_buffer *text, tr_error *err)
{
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return tr_fail(err, TR_FILE, "\"%s\" already exists; choose another name", path);
    if (!file)
        return tr_fail(err, TR_FILE, "cannot write \"%s\": %s", path, strerror(errno));
    bool written = fwrite(text->items, 1, text->count, file) == text->count;
    if (fclose(file) == 0 && written)
        return true;
    tr_error_set(err, TR_FILE, "cannot write \"%s\": %s", path, strerror(errno));
    remove(path);
    return false;
}

int tr_new_subcommand(const tr_launch_options *options)
{
    tr_error err;
    const char *name = options->subject, *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
    if (!base[strspn(base, ".")]) {
        tr_error_set(&err, TR_USAGE, "new needs a name for the scene, such as garden, not \"%s\"", name);
        return tr_complain(&err, TR_SHOW_USAGE);
    }
    char *path = tr_format("%s%s", name, tr_ends_with_any_case(name, ".tcl") ? "" : ".tcl");
    tr_buffer text = {0};
    bool ok = read_starter(&text, &err) && write_fresh(path, &text, &err);
    const char *quote = strchr(path, ' ') ? "\"" : "";
    if (ok)
        printf("Wrote %s. Play it with: troupe run %s%s%s\n", path, quote, path, quote);
    free(text.items);
    free(path);
    return ok ? 0 : tr_complain(&err, TR_EXIT_FAULT);
}
