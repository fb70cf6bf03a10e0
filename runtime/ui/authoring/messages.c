/* The message window: its rows, its line, completion and drawing. */
#include "ui/authoring/messages.h"

#include <stdio.h>
#include <string.h>

/* In bytes. */
enum { LONGEST_ROW = 600, LONGEST_EXCERPT = 400, LONGEST_CHOICES = 320 };
enum { ROWS_A_PAGE = 5 };

static const double SHARE_OF_HEIGHT = 0.42;
static const tr_color RESULT_INK = {0.55, 0.8, 1, 1};

void tr_messages_free(tr_messages *m)
{
    TR_EACH (row, m->rows)
        free(row->text);
    free(m->rows.items);
    free(m->output.items);
    tr_line_free(&m->line);
    tr_texts_free(&m->choices);
}

void tr_messages_scroll(tr_messages *m, int rows)
{
    m->scrolled = (size_t)tr_max(tr_min((double)m->scrolled + rows, (double)m->rows.count - 1), 0);
}

static void add_row(tr_messages *m, tr_message_kind kind, const char *text, size_t size)
{
    if (m->rows.count == TR_MOST_MESSAGES) {
        free(m->rows.items[0].text);
        memmove(m->rows.items, m->rows.items + 1, --m->rows.count * sizeof *m->rows.items);
    }
    char *start = tr_copy(text, size < LONGEST_ROW + 8 ? size : LONGEST_ROW + 8), *plain = tr_typeable(start);
    TR_PUSH(m->rows, (tr_message_row){kind, tr_shortened(plain, LONGEST_ROW)});
    free(start);
    free(plain);
    if (m->scrolled)
        tr_messages_scroll(m, 1);
}

static void end_output_line(tr_messages *m)
{
    add_row(m, TR_OUTPUT_MESSAGE, m->output.items, m->output.count);
    m->output.count = 0;
}

void tr_messages_add(tr_messages *m, tr_message_kind kind, const char *text)
{
    if (m->output.count)
        end_output_line(m);
    for (size_t size; *text; text += size + (text[size] == '\n')) {
        size = strcspn(text, "\n");
        add_row(m, kind, text, size);
    }
}

void tr_messages_add_output(tr_messages *m, const char *bytes, size_t size)
{
    for (const char *end = bytes + size; bytes < end;) {
        const char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        if (m->output.count <= LONGEST_ROW)
            tr_buffer_append(&m->output, bytes, (size_t)((line_end ? line_end : end) - bytes));
        if (line_end)
            end_output_line(m);
        bytes = line_end ? line_end + 1 : end;
    }
}

static void submit(tr_messages *m)
{
    char *line = tr_copy_text(m->line.text), *row = tr_format("%s %s", m->continues ? "…" : "›", line);
    free(tr_line_take(&m->line));
    m->scrolled = 0;
    tr_messages_add(m, TR_TYPED_MESSAGE, row);
    m->continues = !m->prompter.enter(m->prompter.context, line);
    free(line);
    free(row);
}

/* Each line end in a paste enters a line. One that was cut short is never entered. */
static void insert(tr_messages *m, const char *pasted)
{
    /* A copy, since the window may read more input while a command runs. */
    char *text = tr_copy_text(pasted);
    for (char *line = text, *end; line; line = end ? end + 1 : NULL) {
        end = strchr(line, '\n');
        if (end)
            *end = '\0';
        if (!tr_line_insert(&m->line, line)) {
            tr_messages_add(m, TR_ERROR_MESSAGE,
                            "The line is full, so the rest was left out; `source` a file instead.");
            break;
        }
        if (end)
            submit(m);
    }
    free(text);
}

static void complete(tr_messages *m)
{
    size_t start;
    char *typed = tr_copy(m->line.text, m->line.caret);
    char *word = m->prompter.complete(m->prompter.context, typed, &start, &m->choices);
    tr_line_erase_back(&m->line, start);
    tr_line_insert(&m->line, word);
    free(typed);
    free(word);
}

static void interrupt(tr_messages *m)
{
    if (m->continues || !*m->line.text)
        m->prompter.interrupt(m->prompter.context);
    m->continues = false;
    tr_line_set(&m->line, "");
}

void tr_messages_type(tr_messages *m, const tr_input *input)
{
    tr_texts_free(&m->choices);
    if (input->type == TR_INPUT_TEXT)
        insert(m, input->text);
    else if (input->edit == TR_TEXT_EDIT_SUBMIT)
        submit(m);
    else if (input->edit == TR_TEXT_EDIT_COMPLETE)
        complete(m);
    else if (input->edit == TR_TEXT_EDIT_INTERRUPT)
        interrupt(m);
    else if (input->edit == TR_TEXT_EDIT_PAGE_UP || input->edit == TR_TEXT_EDIT_PAGE_DOWN)
        tr_messages_scroll(m, input->edit == TR_TEXT_EDIT_PAGE_UP ? ROWS_A_PAGE : -ROWS_A_PAGE);
    else
        tr_line_edit(&m->line, input->edit);
}

static tr_pen code_pen(const tr_hud *hud, double width, tr_color color)
{
    return (tr_pen){round(0.92 * hud->em), width, color, .monospaced = true};
}

/* Its bottom edge is at `foot`. Returns the foot for whatever goes on top of it. */
static double draw_line(const tr_messages *m, tr_hud *hud, const tr_card *card, double foot)
{
    tr_panel *panel = &hud->panel;
    double em = hud->em;
    tr_pen pen = code_pen(hud, card->width - 2.2 * em, TR_INK);
    size_t offset;
    char *text = tr_line_excerpt(&m->line, LONGEST_EXCERPT, &offset);
    double row = TR_LINE_PITCH * pen.size, height = tr_max(tr_panel_measure(panel, text, pen).height, row) + 0.6 * em;
    double top = round(foot - height), x = round(card->x + 0.5 * em + 1.2 * pen.size), y = top + 0.3 * em;
    tr_panel_rounded_rectangle(panel, (tr_area){card->x, top, card->width, height}, 0.3 * em, 0, tr_faded(TR_INK, 0.1));
    tr_panel_write(panel, card->x + 0.5 * em, y, m->continues ? "…" : "›", code_pen(hud, 0, TR_ACCENT));
    tr_panel_write(panel, x, y, text, pen);
    if (!*text && !m->continues)
        tr_panel_write(panel, x + 0.4 * em, y, "Type a command; Tab completes",
                       code_pen(hud, 0, tr_faded(TR_QUIET_INK, 0.5)));
    tr_extent caret = tr_panel_locate(panel, text, pen, offset);
    hud->caret_x = round(x + caret.width);
    hud->caret_y = y + caret.height + row;
    tr_panel_rounded_rectangle(panel, (tr_area){hud->caret_x - 1, hud->caret_y - row, round(em / 8), row}, 0, 0,
                               TR_ACCENT);
    free(text);
    return top - 0.35 * em;
}

/* Leaves out a text that there is no room for, but for as much of its start as fits if it is the first. */
static double draw_text(tr_hud *hud, const tr_card *card, const char *whole, tr_color ink, double foot, bool is_first)
{
    tr_pen pen = code_pen(hud, card->width - hud->em, ink);
    char *text = tr_copy_text(*whole ? whole : " ");
    double top = foot - tr_panel_measure(&hud->panel, text, pen).height;
    for (size_t size = strlen(whole) / 2; is_first && top < card->y && size; size /= 2) {
        free(text);
        text = tr_shortened(whole, size);
        top = foot - tr_panel_measure(&hud->panel, text, pen).height;
    }
    if (top >= card->y)
        tr_panel_write(&hud->panel, card->x + 0.5 * hud->em, top, text, pen);
    free(text);
    return top;
}

static double draw_choices(const tr_messages *m, tr_hud *hud, const tr_card *card, double foot)
{
    tr_buffer text = {0};
    size_t shown = 0;
    while (shown < m->choices.count && text.count < LONGEST_CHOICES)
        tr_buffer_print(&text, "%s  ", m->choices.items[shown++]);
    if (shown < m->choices.count)
        tr_buffer_print(&text, "and %zu more", m->choices.count - shown);
    if (shown)
        foot = draw_text(hud, card, text.items, TR_ACCENT, foot, true);
    free(text.items);
    return foot;
}

static void draw_rows(const tr_messages *m, tr_hud *hud, const tr_card *card, double foot)
{
    const tr_color inks[] = {[TR_TYPED_MESSAGE] = TR_INK,
                             [TR_RESULT_MESSAGE] = RESULT_INK,
                             [TR_OUTPUT_MESSAGE] = TR_QUIET_INK,
                             [TR_ERROR_MESSAGE] = TR_BAD};
    size_t last = m->rows.count - m->scrolled;
    for (size_t i = last; i-- && foot > card->y;)
        foot = draw_text(hud, card, m->rows.items[i].text, inks[m->rows.items[i].kind], foot, i + 1 == last);
}

static void draw_heading(const tr_messages *m, tr_hud *hud, tr_card *card)
{
    char stop[48];
    snprintf(stop, sizeof stop, "stop %zu waiting", m->waiting);
    const tr_hint hints[] = {{"Ctrl+C", m->waiting ? stop : NULL},
                             {"F5", "inspect", "f5"},
                             {"F6", m->is_paused ? "play" : "pause", "f6"},
                             {"F7", "step", "f7"},
                             {"Esc", "close", "f4"},
                             {0}};
    tr_pen pen = {hud->em, 0, TR_INK, true};
    tr_card keys = *card;
    double spare = card->width + 1.3 * hud->em - tr_hints_width(hud, hints);
    if (spare > tr_panel_measure(&hud->panel, "Messages", pen).width + hud->em) {
        tr_panel_write(&hud->panel, card->x, card->y, "Messages", pen);
        keys.x += spare;
    }
    tr_card_hints(hud, &keys, hints, 1);
    card->y = keys.y - 0.3 * hud->em;
}

tr_area tr_messages_draw(const tr_messages *m, tr_hud *hud)
{
    double height = round(tr_max(SHARE_OF_HEIGHT * hud->panel.height, 9 * hud->em));
    double bottom = hud->panel.height - hud->margin, foot = bottom - 0.7 * hud->em;
    tr_card card = tr_hud_open_card(hud, hud->margin, bottom - height, hud->panel.width - 2 * hud->margin);
    draw_heading(m, hud, &card);
    draw_rows(m, hud, &card, draw_choices(m, hud, &card, draw_line(m, hud, &card, foot)));
    card.y = bottom - 0.2 * hud->em;
    return tr_hud_close_card(hud, &card);
}
