/* The help's lines and a touch screen's buttons for a script's keys. */
#include "../unit.h"

#include "ui/game/key_help.h"

#include <string.h>

/* `keys` is like "space=Fire r": those that the script names, each with any text. */
static tr_visit visit_with(const char *keys)
{
    tr_visit visit = {0};
    char *words = tr_copy_text(keys), *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *text = strchr(word, '=');
        if (text)
            *text++ = '\0';
        TR_PUSH(visit.input.keys, (tr_key_use){tr_key_by_name(word), text ? tr_copy_text(text) : NULL});
    }
    free(words);
    return visit;
}

/* Frees the lines. */
static void expect_lines(tr_key_lines lines, const char *expected)
{
    tr_buffer text = {0};
    tr_buffer_print(&text, "|");
    TR_EACH (line, lines)
        tr_buffer_print(&text, "%s: %s|", line->stick < TR_STICK_COUNT ? TR_STICK_NAMES[line->stick] : line->cap,
                        line->text);
    assert_string_equal(text.items, expected);
    free(text.items);
    tr_key_lines_free(&lines);
}

static void keys_with_one_text_share_a_line_and_a_button(void **state)
{
    tr_visit visit = visit_with("space=Fire c=Camera pad-a=Fire escape");
    expect_lines(tr_key_help(&visit), "|Space, Pad A: Fire|C: Camera|");
    expect_lines(tr_key_buttons(&visit), "|Space: Fire|C: Camera|");
    assert_false(tr_needs_keyboard(&visit));
    tr_key_uses_free(&visit.input.keys);
}

static void only_a_text_on_opposite_keys_is_the_sticks(void **state)
{
    tr_visit visit = visit_with("left=Run right=Run up=Jump w=Jump");
    expect_lines(tr_key_buttons(&visit), "|←: Run|↑: Jump|");
    visit.input.sticks[TR_LEFT_STICK] = true;
    expect_lines(tr_key_help(&visit), "|left: Run|↑, W: Jump|");
    expect_lines(tr_key_buttons(&visit), "|↑: Jump|");
    visit.input.sticks[TR_RIGHT_STICK] = true;
    expect_lines(tr_key_help(&visit), "|right: Run|↑, W: Jump|left: Move|");
    tr_key_uses_free(&visit.input.keys);
}

static void a_script_that_describes_nothing_gets_the_keys_it_is_likely_to_want(void **state)
{
    tr_visit visit = visit_with("d right a left e q s down w up escape");
    visit.input.any_key = true;
    expect_lines(tr_key_buttons(&visit), "|←: ←|↑: ↑|↓: ↓|→: →|Space: Space|Enter: Enter|E: E|Q: Q|");
    assert_true(tr_needs_keyboard(&visit));
    visit.walks = true;
    expect_lines(tr_key_buttons(&visit), "|E: E|Q: Q|");
    tr_key_uses_free(&visit.input.keys);
}

static void keys_past_the_last_button_are_left_to_the_keyboard(void **state)
{
    tr_visit visit = visit_with("a=1 b=2 c=3 d=4 e=5 f=6 g=7 h=8 i=9 j=10 k=11 l=12 m=13");
    tr_key_lines buttons = tr_key_buttons(&visit);
    assert_int_equal(buttons.count, 12);
    assert_true(tr_needs_keyboard(&visit));
    tr_key_lines_free(&buttons);
    tr_key_uses_free(&visit.input.keys);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_with_one_text_share_a_line_and_a_button),
        cmocka_unit_test(only_a_text_on_opposite_keys_is_the_sticks),
        cmocka_unit_test(a_script_that_describes_nothing_gets_the_keys_it_is_likely_to_want),
        cmocka_unit_test(keys_past_the_last_button_are_left_to_the_keyboard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
