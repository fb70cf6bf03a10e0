/* Large Persist variables, from a script to the data file: they come back exactly, and a change costs what it changed.
 */
#include "../script_fixture.h"

#include "script/binding/convert.h"
#include "server/store/database.h"
#include "server/store/key_value_cache.h"

typedef struct {
    play play; /* first, since it is the store's context */
    char path[32];
    tr_store *store;
    size_t bytes_given;
} world;

static void remember(void *context, const char *name, const char *value, size_t size)
{
    world *w = context;
    w->bytes_given += size;
    tr_store_put(w->store, TR_VARIABLE, name, value, size);
}

static void amend(void *context, const char *name, const tr_splices *changes)
{
    world *w = context;
    w->bytes_given += changes->cost;
    tr_store_amend(w->store, name, changes);
}

static void open_world(world *w, const char *text)
{
    tr_error err;
    *w = (world){.path = "/tmp/troupe-test-XXXXXX"};
    close(mkstemp(w->path));
    w->store = tr_store_open(w->path, &err);
    open_script(&w->play, text);
    w->play.stage->store.remember = remember;
    w->play.stage->store.amend = amend;
    begin(&w->play);
    assert_true(tr_script_save(w->play.script));
}

static void close_world(world *w)
{
    tr_error err;
    finish(&w->play);
    assert_true(tr_store_close(w->store, &err));
    unlink(w->path);
}

static void play_frames(world *w, int count)
{
    while (count--) {
        step(&w->play, 1);
        assert_true(tr_script_save(w->play.script));
    }
}

static tr_text result_of(const world *w, const char *command)
{
    Tcl_Interp *interp = w->play.script->interp;
    if (Tcl_EvalEx(interp, command, -1, TCL_EVAL_GLOBAL) != TCL_OK)
        fail_msg("%s", Tcl_GetStringResult(interp));
    return tr_text_of(w->play.script, Tcl_GetObjResult(interp));
}

/* An array is compared in the order of its names. */
static void expect_stored(const world *w, tr_store *store, bool is_array)
{
    tr_script *script = w->play.script;
    tr_text kept;
    kept.bytes = tr_store_get(store, TR_VARIABLE, is_array ? "v()" : "v", &kept.size);
    assert_non_null(kept.bytes);
    if (is_array) {
        Tcl_SetVar2Ex(script->interp, "stored", NULL, tr_new_text(script, kept.bytes, kept.size), TCL_GLOBAL_ONLY);
        assert_string_equal(
            result_of(w, "string equal [lsort -stride 2 $stored] [lsort -stride 2 [array get v]]").bytes, "1");
    } else {
        tr_text value = result_of(w, "set v");
        assert_int_equal(kept.size, value.size);
        assert_memory_equal(kept.bytes, value.bytes, value.size);
    }
    Tcl_ResetResult(script->interp);
    tr_scratch_release(script, 0);
}

/* As after a crash: the log has not been folded in. */
static void expect_in_file(const world *w, bool is_array)
{
    tr_error err;
    tr_store_flush(w->store);
    tr_store *copy = tr_store_open_copy(w->path, &err);
    assert_non_null(copy);
    expect_stored(w, copy, is_array);
    assert_true(tr_store_close(copy, &err));
}

#define DICE                                                                                                             \
    "proc roll {n} { expr {int(rand() * $n)} }; proc pick {list} { lindex $list [roll [llength $list]] }\n"              \
    "proc odd {} { pick [list {} # #a #\\] {a b} \\{ \\} \\\\ a\\\\\\n \\\" \\0 é 😀 \\ud83d \\ude00 {$x} 0 0 1 1.5 " \
    "x] }\n"                                                                                                             \
    "proc key {} { expr {[roll 8] ? [roll 300] : [odd]} }\n"                                                             \
    "proc row {} { set r {}; for {set i [roll 400]} {$i} {incr i -1} { lappend r [odd] }; return $r }\n"                 \
    "proc table {} { set t {}; for {set i [roll 400]} {$i} {incr i -1} { dict set t [key] [odd] }; return $t }\n"

/* Each frame does a few of the changes, at random; those that make no sense for the value fail. */
static void follow_at_random(const char *opening, const char *changes, bool is_array)
{
    world w;
    char *text = tr_format(DICE "%s\nproc change {} { global v other; catch [pick {%s}] }\n"
                                "on enterframe { for {set i [roll 6]} {$i} {incr i -1} change }",
                           opening, changes);
    open_world(&w, text);
    for (int round = 1; round <= 300; round++) {
        play_frames(&w, 1 + round % 11);
        expect_stored(&w, w.store, is_array);
        if (round % 3 == 0)
            tr_store_hurry(w.store, tr_store_ticket(w.store));
        tr_store_poll(w.store);
        if (round % 60 == 0)
            expect_in_file(&w, is_array);
    }
    free(text);
    close_world(&w);
}

static void a_dict_comes_back_exactly(void **state)
{
    follow_at_random(
        "Persist v {}; Watch v {}; set v [table]; dict set v extra 1",
        "{dict set v [key] [odd]} {dict set v [key] [odd]} {dict unset v [key]} {dict incr v [key]}"
        " {dict append v [key] [odd]} {dict lappend v list [odd]} {dict set v inner [key] [odd]}"
        " {dict unset v inner [key]} {dict set v inner deep [key] [odd]} {dict incr v [key]}"
        " {dict for {k -} $v break; dict unset v $k} {dict for {k -} [dict get $v inner] break; dict unset v inner $k}"
        " {if {![roll 9]} {dict set v inner [table]}} {if {![roll 9]} {dict set v list [row]}}"
        " {if {![roll 9]} {dict set v inner deep [table]}} {dict update v inner i {dict set i [key] 1}; unset i}"
        " {if {![roll 9]} {dict set v twin [dict get $v inner]}} {if {![roll 9]} {set other $v}}"
        " {if {![roll 20]} {llength $v}} {if {![roll 20]} {llength [dict get $v inner]}}"
        " {if {![roll 30]} {set v \" $v \"}} {if {![roll 30]} {unset v; set v [table]}}"
        " {if {![roll 30]} {foreach k [dict keys $v] {dict unset v $k}}}"
        " {if {![roll 30]} {for {set i 0} {$i < 2000} {incr i} {dict set v x 1; dict unset v x}}}",
        false);
}

static void a_list_comes_back_exactly(void **state)
{
    follow_at_random("Persist v {}; set v [row]; lappend v extra",
                     "{lappend v [odd]} {lappend v [odd] [key]} {lset v [roll [llength $v]] [odd]} {lset v 0 [odd]}"
                     " {set v [lrange $v 1 end]} {set v [linsert $v [roll 2] [odd]]} {set v [linsert $v [key] [odd]]}"
                     " {set i [roll 300]; set v [lreplace $v $i $i+[roll 5]]} {lset v [key] end+1 [odd]}"
                     " {if {![roll 9]} {set v [linsert $v [key] {*}[row]]}} {if {![roll 20]} {set v [lreverse $v]}}"
                     " {if {![roll 20]} {set v [lrange $v [key] end]}} {if {![roll 30]} {append v {  x}}}",
                     false);
}

static void a_string_comes_back_exactly(void **state)
{
    follow_at_random("Persist v {}; set v [string repeat ab 3000]",
                     "{append v [odd]} {append v [odd] [key]} {set v [string range $v 1 end]}"
                     " {set v [string replace $v [key] [key] [odd]]} {if {![roll 9]} {set v [string map {x y} $v]}}",
                     false);
}

static void an_array_comes_back_exactly(void **state)
{
    follow_at_random(
        "Persist v {} -array 1; Watch v {}; array set v [table]; set v(extra) 1",
        "{set v([key]) [odd]} {set v([key]) [odd]} {unset v([key])} {incr v([key])} {lappend v(list) [odd]}"
        " {dict set v(inner) [key] [odd]} {upvar 0 v([key]) e; set e [odd]} {upvar 0 v([key]) e; unset e}"
        " {Spawn {upvar #0 v([key]) e; foreach - {1 2 3 4} {Wait 0; catch [pick {{set e [odd]} {unset e}}]}}}"
        " {if {![roll 9]} {set v(list) [row]}} {if {![roll 9]} {set v(inner) [table]}}"
        " {if {![roll 9]} {array unset v [roll 10]*}} {if {![roll 20]} {array unset v *}}"
        " {if {![roll 20]} {unset v; array set v [table]}} {if {![roll 9]} {array set v [table]}}",
        true);
}

static int64_t figure_in_file(const world *w, const char *query)
{
    tr_database db = {0};
    tr_store_flush(w->store);
    assert_true(tr_database_open(&db, w->path));
    int64_t figure = tr_sql_run(&db, query, "");
    assert_false(db.failed);
    tr_database_close(&db);
    return figure;
}

static void one_change_is_stored_by_itself_and_copies_nothing(void **state)
{
    static const struct {
        const char *declaration, *filling, *change;
    } cases[] = {
        {"Persist v {}", "dict set v k$i $i", "dict incr v k$i"},
        {"Persist v {}", "dict set v k$i $i", "dict unset v k$i; dict set v new$i 1"},
        {"Persist v {}", "dict set v all users k$i $i", "dict set v all users k$i x"},
        {"Persist v {}", "dict lappend v log k$i", "dict lappend v log x"},
        {"Persist v {} -array 1", "set v(k$i) $i", "upvar #0 v(k$i) e; incr e"},
        {"Persist v {}", "lappend v k$i", "lappend v x"},
        {"Persist v {}", "lappend v k$i", "set v [lrange $v 1 end]; lappend v x"},
        {"Persist v {}", "lappend v [expr {$i % 7 == 0}]", "lset v $i 1"},
        {"Persist v {}", "append v k$i", "append v é"},
    };
    enum { FRAMES = 50, MOST_BYTES_A_CHANGE = 200 };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        world w;
        char *text = tr_format("%s; Watch v {}; for {set i 0} {$i < 20000} {incr i} { %s }\n"
                               "proc change {i} { global v; %s }; on enterframe { change [expr {[GetFrame] * 300}] }",
                               cases[i].declaration, cases[i].filling, cases[i].change);
        open_world(&w, text);
        play_frames(&w, 2);
        tr_store_flush(w.store);
        Tcl_Obj *value = Tcl_GetVar2Ex(w.play.script->interp, "v", NULL, TCL_GLOBAL_ONLY);
        assert_false(value && Tcl_IsShared(value));
        w.bytes_given = 0;
        play_frames(&w, FRAMES);
        assert_in_range(w.bytes_given, FRAMES / 2, FRAMES * MOST_BYTES_A_CHANGE);
        assert_in_range(figure_in_file(&w, "SELECT sum(length(inserted)) FROM splices"), FRAMES / 2, FRAMES * 20);
        expect_in_file(&w, !value);
        free(text);
        close_world(&w);
    }
}

/* `foreach` turns the dict into a list, so that all of it is looked at again. */
static void a_value_that_changes_its_type_writes_only_its_differences(void **state)
{
    world w;
    open_world(&w,
               "Persist v {}; for {set i 0} {$i < 5000} {incr i} { dict set v k$i $i }\n"
               "Watch v { foreach {k n} $v {}; Tell all [GetFrame] }; Wait 0; dict set v k9 abc; dict set v k4000 de");
    tr_store_flush(w.store);
    play_frames(&w, 4);
    expect_log(&w.play, "0|1|");
    assert_int_equal(figure_in_file(&w, "SELECT sum(length(inserted)) FROM splices"), strlen("abcde"));
    close_world(&w);
}

static void the_log_is_folded_in_as_it_grows_and_at_the_close(void **state)
{
    world w;
    tr_error err;
    open_world(&w, "Persist v {}; set v [lrepeat 2000 x]; on enterframe { lset v 7 [GetFrame] }");
    for (int i = 0; i < 10; i++) {
        play_frames(&w, 100);
        assert_in_range(figure_in_file(&w, "SELECT count(*) FROM splices"), 0, 4000 / TR_COST_OF_A_SPLICE);
    }
    assert_true(figure_in_file(&w, "SELECT count(*) FROM splices") > 0);
    assert_true(tr_store_close(w.store, &err));
    w.store = tr_store_open(w.path, &err);
    assert_int_equal(figure_in_file(&w, "SELECT count(*) FROM splices"), 0);
    expect_stored(&w, w.store, false);
    close_world(&w);
}

static void a_log_that_does_not_fit_is_refused(void **state)
{
    world w;
    tr_error err;
    open_world(&w, "Persist v {}; set v short");
    figure_in_file(&w, "INSERT INTO splices VALUES ('v', 0, 3, 3, '')");
    assert_null(tr_store_open_copy(w.path, &err));
    assert_non_null(strstr(err.message, "the splices of its variable \"v\" do not fit"));
    close_world(&w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dict_comes_back_exactly),
        cmocka_unit_test(a_list_comes_back_exactly),
        cmocka_unit_test(a_string_comes_back_exactly),
        cmocka_unit_test(an_array_comes_back_exactly),
        cmocka_unit_test(one_change_is_stored_by_itself_and_copies_nothing),
        cmocka_unit_test(a_value_that_changes_its_type_writes_only_its_differences),
        cmocka_unit_test(the_log_is_folded_in_as_it_grows_and_at_the_close),
        cmocka_unit_test(a_log_that_does_not_fit_is_refused),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tr_script_shut_down();
    return failures;
}
