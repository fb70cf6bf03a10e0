/* Shared by the files that make up the console, and by the desktop's and the page's ways of showing it. */
#pragma once

#include "ui/actions.h"
#include "ui/building/build_tool.h"
#include "ui/chat_log.h"
#include "ui/console.h"
#include "ui/controls/controls.h"
#include "ui/dragging.h"
#include "ui/free_space.h"
#include "ui/game/mouse_look.h"
#include "ui/keypad.h"
#include "ui/pointer.h"
#include "ui/radar.h"

typedef enum { TR_NOT_TYPING, TR_TYPING_CHAT, TR_TYPING_ANSWER, TR_TYPING_DETAIL, TR_TYPING_FIELD } tr_typing;

#define TR_DOUBLE_CLICK_SECONDS 0.5
#define TR_NOT_CONNECTED "There is no connection, so that has not been sent."

typedef struct {
    char *text; /* of the latest question; or NULL */
    bool is_open;
    tr_line_editor answer;   /* to that question, should it be asked again */
    char *sent;              /* the answer that was given to it; or NULL */
    double needed_at;        /* when the box last had a question or a text */
    tr_texts choices;        /* none if the answer is typed */
    size_t marked;           /* the choice that Enter gives, from 1; or 0 */
    size_t shown, next_page; /* a window shows the page with the choice `shown`; the next starts with `next_page` */
} tr_question_box;

struct tr_console {
    tr_visitor *visitor;
    tr_viewpoint *viewpoint;
    bool is_hosted, wants_to_close, shows_help, has_been_present;
    double now;
    void (*overhear)(void *context, const tr_news *news); /* or NULL */
    void *context;

    tr_hud hud;
    tr_free_space free_space;
    tr_chat_log log;
    tr_radar radar;
    tr_keypad keypad;
    tr_pointer pointer;
    tr_mouse_look mouse_look;
    tr_grab grab;
    tr_controls controls;
    tr_build_tool build_tool;
    tr_node pointed_build; /* while building: the one under the pointer */
    double build_tool_usable_at;
    struct {
        uint64_t request, digest;
        double unseen_until; /* it may be built, and not yet in view */
        tr_buffer change;    /* what was in hand, if it was an existing build */
    } placed;                /* the latest */
    struct {
        double time;
        tr_vec3 aim;
        bool changes_hand;
    } clicked; /* the latest that placed, saved or took up a build */
    struct {
        double time, x, y;
        tr_button on; /* zeroed for the world */
    } pressed;

    tr_typing typing;
    tr_line_editor chat, reply; /* `reply` is for a build's details */
    tr_question_box question;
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

/* Whether it has chat, help and the rest at all. */
static inline bool tr_console_has_chat(const tr_console *console)
{
    return console->is_hosted || tr_console_visit(console)->walks || tr_console_visit(console)->script_reads_chat;
}

/* console.c */
void tr_console_report(tr_console *console, const char *outcome, bool has_failed);
/* Adds a line to the chat log. */
void tr_console_notify(tr_console *console, const char *text);
/* Has the lasting text `success` reported if that request is granted. False if it is 0. */
bool tr_console_await(tr_console *console, uint64_t request, const char *success);

/* pointer_routing.c. Takes a pointer's input, the wheel, or the loss of focus. */
void tr_console_point(tr_console *console, const tr_input *input);
void tr_console_follow_pointer(tr_console *console);
bool tr_console_may_look_around(const tr_console *console);
/* By that many pixels. */
void tr_console_look_around(tr_console *console, double dx, double dy);

/* typing.c */
void tr_console_begin_typing(tr_console *console, tr_typing typing);
void tr_console_ask_detail(tr_console *console, tr_detail detail);
const char *tr_console_detail_question(const tr_console *console);
void tr_console_type(tr_console *console, const tr_input *input);

/* question.c. The box shows the question, and a note on why it cannot be answered; either may be NULL. */
const char *tr_console_question(const tr_console *console);
const char *tr_console_question_note(const tr_console *console);
void tr_console_follow_question(tr_console *console);
bool tr_console_send_answer(tr_console *console);
void tr_console_pass_question(tr_console *console);
bool tr_console_choose_answer(tr_console *console, size_t index);
/* Does what a key means among the question's choices. False if there are none, or it is not for them. */
bool tr_console_type_choice(tr_console *console, const tr_input *input);
void tr_console_click_choice(tr_console *console, int choice);

/* commands.c: false for a line that is for the host. */
bool tr_console_command(tr_console *console, const char *line);

/* build_controls.c. Those that return a flag give false if nothing was done. */
bool tr_console_set_building(tr_console *console, bool on);
void tr_console_choose(tr_console *console, int item);
bool tr_console_place(tr_console *console);
/* Places, unless this is the second half of a double click. */
bool tr_console_click_to_place(tr_console *console);
/* A click on the world. `build` is the one under the pointer, or TR_WORLD. */
void tr_console_click_to_build(tr_console *console, int button, tr_node build);
/* `type` is "undo" or "redo". */
void tr_console_step_through_history(tr_console *console, const char *type);
void tr_console_hear_placing(tr_console *console, const tr_news *outcome);
void tr_console_follow_build_tool(tr_console *console);

/* drafts.c. Writing adds members to an open object. */
void tr_console_write_drafts(const tr_console *console, tr_buffer *out);
void tr_console_read_drafts(tr_console *console, const tr_json *drafts);

/* picture_overlays.c. Beginning surveys the free space, and draws speech bubbles and the focus; the others take places.
 */
void tr_begin_overlays(tr_console *console, const tr_view *view, tr_area bounds, double gap);
/* Leaves room for something of that size under it, and gives that room; empty if there is no place for both. */
tr_area tr_draw_radar(tr_console *console, tr_extent caption);
tr_area tr_place_notice(tr_console *console, tr_extent size);
/* For the log, the chat line and the question, stacked up from its foot. Empty if there is no room for the log. */
tr_area tr_place_conversation(tr_console *console, double em, bool is_chatting);
void tr_draw_owner(tr_console *console);
