#include "land/earthworks.h"

#include "base/vector.h"

#include <string.h>

/* The share of its radius within which a flattening is level. */
static const double LEVEL_SHARE = 0.6;

struct tr_earthworks {
    tr_earthwork_list all;
    uint64_t version;
};

tr_earthworks *tr_earthworks_create(void)
{
    return TR_NEW(tr_earthworks);
}

void tr_earthworks_destroy(tr_earthworks *earthworks)
{
    free(earthworks->all.items);
    free(earthworks);
}

void tr_earthworks_add(tr_earthworks *earthworks, const tr_earthwork *work)
{
    tr_earthworks_remove(earthworks, work->id);
    size_t place = earthworks->all.count;
    TR_PUSH(earthworks->all, *work);
    for (; place && earthworks->all.items[place - 1].id > work->id; place--)
        earthworks->all.items[place] = earthworks->all.items[place - 1];
    earthworks->all.items[place] = *work;
}

void tr_earthworks_remove(tr_earthworks *earthworks, uint64_t id)
{
    size_t kept = 0;
    TR_EACH (work, earthworks->all)
        if (work->id != id)
            earthworks->all.items[kept++] = *work;
    earthworks->all.count = kept;
    earthworks->version++;
}

void tr_earthworks_find(const tr_earthworks *earthworks, tr_tract area, tr_earthwork_list *found)
{
    TR_EACH (work, earthworks->all)
        if (work->x + work->radius >= area.min_x && work->x - work->radius <= area.max_x &&
            work->z + work->radius >= area.min_z && work->z - work->radius <= area.max_z)
            TR_PUSH(*found, *work);
}

uint64_t tr_earthworks_version(const tr_earthworks *earthworks)
{
    return earthworks->version;
}

/* 0 at the middle, and 1 at the rim. */
static double share_of_radius(const tr_earthwork *work, double x, double z)
{
    return sqrt((x - work->x) * (x - work->x) + (z - work->z) * (z - work->z)) / work->radius;
}

static double eased(double share)
{
    share = tr_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

double tr_earthworks_shape(const tr_earthwork_list *works, double x, double z, double height)
{
    TR_EACH (work, *works) {
        double inward = 1 - share_of_radius(work, x, z);
        if (work->kind == TR_RAISING)
            height += work->amount * eased(inward);
        else if (work->kind == TR_FLATTENING && inward > 0)
            height = work->amount + (height - work->amount) * (1 - eased(inward / (1 - LEVEL_SHARE)));
    }
    return height;
}

bool tr_earthworks_fell(const tr_earthwork_list *works, double x, double z)
{
    TR_EACH (work, *works)
        if (work->kind == TR_FELLING && share_of_radius(work, x, z) <= 1)
            return true;
    return false;
}
