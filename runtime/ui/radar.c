/* Finds the builds near a walker, and draws the radar. */
#include "ui/radar.h"

#include "scene/query.h"
#include "scene/transform.h"

/* Builds seldom move, and finding them costs as much as the world around is crowded. */
static const double SURVEY_PERIOD = 0.5;

enum { MOST_BLIPS = 300 };

void tr_radar_free(tr_radar *radar)
{
    free(radar->builds.items);
}

bool tr_radar_place(tr_vec3 offset, double heading, double *x, double *y)
{
    double sine = sin(tr_radians(heading)), cosine = cos(tr_radians(heading));
    double distance = hypot(offset.x, offset.z),
           radius = tr_max(sqrt(distance * TR_RADAR_RANGE), tr_max(distance, 1e-9));
    *x = (offset.z * sine - offset.x * cosine) / radius;
    *y = -(offset.x * sine + offset.z * cosine) / radius;
    return distance <= TR_RADAR_RANGE;
}

static int by_handle(const void *first, const void *second)
{
    tr_node a = *(const tr_node *)first, b = *(const tr_node *)second;
    return (a > b) - (a < b);
}

static void survey(tr_radar *radar, const tr_world *world, tr_vec3 centre, tr_user_id user)
{
    tr_region around = tr_region_from_box(tr_box_around(centre, tr_scale(TR_ONES, TR_RADAR_RANGE)));
    tr_nodes found = {0};
    tr_find_drawables(world, &around, &found);
    size_t count = 0;
    TR_EACH (drawable, found) {
        tr_node root = tr_node_owned_root(world, *drawable);
        if (root && tr_node_build(world, root))
            found.items[count++] = root;
    }
    if (count)
        qsort(found.items, count, sizeof *found.items, by_handle);
    radar->builds.count = 0;
    for (size_t i = 0; i < count; i += 1 + count / MOST_BLIPS) {
        tr_node build = found.items[i];
        if (!radar->builds.count || radar->builds.items[radar->builds.count - 1].node != build)
            TR_PUSH(radar->builds,
                    (tr_blip){build, tr_node_world_position(world, build), tr_node_owner(world, build) == user});
    }
    free(found.items);
}

typedef struct {
    tr_hud *hud;
    double x, y, radius, heading;
    tr_vec3 centre;
} dial;

static void draw_build(const dial *d, const tr_blip *blip)
{
    double x, y, side = round(0.3 * d->hud->em);
    if (tr_radar_place(tr_sub(blip->position, d->centre), d->heading, &x, &y))
        tr_panel_rounded_rectangle(
            &d->hud->panel, (tr_area){d->x + x * d->radius - side / 2, d->y + y * d->radius - side / 2, side, side}, 0,
            0, blip->is_own ? TR_ACCENT : tr_faded(TR_QUIET_INK, 0.8));
}

static void draw_person(const dial *d, const tr_person *person, tr_vec3 position)
{
    double x, y;
    bool is_near = tr_radar_place(tr_sub(position, d->centre), d->heading, &x, &y);
    tr_hud_dot(d->hud, d->x + x * d->radius, d->y + y * d->radius, (is_near ? 0.26 : 0.18) * d->hud->em,
               tr_faded(tr_color_of_user(person->id), person->away ? 0.45 : 1));
}

/* An arrowhead, of two strokes. */
static void draw_self(const dial *d)
{
    double em = d->hud->em;
    for (int side = -1; side <= 1; side += 2)
        tr_panel_rounded_rectangle(&d->hud->panel,
                                   (tr_area){d->x + (0.14 * side - 0.08) * em, d->y - 0.35 * em, 0.16 * em, 0.7 * em},
                                   0.08 * em, -28 * side, TR_INK);
}

void tr_radar_draw(tr_radar *radar, tr_hud *hud, tr_area area, const tr_visitor *visitor, double heading, double now)
{
    const tr_world *world = tr_visitor_world(visitor);
    const tr_visit *visit = tr_visitor_state(visitor);
    tr_node own = tr_visitor_avatar(visitor);
    double rim = area.width / 2;
    dial d = {hud, area.x + rim, area.y + rim, rim - 0.4 * hud->em, heading, tr_node_world_position(world, own)};
    if (now >= radar->surveyed_at + SURVEY_PERIOD) {
        survey(radar, world, d.centre, visit->user);
        radar->surveyed_at = now;
    }
    tr_hud_dot(hud, d.x, d.y, rim, tr_faded(TR_INK, 0.14));
    tr_hud_dot(hud, d.x, d.y, rim - hud->em / 8, tr_faded(TR_DARK_INK, 0.7));
    tr_hud_dot(hud, d.x, d.y, d.radius * 2 / 3, tr_faded(TR_INK, 0.06));
    tr_hud_dot(hud, d.x, d.y, d.radius / 3, tr_faded(TR_INK, 0.06));
    TR_EACH (blip, radar->builds)
        draw_build(&d, blip);
    TR_EACH (person, visit->people) {
        tr_node avatar = tr_visitor_node(visitor, person->avatar);
        if (avatar && avatar != own)
            draw_person(&d, person, tr_node_world_position(world, avatar));
    }
    draw_self(&d);
}
