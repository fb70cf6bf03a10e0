/* What teleports and links do. */
#include "scene/query.h"
#include "scene/transform.h"
#include "server/building/builder.h"
#include "stage/input_event.h"

static const double TOUCHING = 0.15, LONGEST_FALL = 1000;

static void act(tr_building *building, tr_user *user, const tr_placed *placed)
{
    tr_world *world = building->stage->world;
    tr_json holder = {0};
    tr_build_spec spec;
    tr_spec_unpack(placed->spec, &holder, &spec);
    if (spec.given & TR_BUILD_TARGET && tr_node_exists(world, user->avatar)) {
        tr_node_set_world_position(world, user->avatar, spec.target);
        tr_stage_note_place(building->stage, user);
        tr_builder_tread(tr_builder_of(building, user), user, false);
    }
    if (spec.given & TR_BUILD_URL) {
        tr_buffer message = tr_json_begin("link");
        tr_json_put_text(&message, "url", spec.url);
        tr_building_send(building, user->id, &message);
    }
    tr_json_free(&holder);
}

void tr_building_click(tr_building *building, tr_user *user, tr_node piece)
{
    const tr_placed *placed = building->stage && tr_node_exists(building->stage->world, piece)
                                  ? tr_placement_of_drawable(&building->placement, piece)
                                  : NULL;
    if (placed)
        act(building, user, placed);
}

static const tr_placed *teleport_under(tr_building *building, tr_vec3 feet, double depth)
{
    const tr_placed *found = NULL;
    tr_region region =
        tr_region_from_box((tr_box){{feet.x, feet.y - depth, feet.z}, {feet.x, feet.y + TOUCHING, feet.z}});
    building->underfoot.count = 0;
    tr_find_drawables(building->stage->world, &region, &building->underfoot);
    TR_EACH (piece, building->underfoot) {
        const tr_placed *placed = tr_placement_of_drawable(&building->placement, *piece);
        if (placed && placed->is_teleport && (!found || placed->id < found->id))
            found = placed;
    }
    return found;
}

/* A pad does nothing to someone who was put on or over it, so two that lead to each other hold nobody. */
void tr_builder_tread(tr_builder *builder, tr_user *user, bool walked)
{
    tr_building *building = builder->building;
    if (!tr_node_exists(building->stage->world, user->avatar))
        return;
    tr_vec3 feet = tr_builder_place(building->stage, user);
    bool is_spared = !walked || builder->is_over_pad;
    const tr_placed *pad = teleport_under(building, feet, is_spared ? LONGEST_FALL : TOUCHING);
    builder->is_over_pad = is_spared && pad;
    if (pad && !is_spared)
        act(building, user, pad);
}
