/* What the user does to a window. */
#pragma once

#include "base/memory.h"

typedef enum {
    TR_INPUT_KEY,  /* while they type, only the press of a function key */
    TR_INPUT_TEXT, /* typed or pasted */
    TR_INPUT_EDIT,
    TR_INPUT_FOCUS_GAINED,
    TR_INPUT_FOCUS_LOST,
    TR_INPUT_BUTTON,
    TR_INPUT_DRAG,
    TR_INPUT_HOVER,
    TR_INPUT_POINTER_LEFT,
    TR_INPUT_POINTER_CANCELLED, /* it has left, and any press ends without being a click */
    TR_INPUT_WHEEL,
    TR_INPUT_REDRAW,
    TR_INPUT_CLOSE
} tr_input_type;

/* What a key means to someone who is typing. */
typedef enum {
    TR_TEXT_EDIT_LEFT,
    TR_TEXT_EDIT_RIGHT,
    TR_TEXT_EDIT_WORD_LEFT,
    TR_TEXT_EDIT_WORD_RIGHT,
    TR_TEXT_EDIT_HOME,
    TR_TEXT_EDIT_END,
    TR_TEXT_EDIT_BACKSPACE,
    TR_TEXT_EDIT_DELETE,
    TR_TEXT_EDIT_ERASE_WORD,
    TR_TEXT_EDIT_ERASE_ALL,
    TR_TEXT_EDIT_SELECT_ALL,
    TR_TEXT_EDIT_OLDER,
    TR_TEXT_EDIT_NEWER,
    TR_TEXT_EDIT_PAGE_UP,
    TR_TEXT_EDIT_PAGE_DOWN,
    TR_TEXT_EDIT_SUBMIT,
    TR_TEXT_EDIT_CANCEL,
    TR_TEXT_EDIT_COMPLETE,
    TR_TEXT_EDIT_INTERRUPT,
} tr_text_edit;

/* The hand is for what can be clicked. */
typedef enum { TR_ARROW_CURSOR, TR_HAND_CURSOR, TR_GRAB_CURSOR, TR_GRABBING_CURSOR } tr_cursor;

enum { TR_LEFT_BUTTON = 1, TR_MIDDLE_BUTTON, TR_RIGHT_BUTTON };

typedef struct {
    tr_input_type type;
    char position[8]; /* a key's, by its XKB name */
    bool down;
    int button;
    double x, y;      /* of the pointer, in pixels from the top left */
    double dx, dy;    /* pixels of a drag; in `dy`, notches of the wheel away from the user */
    const char *text; /* meant as UTF-8, though another program may have sent anything */
    tr_text_edit edit;
    bool shifted; /* during a drag */
    double slop;  /* of a press by a finger: how many pixels it may miss by */
} tr_input;
