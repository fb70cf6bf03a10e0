/* The line editor, and reading what is typed into it. */
#include "../unit.h"

#include "ui/building/edit_requests.h"
#include "ui/line.h"

#include <stdio.h>
#include <string.h>

#define FAMILY "👨\u200d👩\u200d👧"

static void characters_go_whole(void **state)
{
    tr_line_editor line = {0};
    tr_line_insert(&line, "e\u0301日" FAMILY "🇯🇵🇫🇷بَ");
    const char *left[] = {
        ("e\u0301日" FAMILY "🇯🇵🇫🇷"), ("e\u0301日" FAMILY "🇯🇵"), ("e\u0301日" FAMILY), "e\u0301日", "e\u0301", "", ""};
    for (size_t i = 0; i < TR_COUNT(left); i++) {
        tr_line_edit(&line, TR_TEXT_EDIT_BACKSPACE);
        assert_string_equal(line.text, left[i]);
    }
}

static void the_caret_steps_over_characters_and_words(void **state)
{
    tr_line_editor line = {0};
    tr_line_insert(&line, "a" FAMILY " bc  d");
    const struct {
        tr_text_edit edit;
        size_t caret;
    } steps[] = {{TR_TEXT_EDIT_RIGHT, 25},      {TR_TEXT_EDIT_WORD_LEFT, 24},  {TR_TEXT_EDIT_WORD_LEFT, 20},
                 {TR_TEXT_EDIT_LEFT, 19},       {TR_TEXT_EDIT_LEFT, 1},        {TR_TEXT_EDIT_HOME, 0},
                 {TR_TEXT_EDIT_LEFT, 0},        {TR_TEXT_EDIT_WORD_RIGHT, 19}, {TR_TEXT_EDIT_END, 25},
                 {TR_TEXT_EDIT_ERASE_WORD, 24}, {TR_TEXT_EDIT_HOME, 0},        {TR_TEXT_EDIT_RIGHT, 1},
                 {TR_TEXT_EDIT_DELETE, 1}};
    for (size_t i = 0; i < TR_COUNT(steps); i++) {
        tr_line_edit(&line, steps[i].edit);
        assert_int_equal(line.caret, steps[i].caret);
    }
    tr_line_insert(&line, "é");
    assert_string_equal(line.text, "aé bc  ");
}

static void a_paste_becomes_one_sound_line(void **state)
{
    tr_line_editor line = {0};
    assert_true(tr_line_insert(&line, "a\r\nb\tc\x1b\x7f\xc2\x85\xff\u2028[exit] $x {\xe6\x97"));
    assert_string_equal(line.text, "a b c [exit] $x {");
}

static void a_long_paste_is_cut_between_characters(void **state)
{
    tr_buffer paste = {0};
    for (int i = 0; i < 200; i++)
        tr_buffer_print(&paste, FAMILY);
    tr_line_editor line = {0};
    tr_line_insert(&line, "end");
    tr_line_edit(&line, TR_TEXT_EDIT_HOME);
    assert_false(tr_line_insert(&line, paste.items));
    assert_int_equal(line.caret, 110 * 18); /* 111 would need 1,998 of the 1,997 bytes that are left */
    assert_string_equal(line.text + line.caret, "end");
    free(paste.items);
}

static void take(tr_line_editor *line, const char *typed, const char *expected)
{
    tr_line_insert(line, typed);
    char *text = tr_line_take(line);
    assert_string_equal(text, expected);
    free(text);
}

static void history_keeps_the_draft_and_skips_repeats(void **state)
{
    tr_line_editor line = {0};
    take(&line, "  one ", "one");
    take(&line, "two", "two");
    take(&line, "two", "two");
    take(&line, " ", "");
    tr_line_insert(&line, "draft");
    const char *seen[] = {"two", "one", "one", "two", "draft", "draft"};
    for (size_t i = 0; i < TR_COUNT(seen); i++) {
        tr_line_edit(&line, i < 3 ? TR_TEXT_EDIT_OLDER : TR_TEXT_EDIT_NEWER);
        assert_string_equal(line.text, seen[i]);
    }
    tr_line_edit(&line, TR_TEXT_EDIT_ERASE_ALL);
    for (int i = 0; i < 150; i++) {
        char number[16];
        snprintf(number, sizeof number, "%d", i);
        take(&line, number, number);
    }
    for (int i = 0; i < 150; i++)
        tr_line_edit(&line, TR_TEXT_EDIT_OLDER);
    assert_string_equal(line.text, "50");
    tr_line_free(&line);
}

static void an_excerpt_holds_the_caret(void **state)
{
    const struct {
        size_t caret, shown_caret;
        const char *shown;
    } cases[] = {{0, 0, "一二三…"}, {12, 9, "…三四五…"}, {21, 12, "…五六七"}};
    tr_line_editor line = {0};
    tr_line_insert(&line, "一二三四五六七");
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        size_t caret;
        line.caret = cases[i].caret;
        char *shown = tr_line_excerpt(&line, 8, &caret);
        assert_string_equal(shown, cases[i].shown);
        assert_int_equal(caret, cases[i].shown_caret);
        free(shown);
    }
}

static void a_point_is_exactly_three_numbers(void **state)
{
    tr_vec3 point;
    assert_true(tr_parse_point(" 4, 0.5 -10", &point) && tr_same(point, (tr_vec3){4, 0.5, -10}));
    const char *wrong[] = {"", "1 2", "1 2 3 4", "1 2 x", "1 2 Inf"};
    for (size_t i = 0; i < TR_COUNT(wrong); i++)
        assert_false(tr_parse_point(wrong[i], &point));
}

static void a_pasted_path_is_unwrapped(void **state)
{
    tr_error err;
    assert_null(tr_model_source("'file:///no%20such/%e6%97%a5%.obj'", &err));
    assert_non_null(strstr(err.message, "\"/no such/日%.obj\""));
    assert_null(tr_model_source("/", &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_go_whole),
        cmocka_unit_test(the_caret_steps_over_characters_and_words),
        cmocka_unit_test(a_paste_becomes_one_sound_line),
        cmocka_unit_test(a_long_paste_is_cut_between_characters),
        cmocka_unit_test(history_keeps_the_draft_and_skips_repeats),
        cmocka_unit_test(an_excerpt_holds_the_caret),
        cmocka_unit_test(a_point_is_exactly_three_numbers),
        cmocka_unit_test(a_pasted_path_is_unwrapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
