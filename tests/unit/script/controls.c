/* What users do to controls, as a script sees it. */
#include "../script_fixture.h"

#include "scene/components/control.h"
#include "scene/components/name.h"

static const char *const TELL_CHANGES =
    "on change {object value user} { Tell all \"[GetObject $object -name]=$value/$user\" }\n";

static tr_node find(const play *p, const char *path)
{
    return tr_find_path(p->stage->world, path, NULL);
}

static void start_telling(play *p, const char *text)
{
    char *script = tr_format("%s%s", TELL_CHANGES, text);
    start(p, script);
    free(script);
}

static void give(play *p, tr_user *user, const char *path, const char *value)
{
    tr_stage_control(p->stage, user, find(p, path), value);
    step(p, 1);
}

static void expect_text(char *text, const char *expected)
{
    assert_string_equal(text, expected);
    free(text);
}

static void a_slider_keeps_to_its_range_and_step(void **state)
{
    play p = {0};
    start_telling(&p, "CreateSlider x 0 1.05 -step 0.1 -name s; CreateSlider n 1 9 -step 2 -name n\n"
                      "CreateSlider r 0 10 -name r");
    tr_user *ada = admit(&p, 2, "Ada");
    const char *const values[] = {"0.31", "0.3", "1e300", "-4", "NaN", "Inf", "", "1 2", "[exit]", "0.68"};
    for (size_t i = 0; i < TR_COUNT(values); i++)
        give(&p, ada, "s", values[i]);
    expect_log(&p, "s=0.3/2|s=1.05/2|s=0.0/2|s=0.7/2|");
    give(&p, ada, "n", "4.2");
    give(&p, ada, "r", "5");
    give(&p, ada, "r", "3.14159");
    expect_log(&p, "n=5/2|r=5.0/2|r=3.14159/2|");
    finish(&p);
}

static void every_stop_is_a_short_decimal(void **state)
{
    tr_control_settings slider = {.min = -3, .max = 7, .step = 0.01};
    char *value = tr_slider_value_at(&slider, 0);
    for (int hundredths = -299; hundredths <= 700; hundredths++) {
        char *next = tr_slider_value_moved(&slider, value, 1);
        free(value);
        value = next;
        expect_text(tr_format(hundredths % 100 ? "%g" : "%.1f", hundredths / 100.0), value);
        expect_text(tr_slider_value_at(&slider, (hundredths + 300) / 1000.0), value);
    }
    free(value);
}

static void a_slider_shows_the_places_of_its_step_and_its_unit(void **state)
{
    play p = {0};
    start(&p, "set x [expr {0.1 + 0.2}]; CreateSlider x 0 1 -step 0.1 -unit m -name x\n"
              "set g 9.81; CreateSlider g 1 25 -name g; CreateSlider n 0 100 -step 5 -unit % -name n");
    expect_text(tr_control_display(p.stage->world, find(&p, "x"), NULL), "0.3 m");
    expect_text(tr_control_display(p.stage->world, find(&p, "g"), NULL), "9.81");
    expect_text(tr_control_display(p.stage->world, find(&p, "n"), "35"), "35%");
    finish(&p);
}

static void toggles_choices_and_fields_take_only_their_own_values(void **state)
{
    play p = {0};
    start_telling(&p, "CreateToggle t -name t; CreateChoice c {a {b c}} -name c; CreateField f -name f");
    tr_user *ada = admit(&p, 2, "Ada");
    const char *const values[] = {"", "maybe", "b", "b c", "on", "[exit] $t {\n\xff"};
    for (size_t i = 0; i < TR_COUNT(values); i++) {
        give(&p, ada, "t", values[i]);
        give(&p, ada, "c", values[i]);
    }
    give(&p, ada, "f", values[5]);
    expect_log(&p, "c=b c/2|t=1/2|f=[exit] $t { \xef\xbf\xbd/2|");
    char *too_long = tr_format("%*s", TR_MAX_FIELD_BYTES + 1, "x");
    give(&p, ada, "f", too_long);
    free(too_long);
    expect_log(&p, "");
    finish(&p);
}

static void a_field_cannot_give_a_sliders_variable_what_the_slider_could_not(void **state)
{
    play p = {0};
    start_telling(&p, "CreateSlider x 0 9 -name s; CreateField x -name f");
    tr_user *ada = admit(&p, 2, "Ada");
    const char *const values[] = {"[exit]", "", "10", "-1", "08", "4"};
    for (size_t i = 0; i < TR_COUNT(values); i++)
        give(&p, ada, "f", values[i]);
    expect_log(&p, "f=4/2|");
    finish(&p);
}

static void only_those_who_may_can_work_a_control(void **state)
{
    play p = {0};
    start_telling(&p, "CreateToggle a -name off -enabled 0; CreateToggle b -name hidden -visible 0\n"
                      "CreateToggle c -name own -user 3; CreateToggle d -name staff -role builder\n"
                      "CreatePanel -name p -role teacher; CreateToggle e -name in -parent p\n"
                      "CreatePanel -name q -enabled 0; CreateToggle f -name in -parent q\n"
                      "CreatePanel -name r -user 3; CreateToggle g -name in -parent r");
    tr_user *ada = admit(&p, 2, "Ada");
    tr_user *bo = tr_stage_admit(p.stage, &(tr_user){.id = 3, .name = "Bo", .roles = "admin teacher"});
    const char *const paths[] = {"off", "hidden", "own", "staff", "p", "p/in", "q/in", "r/in"};
    for (size_t i = 0; i < TR_COUNT(paths); i++)
        give(&p, ada, paths[i], "1");
    expect_log(&p, "");
    for (size_t i = 0; i < TR_COUNT(paths); i++)
        give(&p, bo, paths[i], "1");
    expect_log(&p, "own=1/3|staff=1/3|in=1/3|in=1/3|");
    finish(&p);
}

static void change_follows_users_alone_and_a_panel_hears_its_parts(void **state)
{
    play p = {0};
    start(&p, "CreatePanel -name p; CreateField x -name in -parent p; CreateField y -name out\n"
              "on change -object p {object value} { Tell all \"[GetObject $object -name] $value $x\"; set x script }\n"
              "Watch y { Tell all y=$y }");
    tr_user *ada = admit(&p, 2, "Ada");
    give(&p, ada, "p/in", "one");
    give(&p, ada, "out", "two");
    expect_log(&p, "y=|in one one|y=two|");
    assert_string_equal(tr_node_control(p.stage->world, find(&p, "p/in"))->value.bytes, "script");
    finish(&p);
}

static void a_button_runs_as_a_handler(void **state)
{
    play p = {0};
    start(&p, "set n 0; foreach k {1 10} { CreateButton Add { Wait 0; Tell $user [incr n $k] } -name add$k }\n"
              "CloneObject add10 -name twin; DeleteObject add10\n"
              "CreateButton Once { DeleteObject once; Wait 0; Tell $user gone } -name once");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    give(&p, ada, "add1", "");
    give(&p, bo, "twin", "");
    step(&p, 1);
    expect_log(&p, "to Ada: 1|to Bo: 11|");
    tr_stage_control(p.stage, ada, find(&p, "once"), "");
    give(&p, bo, "once", "");
    step(&p, 1);
    expect_log(&p, "to Ada: gone|");
    finish(&p);
}

static void of_two_who_press_at_once_the_first_can_shut_out_the_second(void **state)
{
    play p = {0};
    start(&p, "CreateButton Buzz { SetObject buzz -enabled 0; Tell all $user } -name buzz");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    tr_stage_control(p.stage, bo, find(&p, "buzz"), "");
    give(&p, ada, "buzz", "");
    expect_log(&p, "3|");
    finish(&p);
}

static void a_flood_is_cut_short_but_its_last_value_holds(void **state)
{
    play p = {0};
    start(&p, "set n 0; CreateSlider x 0 1e4 -step 1 -name s; on change { incr n }; on chat { Tell all $n/$x }");
    tr_user *ada = admit(&p, 2, "Ada"), *bo = admit(&p, 3, "Bo");
    step(&p, 1);
    for (int i = 1; i <= 5000; i++) {
        char *value = tr_format("%d", i);
        tr_stage_control(p.stage, ada, find(&p, "s"), value);
        free(value);
    }
    tr_stage_chat(p.stage, bo, "x");
    step(&p, 1);
    expect_log(&p, "256/5000|");
    finish(&p);
}

static void a_users_value_is_stored_and_comes_back(void **state)
{
    const char *const scripts[] = {"Persist x 1; CreateSlider x 0 9 -name s",
                                   "CreateSlider x 0 9 -name s; Persist x 1"};
    for (size_t i = 0; i < TR_COUNT(scripts); i++) {
        play p = {0};
        start(&p, scripts[i]);
        give(&p, admit(&p, 2, "Ada"), "s", "2.5");
        tr_script_save(p.script);
        expect_log(&p, "keep x=2.5|");
        close_script(&p);
        start(&p, scripts[i]);
        assert_string_equal(tr_node_control(p.stage->world, find(&p, "s"))->value.bytes, "2.5");
        finish(&p);
    }
}

static void a_stored_choice_that_is_no_longer_offered_does_not_stop_the_script(void **state)
{
    const char *const scripts[] = {"Persist x a; CreateChoice x {a b}; Tell all $x",
                                   "CreateChoice x {a b}; Persist x a; Tell all $x"};
    for (size_t i = 0; i < TR_COUNT(scripts); i++) {
        play p = {0};
        on_remember(&p, "x", "old", 3);
        start(&p, scripts[i]);
        expect_log(&p, "keep x=old|a|");
        finish(&p);
    }
}

static void an_answer_is_one_of_the_choices_or_nothing(void **state)
{
    play p = {0};
    start(&p, "on chat {user} { Tell all <[Ask $user Which? -choices {a {b c}}]> }");
    tr_user *ada = admit(&p, 2, "Ada");
    const char *const answers[] = {"b c", "b"};
    for (size_t i = 0; i < TR_COUNT(answers); i++) {
        tr_stage_chat(p.stage, ada, "x");
        step(&p, 1);
        tr_stage_answer(p.stage, ada, p.question, answers[i]);
        step(&p, 1);
    }
    expect_log(&p, "ask Ada: Which?|<b c>|ask Ada: Which?|<>|");
    finish(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_keeps_to_its_range_and_step),
        cmocka_unit_test(every_stop_is_a_short_decimal),
        cmocka_unit_test(a_slider_shows_the_places_of_its_step_and_its_unit),
        cmocka_unit_test(toggles_choices_and_fields_take_only_their_own_values),
        cmocka_unit_test(a_field_cannot_give_a_sliders_variable_what_the_slider_could_not),
        cmocka_unit_test(only_those_who_may_can_work_a_control),
        cmocka_unit_test(change_follows_users_alone_and_a_panel_hears_its_parts),
        cmocka_unit_test(a_button_runs_as_a_handler),
        cmocka_unit_test(of_two_who_press_at_once_the_first_can_shut_out_the_second),
        cmocka_unit_test(a_flood_is_cut_short_but_its_last_value_holds),
        cmocka_unit_test(a_users_value_is_stored_and_comes_back),
        cmocka_unit_test(a_stored_choice_that_is_no_longer_offered_does_not_stop_the_script),
        cmocka_unit_test(an_answer_is_one_of_the_choices_or_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
