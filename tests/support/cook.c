/* Writes a file in the cooked form that a page loads, or says on standard error why it cannot.
 *   usage: cook IMPORTER model|terrain LOCATION */
#include "asset/cooked.h"
#include "load/load.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **words)
{
    TR_REQUIRE(count == 4);
    tr_error err;
    tr_load_options options = {.importer = words[1], .as_terrain = strcmp(words[2], "terrain") == 0};
    tr_model *model = tr_load_finish(tr_load_start_with(words[3], &options), &err);
    if (!model) {
        fputs(err.message, stderr);
        return 1;
    }
    tr_buffer cooked = {0};
    tr_cook(model, &cooked);
    tr_model_release(model);
    fwrite(cooked.items, 1, cooked.count, stdout);
    free(cooked.items);
    return 0;
}
