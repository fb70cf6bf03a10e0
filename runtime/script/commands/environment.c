/* Tells an environment's name from a panorama's file. */
#include "script/commands/environment.h"

#include <string.h>

bool tr_environment_of(tr_call *call, Tcl_Obj *word, tr_environment *environment)
{
    static const char *const names[] = {
        [TR_AUTO_ENVIRONMENT] = "auto", [TR_STUDIO_ENVIRONMENT] = "studio", [TR_NO_ENVIRONMENT] = "none"};
    tr_suggestion suggestion = {.word = tr_text_of(call->script, word).bytes};
    for (*environment = 0; *environment < TR_PANORAMA_ENVIRONMENT; ++*environment) {
        if (strcmp(suggestion.word, names[*environment]) == 0)
            return true;
        tr_suggestion_offer(&suggestion, names[*environment]);
    }
    if (strpbrk(suggestion.word, "./"))
        return true;
    tr_error_set(&call->err, TR_VALUE, "-environment must be auto, studio, none or a panorama's file, such as sky.hdr");
    tr_error_append_word(call->script, &call->err, word);
    tr_error_append_suggestion(&call->err, suggestion.best);
    return false;
}
