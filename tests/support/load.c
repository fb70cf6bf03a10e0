/* Loads every location at once, and prints a line for each node's name, each warning and each error.
 *   usage: load IMPORTER show|progress|cancel LOCATION...
 * `progress` also prints the bytes received and expected. `cancel` cancels once the file `cancel` holds something. */
#include "io/load.h"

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

int main(int count, char **words)
{
    TR_REQUIRE(count > 3);
    TR_ARRAY(tr_load *) loads = {0};
    for (int i = 3; i < count; i++)
        TR_PUSH(loads, tr_load_start(words[i], words[1]));
    TR_EACH (load, loads)
        if (strcmp(words[2], "cancel") == 0)
            cancel_on_cue(*load);
        else if (strcmp(words[2], "progress") == 0)
            show_progress(*load);
        else
            show(*load);
    free(loads.items);
    if (waitpid(-1, NULL, WNOHANG) >= 0)
        puts("a child was left behind");
    return 0;
}
