/* Lays out the console's overlays in a window. */
#include "ui/window/layout.h"

#include "ui/window/cards.h"

#include <stdio.h>
#include <string.h>

static bool has_help(const tr_console *c)
{
    return tr_console_conditions(c) & TR_IF_HELP;
}

/* The radar, and under it a tag that opens the help. */
static void draw_corner(tr_console *c)
{
    tr_hud *hud = &c->hud;
    const tr_visit *visit = tr_console_visit(c);
    char text[64] = "F1 help";
    /* The log had no room in the last layout. */
    bool has_news = tr_console_has_chat(c) && c->free_space.places[TR_CONVERSATION_PLACE].area.height <= 0 &&
                    tr_chat_log_has_news(&c->log, c->now);
    if (has_news)
        strcpy(text, "F2 new chat");
    else if (c->is_hosted && visit->presence == TR_PRESENT)
        snprintf(text, sizeof text, "%zu here · F1 help", visit->people.count);
    tr_extent size = tr_hud_tag_size(hud, text);
    tr_area area = tr_visitor_avatar(c->visitor)
                       ? tr_draw_radar(c, (tr_extent){size.width, size.height + round(0.4 * hud->em)})
                       : (tr_area){0};
    if (area.height <= 0)
        area =
            tr_free_space_place(&c->free_space, TR_TAG_PLACE, (tr_place_request){TR_BOTTOM_RIGHT, size, size}, c->now);
    if (area.height > 0)
        TR_PUSH(hud->buttons, (tr_button){tr_hud_tag(hud, area.x + area.width / 2, area.y + area.height - size.height,
                                                     text, TR_QUIET_INK, 1),
                                          has_news ? "chat" : "help"});
}

typedef struct {
    char *text; /* or NULL */
    tr_color ink;
} status;

/* The caller frees its text. */
static status status_of(const tr_console *c)
{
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
    return (status){text ? tr_copy_text(text) : NULL, ink};
}

/* Closes a card and puts it at the foot of the room, which shrinks to what is above it. */
static void stack(tr_hud *hud, const tr_card *card, tr_area *room)
{
    room->height -= tr_hud_close_card(hud, card).height;
    tr_hud_move_card(hud, card, 0, room->y + room->height);
    room->height -= round(0.4 * hud->em);
}

static void draw_hint(tr_console *c, tr_area *room)
{
    tr_hud *hud = &c->hud;
    tr_hint *hints = tr_action_hints(c, TR_LIST_WELCOME, TR_LIST_WELCOME);
    tr_card card = tr_hud_open_card(hud, room->x, 0, tr_min(tr_hints_width(hud, hints), room->width));
    tr_card_hints(hud, &card, hints, 1);
    tr_free_hints(hints);
    /* It gives way to a line of the log. */
    if (tr_hud_close_card(hud, &card).height > room->height - 2.5 * hud->em * tr_chat_log_has_news(&c->log, c->now))
        tr_hud_drop_card(hud, &card);
    else
        stack(hud, &card, room);
}

static void draw_chat_line(tr_console *c, tr_area *room)
{
    tr_hud *hud = &c->hud;
    tr_card card = tr_hud_open_card(hud, room->x, 0, room->width);
    tr_card_line(hud, &card, &c->chat, "Say something, or /help");
    stack(hud, &card, room);
    hud->caret_y += hud->panel.marks.items[card.mark].area.y;
}

static void draw_conversation(tr_console *c)
{
    tr_hud *hud = &c->hud;
    bool is_open = c->typing == TR_TYPING_CHAT;
    tr_area room = tr_place_conversation(c, hud->em, is_open);
    if (room.height <= 0)
        return;
    if (is_open)
        draw_chat_line(c, &room);
    if (c->typing == TR_TYPING_DETAIL || tr_console_question(c))
        room.height -= tr_draw_reply(c, room).height + round(0.4 * hud->em);
    else if (!is_open && c->now < c->hint_until && has_help(c) && tr_console_visit(c)->presence == TR_PRESENT)
        draw_hint(c, &room);
    tr_chat_log_draw(&c->log, hud, room, is_open, c->now);
}

const tr_hud *tr_console_lay_out(tr_console *c, const tr_view *view, int width, int height, double now)
{
    tr_hud *hud = &c->hud;
    c->now = now;
    tr_hud_begin(hud, width, height);
    tr_begin_overlays(c, view, (tr_area){0, 0, width, height}, hud->margin);
    if (has_help(c))
        draw_corner(c);
    if (c->build_tool.is_active)
        tr_free_space_take(&c->free_space, tr_draw_palette(c), true);
    /* Placed early, since it needs little room, but drawn over the help. */
    status told = status_of(c);
    tr_area notice = tr_place_notice(c, told.text ? tr_hud_tag_size(hud, told.text) : (tr_extent){0});
    draw_conversation(c);
    tr_draw_owner(c);
    if (tr_console_visit(c)->fault)
        tr_draw_fault(c);
    if (c->shows_help)
        tr_draw_help(c);
    if (told.text)
        tr_hud_tag(hud, notice.x + notice.width / 2, notice.y, told.text, told.ink, 1);
    free(told.text);
    if (c->link)
        tr_draw_link(c);
    if (tr_console_visit(c)->presence == TR_TURNED_AWAY)
        tr_draw_absence(c);
    return hud;
}
