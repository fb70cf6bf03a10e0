#include "host/building.h"

struct tr_building {
    tr_building_options options;
    tr_stage *stage;
};

tr_building *tr_building_create(const tr_building_options *options)
{
    tr_building *building = TR_NEW(tr_building);
    building->options = *options;
    return building;
}

void tr_building_destroy(tr_building *building)
{
    free(building);
}

void tr_building_attach(tr_building *building, tr_stage *stage)
{
    building->stage = stage;
}

void tr_building_forget(tr_building *building, tr_user *user)
{
}

bool tr_building_request(tr_building *building, tr_user *user, const tr_json *message)
{
    return false;
}

void tr_building_click(tr_building *building, tr_user *user, tr_node piece)
{
}

void tr_building_update(tr_building *building)
{
}

bool tr_building_is_ready_for(const tr_building *building, const tr_user *user)
{
    return true;
}

tr_building_counts tr_building_count(const tr_building *building)
{
    return (tr_building_counts){.stored = tr_store_count(building->options.store).builds};
}
