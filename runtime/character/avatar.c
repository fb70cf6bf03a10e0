#include "character/avatar.h"

#include "scene/components/name.h"
#include "scene/node.h"
#include "scene/query.h"
#include "scene/transform.h"

/* A model that is wider or longer than this at a person's height is made smaller. */
static const double WIDEST = 2;

tr_node tr_avatar_create(tr_world *world, int look, tr_error *err)
{
    tr_node avatar = tr_node_create(world, TR_GROUP, NULL, err);
    if (avatar)
        tr_node_set_body_look(world, avatar, look >= 1 && look <= TR_LOOK_COUNT ? look : 1);
    return avatar;
}

static bool set_on_its_feet(tr_world *world, tr_node model, tr_error *err)
{
    tr_box box = tr_node_bounds(world, model);
    tr_vec3 size = tr_sub(box.max, box.min), centre = tr_box_centre(box);
    double share = tr_max(size.y / TR_BODY_BOX.max.y, tr_max(size.x, size.z) / WIDEST);
    if (!tr_finite(size) || !(share > 1 / TR_MAX_SCALE))
        return tr_fail(err, TR_VALUE, "that model has no size, so it cannot be worn");
    tr_node_set_scale(world, model, tr_scale(TR_ONES, 1 / share));
    tr_node_set_position(world, model, tr_scale((tr_vec3){centre.x, box.min.y, centre.z}, -1 / share));
    return true;
}

bool tr_avatar_wear(tr_world *world, tr_node avatar, tr_model *model, tr_error *err)
{
    tr_node worn = model ? tr_node_from_model(world, model, NULL, err) : TR_WORLD;
    if (model && !worn)
        return false;
    if (worn && !set_on_its_feet(world, worn, err)) {
        tr_node_delete(world, worn);
        return false;
    }
    tr_node old = tr_find_part(world, avatar, TR_WORN_MODEL);
    if (old && old == tr_world_first_camera(world))
        tr_node_place(world, old, avatar, NULL);
    else if (old)
        tr_node_delete(world, old);
    if (worn)
        tr_node_place(world, worn, avatar, TR_WORN_MODEL);
    return true;
}
