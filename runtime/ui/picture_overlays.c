/* The overlays that belong with the picture, and so are drawn in a browser too. */
#include "scene/node.h"
#include "ui/console_state.h"

/* In ems. */
static const double RADAR_SIDE = 7.5;

tr_area tr_radar_corner(const tr_hud *hud)
{
    double side = round(tr_min(RADAR_SIDE * hud->em, 0.3 * hud->panel.height));
    return (tr_area){hud->panel.width - hud->margin - side, hud->margin, side, side};
}

void tr_draw_owner(tr_console *c)
{
    const tr_world *world = tr_visitor_world(c->visitor);
    if (!c->build_tool.is_active || !tr_node_exists(world, c->pointed_build) ||
        c->pointed_build == c->build_tool.original)
        return;
    tr_user_id id = tr_node_owner(world, c->pointed_build);
    const tr_person *owner = tr_visitor_person(c->visitor, id);
    char *name = tr_isolated(id == tr_console_visit(c)->user ? "you" : owner ? owner->name : "someone who is not here");
    char *text = tr_format("Built by %s%s", name,
                           !tr_may_change_build(c->visitor, c->pointed_build) ? ""
                           : c->build_tool.is_picking                         ? " · click to change"
                                                                              : " · right-click to change");
    tr_hud_tag(&c->hud, c->pointer.x, c->pointer.y + 1.4 * c->hud.em, text, TR_INK, 1);
    free(name);
    free(text);
}
