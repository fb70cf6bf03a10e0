#include "base/clock.h"
#include "scene/transform.h"
#include "server/building/builder.h"

#include <unistd.h>

/* Requests outlive their user's place on the stage, since a script that starts afresh keeps its visitors. */
static const double GRACE_SECONDS = 10;
static const double LONGEST_WAIT = 10; /* for the builds around someone, before they are let in all the same */
static const double LONGEST_STEP = 5, FAR_JUMP = TR_CELL_SIDE;

tr_building *tr_building_create(const tr_building_options *options)
{
    tr_building *building = TR_NEW(tr_building);
    *building = (tr_building){.options = *options,
                              .models = {options->store, options->importer},
                              .placement = {&building->models},
                              .paging = {options->store, &building->placement}};
    return building;
}

tr_builder *tr_builder_find(const tr_building *building, tr_user_id id)
{
    return tr_table_find(&building->by_id, tr_hash_number(id));
}

tr_builder *tr_builder_of(tr_building *building, const tr_user *user)
{
    tr_builder *builder = tr_builder_find(building, user->id);
    if (!builder) {
        builder = TR_NEW(tr_builder);
        *builder = (tr_builder){.building = building, .id = user->id};
        tr_table_add(&building->by_id, &builder->link, tr_hash_number(user->id));
        TR_PUSH(building->builders, builder);
    }
    if (!builder->is_here) {
        builder->is_here = true;
        builder->is_ready = !tr_store_count(building->options.store).builds;
        builder->waiting_since = tr_real_seconds();
    }
    return builder;
}

static void see_off(tr_builder *builder)
{
    if (builder->is_here)
        builder->left_at = tr_real_seconds();
    builder->is_here = builder->has_worn = false;
    builder->dressed = TR_WORLD;
    tr_interest_area_close(&builder->building->paging, &builder->lookout);
}

static void free_builder(tr_builder *builder)
{
    tr_table_remove(&builder->building->by_id, &builder->link);
    tr_stored_model_release(builder->outfit);
    tr_stored_model_release(builder->latest_model);
    free(builder->requests.items);
    free(builder);
}

void tr_building_destroy(tr_building *building)
{
    building->closing = true;
    tr_building_attach(building, NULL);
    tr_store_flush(building->options.store);
    TR_EACH (builder, building->builders) {
        tr_builder_drop_requests(*builder, NULL);
        free_builder(*builder);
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
        see_off(*builder);
}

void tr_building_forget(tr_building *building, tr_user *user)
{
    tr_builder *builder = tr_builder_find(building, user->id);
    if (builder)
        see_off(builder);
}

void tr_building_send(tr_building *building, tr_user_id user, tr_buffer *message)
{
    tr_json_close(message, '}');
    if (!building->closing)
        building->options.send(building->options.context, user, message);
    free(message->items);
}

void tr_building_notify(tr_building *building, tr_user_id user, const char *text)
{
    tr_buffer message = tr_json_begin("chat");
    tr_json_put_text(&message, "kind", "notice");
    tr_json_put_text(&message, "text", text);
    tr_building_send(building, user, &message);
}

tr_vec3 tr_builder_place(const tr_stage *stage, const tr_user *user)
{
    tr_node eye = tr_node_exists(stage->world, user->avatar) ? user->avatar : tr_user_camera(stage, user);
    tr_vec3 place = eye ? tr_node_world_position(stage->world, eye) : TR_ZERO;
    return tr_finite(place) && tr_largest(tr_abs(place)) <= TR_MAX_DISTANCE ? place : TR_ZERO;
}

static double sight_of(const tr_stage *stage)
{
    return stage->rules.sight > 0 ? tr_min(stage->rules.sight, 2000) : 200;
}

static void follow(tr_builder *builder, tr_user *user)
{
    tr_building *building = builder->building;
    tr_vec3 place = tr_builder_place(building->stage, user);
    double gone = builder->lookout.cells.count ? tr_distance(place, builder->place) : INFINITY;
    if (user->avatar && isfinite(gone) && gone > FAR_JUMP && builder->is_ready) {
        builder->is_ready = false;
        builder->waiting_since = tr_real_seconds();
    }
    builder->place = place;
    tr_interest_area_move(&building->paging, &builder->lookout, place, sight_of(building->stage));
    if (gone > 0 || !builder->is_ready)
        tr_builder_tread(builder, user, gone < LONGEST_STEP && builder->is_ready);
    builder->is_ready = builder->is_ready || tr_interest_area_is_served(&builder->lookout) ||
                        tr_real_seconds() > builder->waiting_since + LONGEST_WAIT;
}

/* A world without builds has no cells to tend. */
static void follow_everyone(tr_building *building)
{
    bool has_builds = tr_store_count(building->options.store).builds;
    TR_EACH (user, building->stage->users) {
        tr_builder *builder = tr_builder_of(building, *user);
        if (has_builds || builder->lookout.cells.count)
            follow(builder, *user);
        else
            builder->is_ready = true;
        tr_builder_dress(builder, *user);
    }
}

void tr_building_show(tr_building *building, const tr_stored_builds *changes)
{
    if (changes->count && building->stage && !building->paging.by_square.count)
        follow_everyone(building);
    TR_EACH (change, *changes)
        tr_paging_apply(&building->paging, change);
}

static bool has_gone(tr_builder *builder, double now)
{
    if (builder->is_here || now < builder->left_at + GRACE_SECONDS)
        return false;
    tr_builder_drop_requests(builder, NULL);
    return !builder->requests.count && builder->outfit_state != TR_OUTFIT_BEING_READ;
}

/* They take turns at being first, so that nobody can keep the proxy to themselves. */
static void advance_builders(tr_building *building)
{
    double now = tr_real_seconds();
    size_t count = building->builders.count, kept = 0;
    building->first_turn++;
    for (size_t i = 0; i < count; i++)
        tr_builder_advance(building->builders.items[(building->first_turn + i) % count], now);
    TR_EACH (builder, building->builders)
        if (has_gone(*builder, now))
            free_builder(*builder);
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
    follow_everyone(building);
    tr_paging_update(&building->paging);
}

static bool is_behind(const tr_building *building)
{
    TR_EACH (builder, building->builders)
        if (!tr_interest_area_is_served(&(*builder)->lookout))
            return true;
    return !tr_interest_area_is_served(&building->paging.camera);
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

bool tr_building_is_ready_for(const tr_building *building, const tr_user *user)
{
    const tr_builder *builder = tr_builder_find(building, user->id);
    if (!tr_store_count(building->options.store).builds)
        return true;
    if (!builder || !builder->is_here || !builder->is_ready)
        return false;
    /* They may have been moved since the last update. */
    return !user->avatar || !builder->lookout.cells.count ||
           tr_distance(tr_builder_place(building->stage, user), builder->place) <= FAR_JUMP;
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
