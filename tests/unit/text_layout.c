/* Labels making room for one another, and texts made fit to print. */
#include "unit.h"

#include "render/overlay/label_layout.h"

static const tr_extent SCREEN = {60, 34}, WORD = {4, TR_LINE_PITCH};

static void place_all(const tr_vec3 *spots, size_t count, tr_label_box *boxes)
{
    tr_label_layout layout = tr_label_layout_create(SCREEN);
    for (size_t i = 0; i < count; i++)
        tr_label_layout_expect(&layout, spots[i].x, spots[i].y);
    for (size_t i = 0; i < count; i++) {
        bool hopeless = tr_label_layout_is_hopeless(&layout, spots[i].x, spots[i].y);
        boxes[i] = tr_label_layout_place(&layout, spots[i].x, spots[i].y, WORD, 1);
        assert_false(hopeless && boxes[i].strength > 0);
    }
    tr_label_layout_free(&layout);
}

static void labels_that_show_never_overlap(void **state)
{
    enum { MOST = 1024 };
    tr_vec3 spots[MOST];
    tr_label_box boxes[MOST];
    uint64_t seed = 1;
    for (size_t count = 16; count <= MOST; count *= 2) {
        for (size_t i = 0; i < count; i++) {
            spots[i].x = random_between(&seed, -31, 31);
            spots[i].y = random_between(&seed, -18, 18);
        }
        place_all(spots, count, boxes);
        size_t shown = 0;
        for (const tr_label_box *a = boxes; a < boxes + count; a++) {
            if (tr_label_opacity(a) == 0)
                continue;
            shown++;
            assert_true(fabs(a->x) <= 28 && fabs(a->y) <= 16.35);
            for (const tr_label_box *b = boxes; b < a; b++)
                assert_false(tr_label_opacity(b) > 0 && fabs(a->x - b->x) < 4 && fabs(a->y - b->y) < TR_LINE_PITCH);
        }
        assert_in_range(shown, count < 128 ? count * 9 / 10 : 90, count);
    }
}

static void labels_at_one_place_stack_up(void **state)
{
    tr_label_box boxes[3];
    place_all((tr_vec3[3]){0}, 3, boxes);
    for (int i = 0; i < 3; i++) {
        assert_float_equal(boxes[i].y, 0.65 + 1.45 * i, 1e-6);
        assert_float_equal(tr_label_opacity(&boxes[i]), 1, 1e-6);
    }
}

static void a_passing_label_slides_over_without_a_jump(void **state)
{
    double last = 0.65, highest = 0;
    for (int step = -800; step <= 800; step++) {
        tr_label_box boxes[2];
        place_all((tr_vec3[]){TR_ZERO, {step / 100.0, step % 2 * 1e-9, 0}}, 2, boxes);
        assert_float_equal(boxes[1].y, last, 0.05);
        assert_float_equal(tr_label_opacity(&boxes[1]), 1, 1e-6);
        last = boxes[1].y;
        highest = tr_max(highest, last);
    }
    assert_float_equal(highest, 2.1, 1e-6);
}

static void control_characters_go_and_broken_ones_are_marked(void **state)
{
    static const char given[] = "a\0b\r\n\t\x1b\xc2\x85-\xed\xa0\x80-\xff-\xf0\x9f\x8c\x8d\xe3\x81";
    char *printable = tr_text_printable((tr_text){given, sizeof given - 1});
    assert_string_equal(printable, "ab\n\t-\xef\xbf\xbd-\xef\xbf\xbd-\xf0\x9f\x8c\x8d\xef\xbf\xbd");
    free(printable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_that_show_never_overlap),
        cmocka_unit_test(labels_at_one_place_stack_up),
        cmocka_unit_test(a_passing_label_slides_over_without_a_jump),
        cmocka_unit_test(control_characters_go_and_broken_ones_are_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
