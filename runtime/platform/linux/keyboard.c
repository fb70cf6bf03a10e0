/* Turns X key events into keys, texts and edits. */
#include "platform/linux/keyboard.h"

#include "platform/linux/clipboard.h"
#include "platform/linux/input_method.h"

#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>
#include <string.h>

enum { KEYCODES = 256 };

struct tr_keyboard {
    Display *display;
    char positions[KEYCODES][XkbKeyNameLength];
    bool held[KEYCODES], held_before_typing[KEYCODES];
    bool typing;
    tr_input_method method;
    tr_buffer text;
    char *copied; /* while the clipboard is ours; else NULL */
};

/* The first row that fits wins. */
static const struct {
    KeySym symbol, keypad_symbol;
    unsigned modifier;
    tr_text_edit edit;
} EDITS[] = {
    {XK_Left, XK_KP_Left, ControlMask, TR_TEXT_EDIT_WORD_LEFT},
    {XK_Right, XK_KP_Right, ControlMask, TR_TEXT_EDIT_WORD_RIGHT},
    {XK_BackSpace, XK_BackSpace, ControlMask, TR_TEXT_EDIT_ERASE_WORD},
    {XK_Left, XK_KP_Left, 0, TR_TEXT_EDIT_LEFT},
    {XK_Right, XK_KP_Right, 0, TR_TEXT_EDIT_RIGHT},
    {XK_Home, XK_KP_Home, 0, TR_TEXT_EDIT_HOME},
    {XK_End, XK_KP_End, 0, TR_TEXT_EDIT_END},
    {XK_BackSpace, XK_BackSpace, 0, TR_TEXT_EDIT_BACKSPACE},
    {XK_Delete, XK_KP_Delete, 0, TR_TEXT_EDIT_DELETE},
    {XK_Up, XK_KP_Up, 0, TR_TEXT_EDIT_OLDER},
    {XK_Down, XK_KP_Down, 0, TR_TEXT_EDIT_NEWER},
    {XK_Page_Up, XK_KP_Page_Up, 0, TR_TEXT_EDIT_PAGE_UP},
    {XK_Page_Down, XK_KP_Page_Down, 0, TR_TEXT_EDIT_PAGE_DOWN},
    {XK_Return, XK_KP_Enter, 0, TR_TEXT_EDIT_SUBMIT},
    {XK_Escape, XK_Escape, 0, TR_TEXT_EDIT_CANCEL},
    {XK_Tab, XK_KP_Tab, 0, TR_TEXT_EDIT_COMPLETE},
    {XK_ISO_Left_Tab, XK_ISO_Left_Tab, 0, TR_TEXT_EDIT_COMPLETE},
};

static void read_positions(tr_keyboard *keyboard)
{
    XkbDescPtr map = XkbGetMap(keyboard->display, 0, XkbUseCoreKbd);
    if (!map)
        return;
    if (XkbGetNames(keyboard->display, XkbKeyNamesMask, map) == Success && map->names->keys)
        for (int code = map->min_key_code; code <= map->max_key_code; code++)
            memcpy(keyboard->positions[code], map->names->keys[code].name, XkbKeyNameLength);
    XkbFreeKeyboard(map, 0, True);
}

tr_keyboard *tr_keyboard_open(Display *owner, Window window)
{
    Display *display = XOpenDisplay(DisplayString(owner));
    if (!display)
        return NULL;
    const long keys = KeyPressMask | KeyReleaseMask;
    XWindowAttributes attributes;
    XGetWindowAttributes(owner, window, &attributes);
    XSelectInput(owner, window, attributes.your_event_mask & ~keys);
    XSync(owner, False);

    tr_keyboard *keyboard = TR_NEW(tr_keyboard);
    keyboard->display = display;
    keyboard->method = (tr_input_method){display, window};
    XkbSetDetectableAutoRepeat(display, True, NULL);
    read_positions(keyboard);
    XSelectInput(display, window, keys | FocusChangeMask);
    XSync(display, False);
    return keyboard;
}

void tr_keyboard_close(tr_keyboard *keyboard)
{
    tr_input_method_close(&keyboard->method);
    XCloseDisplay(keyboard->display);
    free(keyboard->text.items);
    free(keyboard->copied);
    free(keyboard);
}

Display *tr_keyboard_display(const tr_keyboard *keyboard)
{
    return keyboard->display;
}

void tr_keyboard_set_typing(tr_keyboard *keyboard, bool typing)
{
    if (typing == keyboard->typing)
        return;
    keyboard->typing = typing;
    memcpy(keyboard->held_before_typing, keyboard->held, sizeof keyboard->held);
    tr_input_method_focus(&keyboard->method, typing);
}

void tr_keyboard_set_caret(tr_keyboard *keyboard, int x, int y)
{
    tr_input_method_set_caret(&keyboard->method, x, y);
}

void tr_keyboard_copy(tr_keyboard *keyboard, const char *text)
{
    Display *display = keyboard->display;
    tr_replace_text(&keyboard->copied, text);
    XSetSelectionOwner(display, XInternAtom(display, "CLIPBOARD", False), keyboard->method.window, CurrentTime);
    XFlush(display);
}

static const char *paste(tr_keyboard *keyboard, const char *selection)
{
    if (keyboard->copied && strcmp(selection, "CLIPBOARD") == 0)
        return keyboard->copied;
    tr_clipboard_read(keyboard->display, selection, &keyboard->text);
    return keyboard->text.items;
}

const char *tr_keyboard_selected_text(tr_keyboard *keyboard)
{
    return paste(keyboard, "PRIMARY");
}

/* A layout with no Latin letters has its shortcuts where the US one does. */
static bool is_shortcut(const tr_keyboard *keyboard, const XKeyEvent *event, KeySym symbol, char letter,
                        const char *position)
{
    bool is_latin = symbol >= ' ' && symbol <= '~';
    return (event->state & ControlMask) &&
           (is_latin ? (symbol | 0x20) == (KeySym)letter
                     : memcmp(keyboard->positions[event->keycode % KEYCODES], position, XkbKeyNameLength) == 0);
}

static bool give_edit(tr_input *input, tr_text_edit edit)
{
    *input = (tr_input){.type = TR_INPUT_EDIT, .edit = edit};
    return true;
}

static bool give_text(tr_input *input, const char *text)
{
    *input = (tr_input){.type = TR_INPUT_TEXT, .text = text};
    return *text;
}

static bool read_typed(tr_keyboard *keyboard, XKeyEvent *event, tr_input *input)
{
    KeySym symbol = tr_input_method_look_up(&keyboard->method, event, &keyboard->text);
    for (size_t i = 0; i < TR_COUNT(EDITS); i++)
        if ((symbol == EDITS[i].symbol || symbol == EDITS[i].keypad_symbol) && !(EDITS[i].modifier & ~event->state))
            return give_edit(input, EDITS[i].edit);
    if (is_shortcut(keyboard, event, symbol, 'a', "AC01"))
        return give_edit(input, TR_TEXT_EDIT_SELECT_ALL);
    if (is_shortcut(keyboard, event, symbol, 'c', "AB03"))
        return give_edit(input, TR_TEXT_EDIT_INTERRUPT);
    if (is_shortcut(keyboard, event, symbol, 'u', "AD07"))
        return give_edit(input, TR_TEXT_EDIT_ERASE_ALL);
    if (is_shortcut(keyboard, event, symbol, 'v', "AB04") || (symbol == XK_Insert && (event->state & ShiftMask)))
        return give_text(input, paste(keyboard, "CLIPBOARD"));
    /* What an input method composed comes with no key. */
    return (!event->keycode || !(event->state & ControlMask)) && give_text(input, keyboard->text.items);
}

static bool asks_to_quit(const tr_keyboard *keyboard, XKeyEvent *event)
{
    KeySym symbol = NoSymbol;
    XLookupString(event, NULL, 0, &symbol, NULL);
    return is_shortcut(keyboard, event, symbol, 'q', "AD01");
}

static bool read_key(tr_keyboard *keyboard, XEvent *event, tr_input *input)
{
    unsigned code = event->xkey.keycode % KEYCODES;
    bool down = event->type == KeyPress, repeats = keyboard->held[code] == down;
    keyboard->held[code] = down && code;
    keyboard->held_before_typing[code] &= down;
    if (down && asks_to_quit(keyboard, &event->xkey)) {
        *input = (tr_input){TR_INPUT_CLOSE};
        return true;
    }
    /* Only typing goes through the input method, which would otherwise swallow the keys that walk. */
    if (keyboard->typing && !(down && memcmp(keyboard->positions[code], "FK", 2) == 0))
        return !keyboard->held_before_typing[code] && !XFilterEvent(event, None) && down &&
               read_typed(keyboard, &event->xkey, input);
    *input = (tr_input){.type = TR_INPUT_KEY, .down = down};
    memcpy(input->position, keyboard->positions[code], XkbKeyNameLength);
    return !repeats;
}

static bool read_focus(tr_keyboard *keyboard, bool gained, tr_input *input)
{
    if (!gained) {
        memset(keyboard->held, 0, sizeof keyboard->held);
        memset(keyboard->held_before_typing, 0, sizeof keyboard->held_before_typing);
    }
    if (keyboard->typing)
        tr_input_method_focus(&keyboard->method, gained);
    *input = (tr_input){.type = gained ? TR_INPUT_FOCUS_GAINED : TR_INPUT_FOCUS_LOST};
    return true;
}

bool tr_keyboard_read(tr_keyboard *keyboard, XEvent *event, tr_input *input)
{
    if (event->type == KeyPress || event->type == KeyRelease) {
        bool has_input = read_key(keyboard, event, input);
        input->shifted = event->xkey.state & ShiftMask;
        return has_input;
    }
    if (XFilterEvent(event, None))
        return false;
    if (event->type == SelectionRequest)
        tr_clipboard_serve(&event->xselectionrequest, keyboard->copied ? keyboard->copied : "");
    if (event->type == SelectionClear)
        tr_replace_text(&keyboard->copied, NULL);
    if (event->type == MappingNotify)
        XRefreshKeyboardMapping(&event->xmapping);
    return (event->type == FocusIn || event->type == FocusOut) && read_focus(keyboard, event->type == FocusIn, input);
}
