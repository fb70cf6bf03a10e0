#include "server/building/builder.h"

#include "base/clock.h"
#include "scene/transform.h"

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

void tr_builder_leave(tr_builder *builder)
{
    if (builder->is_here)
        builder->left_at = tr_real_seconds();
    builder->is_here = builder->has_worn = false;
    builder->dressed = TR_WORLD;
    tr_interest_area_close(&builder->building->paging, &builder->area);
}

void tr_builder_free(tr_builder *builder)
{
    tr_table_remove(&builder->building->by_id, &builder->link);
    tr_stored_model_release(builder->outfit);
    tr_stored_model_release(builder->latest_model);
    free(builder->requests.items);
    free(builder);
}

tr_vec3 tr_builder_place(const tr_stage *stage, const tr_user *user)
{
    tr_node eye = tr_node_exists(stage->world, user->avatar) ? user->avatar : tr_user_camera(stage, user);
    tr_vec3 place = eye ? tr_node_world_position(stage->world, eye) : TR_ZERO;
    return tr_finite(place) && tr_largest(tr_abs(place)) <= TR_MAX_DISTANCE ? place : TR_ZERO;
}

void tr_building_send(tr_building *building, tr_user_id user, const tr_message *message)
{
    if (building->closing)
        return;
    tr_buffer text = tr_message_write(message);
    building->options.send(building->options.context, user, &text);
    free(text.items);
}

void tr_building_notify(tr_building *building, tr_user_id user, const char *text)
{
    tr_building_send(building, user, &(tr_message){TR_MESSAGE_CHAT, .chat = {.kind = "notice", .text = text}});
}
