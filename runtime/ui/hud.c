/* The overlays' widgets: cards, hints, tags and text boxes, in immediate mode. */
#include "ui/hud.h"

#include <string.h>

static const tr_color SHADE = {0.06, 0.07, 0.1, 0.72}, CARD = {0.06, 0.07, 0.1, 0.94};

/* In ems. */
static const double CORNER = 0.5, PADDING = 0.7, GAP = 0.5, HINT_SIZE = 0.85, HINT_GAP = 0.9;

/* In bytes: a few rows. */
enum { LONGEST_EXCERPT = 240 };

void tr_hud_begin(tr_hud *hud, double width, double height)
{
    tr_panel_clear(&hud->panel, width, height);
    hud->em = round(tr_clamp(tr_min(width / 56, height / 42), 12, 48));
    hud->margin = round(tr_min(0.8 * hud->em, width / 60));
    hud->buttons.count = 0;
}

void tr_hud_free(tr_hud *hud)
{
    tr_panel_free(&hud->panel);
    free(hud->buttons.items);
}

const tr_button *tr_hud_button_at(const tr_hud *hud, double x, double y)
{
    for (size_t i = hud->buttons.count; i--;) {
        if (tr_area_holds(hud->buttons.items[i].area, x, y))
            return &hud->buttons.items[i];
    }
    return NULL;
}

tr_color tr_color_of_user(tr_user_id user)
{
    static const tr_color colors[] = {{0.55, 0.8, 1, 1},   {1, 0.68, 0.5, 1}, {0.6, 0.9, 0.62, 1}, {1, 0.64, 0.8, 1},
                                      {0.5, 0.9, 0.88, 1}, {0.8, 0.72, 1, 1}, {0.86, 0.9, 0.5, 1}};
    return colors[user % TR_COUNT(colors)];
}

/* U+2028 to U+202E end a paragraph or steer its direction, and U+2066 to U+2069 open and close isolates. */
static bool steers_direction(const unsigned char *at)
{
    return at[0] == 0xe2 &&
           ((at[1] == 0x80 && at[2] >= 0xa8 && at[2] <= 0xae) || (at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9));
}

static char *on_one_line(const char *text)
{
    char *plain = tr_copy_text(text), *end = plain;
    while (*text) {
        if (steers_direction((const unsigned char *)text))
            text += 3;
        else if (*text++ == '\n')
            *end++ = ' ';
        else
            *end++ = text[-1];
    }
    *end = '\0';
    return plain;
}

char *tr_isolated(const char *text)
{
    /* The left-to-right mark settles the line's direction, should this come first in it. */
    char *plain = on_one_line(text), *isolated = tr_format("\u200e\u2068%s\u2069", plain);
    free(plain);
    return isolated;
}

char *tr_shortened(const char *text, size_t size)
{
    char *plain = on_one_line(text);
    if (strlen(plain) <= size)
        return plain;
    while (size && (plain[size] & 0xc0) == 0x80)
        size--;
    char *start = tr_format("%.*s…", (int)size, plain);
    free(plain);
    return start;
}

void tr_hud_shade(tr_hud *hud, tr_area area, double opacity)
{
    tr_panel_rounded_rectangle(&hud->panel, area, CORNER * hud->em, 0, tr_faded(SHADE, opacity));
}

void tr_hud_dot(tr_hud *hud, double x, double y, double radius, tr_color color)
{
    tr_panel_rounded_rectangle(&hud->panel, (tr_area){x - radius, y - radius, 2 * radius, 2 * radius}, radius, 0,
                               color);
}

tr_card tr_hud_open_card(tr_hud *hud, double x, double y, double width)
{
    double padding = PADDING * hud->em;
    tr_card card = {hud->panel.marks.count, hud->buttons.count, x + padding, y + padding, width - 2 * padding};
    TR_PUSH(hud->panel.marks, (tr_mark){{x, y, width, 0}, CORNER * hud->em, .pen.color = CARD});
    TR_PUSH(hud->buttons, (tr_button){.item = -1});
    return card;
}

tr_area tr_hud_close_card(tr_hud *hud, const tr_card *card)
{
    tr_area *area = &hud->panel.marks.items[card->mark].area;
    area->height = round(card->y + (PADDING - GAP) * hud->em - area->y);
    return hud->buttons.items[card->button].area = *area;
}

void tr_hud_move_card(tr_hud *hud, const tr_card *card, double dx, double dy)
{
    dx = round(dx), dy = round(dy);
    for (size_t i = card->mark; i < hud->panel.marks.count; i++) {
        hud->panel.marks.items[i].area.x += dx;
        hud->panel.marks.items[i].area.y += dy;
    }
    for (size_t i = card->button; i < hud->buttons.count; i++) {
        hud->buttons.items[i].area.x += dx;
        hud->buttons.items[i].area.y += dy;
    }
}

void tr_hud_drop_card(tr_hud *hud, const tr_card *card)
{
    hud->panel.marks.count = card->mark;
    hud->buttons.count = card->button;
}

double tr_hud_size_to_fit(const tr_hud *hud, const char *text, double size, tr_extent room)
{
    while (size > 4 && tr_panel_measure(&hud->panel, text, (tr_pen){size, room.width}).height > room.height)
        size *= 0.85;
    return size;
}

void tr_card_write(tr_hud *hud, tr_card *card, const char *text, tr_pen pen)
{
    pen.wrap = card->width;
    card->y += tr_panel_write(&hud->panel, card->x, card->y, text, pen).height + GAP * hud->em;
}

void tr_card_line(tr_hud *hud, tr_card *card, const tr_line_editor *line, const char *placeholder)
{
    tr_panel *panel = &hud->panel;
    double em = hud->em, x = card->x + 0.5 * em, y = card->y + 0.3 * em, row = TR_LINE_PITCH * em;
    tr_pen pen = {em, card->width - em, TR_INK};
    size_t offset;
    char *text = tr_line_excerpt(line, LONGEST_EXCERPT, &offset);
    double height = tr_max(tr_panel_measure(panel, text, pen).height, row) + 0.6 * em;
    tr_panel_rounded_rectangle(panel, (tr_area){card->x, card->y, card->width, height}, 0.3 * em, 0,
                               tr_faded(TR_INK, 0.13));
    tr_panel_write(panel, x, y, text, pen);
    if (!*text)
        tr_panel_write(panel, x + 0.3 * em, y, placeholder, (tr_pen){em, 0, tr_faded(TR_QUIET_INK, 0.7)});
    tr_extent caret = tr_panel_locate(panel, text, pen, offset);
    hud->caret_x = round(x + caret.width);
    hud->caret_y = y + caret.height + row;
    tr_panel_rounded_rectangle(panel, (tr_area){hud->caret_x - 1, hud->caret_y - row, round(em / 8), row}, 0, 0,
                               TR_ACCENT);
    card->y += height + GAP * em;
    free(text);
}

static double cap_width(const tr_hud *hud, const tr_hint *hint)
{
    double size = HINT_SIZE * hud->em;
    return tr_panel_measure(&hud->panel, hint->cap, (tr_pen){size, .bold = true}).width + 0.9 * size;
}

static double hint_width(const tr_hud *hud, const tr_hint *hint)
{
    double size = HINT_SIZE * hud->em;
    return cap_width(hud, hint) + 0.45 * size + tr_panel_measure(&hud->panel, hint->meaning, (tr_pen){size}).width;
}

double tr_hints_width(const tr_hud *hud, const tr_hint *hints)
{
    double width = (2 * PADDING - HINT_GAP) * hud->em + 1;
    for (; hints->cap; hints++)
        width += hints->meaning ? hint_width(hud, hints) + HINT_GAP * hud->em : 0;
    return width;
}

/* Its meaning wraps at `right`. Returns the height that this adds. */
static double draw_hint(tr_hud *hud, const tr_hint *hint, tr_area area, double right)
{
    double size = HINT_SIZE * hud->em, cap = cap_width(hud, hint),
           y = area.y + (area.height - TR_LINE_PITCH * size) / 2;
    tr_panel_rounded_rectangle(&hud->panel, (tr_area){area.x, area.y, cap, area.height}, 0.3 * size, 0,
                               tr_faded(TR_INK, 0.17));
    tr_panel_write(&hud->panel, area.x + 0.45 * size, y, hint->cap, (tr_pen){size, 0, TR_INK, true});
    double x = area.x + cap + 0.45 * size, wrap = area.x + area.width > right + 1 ? tr_max(right - x, size) : 0;
    tr_extent text = tr_panel_write(&hud->panel, x, y, hint->meaning, (tr_pen){size, wrap, TR_QUIET_INK});
    if (hint->action)
        TR_PUSH(hud->buttons, (tr_button){area, hint->action});
    return wrap > 0 ? round(tr_max(text.height - TR_LINE_PITCH * size, 0)) : 0;
}

void tr_card_hints(tr_hud *hud, tr_card *card, const tr_hint *hints, int columns)
{
    double x = 0, height = round(1.35 * hud->em), column = card->width / columns;
    for (; hints->cap; hints++) {
        if (!hints->meaning)
            continue;
        double width = hint_width(hud, hints);
        if (x > 0 && x + width > card->width) {
            x = 0;
            card->y += round(height + 0.3 * hud->em);
        }
        card->y +=
            draw_hint(hud, hints, (tr_area){round(card->x + x), round(card->y), width, height}, card->x + card->width);
        x = columns > 1 ? ceil((x + width) / column) * column : x + width + HINT_GAP * hud->em;
    }
    card->y += height + GAP * hud->em;
}

/* Within the picture, so that it can be placed beside the stage's panel. */
static tr_pen tag_pen(const tr_hud *hud, tr_color ink)
{
    double room = tr_panel_layout(&hud->panel).picture.width - 2 * hud->margin;
    return (tr_pen){0.9 * hud->em, tr_clamp(room - 1.2 * hud->em - 1, hud->em, 30 * hud->em), ink, .centred = true};
}

tr_extent tr_hud_tag_size(const tr_hud *hud, const char *text)
{
    tr_extent size = tr_panel_measure(&hud->panel, text, tag_pen(hud, TR_INK));
    return (tr_extent){round(size.width + 1.2 * hud->em), round(size.height + 0.5 * hud->em)};
}

tr_area tr_hud_tag(tr_hud *hud, double x, double y, const char *text, tr_color ink, double opacity)
{
    tr_extent size = tr_hud_tag_size(hud, text);
    tr_area area = {round(tr_clamp(x - size.width / 2, hud->margin, hud->panel.width - hud->margin - size.width)),
                    round(y), size.width, size.height};
    tr_hud_shade(hud, area, opacity);
    tr_panel_write(&hud->panel, area.x + 0.6 * hud->em, area.y + 0.25 * hud->em, text,
                   tag_pen(hud, tr_faded(ink, opacity)));
    return area;
}

bool tr_hud_project(const tr_hud *hud, const tr_view *view, tr_vec3 point, double *x, double *y)
{
    tr_screen_layout layout = tr_panel_layout(&hud->panel);
    return tr_screen_project(&layout, view, point, x, y);
}

tr_line_of_sight tr_hud_unproject(const tr_hud *hud, const tr_view *view, double x, double y)
{
    tr_screen_layout layout = tr_panel_layout(&hud->panel);
    return tr_screen_unproject(&layout, view, x, y);
}
