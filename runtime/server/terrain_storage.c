/* Copies earthworks between a stage and the store. */
#include "server/terrain_storage.h"

#include "scene/outdoors/earthworks.h"
#include "scene/outdoors/outdoors.h"
#include "server/store/earthworks.h"

#include <stdio.h>

/* Someone who is editing a script, with no data file, expects each save to start on the same land. */
static bool keeps_new_ones(const tr_host *host)
{
    return !host->options.alone || tr_store_has_file(host->options.store);
}

/* In seconds. A run that a click began may dig for ever, and must not bury the rest of that user's history. */
static const double LONGEST_ANSWER = 10;

void tr_host_keep_earthwork(void *context, uint64_t id, const tr_earthwork *work, tr_user_id user, double asked)
{
    tr_host *host = context;
    tr_store *store = host->options.store;
    bool is_their_edit = user && host->stage->rules.walked && host->stage->time < asked + LONGEST_ANSWER;
    if (is_their_edit)
        tr_store_credit_earthwork(store, id, work, user, (uint64_t)(asked * 1000));
    if (work ? keeps_new_ones(host) || is_their_edit : tr_earthworks_get(tr_store_earthworks(store), id) != NULL)
        tr_store_keep_earthwork(store, id, work);
}

/* The stored ones in `all` that are not in `but`. The caller frees the list. */
static tr_earthwork_list difference(const tr_earthworks *all, const tr_earthworks *but)
{
    tr_earthwork_list list = {0};
    size_t kept = 0;
    tr_earthworks_list(all, &list);
    TR_EACH (work, list)
        if (tr_earthwork_is_stored(work->id) && !tr_earthworks_get(but, work->id))
            list.items[kept++] = *work;
    list.count = kept;
    return list;
}

void tr_host_load_earthworks(tr_host *host, tr_stage *stage)
{
    const tr_earthworks *stored = tr_store_earthworks(host->options.store), *shown = tr_world_earthworks(stage->world);
    tr_earthwork_list extra = difference(shown, stored), missing = difference(stored, shown);
    TR_EACH (work, extra)
        tr_stage_set_earthwork(stage, work->id, NULL);
    TR_EACH (work, missing)
        tr_stage_set_earthwork(stage, work->id, work);
    free(extra.items);
    free(missing.items);
    host->loaded.next_id = tr_earthworks_next_id(stored, true);
    host->loaded.version = tr_earthworks_version(stored);
    if (host->loaded.next_id > tr_earthworks_next_id(shown, true))
        tr_stage_set_earthwork(stage, host->loaded.next_id - 1, NULL);
}

/* The old script's last words may have taken the ids that the new one used meanwhile. */
static void keep_staged(tr_host *host, tr_stage *stage, tr_earthwork work, bool renumbers)
{
    if (renumbers) {
        tr_stage_set_earthwork(stage, work.id, NULL);
        work.id = tr_store_reserve_earthwork(host->options.store,
                                             tr_earthworks_next_id(tr_world_earthworks(stage->world), true));
    }
    tr_host_keep_earthwork(host, work.id, &work, 0, 0);
}

void tr_host_adopt_earthworks(tr_host *host, tr_stage *stage)
{
    const tr_earthworks *stored = tr_store_earthworks(host->options.store), *shown = tr_world_earthworks(stage->world);
    bool is_outdated = tr_earthworks_version(stored) != host->loaded.version ||
                       tr_earthworks_next_id(stored, true) != host->loaded.next_id;
    tr_earthwork_list removed = difference(stored, shown), all = {0};
    tr_earthworks_list(shown, &all);
    TR_EACH (work, removed)
        if (work->id < host->loaded.next_id)
            tr_host_keep_earthwork(host, work->id, NULL, 0, 0);
    TR_EACH (work, all)
        if (work->id >= host->loaded.next_id)
            keep_staged(host, stage, *work, is_outdated);
    free(removed.items);
    free(all.items);
    if (is_outdated)
        tr_host_load_earthworks(host, stage);
}

void tr_host_pin_generator(tr_host *host)
{
    tr_land land = tr_world_land(host->stage->world);
    if (land.source != TR_PROCEDURAL_LAND)
        return;
    char text[16];
    int size = snprintf(text, sizeof text, "%d", (int)land.terrain.generator);
    tr_store_put(host->options.store, TR_VARIABLE, TR_PINNED_GENERATOR, text, (size_t)size);
}
