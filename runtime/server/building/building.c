#include "server/building/building.h"

#include "base/clock.h"
#include "server/building/presence.h"
#include "server/building/queue.h"

#include <unistd.h>

/* Requests outlive their user's place on the stage, since a script that starts afresh keeps its visitors. */
static const double GRACE_SECONDS = 10;
tr_building *tr_building_create(const tr_building_options *options)
{
    tr_building *building = TR_NEW(tr_building);
    *building = (tr_building){.options = *options,
                              .models = {options->store, options->importer},
                              .placement = {&building->models},
                              .paging = {options->store, &building->placement}};
    return building;
}

void tr_building_destroy(tr_building *building)
{
    building->closing = true;
    tr_building_attach(building, NULL);
    tr_store_flush(building->options.store);
    TR_EACH (builder, building->builders) {
        tr_queue_drop(*builder, NULL);
        tr_builder_free(*builder);
    }
    tr_paging_free(&building->paging);
    tr_placement_free(&building->placement);
    tr_stored_models_free(&building->models);
    tr_table_free(&building->by_id);
    free(building->builders.items);
    free(building->fetches.items);
    free(building->underfoot.items);
    free(building);
}

void tr_building_attach(tr_building *building, tr_stage *stage)
{
    building->stage = stage;
    tr_placement_attach(&building->placement, stage);
    TR_EACH (builder, building->builders)
        tr_builder_leave(*builder);
}

void tr_building_forget(tr_building *building, tr_user *user)
{
    tr_builder *builder = tr_builder_find(building, user->id);
    if (builder)
        tr_builder_leave(builder);
}

static bool has_gone(tr_builder *builder, double now)
{
    if (builder->is_here || now < builder->left_at + GRACE_SECONDS)
        return false;
    tr_queue_drop(builder, NULL);
    return !builder->requests.count && builder->outfit_state != TR_OUTFIT_BEING_READ;
}

/* They take turns at being first, so that nobody can keep the proxy to themselves. */
static void advance_builders(tr_building *building)
{
    double now = tr_real_seconds();
    size_t count = building->builders.count, kept = 0;
    building->first_turn++;
    for (size_t i = 0; i < count; i++)
        tr_queue_advance(building->builders.items[(building->first_turn + i) % count], now);
    TR_EACH (builder, building->builders)
        if (has_gone(*builder, now))
            tr_builder_free(*builder);
        else
            building->builders.items[kept++] = *builder;
    building->builders.count = kept;
}

void tr_building_update(tr_building *building)
{
    advance_builders(building);
    tr_stored_models_update(&building->models);
    tr_placement_update(&building->placement);
    if (!building->stage)
        return;
    building->spawn = building->stage->rules.walk.spawn;
    tr_presence_update(building);
    tr_paging_update(&building->paging);
}

static bool is_behind(const tr_building *building)
{
    TR_EACH (builder, building->builders)
        if (!tr_interest_area_is_loaded(&(*builder)->area))
            return true;
    return !tr_interest_area_is_loaded(&building->paging.camera);
}

void tr_building_catch_up(tr_building *building)
{
    tr_store *store = building->options.store;
    for (tr_building_update(building); is_behind(building) && !tr_store_trouble(store); tr_building_update(building)) {
        tr_store_flush(store);
        if (building->models.unsettled.count)
            usleep(1000);
    }
}

void tr_building_show_around(tr_building *building, tr_vec3 eye, double distance)
{
    if (tr_paging_move_camera(&building->paging, eye, distance))
        tr_building_catch_up(building);
}

const tr_placement *tr_building_placement(const tr_building *building)
{
    return &building->placement;
}

tr_building_counts tr_building_count(const tr_building *building)
{
    tr_store_totals totals = tr_store_count(building->options.store);
    return (tr_building_counts){.stored = totals.builds,
                                .present = building->placement.all.count,
                                .edits = building->edits,
                                .refusals = building->refusals,
                                .model_bytes = totals.model_bytes};
}
