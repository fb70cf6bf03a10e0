/* Persist and Watch. */
#include "../script_fixture.h"

static void only_changes_are_stored_by_whatever_route(void **state)
{
    play p = {0};
    start(&p, "proc declare {} { Persist n 1; incr n }; declare; declare\n"
              "Persist same a; Persist d {}; Persist gone 7; Persist table {a 1} -array 1\n"
              "set same b; set same a; Spawn { dict incr d x }; Wait 0\n"
              "apply {{} { upvar #0 table(a) cell; set cell 2 }}; unset gone; set gone 8; Wait 0; unset gone table");
    tr_script_save(p.script);
    tr_script_save(p.script);
    expect_log(&p, "keep n=3|keep d=x 1|");
    step(&p, 1);
    tr_script_save(p.script);
    expect_log(&p, "keep gone=8|keep table()=a 2|");
    step(&p, 1);
    tr_script_save(p.script);
    expect_log(&p, "keep gone=7|keep table()=|");
    finish(&p);
}

static void a_change_is_stored_at_once_though_the_scripts_trace_fails(void **state)
{
    play p = {0};
    start(&p, "Persist n 0; Watch n {}; incr n; Wait 0\n"
              "incr n; Wait 0\n"
              "trace add variable n write {error no ;#}; catch {incr n}; Wait 0\n"
              "catch {incr n}; Wait 0\n"
              "catch {incr n}");
    static const char *const expected[] = {"keep n=1|", "keep n=2|", "keep n=3|", "keep n=4|", "keep n=5|"};
    for (size_t i = 0; i < TR_COUNT(expected); i++) {
        tr_script_save(p.script);
        expect_log(&p, expected[i]);
        step(&p, 1);
    }
    finish(&p);
}

#define ODD_TEXT "set odd \"a\\0b\\r\\n\\x1a\\xff \\ud83d { \\\\ 😀 عربى\\n\"\n"

static void any_text_comes_back_after_a_restart(void **state)
{
    play p = {0};
    start(&p, ODD_TEXT "Persist text {}; array set table {}; Persist table {old 1}\n"
                       "set text $odd; array unset table; set table($odd) $odd");
    tr_script_save(p.script);
    close_script(&p);
    p.log.count = 0;
    start(&p, ODD_TEXT "Persist text {}; Persist table {old 1} -array 1\n"
                       "Tell all [expr {$text eq $odd}][expr {[array get table] eq [list $odd $odd]}]");
    tr_script_save(p.script);
    expect_log(&p, "11|");
    finish(&p);
}

static void a_value_past_the_limit_is_not_stored(void **state)
{
    play p = {0};
    start(&p, "Persist big {}; Persist n 0; Persist table {} -array 1; set big first; Wait 0\n"
              "incr n; set table(a) 1; set big [string repeat x [expr {(16 << 20) + 1}]]; Wait 0\n"
              "Tell all \"$big $n [array size table]\"; set big [string repeat y [expr {16 << 20}]]");
    assert_true(tr_script_save(p.script));
    expect_log(&p, "keep big=first|");
    step(&p, 1);
    assert_false(tr_script_save(p.script));
    step(&p, 1);
    expect_log(&p, "first 0 0|");
    assert_true(tr_script_save(p.script));
    assert_int_equal(p.shelf.items[1].size, 16 << 20);
    finish(&p);
}

static void a_watch_on_a_large_value_runs_only_when_its_text_changes(void **state)
{
    play p = {0};
    start(&p, "for {set i 0} {$i < 999} {incr i} { dict set d in k$i $i }; Watch d { Tell all [GetFrame] }; Wait 0\n"
              "dict get $d in k5; dict set d in k6 6; Wait 0; string length $d; llength $d; Wait 0\n"
              "dict set d in k7 x; Wait 0; dict unset d in k8; Wait 0; dict unset d in k0; dict set d in k0 0");
    step(&p, 6);
    expect_log(&p, "0|3|4|5|");
    finish(&p);
}

static void a_watch_runs_now_and_once_after_each_frame_that_changed_it(void **state)
{
    play p = {0};
    start(&p, "set n 0; Watch n { Tell all $n@[GetFrame]; Wait 1 }\n"
              "Wait 0; incr n; incr n; Wait 0; set n [expr {1 + 1}]; Wait 0; on exitframe { incr n; StopMovie }");
    step(&p, 3);
    expect_log(&p, "0@0|2@1|3@3|");
    finish(&p);
}

static void watches_follow_arrays_elements_and_one_another(void **state)
{
    play p = {0};
    start(&p, "array set a {x 1 y 1}; Watch sum { if {[info exists sum]} { Tell all sum$sum } }\n"
              "Watch a(x) { Tell all x }; Watch a { set sum [expr {$a(x) + $a(y)}] }; Wait 0; incr a(y)");
    expect_log(&p, "x|sum2|");
    step(&p, 1);
    expect_log(&p, "sum3|");
    finish(&p);
}

static void a_watch_that_changes_its_own_variable_takes_a_frame_each_time(void **state)
{
    play p = {0};
    start(&p, "set n 0; Watch n { if {$n < 4} { Tell all [incr n]@[GetFrame] } }");
    for (int i = 0; i < 10 && !tr_stage_is_idle(p.stage); i++)
        step(&p, 1);
    expect_log(&p, "1@0|2@0|3@1|4@2|");
    assert_int_equal(p.stage->frame, 3);
    finish(&p);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_changes_are_stored_by_whatever_route),
        cmocka_unit_test(a_change_is_stored_at_once_though_the_scripts_trace_fails),
        cmocka_unit_test(any_text_comes_back_after_a_restart),
        cmocka_unit_test(a_value_past_the_limit_is_not_stored),
        cmocka_unit_test(a_watch_on_a_large_value_runs_only_when_its_text_changes),
        cmocka_unit_test(a_watch_runs_now_and_once_after_each_frame_that_changed_it),
        cmocka_unit_test(watches_follow_arrays_elements_and_one_another),
        cmocka_unit_test(a_watch_that_changes_its_own_variable_takes_a_frame_each_time),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
