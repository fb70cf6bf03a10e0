/* What has been said: as a log that fades, and as bubbles over those who said it. Times are real seconds. */
#pragma once

#include "net/visitor/visitor.h"
#include "ui/free_space.h"
#include "ui/hud.h"

enum { TR_MOST_CHAT_ENTRIES = 500 };

typedef struct {
    char *heading, *text;
    tr_color heading_color, color;
    tr_user_id speaker; /* whose bubble it goes in, or 0 */
    double time;
} tr_chat_entry;

/* Zeroed is empty. */
typedef struct {
    TR_ARRAY(tr_chat_entry) entries;
    size_t scrolled; /* how many of the latest are below the log's foot */
} tr_chat_log;

void tr_chat_log_free(tr_chat_log *log);

/* Ignores news that is not something said. */
void tr_chat_log_hear(tr_chat_log *log, const tr_news *news, double now);
void tr_chat_log_note(tr_chat_log *log, const char *text, tr_color color, double now);

/* Positive goes back. */
void tr_chat_log_scroll(tr_chat_log *log, int entries);

/* Upwards from the foot of the area. Unless it is open, old entries are left out, and the latest is cut to fit. */
void tr_chat_log_draw(const tr_chat_log *log, tr_hud *hud, tr_area area, bool is_open, double now);

/* Whether it has an entry that has not faded. */
bool tr_chat_log_has_news(const tr_chat_log *log, double now);

/* `unseen` is an avatar that gets none. A bubble that would cover an obstacle is left out. */
void tr_draw_bubbles(const tr_chat_log *log, tr_hud *hud, const tr_free_space *space, const tr_visitor *visitor,
                     const tr_view *view, tr_node unseen, double now);
