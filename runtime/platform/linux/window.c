/* Opens the freeglut window, and queues its input. */
#include "platform/linux/window.h"

#include "platform/linux/glx_vendor.h"
#include "platform/linux/keyboard.h"
#include "platform/linux/pointer_lock.h"

#include <epoxy/glx.h>

#include <GL/freeglut.h>
#include <GL/freeglut_ucall.h>
#include <X11/Xutil.h>
#include <X11/cursorfont.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

struct tr_window {
    Display *display;
    Window id;
    tr_keyboard *keyboard;
    TR_ARRAY(tr_input) inputs;
    size_t inputs_taken;
    int width, height, pointer_x, pointer_y;
    bool closed, typing;
    tr_cursor cursor;
    tr_pointer_lock lock;
};

static const char NO_DISPLAY_ADVICE[] = "use `troupe render SCRIPT -o picture.png`, or add --headless";

bool tr_check_display(const char *advice, tr_error *err)
{
    advice = advice ? advice : NO_DISPLAY_ADVICE;
    const char *name = getenv("DISPLAY");
    if (!name || !*name)
        return tr_fail(err, TR_DISPLAY, "cannot open a window: there is no display (DISPLAY is not set); %s", advice);
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return tr_fail(err, TR_DISPLAY, "cannot open a window: the display \"%s\" does not answer; %s", name, advice);
    int unused;
    bool has_gl = XQueryExtension(display, "GLX", &unused, &unused, &unused);
    return has_gl ||
           tr_fail(err, TR_DISPLAY, "cannot open a window: the display \"%s\" has no OpenGL; %s", name, advice);
}

/* Neither freeglut nor Xlib can carry on after these, so all that is left is to say something useful. */
static _Noreturn void exit_without_window(void)
{
    fprintf(stderr,
            "troupe: cannot open a window with OpenGL 3.3 on this display; install libgl1-mesa-dri or a newer driver, "
            "or %s\n",
            NO_DISPLAY_ADVICE);
    _Exit(1);
}

static void on_glut_error(const char *format, va_list values)
{
    exit_without_window();
}
static int on_x_error_at_start(Display *display, XErrorEvent *error)
{
    exit_without_window();
}

/* Requests about a window that the user has just closed may fail, harmlessly. */
static int on_x_error(Display *display, XErrorEvent *error)
{
    return 0;
}

static void add_input(void *context, tr_input input)
{
    tr_window *window = context;
    TR_PUSH(window->inputs, input);
}

static void on_display(void *context)
{
    add_input(context, (tr_input){.type = TR_INPUT_REDRAW});
}

static void on_reshape(int width, int height, void *context)
{
    tr_window *window = context;
    window->width = width;
    window->height = height;
    on_display(window);
}

static void on_close(void *context)
{
    ((tr_window *)context)->closed = true;
    add_input(context, (tr_input){.type = TR_INPUT_CLOSE});
}

/* X gives each notch of the wheel as a press of button 4 or 5. */
static void on_button(tr_window *window, const XButtonEvent *event)
{
    bool down = event->type == ButtonPress;
    window->pointer_x = event->x;
    window->pointer_y = event->y;
    if (event->button <= Button3)
        add_input(window, (tr_input){TR_INPUT_BUTTON, .down = down, .button = (int)event->button, .x = event->x,
                                     .y = event->y});
    else if (event->button <= Button5 && down)
        add_input(window, (tr_input){TR_INPUT_WHEEL, .dy = event->button == Button4 ? 1 : -1});
}

static void on_hover(int x, int y, void *context)
{
    tr_window *window = context;
    add_input(window, window->lock.is_locked ? tr_pointer_lock_move(&window->lock, x, y)
                                             : (tr_input){TR_INPUT_HOVER, .x = x, .y = y});
}

static void on_drag(int x, int y, bool shifted, void *context)
{
    tr_window *window = context;
    if (window->lock.is_locked) {
        on_hover(x, y, window);
        return;
    }
    add_input(window, (tr_input){TR_INPUT_DRAG, .x = x, .y = y, .dx = x - window->pointer_x,
                                 .dy = y - window->pointer_y, .shifted = shifted});
    window->pointer_x = x;
    window->pointer_y = y;
}

/* False for any other event. */
static bool on_pointer_event(tr_window *window, const XEvent *event)
{
    const XMotionEvent *motion = &event->xmotion;
    if (event->type == ButtonPress || event->type == ButtonRelease)
        on_button(window, &event->xbutton);
    else if (event->type == MotionNotify && (motion->state & (Button1Mask | Button2Mask | Button3Mask)))
        on_drag(motion->x, motion->y, motion->state & ShiftMask, window);
    else if (event->type == MotionNotify)
        on_hover(motion->x, motion->y, window);
    else if (event->type == LeaveNotify)
        add_input(window, (tr_input){TR_INPUT_POINTER_LEFT});
    else
        return false;
    return true;
}

/* Clicks keep their order among keys only if both come by one connection. freeglut listens to the window itself, so
 * the pointer's events are taken from an unseen child that covers it. */
static void listen_to_pointer(Display *display, Window window)
{
    enum { SIDE = 1 << 14 };
    XSetWindowAttributes events = {.event_mask =
                                       ButtonPressMask | ButtonReleaseMask | PointerMotionMask | LeaveWindowMask};
    XMapWindow(display, XCreateWindow(display, window, 0, 0, SIDE, SIDE, 0, 0, InputOnly, NULL, CWEventMask, &events));
    XSync(display, False);
}

static void create_glut_window(int width, int height)
{
    int count = 1;
    char name[] = "troupe", *words[] = {name, NULL};
    XSetErrorHandler(on_x_error_at_start);
    glutInitErrorFunc(on_glut_error);
    glutInit(&count, words);
    glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_CONTINUE_EXECUTION);
    glutInitContextVersion(3, 3);
    glutInitContextProfile(GLUT_CORE_PROFILE);
    glutInitDisplayMode(GLUT_RGBA | GLUT_DOUBLE);
    glutInitWindowSize(width, height);
    glutCreateWindow(name);
    XSync(glXGetCurrentDisplay(), False);
    XSetErrorHandler(on_x_error);
}

tr_window *tr_window_open(int width, int height, const char *title, tr_error *err)
{
    tr_glx_prefer_gpu();
    create_glut_window(width, height);
    Display *display = glXGetCurrentDisplay();
    tr_keyboard *keyboard = tr_keyboard_open(display, glXGetCurrentDrawable());
    if (!keyboard) {
        tr_error_set(err, TR_DISPLAY, "cannot open a window: the display refuses a connection for the keyboard");
        return NULL;
    }
    tr_window *window = TR_NEW(tr_window);
    *window = (tr_window){display, glXGetCurrentDrawable(), keyboard, .width = width, .height = height};
    glutDisplayFuncUcall(on_display, window);
    glutReshapeFuncUcall(on_reshape, window);
    glutCloseFuncUcall(on_close, window);
    listen_to_pointer(tr_keyboard_display(keyboard), window->id);
    tr_window_set_title(window, title);
    return window;
}

void tr_window_close(tr_window *window)
{
    if (!window)
        return;
    tr_keyboard_close(window->keyboard);
    glutExit();
    free(window->inputs.items);
    free(window);
}

void tr_window_get_size(const tr_window *window, int *width, int *height)
{
    *width = window->width;
    *height = window->height;
}

void tr_window_resize(tr_window *window, int width, int height)
{
    XResizeWindow(window->display, window->id, (unsigned)width, (unsigned)height);
    window->width = width;
    window->height = height;
}

void tr_window_set_title(tr_window *window, const char *title)
{
    /* freeglut would set it as Latin-1. */
    static const char *const properties[] = {"WM_NAME", "_NET_WM_NAME"};
    Display *display = window->display;
    for (size_t i = 0; i < TR_COUNT(properties); i++)
        XChangeProperty(display, window->id, XInternAtom(display, properties[i], False),
                        XInternAtom(display, "UTF8_STRING", False), 8, PropModeReplace, (const unsigned char *)title,
                        (int)strlen(title));
    XFlush(display);
}

void tr_window_set_cursor(tr_window *window, tr_cursor cursor)
{
    /* Xlib takes these from the user's cursor theme, if there is one. */
    static const unsigned shapes[] = {
        [TR_HAND_CURSOR] = XC_hand2, [TR_GRAB_CURSOR] = XC_hand1, [TR_GRABBING_CURSOR] = XC_fleur};
    if (cursor == window->cursor)
        return;
    window->cursor = cursor;
    Cursor made = cursor == TR_ARROW_CURSOR ? None : XCreateFontCursor(window->display, shapes[cursor]);
    XDefineCursor(window->display, window->id, made);
    if (made)
        XFreeCursor(window->display, made);
    XFlush(window->display);
}

bool tr_window_lock_pointer(tr_window *window, bool locks)
{
    return tr_pointer_lock_set(&window->lock, tr_keyboard_display(window->keyboard), window->id, locks);
}

void tr_window_swap(tr_window *window)
{
    glXSwapBuffers(window->display, window->id);
}

static void read_input(tr_window *window)
{
    /* Left to freeglut, a close request would destroy the context before `stopmovie` could use it. */
    XEvent event;
    while (XCheckTypedWindowEvent(window->display, window->id, ClientMessage, &event))
        if ((Atom)event.xclient.data.l[0] == XInternAtom(window->display, "WM_DELETE_WINDOW", False))
            on_close(window);
    if (XCheckTypedWindowEvent(window->display, window->id, DestroyNotify, &event))
        on_close(window);
    if (!window->closed)
        glutMainLoopEvent();
}

void tr_window_wait(tr_window *window, double seconds)
{
    Display *input = tr_keyboard_display(window->keyboard);
    read_input(window);
    if (window->inputs.count || XPending(input) || seconds <= 0)
        return;
    struct pollfd sources[] = {{ConnectionNumber(window->display), POLLIN, 0}, {ConnectionNumber(input), POLLIN, 0}};
    poll(sources, TR_COUNT(sources), (int)ceil(seconds * 1000));
    read_input(window);
}

bool tr_window_next_input(tr_window *window, tr_input *input)
{
    Display *display = tr_keyboard_display(window->keyboard);
    while (window->inputs_taken == window->inputs.count) {
        window->inputs_taken = window->inputs.count = 0;
        if (!XPending(display))
            return false;
        XEvent event;
        XNextEvent(display, &event);
        if (!on_pointer_event(window, &event) && tr_keyboard_read(window->keyboard, &event, input))
            return true;
    }
    *input = window->inputs.items[window->inputs_taken++];
    if (window->typing && input->type == TR_INPUT_BUTTON && input->button == TR_MIDDLE_BUTTON && input->down)
        *input = (tr_input){.type = TR_INPUT_TEXT, .text = tr_keyboard_selected_text(window->keyboard)};
    return true;
}

void tr_window_set_typing(tr_window *window, bool typing)
{
    window->typing = typing;
    tr_keyboard_set_typing(window->keyboard, typing);
}

void tr_window_copy(tr_window *window, const char *text)
{
    tr_keyboard_copy(window->keyboard, text);
}

void tr_window_set_caret(tr_window *window, int x, int y)
{
    tr_keyboard_set_caret(window->keyboard, x, y);
}
