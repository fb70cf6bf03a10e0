#include "server/building/presence.h"

#include "base/clock.h"
#include "character/avatar.h"
#include "scene/query.h"
#include "scene/transform.h"
#include "stage/input_event.h"

static const double LONGEST_WAIT = 10; /* for the builds around someone, before they are let in all the same */
static const double LONGEST_STEP = 5, FAR_JUMP = TR_CELL_SIDE;
static const double TOUCHING = 0.15, LONGEST_FALL = 1000;

static void check_teleports(tr_builder *builder, tr_user *user, bool walked);

/* Does what a teleport or a link is for. */
static void activate(tr_building *building, tr_user *user, const tr_placed *placed)
{
    tr_world *world = building->stage->world;
    tr_json holder = {0};
    tr_build_spec spec;
    tr_spec_unpack(placed->spec, &holder, &spec);
    if (spec.given & TR_BUILD_TARGET && tr_node_exists(world, user->avatar)) {
        tr_node_set_world_position(world, user->avatar, spec.target);
        tr_stage_note_place(building->stage, user);
        check_teleports(tr_builder_of(building, user), user, false);
    }
    if (spec.given & TR_BUILD_URL)
        tr_building_send(building, user->id, &(tr_message){TR_MESSAGE_LINK, .link = {.url = spec.url}});
    tr_json_free(&holder);
}

void tr_building_click(tr_building *building, tr_user *user, tr_node drawable)
{
    const tr_placed *placed = building->stage && tr_node_exists(building->stage->world, drawable)
                                  ? tr_placement_of_drawable(&building->placement, drawable)
                                  : NULL;
    if (placed)
        activate(building, user, placed);
}

static const tr_placed *teleport_under(tr_building *building, tr_vec3 feet, double depth)
{
    const tr_placed *found = NULL;
    tr_region region =
        tr_region_from_box((tr_box){{feet.x, feet.y - depth, feet.z}, {feet.x, feet.y + TOUCHING, feet.z}});
    building->underfoot.count = 0;
    tr_find_drawables(building->stage->world, &region, &building->underfoot);
    TR_EACH (drawable, building->underfoot) {
        const tr_placed *placed = tr_placement_of_drawable(&building->placement, *drawable);
        if (placed && placed->is_teleport && (!found || placed->id < found->id))
            found = placed;
    }
    return found;
}

/* A pad does nothing to someone who was put on or over it, so two that lead to each other hold nobody.
 * `walked` is false for someone who was put there. */
static void check_teleports(tr_builder *builder, tr_user *user, bool walked)
{
    tr_building *building = builder->building;
    if (!tr_node_exists(building->stage->world, user->avatar))
        return;
    tr_vec3 feet = tr_builder_place(building->stage, user);
    bool is_spared = !walked || builder->is_over_pad;
    const tr_placed *pad = teleport_under(building, feet, is_spared ? LONGEST_FALL : TOUCHING);
    builder->is_over_pad = is_spared && pad;
    if (pad && !is_spared)
        activate(building, user, pad);
}

static void set_outfit(tr_builder *builder, const char *model)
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
    set_outfit(builder, reading->model);
}

static void look_up_outfit(tr_builder *builder)
{
    tr_store *store = builder->building->options.store;
    builder->outfit_state = tr_store_count(store).model_bytes ? TR_OUTFIT_BEING_READ : TR_OUTFIT_KNOWN;
    if (builder->outfit_state == TR_OUTFIT_BEING_READ)
        tr_store_read_outfit(store, builder->id, take_outfit, builder);
}

/* Puts their own model on whichever avatar they have. */
static void dress(tr_builder *builder, const tr_user *user)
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

static double sight_of(const tr_stage *stage)
{
    return stage->rules.sight > 0 ? tr_min(stage->rules.sight, 2000) : 200;
}

static void follow(tr_builder *builder, tr_user *user)
{
    tr_building *building = builder->building;
    tr_vec3 place = tr_builder_place(building->stage, user);
    double gone = builder->area.cells.count ? tr_distance(place, builder->place) : INFINITY;
    if (user->avatar && isfinite(gone) && gone > FAR_JUMP && builder->is_ready) {
        builder->is_ready = false;
        builder->waiting_since = tr_real_seconds();
    }
    builder->place = place;
    tr_interest_area_move(&building->paging, &builder->area, place, sight_of(building->stage));
    if (gone > 0 || !builder->is_ready)
        check_teleports(builder, user, gone < LONGEST_STEP && builder->is_ready);
    builder->is_ready = builder->is_ready || tr_interest_area_is_loaded(&builder->area) ||
                        tr_real_seconds() > builder->waiting_since + LONGEST_WAIT;
}

/* A world without builds has no cells to load. */
void tr_presence_update(tr_building *building)
{
    bool has_builds = tr_store_count(building->options.store).builds;
    TR_EACH (user, building->stage->users) {
        tr_builder *builder = tr_builder_of(building, *user);
        if (has_builds || builder->area.cells.count)
            follow(builder, *user);
        else
            builder->is_ready = true;
        dress(builder, *user);
    }
}

bool tr_building_is_ready_for(const tr_building *building, const tr_user *user)
{
    const tr_builder *builder = tr_builder_find(building, user->id);
    if (!tr_store_count(building->options.store).builds)
        return true;
    if (!builder || !builder->is_here || !builder->is_ready)
        return false;
    /* They may have been moved since the last update. */
    return !user->avatar || !builder->area.cells.count ||
           tr_distance(tr_builder_place(building->stage, user), builder->place) <= FAR_JUMP;
}

void tr_presence_show_outcome(tr_building *building, tr_user_id user, const tr_outcome *outcome)
{
    tr_builder *builder = tr_builder_find(building, user);
    if (builder && outcome->changes_outfit)
        set_outfit(builder, outcome->model);
    /* Nobody holds any cells before a world's first build. */
    if (outcome->changes.count && building->stage && !building->paging.by_square.count)
        tr_presence_update(building);
    TR_EACH (change, outcome->changes)
        tr_paging_apply(&building->paging, change);
    for (size_t i = 0; building->stage && i < outcome->earthworks.count; i++) {
        const tr_earthwork *change = &outcome->earthworks.items[i];
        tr_stage_set_earthwork(building->stage, change->id, change->radius > 0 ? change : NULL);
    }
}
