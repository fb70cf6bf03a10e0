/* With no importer, the store never holds a model. */
#include "server/store/models.h"

/* The load that follows gives the reason. */
bool tr_take_model(tr_editing *editing, const char *what)
{
    editing->outcome.lacks_model = true;
    return false;
}

bool tr_check_model_is_kept(tr_editing *editing, const char *model)
{
    return tr_fail(&editing->refusal, TR_FILE, "a piece that runs in a browser keeps no models");
}

bool tr_check_stored_model(tr_editing *editing, tr_user_id owner, const char *model)
{
    return tr_check_model_is_kept(editing, model);
}

void tr_put_outfit(tr_editing *editing, const char *model)
{
    editing->outcome.changes_outfit = true;
}
