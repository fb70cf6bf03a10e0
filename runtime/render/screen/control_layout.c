/* The parts of each kind of row in a stack. Lengths are in pixels at a scale of 1. */
#include "render/screen/arranging.h"

#include "scene/components/control.h"
#include "scene/components/label.h"
#include "scene/plots/formula.h"

#include <string.h>

enum { LABEL_LINES = 3, TEXT_LINES = 200, MOST_SEGMENTS = 5 };
enum { THUMB = 22, TRACK = 6, SLIDER_HEIGHT = 30, SWITCH_WIDTH = 44, SWITCH_HEIGHT = 26, GAP = 12 };

/* A box looks this much less high, above and below, than what takes presses. */
enum { BOX_INSET = 2 };

/* Each side of a segment's text, and of a button's. */
enum { SEGMENT_PADDING = 8, BUTTON_PADDING = 18 };

static tr_text text_of(const char *text)
{
    return (tr_text){text, strlen(text)};
}

static tr_control_font font_of(const tr_screen_job *job, const tr_screen_item *item, bool bold)
{
    return tr_control_font_at(job->layout, TR_CONTROL_FONT_SIZE * item->scale, bold);
}

const char *tr_shown_value_of(const tr_screen_job *job, tr_node control)
{
    for (size_t i = 0; i < job->viewer->ahead_count; i++)
        if (job->viewer->ahead[i].node == control && job->viewer->ahead[i].value)
            return job->viewer->ahead[i].value;
    tr_text own = tr_node_control(job->world, control)->value;
    return own.size ? own.bytes : "";
}

static double label_width(const tr_screen_job *job, const tr_screen_item *item, bool bold)
{
    return tr_text_width(job->text_cache, tr_node_label(job->world, item->node), font_of(job, item, bold));
}

static tr_extent picture_size(const tr_screen_job *job, const tr_screen_item *item)
{
    tr_extent extent = tr_sign_extent(job->world, item->node);
    return (tr_extent){extent.width * item->unit, extent.height * item->unit};
}

/* With its backdrop, in the ems of a text. */
static tr_extent padded_formula(const tr_screen_job *job, const tr_screen_item *item)
{
    tr_extent ems = tr_formula_extent(tr_node_formula(job->world, item->node));
    tr_extent padding = tr_sign_padding(tr_node_sign(job->world, item->node));
    return (tr_extent){ems.width + 2 * padding.width, ems.height + 2 * padding.height};
}

double tr_row_width(const tr_screen_job *job, const tr_screen_item *item)
{
    double s = item->scale, most = TR_COLUMN_WIDTH * s;
    const tr_sign *sign = tr_node_sign(job->world, item->node);
    switch (tr_node_kind(job->world, item->node)) {
    case TR_BUTTON_CONTROL:
        return tr_clamp(label_width(job, item, true) + 2 * BUTTON_PADDING * s, TR_ROW_HEIGHT * s, most);
    case TR_TOGGLE_CONTROL:
        return tr_min(label_width(job, item, false) + (GAP + SWITCH_WIDTH) * s, most);
    case TR_PANEL:
        return tr_min(label_width(job, item, true), most);
    case TR_TEXT_SIGN: {
        tr_control_font font = tr_panel_text_font(job, item);
        return tr_min(tr_text_width(job->text_cache, sign->text, font) + 2 * tr_sign_padding(sign).width * font.size,
                      sign->wrap > 0 ? sign->wrap * item->unit : TR_COLUMN_WIDTH / TR_PANEL_UNIT * item->unit);
    }
    case TR_FORMULA:
        return tr_min(padded_formula(job, item).width * tr_panel_text_font(job, item).size, most);
    case TR_PICTURE_SIGN:
        return picture_size(job, item).width;
    default:
        return most;
    }
}

/* At the item's top left. */
static void place_label(const tr_screen_job *job, tr_screen_item *item, double width, bool bold)
{
    tr_fitted_text label = tr_fit_text(job->text_cache, tr_node_label(job->world, item->node), font_of(job, item, bold),
                                       width, LABEL_LINES);
    item->label = (tr_area){item->area.x, item->area.y, width, label.size.height};
    free(label.text);
}

/* Makes the item a row that is high enough for its label, and centres that in it. */
static void centre_label(tr_screen_item *item, double padding)
{
    item->area.height = tr_max(TR_ROW_HEIGHT * item->scale, item->label.height + 2 * padding * item->scale);
    item->label.y += (item->area.height - item->label.height) / 2;
}

static tr_area box_in(tr_area row, double scale)
{
    return (tr_area){row.x, row.y + BOX_INSET * scale, row.width, row.height - 2 * BOX_INSET * scale};
}

/* A label with a box under it. Returns the row that the box is in. */
static tr_area place_labelled_box(const tr_screen_job *job, tr_screen_item *item)
{
    double s = item->scale;
    place_label(job, item, item->area.width, false);
    double above = item->label.height > 0 ? item->label.height + 4 * s : 0;
    tr_area row = {item->area.x, item->area.y + above, item->area.width, TR_ROW_HEIGHT * s};
    item->area.height = above + row.height;
    item->box = box_in(row, s);
    item->text = (tr_area){row.x + TR_TEXT_INSET * s, item->box.y, row.width - 2 * TR_TEXT_INSET * s, item->box.height};
    return row;
}

static double display_width(const tr_screen_job *job, const tr_screen_item *item, double share)
{
    char *value = tr_slider_value_at(tr_node_control(job->world, item->node), share);
    char *shown = tr_control_display(job->world, item->node, value);
    double width = tr_text_width(job->text_cache, text_of(shown), font_of(job, item, true));
    free(value);
    free(shown);
    return width;
}

static void arrange_slider(const tr_screen_job *job, tr_screen_item *item)
{
    tr_area *area = &item->area;
    double s = item->scale, line = font_of(job, item, true).size * TR_LINE_PITCH;
    /* Room for the ends of its range, whatever it shows, so that the label stays still as it slides. */
    double value_width = tr_min(tr_max(display_width(job, item, 0), display_width(job, item, 1)), 0.6 * area->width);
    double beside = area->width - value_width - GAP * s, words = label_width(job, item, false);
    /* In a narrow strip beside the value, a label would be broken within its words. */
    bool is_over_value = words > beside && beside < area->width / 2;
    place_label(job, item, is_over_value ? area->width : beside, false);
    double label_end = is_over_value ? 0 : tr_min(words, beside) + GAP * s / 2;
    double above = is_over_value ? item->label.height + line : tr_max(item->label.height, line);
    item->text = (tr_area){area->x + label_end, area->y + above - line, area->width - label_end, line};
    area->height = above + SLIDER_HEIGHT * s;
    double middle = area->y + above + SLIDER_HEIGHT * s / 2, thumb = THUMB * s;
    item->track = (tr_area){area->x + thumb / 2, middle - TRACK * s / 2, area->width - thumb, TRACK * s};
    item->thumb = (tr_area){0, middle - thumb / 2, thumb, thumb};
}

static void arrange_toggle(const tr_screen_job *job, tr_screen_item *item)
{
    const tr_area *area = &item->area;
    double s = item->scale, rim = 3 * s, knob = SWITCH_HEIGHT * s - 2 * rim;
    place_label(job, item, area->width - (SWITCH_WIDTH + GAP) * s, false);
    centre_label(item, 2);
    item->box = (tr_area){area->x + area->width - SWITCH_WIDTH * s, area->y + (area->height - SWITCH_HEIGHT * s) / 2,
                          SWITCH_WIDTH * s, SWITCH_HEIGHT * s};
    item->thumb = (tr_area){0, item->box.y + rim, knob, knob};
}

void tr_place_thumb(const tr_screen_job *job, tr_screen_item *item)
{
    tr_kind kind = tr_node_kind(job->world, item->node);
    if (kind == TR_SLIDER_CONTROL) {
        double share = tr_slider_share(tr_node_control(job->world, item->node), tr_shown_value_of(job, item->node));
        item->thumb.x = item->area.x + share * item->track.width;
    } else if (kind == TR_TOGGLE_CONTROL) {
        double rim = item->thumb.y - item->box.y;
        bool is_on = tr_toggle_state(tr_shown_value_of(job, item->node)) == 1;
        item->thumb.x = item->box.x + (is_on ? item->box.width - rim - item->thumb.width : rim);
    }
}

static void arrange_button(const tr_screen_job *job, tr_screen_item *item)
{
    double padding = SEGMENT_PADDING * item->scale;
    place_label(job, item, item->area.width - 2 * padding, true);
    item->label.x += padding;
    centre_label(item, 10);
    item->box = box_in(item->area, item->scale);
}

/* As segments if their words fit side by side: of one width where that is enough for each. */
static void arrange_choice(const tr_screen_job *job, tr_screen_item *item)
{
    tr_area row = place_labelled_box(job, item);
    double s = item->scale, widths[MOST_SEGMENTS], total = 0, widest = 0;
    size_t count = 0;
    for (tr_text choice = {0}; tr_choices_next(tr_node_control(job->world, item->node)->choices, &choice); count++) {
        if (count == MOST_SEGMENTS) {
            total = INFINITY;
            break;
        }
        double words = tr_text_width(job->text_cache, choice, font_of(job, item, false));
        widths[count] = tr_max(words + 2 * SEGMENT_PADDING * s, TR_ROW_HEIGHT * s);
        total += widths[count];
        widest = tr_max(widest, widths[count]);
    }
    item->is_list = total > row.width;
    item->first_option = job->layout->options.count;
    item->option_count = item->is_list ? 0 : count;
    if (item->is_list)
        item->text.width -= TR_ARROW_ROOM * s;
    double parts = (double)count, x = row.x;
    for (size_t i = 0; i < item->option_count; i++) {
        double width = widest * parts <= row.width ? row.width / parts : widths[i] + (row.width - total) / parts;
        TR_PUSH(job->layout->options, (tr_area){x, row.y, width, row.height});
        x += width;
    }
}

static void arrange_field(const tr_screen_job *job, tr_screen_item *item)
{
    place_labelled_box(job, item);
    if (job->viewer->edited != item->node)
        return;
    const char *value = tr_shown_value_of(job, item->node);
    size_t caret = job->viewer->caret < strlen(value) ? job->viewer->caret : strlen(value);
    item->text_start = tr_field_excerpt_start(value, caret);
    tr_styled_text excerpt = tr_field_excerpt(value, item->text_start);
    double em = font_of(job, item, false).size, room = item->text.width, thickness = 1.5 * item->scale;
    double x = tr_text_cache_locate(job->text_cache, &excerpt, caret - item->text_start).width * em;
    double overflow = tr_text_cache_measure(job->text_cache, &excerpt).width * em - room;
    /* By half a box at a time, so that the text stays still while the caret moves within it. */
    if (room > 0)
        item->text_shift = tr_clamp(ceil((x - room) / (room / 2)) * room / 2, 0, tr_max(overflow, 0));
    double height = em * TR_LINE_PITCH;
    item->caret = (tr_area){item->text.x + x - item->text_shift, item->text.y + (item->text.height - height) / 2,
                            thickness, height};
}

static void arrange_text(const tr_screen_job *job, tr_screen_item *item)
{
    const tr_sign *sign = tr_node_sign(job->world, item->node);
    tr_control_font font = tr_panel_text_font(job, item);
    double across = tr_sign_padding(sign).width * font.size, down = tr_sign_padding(sign).height * font.size;
    double width = item->area.width - 2 * across;
    tr_fitted_text text = tr_fit_text(job->text_cache, sign->text, font, width, TEXT_LINES);
    item->text = (tr_area){item->area.x + across, item->area.y + down, width, text.size.height};
    item->area.height = text.size.height > 0 ? text.size.height + 2 * down : 0;
    item->box = item->area;
    free(text.text);
}

/* One that is too wide shrinks. */
static void arrange_formula(const tr_screen_job *job, tr_screen_item *item)
{
    tr_extent ems = tr_formula_extent(tr_node_formula(job->world, item->node)), padded = padded_formula(job, item);
    double em = ems.width > 0 ? tr_min(tr_panel_text_font(job, item).size, item->area.width / padded.width) : 0;
    item->area.height = padded.height * em;
    item->box = item->area;
    item->text = (tr_area){item->area.x + (item->area.width - ems.width * em) / 2,
                           item->area.y + (padded.height - ems.height) * em / 2, ems.width * em, ems.height * em};
}

static void arrange_picture(const tr_screen_job *job, tr_screen_item *item)
{
    tr_extent size = picture_size(job, item);
    double shrink = tr_min(item->area.width / size.width, 1);
    item->area.height = size.height * shrink;
    item->box = (tr_area){item->area.x + (item->area.width - size.width * shrink) / 2, item->area.y,
                          size.width * shrink, item->area.height};
}

void tr_row_arrange(const tr_screen_job *job, tr_screen_item *item)
{
    switch (tr_node_kind(job->world, item->node)) {
    case TR_SLIDER_CONTROL:
        arrange_slider(job, item);
        break;
    case TR_TOGGLE_CONTROL:
        arrange_toggle(job, item);
        break;
    case TR_BUTTON_CONTROL:
        arrange_button(job, item);
        break;
    case TR_CHOICE_CONTROL:
        arrange_choice(job, item);
        break;
    case TR_FIELD_CONTROL:
        arrange_field(job, item);
        break;
    case TR_TEXT_SIGN:
        arrange_text(job, item);
        break;
    case TR_FORMULA:
        arrange_formula(job, item);
        break;
    case TR_PICTURE_SIGN:
        arrange_picture(job, item);
        break;
    default:
        place_label(job, item, item->area.width, true);
        item->area.height = item->label.height;
    }
}

/* Under its box, or above it where more of it fits; over it where neither side has room for a few rows. */
static tr_area list_window(tr_area box, tr_area room, double length, double row)
{
    double gap = row / 8, top = box.y + box.height + gap;
    double below = room.y + room.height - gap - top, above = box.y - room.y - 2 * gap;
    if (tr_max(below, above) < tr_min(length, 3.5 * row)) {
        double height = tr_min(length, room.height - 2 * gap);
        return (tr_area){box.x, room.y + (room.height - height) / 2, box.width, height};
    }
    bool drops = below >= length || below >= above;
    double height = drops ? below : above;
    /* Half a row shows that there is more. */
    height = length <= height ? length : (floor(height / row - 0.5) + 0.5) * row;
    return (tr_area){box.x, drops ? top : box.y - gap - height, box.width, height};
}

void tr_place_open_list(const tr_screen_job *job)
{
    tr_screen_layout *layout = job->layout;
    TR_EACH (item, layout->items) {
        if (item->node != job->viewer->open_list || !item->is_list || !item->is_enabled)
            continue;
        item->first_option = layout->options.count;
        item->option_count = tr_choices_count(tr_node_control(job->world, item->node)->choices);
        double row = TR_ROW_HEIGHT * item->scale, length = row * (double)item->option_count;
        tr_area room = tr_screen_within_insets(job), box = item->box;
        box.y = tr_clamp(box.y, room.y, tr_max(room.y + room.height - box.height, room.y));
        box.width = tr_min(tr_max(box.width, TR_COLUMN_WIDTH * item->scale), room.width);
        box.x = tr_max(tr_min(box.x, room.x + room.width - box.width), room.x);
        tr_area window = list_window(box, room, length, row);
        double scroll = tr_clamp(job->viewer->scroll[TR_LIST_STACK], 0, length - window.height);
        layout->stacks[TR_LIST_STACK] = (tr_screen_stack){window, scroll, length};
        for (size_t i = 0; i < item->option_count; i++)
            TR_PUSH(layout->options, (tr_area){window.x, window.y - scroll + row * (double)i, window.width, row});
    }
}
