/* How controls and panels look. Lengths are in pixels at a scale of 1. */
#include "render/screen/painter.h"

#include "base/text.h"
#include "scene/components/control.h"
#include "scene/components/label.h"
#include "scene/components/line.h"

#include <string.h>

enum { CORNER = 8 };

typedef struct {
    tr_color surface; /* of a card */
    tr_color well;    /* inside a field or a list */
    tr_color knob, ink, accent;
} theme;

static const theme LIGHT = {
    {0.957, 0.961, 0.973, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}, {0.1, 0.12, 0.16, 1}, {0.145, 0.388, 0.922, 1}};
static const theme DARK = {
    {0.098, 0.106, 0.129, 1}, {0.153, 0.165, 0.2, 1}, {0.96, 0.97, 0.98, 1}, {0.92, 0.93, 0.95, 1}, {0.45, 0.66, 1, 1}};

/* Shares of the way from the surface's colour to the ink's. */
static const double RULE = 0.13, TROUGH = 0.1, GROOVE = 0.22, FRAME = 0.46, QUIET = 0.65;

/* How strongly a control shows while it is greyed. */
static const double GREYED = 0.55;

/* One row while it is painted. */
typedef struct {
    tr_painter *painter;
    const tr_screen_item *item;
    const tr_screen_viewer *viewer;
    theme colors;
    double s;        /* its scale */
    double emphasis; /* 0 at rest, more while it is hovered, and 1 while it is pressed */
    const char *value;
} row;

static tr_color blend(tr_color from, tr_color to, double share)
{
    return (tr_color){from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share,
                      from.b + (to.b - from.b) * share, 1};
}

static double luminance(tr_color color)
{
    float linear[4];
    tr_color_to_linear(color, linear);
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
}

/* As WCAG defines it: from 1 to 21. */
static double contrast(tr_color a, tr_color b)
{
    double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return tr_max(ratio, 1 / ratio);
}

static tr_color ink_on(tr_color ground)
{
    return contrast(ground, LIGHT.well) >= 4 ? LIGHT.well : DARK.surface;
}

static tr_color shade(const theme *colors, double share)
{
    return blend(colors->surface, colors->ink, share);
}

/* The colour, taken towards the ink until it has that contrast with the surface. */
static tr_color standing_out(const theme *colors, tr_color color, double least)
{
    color = blend(colors->surface, color, color.a);
    for (int step = 0; step < 20 && contrast(color, colors->surface) < least; step++)
        color = blend(color, colors->ink, 0.1);
    return color;
}

static const theme *theme_of(const tr_world *world)
{
    return luminance(tr_world_get_settings(world)->background) > 0.3 ? &LIGHT : &DARK;
}

static tr_control_font font_of(const row *r, bool bold, double align)
{
    tr_control_font font = tr_control_font_at(r->painter->job->layout, TR_CONTROL_FONT_SIZE * r->s, bold);
    font.align = align;
    return font;
}

static void paint_label(const row *r, bool bold, double align, tr_color color)
{
    tr_paint_words(r->painter, tr_node_label(r->painter->job->world, r->item->node), font_of(r, bold, align),
                   r->item->label, color);
}

static void paint_line(const row *r, tr_text text, tr_control_font font, tr_area area, tr_color color)
{
    double height = font.size * TR_LINE_PITCH;
    tr_paint_words(r->painter, text, font, (tr_area){area.x, area.y + (area.height - height) / 2, area.width, height},
                   color);
}

static void paint_framed(tr_painter *painter, tr_area area, double corner, double thickness, tr_color frame,
                         tr_color fill)
{
    tr_paint_box(painter, area, corner, frame);
    tr_paint_box(painter, tr_area_grown(area, -thickness), corner - thickness, fill);
}

/* Under what has the focus. It is both light and dark, so it shows on anything. */
static void paint_ring(const row *r, tr_area area, double corner)
{
    if (r->viewer->focused != r->item->node)
        return;
    const theme *colors = theme_of(r->painter->job->world);
    double line = 2 * tr_hairline(r->painter, r->s);
    paint_framed(r->painter, tr_area_grown(area, 2 * line), corner + 2 * line, line, colors->ink, colors->surface);
}

static tr_color highlighted(const row *r, tr_color color)
{
    return blend(color, r->colors.ink, 0.28 * r->emphasis);
}

static void paint_slider(const row *r)
{
    const tr_screen_item *item = r->item;
    const theme *colors = &r->colors;
    paint_label(r, false, 0, colors->ink);
    char *shown = tr_control_display(r->painter->job->world, item->node, r->value);
    paint_line(r, (tr_text){shown, strlen(shown)}, font_of(r, true, 1), item->text, colors->ink);
    free(shown);
    tr_area groove = {item->area.x, item->track.y, item->area.width, item->track.height}, filled = groove;
    filled.width = item->thumb.x + item->thumb.width / 2 - groove.x;
    if (r->emphasis > 0)
        tr_paint_box(r->painter, tr_area_grown(item->thumb, 6 * r->s), INFINITY,
                     blend(colors->surface, colors->accent, 0.1 + 0.25 * r->emphasis));
    tr_paint_box(r->painter, groove, INFINITY, shade(colors, GROOVE));
    tr_paint_box(r->painter, filled, INFINITY, colors->accent);
    paint_ring(r, item->thumb, INFINITY);
    paint_framed(r->painter, item->thumb, INFINITY, 3 * tr_hairline(r->painter, r->s), colors->accent, colors->knob);
}

static void paint_toggle(const row *r)
{
    bool is_on = tr_toggle_state(r->value) == 1;
    paint_label(r, false, 0, r->colors.ink);
    paint_ring(r, r->item->box, INFINITY);
    tr_paint_box(r->painter, r->item->box, INFINITY,
                 highlighted(r, is_on ? r->colors.accent : shade(&r->colors, FRAME)));
    tr_paint_box(r->painter, r->item->thumb, INFINITY, r->colors.knob);
}

/* For words that lie on the accent. */
static tr_color ink_on_accent(const row *r)
{
    return r->item->is_enabled ? ink_on(r->colors.accent) : r->colors.ink;
}

static tr_color accent_under_words(const row *r)
{
    return r->item->is_enabled ? r->colors.accent : shade(&r->colors, GROOVE);
}

static void paint_button(const row *r)
{
    paint_ring(r, r->item->box, CORNER * r->s);
    tr_paint_box(r->painter, r->item->box, CORNER * r->s, highlighted(r, accent_under_words(r)));
    paint_label(r, true, 0.5, ink_on_accent(r));
}

/* The frame of a field or a closed list. */
static void paint_well(const row *r, bool is_active)
{
    double line = tr_hairline(r->painter, r->s);
    paint_label(r, false, 0, r->colors.ink);
    if (!is_active)
        paint_ring(r, r->item->box, CORNER * r->s);
    paint_framed(r->painter, r->item->box, CORNER * r->s, is_active ? 2 * line : line,
                 is_active ? r->colors.accent : shade(&r->colors, FRAME + 0.4 * r->emphasis), r->colors.well);
}

static bool is_chosen(const row *r, tr_text choice)
{
    return strlen(r->value) == choice.size && memcmp(r->value, choice.bytes, choice.size) == 0;
}

static void paint_segments(const row *r)
{
    const tr_screen_job *job = r->painter->job;
    const tr_screen_item *item = r->item;
    double rim = 3 * tr_hairline(r->painter, r->s);
    paint_label(r, false, 0, r->colors.ink);
    paint_ring(r, item->box, CORNER * r->s);
    tr_paint_box(r->painter, item->box, CORNER * r->s, shade(&r->colors, TROUGH));
    tr_text choice = {0};
    for (size_t i = 0;
         i < item->option_count && tr_choices_next(tr_node_control(job->world, item->node)->choices, &choice); i++) {
        tr_area segment = tr_area_common(job->layout->options.items[item->first_option + i], item->box);
        bool chosen = is_chosen(r, choice), is_highlighted = r->emphasis > 0 && r->viewer->option == (int)i + 1;
        tr_color fill = chosen ? accent_under_words(r) : shade(&r->colors, TROUGH);
        if (chosen || is_highlighted)
            tr_paint_box(r->painter, tr_area_grown(segment, -rim), CORNER * r->s - rim / 2,
                         is_highlighted ? highlighted(r, fill) : fill);
        paint_line(r, choice, font_of(r, false, 0.5), segment, chosen ? ink_on_accent(r) : r->colors.ink);
    }
}

/* Two strokes that meet at `tip`, each given by its other end's offset from there at a scale of 1. */
static void paint_tick(const row *r, tr_vec3 tip, tr_vec3 left, tr_vec3 right, tr_color color)
{
    tr_paint_stroke(r->painter, tr_add_scaled(tip, left, r->s), tip, 2 * r->s, color);
    tr_paint_stroke(r->painter, tr_add_scaled(tip, right, r->s), tip, 2 * r->s, color);
}

static void paint_closed_list(const row *r)
{
    const tr_area *box = &r->item->box;
    bool is_open = r->item->option_count > 0;
    double rise = is_open ? -5 : 5;
    paint_well(r, is_open);
    paint_line(r, (tr_text){r->value, strlen(r->value)}, font_of(r, false, 0), r->item->text, r->colors.ink);
    paint_tick(r, (tr_vec3){box->x + box->width - 19 * r->s, box->y + (box->height + rise * r->s) / 2, 0},
               (tr_vec3){-5, -rise, 0}, (tr_vec3){5, -rise, 0}, shade(&r->colors, QUIET));
}

static void paint_draft(const row *r)
{
    const tr_screen_item *item = r->item;
    tr_painter *painter = r->painter;
    tr_styled_text excerpt = tr_field_excerpt(r->value, item->text_start);
    excerpt.color = r->colors.ink;
    double em = font_of(r, false, 0).size, left = item->text.x - item->text_shift;
    tr_area clip = painter->clip;
    painter->clip = tr_area_common(clip, tr_area_grown(item->text, 3 * r->s));
    if (r->viewer->selection != r->viewer->caret) {
        size_t end =
            (size_t)tr_clamp((double)r->viewer->selection - (double)item->text_start, 0, (double)excerpt.text.size);
        double x = left + tr_text_cache_locate(painter->job->text_cache, &excerpt, end).width * em;
        tr_paint_box(painter,
                     (tr_area){tr_min(x, item->caret.x), item->caret.y, fabs(x - item->caret.x), item->caret.height}, 0,
                     blend(r->colors.well, r->colors.accent, 0.35));
    }
    tr_paint_text(painter, &excerpt, em, left, item->caret.y);
    tr_paint_box(painter, item->caret, 0, r->colors.ink);
    painter->clip = clip;
}

static void paint_field(const row *r)
{
    bool is_edited = r->viewer->edited == r->item->node;
    paint_well(r, is_edited);
    if (!is_edited)
        paint_line(r, (tr_text){r->value, strlen(r->value)}, font_of(r, false, 0), r->item->text, r->colors.ink);
    else if (!r->viewer->is_edited_natively)
        paint_draft(r);
}

static void paint_sign(const row *r, double strength)
{
    const tr_screen_job *job = r->painter->job;
    const tr_screen_item *item = r->item;
    const tr_sign *sign = tr_node_sign(job->world, item->node);
    const tr_material_values *material = &tr_node_material(job->world, item->node)->values;
    bool has_color = tr_material_gives(material, TR_DIFFUSE);
    if (tr_node_kind(job->world, item->node) == TR_PICTURE_SIGN) {
        /* A panel's colour is its accent, and no tint. */
        tr_color tint =
            tr_node_sets_material_field(job->world, item->node, TR_DIFFUSE) ? material->diffuse : LIGHT.well;
        tint.a *= strength;
        tr_paint_picture(r->painter, material->texture, item->box, tint);
        return;
    }
    const theme *colors = theme_of(job->world);
    tr_color ground = blend(colors->surface, sign->backdrop, sign->backdrop.a);
    tr_color ink = has_color ? standing_out(colors, material->diffuse, 3) : colors->ink;
    double drawn = tr_node_drawn(job->world, item->node);
    if (sign->backdrop.a > 0) {
        tr_paint_box(r->painter, item->box, CORNER * r->s,
                     blend(colors->surface, ground, strength * tr_backdrop_share(drawn)));
        ink = has_color ? material->diffuse : ink_on(ground);
    }
    ink.a *= strength;
    if (tr_node_kind(job->world, item->node) == TR_FORMULA)
        tr_paint_formula(r->painter, item->node, item->text, ink);
    else if (drawn > 0)
        tr_paint_drawn_words(r->painter, sign->text, tr_panel_text_font(job, item), item->text, ink, drawn);
}

/* `strength` is how opaque it is against its card. */
static row row_for(tr_painter *painter, const tr_screen_item *item, double strength)
{
    const tr_screen_job *job = painter->job;
    const tr_material_values *material = &tr_node_material(job->world, item->node)->values;
    row r = {painter, item, job->viewer, *theme_of(job->world), item->scale};
    theme *colors = &r.colors;
    if (tr_material_gives(material, TR_DIFFUSE))
        colors->accent = standing_out(colors, material->diffuse, 1.6);
    if (contrast(colors->accent, colors->knob) < 1.5)
        colors->knob = DARK.surface;
    if (tr_node_kind(job->world, item->node) & TR_ANY_CONTROL) {
        r.value = tr_shown_value_of(job, item->node);
        if (item->is_enabled) {
            r.emphasis = r.viewer->pressed == item->node ? 1 : r.viewer->hovered == item->node ? 0.4 : 0;
        } else {
            colors->accent = shade(colors, QUIET);
            strength *= GREYED;
        }
    }
    tr_color *faded[] = {&colors->well, &colors->knob, &colors->ink, &colors->accent};
    for (size_t i = 0; i < TR_COUNT(faded); i++)
        *faded[i] = blend(colors->surface, *faded[i], strength);
    return r;
}

static void paint_row(tr_painter *painter, const tr_screen_card *card, const tr_screen_item *item)
{
    const tr_world *world = painter->job->world;
    double strength = tr_min(tr_sign_opacity(world, item->node) / card->opacity, 1);
    row r = row_for(painter, item, strength);
    tr_kind kind = tr_node_kind(world, item->node);
    if (item->has_rule) {
        tr_area above = kind == TR_PANEL ? item->label : item->area;
        tr_paint_box(painter,
                     (tr_area){above.x, above.y - 12 * card->scale, above.width, tr_hairline(painter, card->scale)}, 0,
                     shade(theme_of(world), RULE));
    }
    if (kind == TR_SLIDER_CONTROL)
        paint_slider(&r);
    else if (kind == TR_TOGGLE_CONTROL)
        paint_toggle(&r);
    else if (kind == TR_BUTTON_CONTROL)
        paint_button(&r);
    else if (kind == TR_CHOICE_CONTROL)
        (item->is_list ? paint_closed_list : paint_segments)(&r);
    else if (kind == TR_FIELD_CONTROL)
        paint_field(&r);
    else if (kind == TR_PANEL)
        paint_label(&r, true, 0, r.colors.ink);
    else
        paint_sign(&r, strength);
}

static void paint_scroll_bar(tr_painter *painter, const tr_screen_stack *stack, double s)
{
    const tr_area *window = &stack->area;
    if (stack->length <= window->height)
        return;
    double room = window->height - 16 * s, length = tr_max(room * window->height / stack->length, tr_min(24 * s, room));
    double y = window->y + 8 * s + (room - length) * stack->scroll / (stack->length - window->height);
    tr_paint_box(painter, (tr_area){window->x + window->width - 8 * s, y, 4 * s, length}, INFINITY,
                 shade(theme_of(painter->job->world), FRAME));
}

/* A plate that floats over the picture. Its shadow is a few ever larger and fainter boxes. */
static void paint_plate(tr_painter *painter, tr_area area, double corner, double s, tr_color fill)
{
    for (int reach = 1; reach <= 5; reach++) {
        tr_area shadow = tr_area_grown(area, reach * s);
        shadow.y += 2 * s;
        tr_paint_box(painter, shadow, corner + reach * s, (tr_color){0, 0, 0, 0.004 * (7 - reach)});
    }
    paint_framed(painter, area, corner, tr_hairline(painter, s), shade(theme_of(painter->job->world), RULE), fill);
}

static void paint_stage_panel(tr_painter *painter)
{
    const tr_screen_layout *layout = painter->job->layout;
    const theme *colors = theme_of(painter->job->world);
    tr_area edge = layout->stage_panel;
    *(edge.x > 0 ? &edge.width : &edge.height) = tr_hairline(painter, layout->scale);
    tr_paint_box(painter, layout->stage_panel, 0, colors->surface);
    tr_paint_box(painter, edge, 0, shade(colors, RULE));
}

/* Says how many controls a film has no room for. */
static void paint_note(tr_painter *painter, const tr_screen_card *card)
{
    double s = card->scale;
    tr_control_font font = tr_control_font_at(painter->job->layout, 13 * s, false);
    font.align = 1;
    char *note = tr_format("%zu more", card->left_out);
    tr_area area = {card->area.x, card->area.y + card->area.height - 26 * s, card->area.width - 16 * s, 20 * s};
    tr_paint_words(painter, (tr_text){note, strlen(note)}, font, area, shade(theme_of(painter->job->world), QUIET));
    free(note);
}

static void paint_card(tr_painter *painter, const tr_screen_card *card)
{
    const tr_screen_layout *layout = painter->job->layout;
    bool is_stage_panel = card->stack == TR_STAGE_STACK;
    tr_area screen = painter->clip = is_stage_panel ? layout->stage_panel : layout->picture;
    if (is_stage_panel)
        paint_stage_panel(painter);
    else if (card->has_plate)
        paint_plate(painter, card->area, TR_CARD_CORNER * card->scale, card->scale,
                    theme_of(painter->job->world)->surface);
    /* Rings reach past a card that has no plate. */
    bool is_bare = !is_stage_panel && !card->has_plate;
    double rim = is_bare ? TR_CARD_FRINGE / 2.0 * card->scale : -tr_hairline(painter, card->scale);
    painter->clip = tr_area_common(screen, tr_area_grown(card->area, rim));
    for (size_t i = 0; i < card->item_count; i++)
        if (layout->items.items[card->first_item + i].visible.height > 0)
            paint_row(painter, card, &layout->items.items[card->first_item + i]);
    if (card->stack >= 0)
        paint_scroll_bar(painter, &layout->stacks[card->stack], card->scale);
    if (card->left_out)
        paint_note(painter, card);
}

static void paint_open_list(tr_painter *painter, const tr_screen_item *item)
{
    const tr_screen_layout *layout = painter->job->layout;
    const tr_screen_stack *stack = &layout->stacks[TR_LIST_STACK];
    row r = row_for(painter, item, 1);
    painter->clip = (tr_area){0, 0, layout->size.width, layout->size.height};
    paint_plate(painter, stack->area, CORNER * r.s, r.s, r.colors.well);
    painter->clip = tr_area_grown(stack->area, -tr_hairline(painter, r.s));
    tr_text choice = {0};
    for (size_t i = 0; tr_choices_next(tr_node_control(painter->job->world, item->node)->choices, &choice); i++) {
        tr_area area = layout->options.items[item->first_option + i];
        if (r.viewer->option == (int)i + 1)
            tr_paint_box(painter, tr_area_grown(area, -3 * r.s), (CORNER - 2) * r.s,
                         blend(r.colors.well, r.colors.accent, 0.25));
        if (is_chosen(&r, choice))
            paint_tick(&r, (tr_vec3){area.x + area.width - 25 * r.s, area.y + area.height / 2 + 4 * r.s, 0},
                       (tr_vec3){-4, -4, 0}, (tr_vec3){8, -8, 0}, r.colors.accent);
        area.x += TR_TEXT_INSET * r.s;
        area.width -= (2 * TR_TEXT_INSET + TR_ARROW_ROOM) * r.s;
        tr_paint_words(painter, choice, font_of(&r, false, 0), area, r.colors.ink);
    }
    paint_scroll_bar(painter, stack, r.s);
}

void tr_paint_controls(tr_painter *painter)
{
    const tr_screen_layout *layout = painter->job->layout;
    TR_EACH (card, layout->cards)
        if (card->opacity > 0)
            paint_card(painter, card);
    if (layout->stacks[TR_LIST_STACK].area.height > 0)
        paint_open_list(painter, tr_screen_find(layout, painter->job->viewer->open_list));
}
