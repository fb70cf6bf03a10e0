/* Formats help for a terminal or as Markdown. */
#include "script/help/page.h"

#include <string.h>

enum { TERMINAL_WIDTH = 79 };

static void wrap(tr_page *page, int indent, const char *text)
{
    while (*text) {
        size_t room = (size_t)(TERMINAL_WIDTH - indent), length = strlen(text);
        if (length > room) {
            for (length = room; length && text[length] != ' ';)
                length--;
            length = length ? length : strcspn(text, " ");
        }
        tr_buffer_print(&page->text, "%*s%.*s\n", indent, "", (int)length, text);
        text += length + strspn(text + length, " ");
    }
}

void tr_page_gap(tr_page *page)
{
    tr_buffer_print(&page->text, "\n");
}

void tr_page_heading(tr_page *page, int level, const char *title)
{
    if (page->markdown)
        tr_buffer_print(&page->text, "%.*s %s\n\n", level, "###", title);
    else
        tr_buffer_print(&page->text, "%s\n", title);
}

void tr_page_text(tr_page *page, const char *text)
{
    if (page->markdown)
        tr_buffer_print(&page->text, "%s\n", text);
    else
        wrap(page, 0, text);
    tr_page_gap(page);
}

void tr_page_entry(tr_page *page, const char *usage, const char *text, const char *example)
{
    if (page->markdown) {
        tr_buffer_print(&page->text, "### `%s`\n\n%s\n", usage, text);
    } else {
        tr_buffer_print(&page->text, "%s\n", usage);
        wrap(page, 4, text);
    }
    if (example)
        tr_buffer_print(&page->text, page->markdown ? "\n```tcl\n%s\n```\n" : "\n    Example:  %s\n", example);
    tr_page_gap(page);
}

void tr_page_item(tr_page *page, const char *term, const char *text)
{
    if (page->markdown) {
        tr_buffer_print(&page->text, "- `%s`: %s\n", term, text);
    } else {
        tr_buffer_print(&page->text, "    %s\n", term);
        wrap(page, 8, text);
    }
}
