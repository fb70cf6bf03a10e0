/* A page of help, set for a terminal or as Markdown. Its texts mark code with backquotes. */
#pragma once

#include "base/text.h"

typedef struct {
    tr_buffer text;
    bool markdown;
} tr_page;

void tr_page_heading(tr_page *page, int level, const char *title);
void tr_page_text(tr_page *page, const char *text);

/* `example` may be NULL. */
void tr_page_entry(tr_page *page, const char *usage, const char *text, const char *example);

/* One of a list, which tr_page_gap ends. */
void tr_page_item(tr_page *page, const char *term, const char *text);
void tr_page_gap(tr_page *page);
