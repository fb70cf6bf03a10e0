/* Lays out the console's overlays in a window. */
#include "ui/window/layout.h"

#include "ui/window/cards.h"

#include <stdio.h>

/* In ems. */
static const double CHAT_WIDTH = 27;

static void draw_corner(tr_console *c)
{
    tr_hud *hud = &c->hud;
    const tr_visit *visit = tr_console_visit(c);
    tr_area radar = tr_radar_corner(hud);
    double side = radar.width;
    /* With no radar it keeps to the foot, since scripts put their scores at the top. */
    double y = hud->panel.height - hud->margin - 2 * hud->em;
    if (tr_visitor_avatar(c->visitor)) {
        tr_radar_draw(&c->radar, hud, radar, c->visitor, c->viewpoint->yaw, c->now);
        y = radar.y + side + 0.4 * hud->em;
    }
    char text[64] = "F1 help";
    if (c->is_hosted && visit->presence == TR_PRESENT)
        snprintf(text, sizeof text, "%zu here · F1 help", visit->people.count);
    TR_PUSH(hud->buttons, (tr_button){tr_hud_tag(hud, radar.x + side / 2, y, text, TR_QUIET_INK, 1), "help"});
}

static void draw_status(tr_console *c, double left)
{
    tr_hud *hud = &c->hud;
    const tr_visit *visit = tr_console_visit(c);
    bool has_outcome = c->now < c->outcome_until;
    const char *text = NULL;
    tr_color ink = TR_INK;
    char reconnecting[64] = "Reconnecting…";
    if (tr_visitor_pending(c->visitor))
        snprintf(reconnecting, sizeof reconnecting, "Reconnecting… Edits not yet saved: %zu",
                 tr_visitor_pending(c->visitor));
    if (visit->presence == TR_CONNECTING || visit->presence == TR_ARRIVING) {
        text = visit->presence == TR_ARRIVING ? "Arriving…" : c->has_been_present ? reconnecting : "Connecting…";
        ink = TR_ACCENT;
    } else if (has_outcome && c->has_failed) {
        text = c->outcome;
        ink = TR_BAD;
    } else if (tr_visitor_pending(c->visitor)) {
        text = "Saving…";
    } else if (has_outcome) {
        text = c->outcome;
        ink = TR_GOOD;
    }
    if (text)
        tr_hud_tag(hud, (left + hud->panel.width) / 2, hud->margin, text, ink, 1);
}

/* Its bottom edge is at `foot`. Returns the foot for whatever goes on top of it. */
static double draw_hint(tr_console *c, double foot)
{
    tr_hud *hud = &c->hud;
    tr_hint *hints = tr_action_hints(c, TR_LIST_WELCOME, TR_LIST_WELCOME);
    double width = tr_min(tr_hints_width(hud, hints), hud->panel.width - 2 * hud->margin);
    tr_card card = tr_hud_open_card(hud, hud->margin, 0, width);
    tr_card_hints(hud, &card, hints, 1);
    tr_free_hints(hints);
    foot -= tr_hud_close_card(hud, &card).height;
    tr_hud_move_card(hud, &card, 0, foot);
    return foot - 0.4 * hud->em;
}

/* Takes and returns a foot, as draw_hint does. */
static double draw_chat_line(tr_console *c, double width, double foot)
{
    tr_hud *hud = &c->hud;
    tr_card card = tr_hud_open_card(hud, hud->margin, 0, width);
    tr_card_line(hud, &card, &c->chat, "Say something, or /help");
    foot -= tr_hud_close_card(hud, &card).height;
    tr_hud_move_card(hud, &card, 0, foot);
    hud->caret_y += foot;
    return foot - 0.4 * hud->em;
}

static void draw_conversation(tr_console *c, double top)
{
    tr_hud *hud = &c->hud;
    const tr_visit *visit = tr_console_visit(c);
    double width = tr_min(CHAT_WIDTH * hud->em, hud->panel.width - 2 * hud->margin);
    double foot = hud->panel.height - hud->margin;
    bool is_open = c->typing == TR_TYPING_CHAT;
    if (is_open)
        foot = draw_chat_line(c, width, foot);
    else if (c->now < c->hint_until && tr_console_has_chat(c) && visit->presence == TR_PRESENT &&
             !tr_console_question(c))
        foot = draw_hint(c, foot);
    if (c->typing == TR_TYPING_DETAIL || tr_console_question(c)) {
        tr_area reply = tr_draw_reply(c, foot);
        if (reply.x < hud->margin + width)
            foot = reply.y - 0.4 * hud->em;
    }
    top = tr_max(top, foot - (is_open ? 0.6 : 0.33) * hud->panel.height);
    tr_chat_log_draw(&c->log, hud, (tr_area){hud->margin, top, width, foot - top}, is_open, c->now);
}

const tr_hud *tr_console_lay_out(tr_console *c, const tr_view *view, int width, int height, double now)
{
    tr_hud *hud = &c->hud;
    c->now = now;
    tr_hud_begin(hud, width, height);
    tr_draw_bubbles(&c->log, hud, c->visitor, view, tr_viewpoint_unseen(c->viewpoint, c->visitor), now);
    if (tr_console_has_chat(c))
        draw_corner(c);
    tr_area palette = c->build_tool.is_active ? tr_draw_palette(c) : (tr_area){0};
    draw_conversation(c, palette.y + palette.height + hud->margin);
    tr_draw_owner(c);
    if (tr_console_visit(c)->fault)
        tr_draw_fault(c);
    if (c->shows_help)
        tr_draw_help(c);
    draw_status(c, palette.width > width / 4.0 ? palette.width / 2 : 0);
    if (c->link)
        tr_draw_link(c);
    if (tr_console_visit(c)->presence == TR_TURNED_AWAY)
        tr_draw_absence(c);
    return hud;
}
