/* Reads and serves X selections. */
#include "platform/linux/clipboard.h"

#include "base/clock.h"

#include <X11/Xatom.h>
#include <poll.h>
#include <string.h>

static const double PATIENCE = 2;

typedef struct {
    Display *display;
    Window window;
    Atom property;
    double deadline;
} transfer;

static bool await_event(const transfer *t, int type, XEvent *event)
{
    while (!XCheckTypedWindowEvent(t->display, t->window, type, event)) {
        double left = t->deadline - tr_real_seconds();
        if (left <= 0)
            return false;
        poll(&(struct pollfd){ConnectionNumber(t->display), POLLIN, 0}, 1, (int)(left * 1000) + 1);
    }
    return true;
}

/* Appends what there is room for, and deletes the property, which asks for any next part. False if it was empty. */
static bool take_part(const transfer *t, tr_buffer *text, Atom *type)
{
    int bits = 0;
    unsigned long count = 0, unread = 0;
    unsigned char *bytes = NULL;
    if (XGetWindowProperty(t->display, t->window, t->property, 0, TR_LONGEST_PASTE / 4, False, AnyPropertyType, type,
                           &bits, &count, &unread, &bytes) != Success)
        return false;
    size_t room = TR_LONGEST_PASTE - text->count;
    if (bits == 8)
        tr_buffer_append(text, bytes, count < room ? count : room);
    XFree(bytes);
    XDeleteProperty(t->display, t->window, t->property);
    return count > 0;
}

/* To their end, even when no more is wanted, or the owner would be left waiting. */
static void take_parts(const transfer *t, tr_buffer *text)
{
    XEvent event;
    Atom type;
    while (await_event(t, PropertyNotify, &event))
        if (event.xproperty.state == PropertyNewValue && !take_part(t, text, &type))
            return;
}

void tr_clipboard_read(Display *display, const char *selection, tr_buffer *text)
{
    text->count = 0;
    tr_buffer_append(text, "", 0);
    /* A new window each time, so that a late answer is never taken for the next one's. */
    transfer t = {display, XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0),
                  XInternAtom(display, "TROUPE_PASTE", False), tr_real_seconds() + PATIENCE};
    XConvertSelection(display, XInternAtom(display, selection, False), XInternAtom(display, "UTF8_STRING", False),
                      t.property, t.window, CurrentTime);
    XEvent event;
    Atom type = None;
    if (await_event(&t, SelectionNotify, &event) && event.xselection.property != None) {
        XSelectInput(display, t.window, PropertyChangeMask);
        take_part(&t, text, &type);
        if (type == XInternAtom(display, "INCR", False))
            take_parts(&t, text);
    }
    XDestroyWindow(display, t.window);
}

void tr_clipboard_serve(const XSelectionRequestEvent *request, const char *text)
{
    Display *display = request->display;
    Atom targets[] = {XInternAtom(display, "TARGETS", False), XInternAtom(display, "UTF8_STRING", False)};
    Atom property = request->property == None ? request->target : request->property;
    if (request->target == targets[0])
        XChangeProperty(display, request->requestor, property, XA_ATOM, 32, PropModeReplace,
                        (const unsigned char *)targets, TR_COUNT(targets));
    else if (request->target == targets[1])
        XChangeProperty(display, request->requestor, property, request->target, 8, PropModeReplace,
                        (const unsigned char *)text, (int)strlen(text));
    else
        property = None;
    XEvent answer = {.xselection = {SelectionNotify, .requestor = request->requestor, .selection = request->selection,
                                    .target = request->target, .property = property, .time = request->time}};
    XSendEvent(display, request->requestor, False, 0, &answer);
    XFlush(display);
}
