/* Shared by the files that make up the console, and by the desktop's and the page's ways of showing it. */
#pragma once

#include "ui/chat_log.h"
#include "ui/console.h"
#include "ui/keypad.h"
#include "ui/pointer.h"
#include "ui/radar.h"
#include "ui/workbench.h"

typedef enum { TR_NOT_TYPING, TR_TYPING_CHAT, TR_TYPING_ANSWER, TR_TYPING_DETAIL } tr_typing;

struct tr_console {
    tr_visitor *visitor;
    tr_viewpoint *viewpoint;
    bool is_hosted, wants_to_close, shows_help, has_been_present;
    double now;
    void (*overhear)(void *context, const tr_news *news); /* or NULL */
    void *context;

    tr_hud hud;
    tr_chat_log log;
    tr_radar radar;
    tr_keypad keypad;
    tr_pointer pointer;
    tr_workbench bench;
    tr_node pointed_build; /* while building: the one under the pointer */

    tr_typing typing;
    tr_line chat, reply; /* the second is for answers and details */
    tr_detail detail;
    char *link; /* that awaits their yes or no; or NULL */

    char *outcome; /* of what they last asked for; or NULL */
    bool has_failed;
    uint64_t worded_request; /* the latest whose success has words of its own */
    const char *success;
    double outcome_until, hint_until, active_at, unfocused_at, hover_due;
    bool is_idle;
};

static inline const tr_visit *tr_console_visit(const tr_console *console)
{
    return tr_visitor_state(console->visitor);
}

/* A game that is played by keyboard may fire with it. */
static inline bool tr_console_leaves_enter(const tr_console *c)
{
    return !tr_console_visit(c)->walks && tr_console_visit(c)->script_reads_keys;
}

/* Whether it has chat, help and the rest at all. */
static inline bool tr_console_is_social(const tr_console *console)
{
    return console->is_hosted || tr_console_visit(console)->walks || tr_console_visit(console)->script_reads_chat;
}

/* console.c */
void tr_console_report(tr_console *console, const char *outcome, bool has_failed);
/* By that many pixels. */
void tr_console_look_around(tr_console *console, double dx, double dy);
/* Has the lasting text `success` reported if that request is granted. False if it is 0. */
bool tr_console_await(tr_console *console, uint64_t request, const char *success);

/* typing.c */
void tr_console_begin_typing(tr_console *console, tr_typing typing);
void tr_console_ask_detail(tr_console *console, tr_detail detail);
const char *tr_console_detail_question(const tr_console *console);
void tr_console_type(tr_console *console, const tr_input *input);

/* commands.c: the first is false for a line that is for the host. */
bool tr_console_command(tr_console *console, const char *line);
void tr_console_undo(tr_console *console);

/* shortcuts.c: false for a key that is for the world. */
bool tr_console_shortcut(tr_console *console, const char *key);
void tr_console_choose(tr_console *console, int item);
void tr_console_click_to_build(tr_console *console, int button, tr_node build);

/* marks.c */
tr_area tr_radar_corner(const tr_hud *hud);
void tr_draw_owner(tr_console *console);
