/* Adds and removes earthworks, and notes each change in the journal. */
#include "scene/outdoors/earthworks.h"

#include "scene/outdoors/outdoors.h"
#include "scene/record.h"

const tr_earthworks *tr_world_earthworks(const tr_world *world)
{
    return world->earthworks;
}

void tr_world_set_earthwork(tr_world *world, uint64_t id, const tr_earthwork *work)
{
    if (work || tr_earthworks_get(world->earthworks, id)) {
        TR_PUSH(world->changed_earthworks, id);
        tr_journal_note(world, TR_WORLD, TR_EARTHWORKS_CHANGED);
    }
    if (work)
        tr_earthworks_add(world->earthworks, work);
    else
        tr_earthworks_remove(world->earthworks, id);
}

void tr_world_copy_earthwork(tr_world *world, tr_earthwork work)
{
    enum { LENIENCE = 2 }; /* it may hear of a new one before it hears what made room for that */
    tr_error no_room;
    if (work.radius == 0)
        tr_world_set_earthwork(world, work.id, NULL);
    else if (tr_earthworks_check_room(world->earthworks, &work, LENIENCE, &no_room))
        tr_world_set_earthwork(world, work.id, &work);
}

void tr_world_remove_earthworks(tr_world *world, bool stored)
{
    tr_earthwork_list all = {0};
    if (tr_earthworks_count(world->earthworks, stored))
        tr_earthworks_list(world->earthworks, &all);
    TR_EACH (work, all)
        if (tr_earthwork_is_stored(work->id) == stored)
            tr_world_set_earthwork(world, work->id, NULL);
    free(all.items);
}

const tr_earthwork_ids *tr_journal_earthworks(const tr_world *world)
{
    return &world->changed_earthworks;
}

double tr_world_height_to_flatten(const tr_world *world, double x, double z, bool stored)
{
    tr_land land = tr_world_land(world);
    tr_earthwork_list works = {0};
    tr_earthworks_find(world->earthworks, (tr_map_rect){x, z, x, z}, &works);
    while (!stored && works.count && tr_earthwork_is_stored(works.items[works.count - 1].id))
        works.count--;
    double height = tr_earthworks_shape(&works, x, z, tr_land_base_height(&land, x, z));
    free(works.items);
    return height;
}
