/* Putting a user's own model on whichever avatar they have. */
#include "character/avatar.h"
#include "server/building/builder.h"
#include "stage/input_event.h"

void tr_builder_set_outfit(tr_builder *builder, const char *model)
{
    tr_stored_model *before = builder->outfit;
    builder->outfit = tr_stored_model_hold(&builder->building->models, model, NULL);
    if (builder->outfit != before)
        builder->dressed = TR_WORLD;
    tr_stored_model_release(before);
}

static void take_outfit(void *context, const tr_reading *reading)
{
    tr_builder *builder = context;
    builder->outfit_state = TR_OUTFIT_KNOWN;
    tr_builder_set_outfit(builder, reading->model);
}

static void look_up_outfit(tr_builder *builder)
{
    tr_store *store = builder->building->options.store;
    builder->outfit_state = tr_store_count(store).model_bytes ? TR_OUTFIT_BEING_READ : TR_OUTFIT_KNOWN;
    if (builder->outfit_state == TR_OUTFIT_BEING_READ)
        tr_store_read_outfit(store, builder->id, take_outfit, builder);
}

void tr_builder_dress(tr_builder *builder, const tr_user *user)
{
    tr_world *world = builder->building->stage->world;
    if (user->avatar == builder->dressed || !tr_node_exists(world, user->avatar))
        return;
    if (builder->outfit_state == TR_OUTFIT_UNKNOWN)
        look_up_outfit(builder);
    if (builder->outfit && !builder->outfit->is_settled)
        return;
    tr_error unused;
    if (builder->outfit || builder->has_worn) {
        tr_avatar_wear(world, user->avatar, builder->outfit ? builder->outfit->model : NULL, &unused);
        tr_stage_note(builder->building->stage, &(tr_input_event){TR_INPUT_EVENT_WEAR, user->id,
                                                                  .model = {.hash = tr_shown_hash(builder->outfit)}});
    }
    builder->has_worn = builder->outfit != NULL;
    builder->dressed = user->avatar;
}
