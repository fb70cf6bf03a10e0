/* Working a script's controls by pointer and keyboard, and the keyboard focus, which also visits usable objects. */
#pragma once

#include "collision/picking.h"
#include "render/screen/layout.h"
#include "scene/kind.h"
#include "ui/console.h"

/* A control, with what finds it again after a reload or a reconnection. Zeroed is none. */
typedef struct {
    tr_node node; /* TR_WORLD while it is awaited */
    tr_kind kind;
    char *key;
} tr_control_ref;

/* A press that began on a control or a panel. */
typedef struct {
    int button; /* that is held, or 0 */
    tr_control_ref control;
    int option;         /* of a choice, from 1; or 0 */
    int stack;          /* that a finger may scroll; or -1 */
    double x, y;        /* where it began; once it scrolls, where it last was */
    double slop;        /* how far it may move and still be a tap */
    double thumb_shift; /* from the pointer to the middle of the thumb that it holds */
    bool is_on_mirror;  /* a page reports it apart from the pointer on the world, so that each can have a finger */
    bool is_sliding, is_scrolling, is_selecting, is_inside;
    char *value; /* the latest that it gave a slider; or NULL */
} tr_control_press;

typedef struct {
    tr_control_ref control;
    bool is_shown; /* the keyboard brought it there; a clicked slider, field or list has it with no ring */

    tr_node object;    /* in place of a control */
    tr_nodes objects;  /* those that were usable when the focus came to them, in its order */
    tr_hit pressed_on; /* while Enter is held on the object */
    tr_hit entered;    /* where the focus came to the object */
    bool is_carrying, has_carried;

    const char *key; /* that is held, having been taken; or NULL */
    double repeat_at;
} tr_focus;

/* Zeroed is at rest. */
typedef struct {
    tr_control_press press;
    tr_focus focus;
    tr_node hovered, open_list;
    int option;            /* that is hovered or, in an open list, highlighted; from 1 */
    bool is_option_unseen; /* the open list has yet to scroll to it */

    tr_line_editor draft; /* of the focused field */
    bool is_draft_theirs; /* they have typed since it last took the field's value */

    uint64_t fresh_starts;
    double awaited_until; /* controls may yet come back until then */
    bool is_mirrored;     /* a page lays its own elements over the controls */

    TR_ARRAY(tr_shown_value) ahead; /* the values are copies */
    char *roles;
} tr_controls;

/* controls.c */
void tr_controls_free(tr_controls *controls);

/* After each step of the world: finds controls again, repeats a held key, and tells the renderer what to show. */
void tr_controls_update(tr_console *console);

/* Whether something is going on that needs further steps, though the world stands still. */
bool tr_controls_are_busy(const tr_console *console);

/* As this visitor sees it, which may be ahead of the host. Borrowed until the next input or step. */
const char *tr_controls_value(const tr_console *console, tr_node control);

/* Does nothing if they may not work it. A button takes "". */
void tr_controls_set(tr_console *console, tr_node control, const char *value);

/* As a click does: presses a button, flips a toggle, or chooses that `option`, from 1. With 0, a list opens or closes.
 */
void tr_controls_activate(tr_console *console, tr_node control, int option);

/* The last drawing's place for a control or a panel that still exists; or NULL. */
const tr_screen_item *tr_controls_item(const tr_console *console, tr_node node);

/* `node` may be TR_WORLD. */
void tr_control_ref_set(tr_control_ref *ref, const tr_world *world, tr_node node);

/* The focused control, and what was typed in it, for ui/drafts.c. */
void tr_controls_write_draft(const tr_console *console, tr_buffer *out);
void tr_controls_read_draft(tr_console *console, const tr_json *drafts);

/* pressing.c. Takes any input of the pointer, or the loss of focus; false if it is the world's. */
bool tr_console_point_at_controls(tr_console *console, const tr_input *input);

/* For a pointer on one of a page's mirrors. */
bool tr_console_point_at_mirrors(tr_console *console, const tr_input *input);

/* fields.c. The focused field takes a text or an edit, or from a page the whole of its text. */
void tr_text_field_type(tr_console *console, const tr_input *input);
void tr_text_field_replace(tr_console *console, const char *text);
void tr_text_field_begin(tr_console *console);
void tr_text_field_follow(tr_console *console);

/* focus.c */
void tr_focus_control(tr_console *console, tr_node control, bool is_shown);

/* As the keyboard does. False, changing nothing, if the object cannot be reached. */
bool tr_focus_object(tr_console *console, tr_node object);
void tr_focus_clear(tr_console *console);

/* To the next or, with -1, the previous. False past either end, where nothing has the focus. */
bool tr_focus_move(tr_console *console, int direction);

/* A click on the focused object begins or ends; one that can be dragged is taken or dropped instead. */
void tr_focus_press_object(tr_console *console);
void tr_focus_release_object(tr_console *console);
bool tr_focus_take_object(tr_console *console);
void tr_focus_drop_object(tr_console *console, bool puts_back);
void tr_focus_follow(tr_console *console);

/* Around the focused object. False if there is none in view. */
bool tr_focus_ring(const tr_console *console, const tr_view *view, tr_area *ring);

/* What the keys do with the focused object. */
const char *tr_focus_hint(const tr_console *console);

/* The focused object's ring, name and hint. It also tells the hud where a field's caret is. */
void tr_focus_draw(tr_console *console, const tr_view *view);

/* keys.c. False if the table of actions, the keypad and the script should have the key. */
bool tr_focus_take_key(tr_console *console, const tr_input *input, const char *key);

/* Whether neither walking nor the script has a use for the keys. */
bool tr_focus_keys_are_free(const tr_console *console);

/* Tab or, with Shift, the other way. A page calls this itself, since only it knows whether the key is the browser's. */
void tr_focus_take_tab(tr_console *console, bool shifted);
void tr_focus_release_keys(tr_console *console);
void tr_focus_repeat_key(tr_console *console);
