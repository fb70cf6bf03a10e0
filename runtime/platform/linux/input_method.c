/* The connection to an X input method. */
#include "platform/linux/input_method.h"

#include "base/encoding.h"

#include <X11/Xutil.h>
#include <langinfo.h>
#include <locale.h>
#include <string.h>

/* Its server has gone, and Xlib has freed both. */
static void on_destroy(XIM gone, XPointer context, XPointer unused)
{
    tr_input_method *method = (tr_input_method *)(void *)context;
    method->method = NULL;
    method->context = NULL;
}

static bool connect_to(tr_input_method *method, const char *modifiers)
{
    method->method = XSetLocaleModifiers(modifiers) ? XOpenIM(method->display, NULL, NULL, NULL) : NULL;
    if (!method->method)
        return false;
    XSetIMValues(method->method, XNDestroyCallback, &(XIMCallback){(XPointer)method, on_destroy}, NULL);
    /* In this style, the input method shows what is being composed in a window of its own. */
    method->context = XCreateIC(method->method, XNInputStyle, XIMPreeditNothing | XIMStatusNothing, XNClientWindow,
                                method->window, XNFocusWindow, method->window, NULL);
    if (!method->context)
        tr_input_method_close(method);
    return method->context != NULL;
}

/* Xlib finds input methods and compose tables by the locale of that moment, and then remembers it. */
static void connect_in_utf8(tr_input_method *method)
{
    static const char *const locales[] = {"", "en_US.UTF-8", "C.UTF-8"};
    char *before = tr_copy_text(setlocale(LC_CTYPE, NULL));
    for (size_t i = 0; i < TR_COUNT(locales); i++)
        if (setlocale(LC_CTYPE, locales[i]) && strcmp(nl_langinfo(CODESET), "UTF-8") == 0 && XSupportsLocale())
            break;
    if (!connect_to(method, ""))
        connect_to(method, "@im=none");
    setlocale(LC_CTYPE, before);
    free(before);
}

void tr_input_method_focus(tr_input_method *method, bool focused)
{
    if (focused && !method->context)
        connect_in_utf8(method);
    if (method->context && focused) {
        XSetICFocus(method->context);
        method->caret = (XPoint){0};
    } else if (method->context) {
        XFree(Xutf8ResetIC(method->context));
        XUnsetICFocus(method->context);
    }
}

void tr_input_method_close(tr_input_method *method)
{
    if (method->context)
        XDestroyIC(method->context);
    if (method->method)
        XCloseIM(method->method);
    method->method = NULL;
    method->context = NULL;
}

void tr_input_method_set_caret(tr_input_method *method, int x, int y)
{
    if (!method->context || (x == method->caret.x && y == method->caret.y))
        return;
    method->caret = (XPoint){(short)x, (short)y};
    XVaNestedList place = XVaCreateNestedList(0, XNSpotLocation, &method->caret, NULL);
    XSetICValues(method->context, XNPreeditAttributes, place, NULL);
    XFree(place);
}

KeySym tr_input_method_look_up(tr_input_method *method, XKeyEvent *event, tr_buffer *text)
{
    KeySym symbol = NoSymbol;
    text->count = 0;
    tr_buffer_append(text, "", 0);
    if (!method->context) {
        XLookupString(event, NULL, 0, &symbol, NULL);
        if (symbol >= ' ' && symbol <= 0xff) /* these are their own code points */
            tr_append_code_point(text, (uint32_t)symbol);
        return symbol;
    }
    Status status = XBufferOverflow;
    int size = 63;
    while (status == XBufferOverflow) {
        TR_RESERVE(*text, (size_t)size + 1);
        size = Xutf8LookupString(method->context, event, text->items, size, &symbol, &status);
    }
    text->count = status == XLookupChars || status == XLookupBoth ? (size_t)size : 0;
    text->items[text->count] = '\0';
    return status == XLookupKeySym || status == XLookupBoth ? symbol : NoSymbol;
}
