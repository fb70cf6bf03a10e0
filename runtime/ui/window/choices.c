/* The buttons of a question's choices: in even columns, and in pages where they do not all fit. */
#include "ui/window/cards.h"

#include <stdio.h>

/* In ems. */
static const double ROW_HEIGHT = 2.2, PADDING = 0.5, GAP = 0.3, DIGIT_WIDTH = 1;

/* The first choices have a digit each. */
enum { DIGITS = 9 };

typedef struct {
    tr_hud *hud;
    const tr_texts *choices;
    size_t columns;
    double width, gap; /* of a button, and between two */
    double tallest;    /* that a button may be */
} grid;

static grid grid_for(tr_hud *hud, const tr_texts *choices, double width, double height)
{
    double gap = round(GAP * hud->em), widest = 0;
    TR_EACH (choice, *choices)
        widest = tr_max(widest, tr_panel_measure(&hud->panel, *choice, (tr_pen){hud->em}).width);
    widest += (DIGIT_WIDTH + 2 * PADDING) * hud->em + 2;
    double count = (double)choices->count, columns = tr_clamp(floor((width + gap) / (widest + gap)), 1, count);
    /* As few as give that many rows, so that four choices are two and two rather than three and one. */
    columns = ceil(count / ceil(count / columns));
    return (grid){hud, choices, (size_t)columns, floor((width + gap) / columns - gap), gap, height};
}

static tr_pen pen_for(const grid *g, size_t index)
{
    double em = g->hud->em;
    tr_extent room = {g->width - (DIGIT_WIDTH + 2 * PADDING) * em, g->tallest - PADDING * em};
    return (tr_pen){tr_hud_size_to_fit(g->hud, g->choices->items[index], em, room), room.width};
}

static double row_height(const grid *g, size_t first)
{
    double height = ROW_HEIGHT * g->hud->em;
    for (size_t i = first; i < first + g->columns && i < g->choices->count; i++)
        height = tr_max(height, tr_panel_measure(&g->hud->panel, g->choices->items[i], pen_for(g, i)).height +
                                    PADDING * g->hud->em);
    return floor(height);
}

/* The first choice that is not on the page which starts with `first`. A page has at least one row. */
static size_t end_of_page(const grid *g, size_t first, double height)
{
    size_t end = first;
    for (; end < g->choices->count; end += g->columns) {
        height -= row_height(g, end) + g->gap;
        if (end > first && height + g->gap < 0)
            return end;
    }
    return g->choices->count;
}

static void draw_button(tr_console *c, tr_area area, const char *text, tr_pen pen, int choice)
{
    tr_hud *hud = &c->hud;
    bool has_keys = c->typing == TR_TYPING_ANSWER, is_marked = has_keys && (int)c->question.marked == choice;
    double x = area.x + PADDING * hud->em;
    pen.color = tr_faded(is_marked ? TR_DARK_INK : TR_INK, tr_console_question_note(c) ? 0.5 : 1);
    tr_panel_rounded_rectangle(&hud->panel, area, 0.3 * hud->em, 0, is_marked ? TR_ACCENT : tr_faded(TR_INK, 0.15));
    if (has_keys && choice > 0 && choice <= DIGITS)
        tr_panel_write(&hud->panel, x, area.y + (area.height - TR_LINE_PITCH * 0.85 * hud->em) / 2,
                       (char[]){(char)('0' + choice), '\0'}, (tr_pen){0.85 * hud->em, 0, tr_faded(pen.color, 0.6)});
    tr_panel_write(&hud->panel, x + DIGIT_WIDTH * hud->em,
                   area.y + (area.height - tr_panel_measure(&hud->panel, text, pen).height) / 2, text, pen);
    TR_PUSH(hud->buttons, (tr_button){area, .item = -1, .choice = choice});
}

void tr_draw_choices(tr_console *c, tr_card *card, double height)
{
    tr_question_box *box = &c->question;
    size_t count = box->choices.count, first = 0;
    grid g = grid_for(&c->hud, &box->choices, card->width, height);
    double more_height = floor(ROW_HEIGHT * c->hud.em), top = card->y;
    bool has_pages = end_of_page(&g, 0, height) < count;
    if (has_pages)
        g.tallest = height = height - more_height - g.gap;
    size_t end = end_of_page(&g, 0, height);
    while (end <= box->shown && end < count)
        end = end_of_page(&g, first = end, height);
    for (size_t row = first; row < end; row += g.columns) {
        tr_area area = {round(card->x), round(card->y), g.width, row_height(&g, row)};
        for (size_t i = row; i < row + g.columns && i < end; i++, area.x += g.width + g.gap)
            draw_button(c, area, box->choices.items[i], pen_for(&g, i), (int)i + 1);
        card->y += area.height + g.gap;
    }
    box->next_page = end < count ? end : 0;
    if (has_pages) {
        char text[64];
        snprintf(text, sizeof text, "More… (%zu to %zu of %zu)", first + 1, end, count);
        /* Every page is as tall, so that this button stays under the pointer. */
        card->y = tr_max(card->y, top + height + g.gap);
        draw_button(c, (tr_area){round(card->x), round(card->y), floor(card->width), more_height}, text,
                    (tr_pen){c->hud.em}, TR_MORE_CHOICES);
        card->y += more_height + g.gap;
    }
    card->y += 0.2 * c->hud.em;
}
