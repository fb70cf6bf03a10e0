/* Draws the window's larger overlays, with their hints from the table of actions. */
#include "ui/window/cards.h"

#include "ui/game/key_help.h"

#include <stdio.h>
#include <string.h>

/* In ems. */
static const double PALETTE_WIDTH = 19.5, DIALOG_WIDTH = 27, HELP_WIDTH = 34;

enum { PALETTE_COLUMNS = 3, LONGEST_QUESTION = 1500, LONGEST_CAP = 24, MOST_WELCOME_KEYS = 6 };

static double width_for(const tr_hud *hud, double ems)
{
    return round(tr_min(ems * hud->em, hud->panel.width - 2 * hud->margin));
}

static tr_pen heading_pen(const tr_hud *hud)
{
    return (tr_pen){1.1 * hud->em, 0, TR_INK, true};
}

static tr_pen note_pen(const tr_hud *hud)
{
    return (tr_pen){0.85 * hud->em, 0, TR_QUIET_INK};
}

static void centre(tr_hud *hud, const tr_card *card)
{
    tr_area area = tr_hud_close_card(hud, card);
    tr_hud_move_card(hud, card, (hud->panel.width - area.width) / 2, tr_max(hud->panel.height - area.height, 0) / 2);
}

tr_hint *tr_action_hints(const tr_console *c, tr_action_list first, tr_action_list last)
{
    unsigned conditions = tr_console_conditions(c) | TR_IN_WINDOW;
    size_t most_keys = first == TR_LIST_KEYS ? SIZE_MAX : first == TR_LIST_WELCOME ? MOST_WELCOME_KEYS : 0;
    tr_key_lines keys = most_keys ? tr_key_help(tr_console_visit(c)) : (tr_key_lines){0};
    tr_hint *hints = tr_alloc(keys.count + TR_ACTION_COUNT + 1, sizeof *hints), *next = hints;
    for (size_t i = 0; i < keys.count && i < most_keys; i++)
        *next++ = (tr_hint){tr_shortened(keys.items[i].cap, LONGEST_CAP), tr_isolated(keys.items[i].text)};
    tr_key_lines_free(&keys);
    for (const tr_action *action = TR_ACTIONS; action < TR_ACTIONS + TR_ACTION_COUNT; action++) {
        if (action->list < first || action->list > last || !tr_action_is_shown(action, conditions))
            continue;
        const char *label = action->hint.label ? action->hint.label : action->label;
        /* The help is for reading, so a click on it can only close it. */
        bool is_button = action->id && (action->list != TR_LIST_KEYS || strcmp(action->id, "help") == 0);
        *next++ = (tr_hint){tr_copy_text(action->hint.cap ? action->hint.cap : action->cap),
                            action->hint.describe ? action->hint.describe(c) : tr_copy_text(label),
                            is_button ? action->id : NULL};
    }
    return hints;
}

void tr_free_hints(tr_hint *hints)
{
    for (const tr_hint *hint = hints; hint->meaning; hint++) {
        free((char *)hint->cap);
        free((char *)hint->meaning);
    }
    free(hints);
}

static void draw_actions(tr_console *c, tr_card *card, tr_action_list first, tr_action_list last, int columns)
{
    tr_hint *hints = tr_action_hints(c, first, last);
    tr_card_hints(&c->hud, card, hints, columns);
    tr_free_hints(hints);
}

static void draw_item(tr_hud *hud, int item, int place, tr_area area, bool is_chosen)
{
    const tr_catalogue_entry *entry = tr_palette_entry(item);
    double size = 0.85 * hud->em, y = area.y + (area.height - TR_LINE_PITCH * size) / 2;
    tr_color ink = is_chosen ? TR_DARK_INK : TR_INK;
    tr_panel_rounded_rectangle(&hud->panel, area, 0.3 * hud->em, 0, is_chosen ? TR_ACCENT : tr_faded(TR_INK, 0.1));
    if (place < 10)
        tr_panel_write(&hud->panel, area.x + 0.5 * size, y, (char[]){(char)('0' + (place + 1) % 10), '\0'},
                       (tr_pen){size, 0, tr_faded(ink, 0.55)});
    tr_panel_write(&hud->panel, area.x + 1.5 * size, y, entry->name ? entry->name : "model…", (tr_pen){size, 0, ink});
    TR_PUSH(hud->buttons, (tr_button){area, .item = item});
}

static void draw_items(tr_hud *hud, tr_card *card, const tr_build_tool *tool)
{
    double gap = round(0.25 * hud->em), width = floor((card->width + gap) / PALETTE_COLUMNS),
           height = round(1.8 * hud->em);
    int count = tool->end_item - tool->first_item, rows = (count + PALETTE_COLUMNS - 1) / PALETTE_COLUMNS;
    for (int place = 0; place < count; place++) {
        int item = tool->first_item + place, row = place / PALETTE_COLUMNS, column = place % PALETTE_COLUMNS;
        draw_item(hud, item, place,
                  (tr_area){round(card->x) + column * width, round(card->y) + row * height, width - gap, height - gap},
                  item == tool->item);
    }
    card->y += rows * height + gap;
}

tr_area tr_draw_palette(tr_console *c)
{
    tr_hud *hud = &c->hud;
    const tr_build_tool *tool = &c->build_tool;
    const tr_catalogue_entry *entry = tr_palette_entry(tool->item);
    /* A low window has room only for the name of what is chosen, and the keys. */
    bool is_roomy = hud->panel.height >= 30 * hud->em;
    const char *name = entry->name ? entry->name : "model";
    tr_card card = tr_hud_open_card(hud, hud->margin, hud->margin, width_for(hud, PALETTE_WIDTH));
    tr_card_write(hud, &card, tool->selected ? "Change this build" : is_roomy ? "Build" : name, heading_pen(hud));
    if (!tool->selected && is_roomy) {
        draw_items(hud, &card, tool);
        tr_card_write(hud, &card, entry->name ? entry->help : "Your own, from a file or a URL.", note_pen(hud));
    }
    draw_actions(c, &card, TR_LIST_PLACE, TR_LIST_EDIT, 2);
    return tr_hud_close_card(hud, &card);
}

tr_area tr_draw_reply(tr_console *c, tr_area room)
{
    tr_hud *hud = &c->hud;
    bool is_detail = c->typing == TR_TYPING_DETAIL, is_open = is_detail || c->typing == TR_TYPING_ANSWER;
    const char *whole = is_detail ? tr_console_detail_question(c) : tr_console_question(c);
    const char *note = is_detail ? NULL : tr_console_question_note(c);
    char *question = strlen(whole) > LONGEST_QUESTION ? tr_shortened(whole, LONGEST_QUESTION) : tr_copy_text(whole);
    bool has_choices = !is_detail && c->question.choices.count;
    tr_card card = tr_hud_open_card(hud, room.x, 0, room.width);
    /* The rest is for the card's edges, its hints and the note. */
    double inside = room.height - (note ? 5.5 : 3.5) * hud->em;
    tr_extent for_question = {card.width,
                              has_choices ? tr_min(inside - 5 * hud->em, 0.6 * inside) : inside - 3.5 * hud->em};
    tr_card_write(
        hud, &card, question,
        (tr_pen){tr_hud_size_to_fit(hud, question, 1.15 * hud->em, for_question), 0, is_detail ? TR_INK : TR_ACCENT});
    free(question);
    if (note)
        tr_card_write(hud, &card, note, note_pen(hud));
    if (has_choices)
        tr_draw_choices(c, &card, room.height - 2.6 * hud->em - card.y);
    else if (is_open)
        tr_card_line(hud, &card, is_detail ? &c->reply : &c->question.answer,
                     is_detail ? "Type, or paste with Ctrl+V" : "Your answer");
    if (has_choices && is_open && !note && !c->question.marked)
        tr_card_hints(hud, &card, (tr_hint[]){{"Arrows", "choose"}, {"Esc", "pass", "pass"}, {0}}, 1);
    else if (c->typing != TR_TYPING_CHAT)
        draw_actions(c, &card, TR_LIST_REPLY, TR_LIST_REPLY, 1);
    tr_area area = tr_hud_close_card(hud, &card);
    area.y = room.y + room.height - area.height;
    tr_hud_move_card(hud, &card, 0, area.y);
    hud->caret_y += is_open && !has_choices ? area.y : 0;
    return area;
}

/* In ASCII, so that no character can hide, reorder or pass for another. It may break anywhere, with no hyphen. */
static char *spelt_out(const char *url)
{
    tr_buffer text = {0};
    for (const unsigned char *at = (const unsigned char *)url; *at; at++)
        tr_buffer_print(&text, *at > ' ' && *at <= '~' ? "%c\u200b" : "%%%02X\u200b", *at);
    return text.items;
}

void tr_draw_link(tr_console *c)
{
    tr_hud *hud = &c->hud;
    char *url = spelt_out(c->link);
    tr_card card = tr_hud_open_card(hud, 0, 0, width_for(hud, strlen(c->link) > 300 ? INFINITY : DIALOG_WIDTH));
    tr_card_write(hud, &card, "Open this page in your browser?", heading_pen(hud));
    double size = tr_hud_size_to_fit(hud, url, hud->em, (tr_extent){card.width, hud->panel.height - 7 * hud->em});
    tr_card_write(hud, &card, url, (tr_pen){size, 0, TR_ACCENT});
    draw_actions(c, &card, TR_LIST_LINK, TR_LIST_LINK, 1);
    centre(hud, &card);
    free(url);
}

void tr_draw_help(tr_console *c)
{
    tr_hud *hud = &c->hud;
    bool is_roomy = hud->panel.height >= 24 * hud->em;
    tr_card card = tr_hud_open_card(hud, 0, 0, width_for(hud, HELP_WIDTH));
    if (is_roomy)
        tr_card_write(hud, &card, "Getting about", heading_pen(hud));
    draw_actions(c, &card, TR_LIST_KEYS, TR_LIST_KEYS, 2);
    if (is_roomy && tr_console_has_chat(c)) {
        card.y += 0.4 * hud->em;
        tr_card_write(hud, &card, "In the chat", heading_pen(hud));
        draw_actions(c, &card, TR_LIST_COMMANDS, TR_LIST_COMMANDS, 2);
    }
    centre(hud, &card);
}

void tr_draw_fault(tr_console *c)
{
    tr_hud *hud = &c->hud;
    char *fault = tr_shortened(tr_console_visit(c)->fault, LONGEST_QUESTION);
    tr_card card = tr_hud_open_card(hud, hud->margin, hud->margin, width_for(hud, DIALOG_WIDTH));
    tr_card_write(hud, &card, fault, (tr_pen){hud->em, 0, TR_BAD});
    tr_card_write(hud, &card, "Mend it and save to reload.", (tr_pen){0.85 * hud->em, 0, TR_QUIET_INK});
    tr_hud_close_card(hud, &card);
    free(fault);
}

void tr_draw_absence(tr_console *c)
{
    tr_hud *hud = &c->hud;
    const char *trouble = tr_console_visit(c)->trouble;
    char *reason = tr_shortened(trouble ? trouble : "", LONGEST_QUESTION);
    tr_panel_rounded_rectangle(&hud->panel, (tr_area){0, 0, hud->panel.width, hud->panel.height}, 0, 0,
                               tr_faded(TR_DARK_INK, 0.6));
    tr_card card = tr_hud_open_card(hud, 0, 0, width_for(hud, DIALOG_WIDTH));
    tr_card_write(hud, &card, "You have been turned away", heading_pen(hud));
    tr_card_write(hud, &card, reason, (tr_pen){hud->em, 0, TR_BAD});
    draw_actions(c, &card, TR_LIST_REFUSAL, TR_LIST_REFUSAL, 1);
    centre(hud, &card);
    free(reason);
}
