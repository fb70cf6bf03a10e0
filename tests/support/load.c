/* Loads every location at once, and prints a line for each node's name, each warning and each error.
 *   usage: load IMPORTER show|progress|cancel|keep|bundle|upload [OPTION...] LOCATION...
 * `progress` also prints the bytes received and expected. `cancel` cancels once the file `cancel` holds something.
 * `keep` also writes the file `bundle`; `bundle` loads such files; `upload` loads a file as a bundle of itself.
 * The options are those of tr_load_options: --guarded, --urls-only, --allow:HOST:PORT, --folder:PATH, --bytes:N and
 * --seconds:N. */
#include "load/load.h"
#include "base/file.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void show(tr_load *load)
{
    tr_error err;
    tr_model *model = tr_load_finish(load, &err);
    if (!model) {
        printf("%s: %s\n", tr_error_code_name(err.code), err.message);
        return;
    }
    TR_EACH (node, model->nodes)
        puts(node->name);
    TR_EACH (warning, model->warnings)
        printf("warning: %s\n", *warning);
    tr_model_release(model);
}

static void show_progress(tr_load *load)
{
    while (!tr_load_wait(load, 1))
        continue;
    uint64_t received, expected;
    tr_load_progress(load, &received, &expected);
    printf("%ju of %ju\n", (uintmax_t)received, (uintmax_t)expected);
    show(load);
}

static void cancel_on_cue(tr_load *load)
{
    struct stat cue;
    while (!tr_load_wait(load, 0.01) && (stat("cancel", &cue) != 0 || !cue.st_size))
        continue;
    puts(tr_load_wait(load, 0) ? "ended" : "cancelled");
    tr_load_cancel(load);
}

static void keep_and_show(tr_load *load)
{
    while (!tr_load_wait(load, 1))
        continue;
    tr_blob *files = tr_load_take_files(load);
    FILE *stream = fopen("bundle", "wb");
    TR_REQUIRE(stream);
    if (files)
        fwrite(files->bytes, 1, files->size, stream);
    fclose(stream);
    tr_blob_release(files);
    show(load);
}

static tr_load *start(const char *mode, const char *location, const tr_load_options *options)
{
    bool is_upload = strcmp(mode, "upload") == 0;
    if (!is_upload && strcmp(mode, "bundle") != 0)
        return tr_load_start_with(location, options);
    tr_buffer bytes = {0};
    tr_error err;
    TR_REQUIRE(tr_read_file(location, 1 << 30, &bytes, &err));
    tr_blob *bundle =
        is_upload ? tr_bundle_of_file(location, bytes.items, bytes.count) : tr_blob_create(bytes.items, bytes.count);
    tr_load *load = tr_load_start_bundle(bundle, options);
    tr_blob_release(bundle);
    free(bytes.items);
    return load;
}

static void take_option(const char *word, tr_load_options *options, const char *allowed[2], const char *folders[2])
{
    const char *value = word + strcspn(word, ":") + 1;
    options->guarded |= strcmp(word, "--guarded") == 0;
    options->urls_only |= strcmp(word, "--urls-only") == 0;
    if (tr_starts_with(word, "--allow:")) {
        allowed[0] = value;
        options->allowed = allowed;
    } else if (tr_starts_with(word, "--folder:")) {
        folders[0] = value;
        options->folders = folders;
    } else if (tr_starts_with(word, "--bytes:")) {
        options->most_bytes = strtoull(value, NULL, 10);
    } else if (tr_starts_with(word, "--seconds:")) {
        options->most_seconds = strtod(value, NULL);
    }
}

int main(int count, char **words)
{
    TR_REQUIRE(count > 3);
    TR_ARRAY(tr_load *) loads = {0};
    tr_load_options options = {.importer = words[1], .keep_files = strcmp(words[2], "keep") == 0};
    const char *allowed[2] = {0}, *folders[2] = {0};
    for (int i = 3; i < count; i++)
        if (tr_starts_with(words[i], "--"))
            take_option(words[i], &options, allowed, folders);
        else
            TR_PUSH(loads, start(words[2], words[i], &options));
    TR_EACH (load, loads)
        if (strcmp(words[2], "cancel") == 0)
            cancel_on_cue(*load);
        else if (strcmp(words[2], "progress") == 0)
            show_progress(*load);
        else if (options.keep_files)
            keep_and_show(*load);
        else
            show(*load);
    free(loads.items);
    if (waitpid(-1, NULL, WNOHANG) >= 0)
        puts("a child was left behind");
    return 0;
}
