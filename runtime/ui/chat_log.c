/* Keeps what has been said, and draws the log and the speech bubbles. */
#include "ui/chat_log.h"

#include "scene/transform.h"

#include <stdio.h>
#include <string.h>

/* In seconds. */
static const double LOG_TIME = 14, FADE_TIME = 0.6, LEAST_BUBBLE_TIME = 7, MOST_BUBBLE_TIME = 14;

/* In metres. */
static const double BUBBLE_REACH = 40;

enum { LONGEST_NAME = 64, LONGEST_REMARK = 4000, LONGEST_BUBBLE = 180, MOST_BUBBLES = 12 };

static void free_entry(const tr_chat_entry *entry)
{
    free(entry->heading);
    free(entry->text);
}

void tr_chat_log_free(tr_chat_log *log)
{
    TR_EACH (entry, log->entries)
        free_entry(entry);
    free(log->entries.items);
}

static void add(tr_chat_log *log, tr_chat_entry entry)
{
    if (log->entries.count == TR_MOST_CHAT_ENTRIES) {
        free_entry(log->entries.items);
        memmove(log->entries.items, log->entries.items + 1, --log->entries.count * sizeof entry);
    }
    TR_PUSH(log->entries, entry);
    /* Someone who is reading back keeps their place. */
    if (log->scrolled)
        tr_chat_log_scroll(log, 1);
}

/* Line by line, so that a long one can be scrolled. Each runs left to right, even if it starts with a name. */
void tr_chat_log_note(tr_chat_log *log, const char *text, tr_color color, double now)
{
    for (size_t size; *text; text += size + (text[size] != '\0')) {
        size = strcspn(text, "\n");
        char *line = tr_format("\u200e%.*s", (int)size, text);
        add(log, (tr_chat_entry){tr_copy_text(""), tr_shortened(line, LONGEST_REMARK), .color = color, .time = now});
        free(line);
    }
}

static char *name_in_line(const char *name)
{
    char *start = tr_shortened(name, LONGEST_NAME), *isolated = tr_isolated(start);
    free(start);
    return isolated;
}

/* The name is a text of its own, so that neither it nor the words can pass for, or reorder, the other. */
static void add_speech(tr_chat_log *log, const tr_news *news, double now)
{
    bool is_private = news->kind == TR_HEARD_PRIVATE;
    char *name = name_in_line(news->name), *to = name_in_line(news->to);
    add(log, (tr_chat_entry){is_private ? tr_format("%s › %s", name, to) : tr_copy_text(name),
                             tr_shortened(news->text, LONGEST_REMARK), tr_color_of_user(news->user),
                             is_private ? (tr_color){0.86, 0.78, 1, 1} : TR_INK, is_private ? 0 : news->user, now});
    free(name);
    free(to);
}

void tr_chat_log_hear(tr_chat_log *log, const tr_news *news, double now)
{
    if (news->kind == TR_HEARD_CHAT || news->kind == TR_HEARD_PRIVATE)
        add_speech(log, news, now);
    else if (news->kind == TR_HEARD_NOTICE)
        tr_chat_log_note(log, news->text, TR_QUIET_INK, now);
    else if (news->kind == TR_HEARD_TELL && strchr(news->text, '\n'))
        tr_chat_log_note(log, news->text, TR_ACCENT, now);
    else if (news->kind == TR_HEARD_TELL && *news->text)
        add(log, (tr_chat_entry){tr_copy_text(""), tr_shortened(news->text, LONGEST_REMARK), .color = TR_ACCENT,
                                 .time = now});
}

void tr_chat_log_scroll(tr_chat_log *log, int entries)
{
    log->scrolled = (size_t)tr_max(tr_min((double)log->scrolled + entries, (double)log->entries.count - 1), 0);
}

static double opacity_at(double age, double lifetime)
{
    return tr_clamp((lifetime - age) / FADE_TIME, 0, 1);
}

/* Returns its top. One that does not fit below `room` is left out, unless `must_show`. */
static double draw_entry(tr_hud *hud, const tr_chat_entry *entry, tr_area room, double opacity, bool must_show)
{
    tr_panel *panel = &hud->panel;
    double em = hud->em, width = room.width - em;
    tr_pen bold = {em, width / 2, tr_faded(entry->heading_color, opacity), true};
    tr_extent heading = tr_panel_measure(panel, entry->heading, bold);
    double indent = heading.width > 0 ? heading.width + 0.5 * em : 0;
    tr_pen pen = {em, width - indent, tr_faded(entry->color, opacity)};
    tr_extent text = tr_panel_measure(panel, entry->text, pen);
    double height = round(tr_max(heading.height, text.height) + 0.4 * em), top = room.y + room.height - height;
    if (top < room.y && !must_show)
        return top;
    tr_hud_shade(hud, (tr_area){room.x, top, round(indent + text.width + em), height}, opacity);
    tr_panel_write(panel, room.x + 0.5 * em, top + 0.2 * em, entry->heading, bold);
    tr_panel_write(panel, room.x + 0.5 * em + indent, top + 0.2 * em, entry->text, pen);
    return top;
}

/* As draw_entry, with as much of the text as fits. */
static double draw_start_of_entry(tr_hud *hud, const tr_chat_entry *entry, tr_area room, double opacity)
{
    double top = draw_entry(hud, entry, room, opacity, false);
    for (size_t size = strlen(entry->text); top < room.y && (size = size * 3 / 4);) {
        tr_chat_entry start = *entry;
        start.text = tr_shortened(entry->text, size);
        top = draw_entry(hud, &start, room, opacity, false);
        free(start.text);
    }
    return top;
}

bool tr_chat_log_has_news(const tr_chat_log *log, double now)
{
    return log->entries.count && now < log->entries.items[log->entries.count - 1].time + LOG_TIME;
}

void tr_chat_log_draw(const tr_chat_log *log, tr_hud *hud, tr_area area, bool is_open, double now)
{
    double gap = round(0.2 * hud->em);
    if (log->scrolled) {
        char text[64], none[] = "";
        snprintf(text, sizeof text, "%zu newer: Page Down", log->scrolled);
        area.height =
            draw_entry(hud, &(tr_chat_entry){none, text, .color = TR_QUIET_INK}, area, 1, true) - gap - area.y;
    }
    size_t shown = log->entries.count - log->scrolled;
    for (size_t i = shown; i-- && (area.height > 0 || i + 1 == shown);) {
        const tr_chat_entry *entry = &log->entries.items[i];
        double opacity = is_open || log->scrolled ? 1 : opacity_at(now - entry->time, LOG_TIME);
        if (opacity == 0)
            return;
        bool is_latest = i + 1 == shown;
        double top = is_latest && !is_open ? draw_start_of_entry(hud, entry, area, opacity)
                                           : draw_entry(hud, entry, area, opacity, is_latest);
        area.height = top - gap - area.y;
    }
}

typedef struct {
    tr_area areas[MOST_BUBBLES];
    tr_user_id speakers[MOST_BUBBLES];
    size_t count;
    const tr_free_space *space;
} bubbles;

/* Older ones give way upwards. */
static tr_area clear_of(const bubbles *placed, tr_area area, double gap)
{
    for (size_t round = 0; round < placed->count; round++)
        for (size_t i = 0; i < placed->count; i++)
            if (tr_area_common(area, placed->areas[i]).width > 0)
                area.y = placed->areas[i].y - gap - area.height;
    return area;
}

/* Its tail points down to x, y. */
static tr_area draw_bubble(tr_hud *hud, const bubbles *placed, const char *words, double x, double y, double opacity)
{
    tr_panel *panel = &hud->panel;
    double em = hud->em, tail = 0.7 * em;
    char *text = tr_shortened(words, LONGEST_BUBBLE);
    tr_pen pen = {em, 15 * em, tr_faded(TR_DARK_INK, opacity), .centred = true};
    tr_extent size = tr_panel_measure(panel, text, pen);
    tr_area area = {0, 0, round(size.width + 1.4 * em), round(size.height + 0.7 * em)};
    tr_area bounds = placed->space->bounds;
    area.x = round(tr_clamp(x - area.width / 2, bounds.x, bounds.x + bounds.width - area.width));
    area.y = round(tr_max(y - tail / 2 - area.height, bounds.y));
    area = clear_of(placed, area, tail);
    if (!tr_free_space_is_clear(placed->space, area)) {
        free(text);
        return (tr_area){0};
    }
    x = tr_clamp(x, area.x + em, area.x + area.width - em);
    tr_color paper = {1, 1, 1, opacity};
    tr_panel_rounded_rectangle(panel, (tr_area){area.x - 1, area.y - 1, area.width + 2, area.height + 3}, 0.8 * em, 0,
                               tr_faded(TR_DARK_INK, 0.25 * opacity));
    tr_panel_rounded_rectangle(panel, (tr_area){x - tail / 2, area.y + area.height - 0.65 * tail, tail, tail}, 0.1 * em,
                               45, paper);
    tr_panel_rounded_rectangle(panel, area, 0.75 * em, 0, paper);
    tr_panel_write(panel, area.x + 0.7 * em, area.y + 0.35 * em, text, pen);
    free(text);
    return area;
}

static bool has_bubble(const bubbles *placed, tr_user_id speaker)
{
    for (size_t i = 0; i < placed->count; i++)
        if (placed->speakers[i] == speaker)
            return true;
    return false;
}

/* Just above the avatar's name tag. False if that is out of view. */
static bool place_over(const tr_hud *hud, const tr_world *world, tr_node avatar, const tr_view *view, double *x,
                       double *y)
{
    tr_vec3 head = tr_add_scaled(tr_node_world_position(world, avatar), TR_AXIS_Y, TR_WALKER_HEIGHT + 0.05);
    if (tr_distance(head, view->eye) > BUBBLE_REACH || !tr_hud_project(hud, view, head, x, y))
        return false;
    tr_area picture = tr_panel_layout(&hud->panel).picture;
    *y -= tr_max(0.055 * picture.height, 16);
    return *x > picture.x && *x < picture.x + picture.width && *y < picture.y + picture.height;
}

void tr_draw_bubbles(const tr_chat_log *log, tr_hud *hud, const tr_free_space *space, const tr_visitor *visitor,
                     const tr_view *view, tr_node unseen, double now)
{
    bubbles placed = {.space = space};
    for (size_t i = log->entries.count; i-- && placed.count < MOST_BUBBLES;) {
        const tr_chat_entry *entry = &log->entries.items[i];
        if (now - entry->time > MOST_BUBBLE_TIME)
            return;
        const tr_person *person = entry->speaker ? tr_visitor_person(visitor, entry->speaker) : NULL;
        tr_node avatar = person ? tr_visitor_node(visitor, person->avatar) : TR_WORLD;
        double x, y, reading = tr_text_reading_time((tr_text){entry->text, strlen(entry->text)});
        if (!avatar || avatar == unseen || has_bubble(&placed, entry->speaker) ||
            !place_over(hud, tr_visitor_world(visitor), avatar, view, &x, &y))
            continue;
        double opacity = opacity_at(now - entry->time, tr_clamp(reading, LEAST_BUBBLE_TIME, MOST_BUBBLE_TIME));
        tr_area area = opacity > 0 ? draw_bubble(hud, &placed, entry->text, x, y, opacity) : (tr_area){0};
        placed.areas[placed.count] = area;
        placed.speakers[placed.count++] = entry->speaker;
    }
}
