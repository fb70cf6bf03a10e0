/* The overlays that belong with the picture, and so are drawn in a browser too, and the places of the others. */
#include "scene/node.h"
#include "ui/console_state.h"

/* In ems. */
static const double RADAR_SIDE = 7.5, CHAT_WIDTH = 27, LEAST_CHAT_WIDTH = 11, LEAST_TYPING_WIDTH = 17;
static const double LOG_HEIGHT = 14, LINE_HEIGHT = 2, CHAT_LINE_HEIGHT = 4, QUESTION_HEIGHT = 9, CHOICES_HEIGHT = 12;

/* The most of the screen's width and height that the radar takes, and the least of its size that is worth showing. */
static const double RADAR_SHARE = 0.22, LEAST_RADAR_SHARE = 0.6;

void tr_begin_overlays(tr_console *c, const tr_view *view, tr_area bounds, double gap)
{
    tr_screen_layout layout = tr_panel_layout(&c->hud.panel);
    tr_free_space_begin(&c->free_space, &layout, tr_visitor_world(c->visitor), bounds, gap);
    tr_draw_bubbles(&c->log, &c->hud, &c->free_space, c->visitor, view, tr_viewpoint_unseen(c->viewpoint, c->visitor),
                    c->now);
    tr_draw_crosshair(c);
    tr_focus_draw(c, view);
}

tr_area tr_draw_radar(tr_console *c, tr_extent caption)
{
    const tr_panel *panel = &c->hud.panel;
    double side = round(tr_min(RADAR_SIDE * c->hud.em, RADAR_SHARE * tr_min(panel->width, panel->height)));
    double least = LEAST_RADAR_SHARE * side;
    tr_place_request request = {TR_TOP_RIGHT,
                                {tr_max(side, caption.width), side + caption.height},
                                {tr_max(least, caption.width), least + caption.height}};
    tr_area area = tr_free_space_place(&c->free_space, TR_RADAR_PLACE, request, c->now);
    side = tr_min(area.width, area.height - caption.height);
    if (side <= 0)
        return (tr_area){0};
    tr_radar_draw(&c->radar, &c->hud, (tr_area){area.x + round((area.width - side) / 2), area.y, side, side},
                  c->visitor, c->viewpoint->yaw, c->now);
    return (tr_area){area.x, area.y + side, area.width, caption.height};
}

tr_area tr_place_notice(tr_console *c, tr_extent size)
{
    return tr_free_space_place(&c->free_space, TR_NOTICE_PLACE, (tr_place_request){TR_TOP, size, size, true}, c->now);
}

tr_area tr_place_conversation(tr_console *c, double em, bool is_chatting)
{
    bool asks = tr_console_question(c) || c->typing == TR_TYPING_DETAIL;
    double question = !asks                                                 ? 0
                      : tr_console_question(c) && c->question.choices.count ? CHOICES_HEIGHT
                                                                            : QUESTION_HEIGHT;
    tr_place_request request = {
        TR_BOTTOM_LEFT, {CHAT_WIDTH * em, LOG_HEIGHT * em}, {LEAST_CHAT_WIDTH * em, LINE_HEIGHT * em}};
    if (asks || is_chatting)
        request = (tr_place_request){asks ? TR_BOTTOM : TR_BOTTOM_LEFT,
                                     {CHAT_WIDTH * em, (asks ? 1 : 0.7) * c->free_space.bounds.height},
                                     {LEAST_TYPING_WIDTH * em, (question + is_chatting * CHAT_LINE_HEIGHT) * em},
                                     true};
    return tr_free_space_place(&c->free_space, TR_CONVERSATION_PLACE, request, c->now);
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
