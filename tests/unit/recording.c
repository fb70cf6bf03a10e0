/* The lines of a recording, and the fields of the input events that they stand for. */
#include "unit.h"

#include "replay/recording.h"

#include <stdio.h>
#include <string.h>

/* No two values in a line are alike, so that two fields cannot share a member unnoticed. */
static const char *const ONE_OF_EACH[TR_INPUT_EVENT_COUNT] = {
    "mode host",
    "seed \"7\"",
    "argument \"a\\x00\\xff\"",
    "script 4294967295",
    "toplevel",
    "start",
    "frame 9000000001",
    "stop",
    "check 1 2 4294967295",
    "end",
    "typed \"puts \\\"a\\\"\\n\"",
    "interrupt",
    "view 2 3 4 1 0 5 6 7 8",
    "stored \"name\" \"value\"",
    "account 2 \"Ann\" \"admin\"",
    "loading 3",
    "model \"hash\" \"\\x01\"",
    "build 2 3 \"{}\" \"hash\"",
    "adjust 3 \"{}\"",
    "unbuild 3",
    "earthwork 1099511627776 flatten 2 3 4 5",
    "unearthwork 1099511627776",
    "join 2 \"Ann\" \"admin\" 3 0 1",
    "user 2 \"Ann\" \"admin\" 3 1",
    "leave 2",
    "key 2 space down",
    "mouse 2 enter \"a/1\" 3 4 5 6",
    "click 2",
    "control 2 \"panel/1\" \"0.3\"",
    "grab 2 \"a/1\" 3 4 5 6 7 8",
    "drag 2 3 4 5 6 7 8",
    "drop 2",
    "move 2 \"a/1\" 3 4 5 6 7",
    "wheel 2 -1.5",
    "chat 2 \"hello\"",
    "command 2 \"go\"",
    "answer 2 \"56\"",
    "stick 2 right 0.5 -0.25",
    "aim 2 1 3 4 5 0.1 0.2 0.3",
    "walk 2",
    "heading 2 0.10000000000000002",
    "place 2 3 4 5 6 7 8",
    "pose 2 3 4 5 0.1 -0.3 0.3 0.9 6 7 8",
    "wear 2 \"hash\"",
};

/* Its texts are borrowed until the next call. */
static tr_input_event read_line(const char *line)
{
    static char copy[128];
    tr_input_event event;
    tr_error err;
    snprintf(copy, sizeof copy, "%s", line);
    if (!tr_input_event_read(copy, &event, &err))
        fail_msg("%s: %s", line, err.message);
    return event;
}

static void every_kind_is_written_as_it_was_read(void **state)
{
    for (tr_input_event_kind kind = 0; kind < TR_INPUT_EVENT_COUNT; kind++) {
        assert_non_null(ONE_OF_EACH[kind]);
        tr_input_event event = read_line(ONE_OF_EACH[kind]);
        assert_int_equal(event.kind, kind);
        tr_buffer written = {0};
        tr_input_event_write(&event, &written);
        char *expected = tr_format("%s\n", ONE_OF_EACH[kind]);
        assert_string_equal(written.items, expected);
        free(expected);
        free(written.items);
    }
}

static void values_reach_their_named_fields(void **state)
{
    tr_input_event mouse = read_line(ONE_OF_EACH[TR_INPUT_EVENT_MOUSE]);
    assert_int_equal(mouse.user, 2);
    assert_int_equal(mouse.mouse.type, TR_MOUSE_ENTER);
    assert_string_equal(mouse.mouse.route.bytes, "a/1");
    assert_int_equal(mouse.mouse.button, 3);
    assert_true(tr_same(mouse.mouse.point, (tr_vec3){4, 5, 6}));

    tr_earthwork work = read_line(ONE_OF_EACH[TR_INPUT_EVENT_EARTHWORK]).earthwork;
    assert_int_equal(work.kind, TR_FLATTENING);
    assert_true(work.x == 2 && work.z == 3 && work.radius == 4 && work.amount == 5);
    assert_true(read_line(ONE_OF_EACH[TR_INPUT_EVENT_UNEARTHWORK]).earthwork.radius == 0);
}

/* In a window that is not much wider than it is tall, a builder's view moves only part of the way aside. */
static void a_view_that_is_partly_over_the_shoulder_reads_back(void **state)
{
    tr_buffer written = {0};
    tr_input_event_write(&(tr_input_event){TR_INPUT_EVENT_VIEW, .view = {.over_shoulder = 0.8}}, &written);
    written.items[written.count - 1] = '\0';
    assert_true(read_line(written.items).view.over_shoulder == 0.8);
    free(written.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_written_as_it_was_read),
        cmocka_unit_test(values_reach_their_named_fields),
        cmocka_unit_test(a_view_that_is_partly_over_the_shoulder_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
