/* Undoing one user's recent edits, a batch to a commit, so that others' edits go on meanwhile. */
#include "server/building/presence.h"
#include "server/building/queue.h"

#include <time.h>

typedef struct {
    tr_building *building;
    tr_edit edit;
    tr_user_id asker;
    size_t undone, spared;
} revert;

static void report(const revert *own, const char *refusal)
{
    const tr_account *account = tr_account_by_id(own->building->options.store, own->edit.user);
    tr_buffer text = {0};
    tr_buffer_print(&text, "Undid %zu edit%s", own->undone, own->undone == 1 ? "" : "s");
    if (account)
        tr_buffer_print(&text, " by %s", account->name);
    if (own->spared)
        tr_buffer_print(&text, ", and left %zu that others' later edits stand in the way of", own->spared);
    if (refusal)
        tr_buffer_print(&text, ", and then stopped: %s", refusal);
    tr_buffer_print(&text, ".");
    tr_building_notify(own->building, own->asker, text.items);
    free(text.items);
}

static void take_batch(void *context, const tr_outcome *outcome)
{
    revert *own = context;
    tr_presence_show_outcome(own->building, own->edit.user, outcome);
    own->undone += outcome->undone;
    own->spared += outcome->spared;
    if (outcome->has_more) {
        tr_store_edit(own->building->options.store, &own->edit, take_batch, own);
        return;
    }
    report(own, outcome->refusal);
    free(own);
}

void tr_building_revert(tr_building *building, tr_user_id user, double seconds, tr_user_id asker)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    tr_builder *builder = tr_builder_find(building, user);
    if (builder)
        tr_queue_drop(builder, "a moderator has undone your edits");
    revert *own = TR_NEW(revert);
    *own = (revert){building,
                    {.kind = TR_EDIT_REVERT,
                     .user = user,
                     .moderates = true,
                     .may_dig = true,
                     .spawn = building->spawn,
                     .since = (double)now.tv_sec + (double)now.tv_nsec / 1e9 - seconds},
                    asker};
    tr_store_edit(building->options.store, &own->edit, take_batch, own);
}
