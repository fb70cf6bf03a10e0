#include "ui/window/cards.h"

#include <stdio.h>
#include <string.h>

/* In ems. */
static const double PALETTE_WIDTH = 19.5, DIALOG_WIDTH = 27, HELP_WIDTH = 34;

enum { PALETTE_COLUMNS = 3, LONGEST_QUESTION = 1500 };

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

/* The largest up to `size` at which the text is no taller than that. */
static double size_to_fit(const tr_hud *hud, const char *text, double size, double width, double height)
{
    while (size > 4 && tr_panel_measure(&hud->panel, text, (tr_pen){size, width}).height > height)
        size *= 0.85;
    return size;
}

static void centre(tr_hud *hud, const tr_card *card)
{
    tr_area area = tr_hud_close_card(hud, card);
    tr_hud_move_card(hud, card, (hud->panel.width - area.width) / 2, tr_max(hud->panel.height - area.height, 0) / 2);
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

static void draw_building_keys(tr_hud *hud, tr_card *card, const tr_build_tool *tool)
{
    bool selected = tool->selected, is_model = tr_build_tool_takes(tool, TR_DETAIL_SOURCE);
    const tr_hint hints[] = {{"Click", selected ? "save" : "place", "p"},
                             {"Tab", selected ? NULL : "next", "tab"},
                             {"M", selected ? "move" : NULL, "m"},
                             {"Q E", "turn", "e"},
                             {"− +", "size", "equal"},
                             {"Z X", "lower, raise", "x"},
                             {"[ ]", tool->is_carried ? "near, far" : NULL, "bracketright"},
                             {"R", "colour", "r"},
                             {"G",
                              !tool->is_carried ? NULL
                              : tool->snaps     ? "grid is on"
                                                : "grid is off",
                              "g"},
                             {"T", tr_build_tool_takes(tool, TR_DETAIL_TEXT) ? "text" : NULL, "t"},
                             {"L",
                              is_model                                           ? "file or URL"
                              : tr_build_tool_takes(tool, TR_DETAIL_DESTINATION) ? "leads to"
                                                                                 : NULL,
                              "l"},
                             {"Del", selected ? "delete" : NULL, "delete"},
                             {"U", selected ? NULL : "undo", "u"},
                             {"Y", selected ? NULL : "redo", "y"},
                             {"Esc", selected ? "leave it" : "done", "escape"},
                             {0}};
    tr_card_hints(hud, card, hints, 2);
}

static void draw_digging_keys(tr_hud *hud, tr_card *card, const tr_build_tool *tool)
{
    const tr_dig *dig = &tool->dig;
    char *width = tr_format("%g m across", 2 * dig->radius), *height = tr_format("by %g m", dig->height);
    const tr_hint hints[] = {{"Click", tr_palette_entry(tool->item)->name, "p"},
                             {"Tab", "next", "tab"},
                             {"− +", width, "equal"},
                             {"Z X", tr_dig_earthwork(dig).kind == TR_RAISING ? height : NULL, "x"},
                             {"[ ]", "near, far", "bracketright"},
                             {"U", "undo", "u"},
                             {"Y", "redo", "y"},
                             {"Esc", "done", "escape"},
                             {0}};
    tr_card_hints(hud, card, hints, 2);
    free(width);
    free(height);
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
    (tr_build_tool_digs(tool) ? draw_digging_keys : draw_building_keys)(hud, &card, tool);
    return tr_hud_close_card(hud, &card);
}

tr_area tr_draw_reply(tr_console *c, double foot)
{
    tr_hud *hud = &c->hud;
    bool is_detail = c->typing == TR_TYPING_DETAIL, is_open = is_detail || c->typing == TR_TYPING_ANSWER;
    const char *whole = is_detail ? tr_console_detail_question(c) : tr_console_question(c);
    const char *note = is_detail ? NULL : tr_console_question_note(c);
    char *question = strlen(whole) > LONGEST_QUESTION ? tr_shortened(whole, LONGEST_QUESTION) : tr_copy_text(whole);
    double width = width_for(hud, DIALOG_WIDTH);
    tr_card card = tr_hud_open_card(hud, round((hud->panel.width - width) / 2), 0, width);
    double size = size_to_fit(hud, question, 1.15 * hud->em, card.width, foot - 7 * hud->em);
    tr_card_write(hud, &card, question, (tr_pen){size, 0, is_detail ? TR_INK : TR_ACCENT});
    free(question);
    if (note)
        tr_card_write(hud, &card, note, note_pen(hud));
    if (is_open)
        tr_card_line(hud, &card, is_detail ? &c->reply : &c->question.answer,
                     is_detail ? "Type, or paste with Ctrl+V" : "Your answer");
    if (c->typing != TR_TYPING_CHAT)
        tr_card_hints(hud, &card,
                      (tr_hint[]){{"Enter", is_detail ? "done" : "answer", "enter"},
                                  {"Esc",
                                   is_detail ? "cancel"
                                   : note    ? "close"
                                             : "pass",
                                   "escape"},
                                  {0}},
                      1);
    tr_area area = tr_hud_close_card(hud, &card);
    area.y = foot - area.height;
    tr_hud_move_card(hud, &card, 0, area.y);
    hud->caret_y += is_open ? area.y : 0;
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
    double size = size_to_fit(hud, url, hud->em, card.width, hud->panel.height - 7 * hud->em);
    tr_card_write(hud, &card, url, (tr_pen){size, 0, TR_ACCENT});
    tr_card_hints(hud, &card, (tr_hint[]){{"Y", "open it", "y"}, {"N", "stay here", "n"}, {0}}, 1);
    centre(hud, &card);
    free(url);
}

void tr_draw_help(tr_console *c)
{
    tr_hud *hud = &c->hud;
    const tr_visit *visit = tr_console_visit(c);
    bool walks = visit->walks, builds = walks && (visit->may_build || visit->may_dig),
         is_roomy = hud->panel.height >= 24 * hud->em;
    const tr_hint keys[] = {{"W A S D", walks ? "walk" : NULL},
                            {"Arrows", walks ? "walk and turn" : NULL},
                            {"Shift", walks ? "run" : NULL},
                            {"Space", walks ? "jump" : NULL},
                            {"Drag", walks || !visit->script_reads_keys ? "look around" : NULL},
                            {"Click", walks || visit->script_reads_mouse ? "use something" : NULL},
                            {"V", walks ? "first or third person" : NULL},
                            {"Wheel", walks || !visit->script_reads_keys ? "nearer, further" : NULL},
                            {"F", walks && visit->walk.may_fly ? "fly or land" : NULL},
                            {"B", builds ? "build" : NULL},
                            {"Right-click", walks && visit->may_build ? "change your build" : NULL},
                            {tr_console_leaves_enter(c) ? "F2" : "Enter", "chat"},
                            {"Page Up", "read back, in chat"},
                            {"F4", c->is_hosted ? NULL : "message window"},
                            {"F5", "inspector"},
                            {"Ctrl+Q", "leave"},
                            {"F1", "close this", "f1"},
                            {0}};
    const tr_hint commands[] = {{"/nick", "change your name"},
                                {"/who", "who is here"},
                                {"/msg", "speak to one person"},
                                {"/look", walks ? "change your figure" : NULL},
                                {"/wear", walks ? "a model's file or URL" : NULL},
                                {"/undo", walks ? "your last edit" : NULL},
                                {"/redo", walks ? "what you last undid" : NULL},
                                {"/claim", builds ? "the land you stand on" : NULL},
                                {"/unclaim", builds ? "give it up" : NULL},
                                {"/help", "all the others"},
                                {0}};
    tr_card card = tr_hud_open_card(hud, 0, 0, width_for(hud, HELP_WIDTH));
    if (is_roomy)
        tr_card_write(hud, &card, "Getting about", heading_pen(hud));
    tr_card_hints(hud, &card, keys, 2);
    if (is_roomy) {
        card.y += 0.4 * hud->em;
        tr_card_write(hud, &card, "In the chat", heading_pen(hud));
        tr_card_hints(hud, &card, commands, 2);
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
    tr_card_hints(hud, &card, (tr_hint[]){{"Esc", "close the window", "escape"}, {0}}, 1);
    centre(hud, &card);
    free(reason);
}
