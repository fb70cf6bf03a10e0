/* All that a visitor can do by a key or a button, as one table. The window and the page both dispatch keys from it, and
 * draw their help and their buttons from it. */
#pragma once

#include "ui/console.h"
#include "ui/keypad.h"

/* What may be true of a console. An action names those that it needs. */
typedef enum {
    TR_IN_WINDOW = 1 << 0, /* whoever draws a list adds this or TR_IN_PAGE */
    TR_IN_PAGE = 1 << 1,
    TR_IF_HOSTED = 1 << 2,
    TR_IF_CHAT = 1 << 3,
    TR_IF_ENTER_CHATS = 1 << 4,
    TR_IF_ESCAPE_LEAVES = 1 << 5,
    TR_IF_HELP = 1 << 6,
    TR_IF_MAY_LOOK = 1 << 7,
    TR_IF_MAY_CLICK = 1 << 8,
    TR_IF_WALKING = 1 << 9, /* the world has avatars */
    TR_IF_MAY_FLY = 1 << 10,
    TR_IF_MAY_BUILD = 1 << 11,
    TR_IF_MAY_EDIT = 1 << 12, /* build or dig */
    TR_IF_FLYING = 1 << 13,
    TR_IF_HELP_OPEN = 1 << 14,
    TR_IF_LINK = 1 << 15,     /* one awaits their yes or no */
    TR_IF_QUESTION = 1 << 16, /* its box is open */
    TR_IF_WITHDRAWN = 1 << 17,
    TR_IF_TYPING = 1 << 18,
    TR_IF_TYPING_DETAIL = 1 << 19,
    TR_IF_BUILDING = 1 << 20, /* the palette is open */
    TR_IF_BRUSH = 1 << 21,
    TR_IF_BRUSH_HAS_HEIGHT = 1 << 22,
    TR_IF_SELECTED = 1 << 23,
    TR_IF_PICKING = 1 << 24,
    TR_IF_CARRIED = 1 << 25,
    TR_IF_SNAPPING = 1 << 26,
    TR_IF_TAKES_TEXT = 1 << 27,
    TR_IF_TAKES_SOURCE = 1 << 28,
    TR_IF_TAKES_DESTINATION = 1 << 29,
    TR_IF_MAY_CHANGE_VIEW = 1 << 30, /* between first and third person */
} tr_action_condition;

/* Where an action is shown. */
typedef enum {
    TR_UNLISTED,
    TR_LIST_KEYS,     /* the help */
    TR_LIST_GESTURES, /* the help on a touch screen */
    TR_LIST_COMMANDS, /* the help's part on the chat */
    TR_LIST_PLACE,    /* the palette: its main button, those that adjust what is in hand, and the rest */
    TR_LIST_ADJUST,
    TR_LIST_EDIT,
    TR_LIST_MOVES,   /* the buttons opposite a touch screen's stick */
    TR_LIST_WELCOME, /* the window's hint on arrival */
    TR_LIST_REPLY,   /* the window's card for a question or a build's detail */
    TR_LIST_LINK,    /* its card for a link */
    TR_LIST_REFUSAL  /* its card for being turned away */
} tr_action_list;

/* Several rows may share an id, to give one action other keys, labels or effects under other conditions. */
typedef struct {
    const char *id;      /* NULL for a row that only explains something */
    const char *keys[2]; /* as base/keys.c names them */
    const char *cap;     /* the key or gesture, as it is shown */
    const char *label;   /* in lower case; the page's buttons begin it with a capital */
    tr_action_list list;
    unsigned when;                                  /* the conditions that must all hold for it to work or be shown */
    bool (*run)(tr_console *console, int argument); /* false if nothing was done */
    int argument;

    unsigned shown_when, hidden_when; /* all of the former must hold too, and none of the latter, for it to be shown */
    unsigned pressed_when;            /* makes its button a toggle */
    tr_control control;               /* in place of `run`: what it steers for as long as it is held */
    bool (*click)(tr_console *console, int argument); /* in place of `run`, where a button must differ from the key */
    bool script_hears;                                /* its key goes on to the script */
    bool works_while_typing;

    /* What the window shows in place of `cap` and `label`, where it has one hint for two keys or adds a value. */
    struct {
        const char *cap, *label;
        char *(*describe)(const tr_console *console); /* the caller frees the text */
    } hint;
} tr_action;

extern const tr_action TR_ACTIONS[];
extern const size_t TR_ACTION_COUNT;

/* The bits of tr_action_condition that hold. */
unsigned tr_console_conditions(const tr_console *console);
bool tr_action_is_shown(const tr_action *action, unsigned conditions);

/* The first row with that key that can run; NULL if there is none. */
const tr_action *tr_action_for_key(const tr_console *console, const char *key);

/* A key has gone down. False if the keypad and the script should hear of it. */
bool tr_console_press_key(tr_console *console, const char *key);

/* A button has been clicked. False if no action with that id applies, or it did nothing. */
bool tr_console_act(tr_console *console, const char *id);

/* The button of an action with a `control` is held or released. The script hears it as that action's key. */
bool tr_console_hold(tr_console *console, const char *id, bool down);

/* For each control, how many of its keys are held or were tapped since the last step. */
void tr_read_controls(const tr_keypad *keypad, double counts[TR_CONTROL_COUNT]);
