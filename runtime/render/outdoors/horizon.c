/* Horizon occlusion culling. */
#include "render/outdoors/horizon.h"

/* The first band ends here, and each doubling of distance has this many. */
static const double FIRST_BAND = 16, BANDS_TO_DOUBLE = 3;

/* A box on the map, as seen from the eye. Bearings count the horizon's columns, and may be past one turn. */
typedef struct {
    double nearest, farthest, left, right;
} outline;

/* From 0 to 4 in a turn. It rises with the angle, and is cheaper. */
static double quarter_turns(double x, double z)
{
    double share = z / (fabs(x) + fabs(z));
    return x < 0 ? 2 - share : z < 0 ? 4 + share : share;
}

/* False for one that is over or under the eye. */
static bool find_outline(tr_box box, outline *found)
{
    double x = tr_clamp(0, box.min.x, box.max.x), z = tr_clamp(0, box.min.z, box.max.z);
    double far_x = tr_max(-box.min.x, box.max.x), far_z = tr_max(-box.min.z, box.max.z);
    *found = (outline){sqrt(x * x + z * z), sqrt(far_x * far_x + far_z * far_z), INFINITY, -INFINITY};
    if (!(found->nearest > 1 && isfinite(found->farthest)))
        return false;
    for (int corner = 0; corner < 4; corner++) {
        double turns = quarter_turns(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.z : box.min.z);
        double bearing = (box.min.x > 0 && turns < 2 ? turns + 4 : turns) * TR_HORIZON_BEARINGS / 4;
        found->left = tr_min(found->left, bearing);
        found->right = tr_max(found->right, bearing);
    }
    return true;
}

static double band_at(double distance)
{
    return BANDS_TO_DOUBLE * log2(distance / FIRST_BAND);
}

void tr_horizon_clear(tr_horizon *horizon)
{
    for (int band = 0; band < TR_HORIZON_BANDS; band++)
        for (int column = 0; column < TR_HORIZON_BEARINGS; column++)
            horizon->slopes[band][column] = -INFINITY;
}

static void lift(float *slope, float least)
{
    *slope = *slope < least ? least : *slope;
}

void tr_horizon_add(tr_horizon *horizon, tr_box ground)
{
    outline seen;
    if (!find_outline(ground, &seen))
        return;
    int band = (int)tr_max(ceil(band_at(seen.farthest)), 0);
    if (band >= TR_HORIZON_BANDS)
        return;
    float slope = (float)(ground.min.y / (ground.min.y > 0 ? seen.farthest : seen.nearest));
    for (int column = (int)ceil(seen.left); column < (int)seen.right; column++)
        lift(&horizon->slopes[band][column % TR_HORIZON_BEARINGS], slope);
}

void tr_horizon_close(tr_horizon *horizon)
{
    for (int band = 1; band < TR_HORIZON_BANDS; band++)
        for (int column = 0; column < TR_HORIZON_BEARINGS; column++)
            lift(&horizon->slopes[band][column], horizon->slopes[band - 1][column]);
}

bool tr_horizon_hides(const tr_horizon *horizon, tr_box box)
{
    outline seen;
    if (!horizon || !find_outline(box, &seen) || seen.nearest < FIRST_BAND)
        return false;
    int band = (int)tr_min(band_at(seen.nearest), TR_HORIZON_BANDS - 1);
    double slope = box.max.y / (box.max.y > 0 ? seen.nearest : seen.farthest);
    for (int column = (int)seen.left; column <= (int)seen.right; column++)
        if (slope >= horizon->slopes[band][column % TR_HORIZON_BEARINGS])
            return false;
    return true;
}
