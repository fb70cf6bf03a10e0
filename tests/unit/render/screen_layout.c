/* Where controls, texts and the world's picture go for someone at a window or a page, and what their actions show. */
#include "fixture.h"

#include "scene/components/name.h"
#include "scene/components/sign.h"

static const tr_extent SCREENS[] = {{320, 568}, {390, 700}, {568, 320}, {768, 1024}, {1280, 720}};

static const char ONE_OF_EACH[] = "CreateSlider a 0 10 -name slider; CreateToggle b -name toggle\n"
                                  "CreateChoice c {x y z} -name segments; CreateField d -name field\n"
                                  "CreateChoice e {1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20} -name list\n"
                                  "CreateButton Go {} -name button";

static tr_screen_state *screen_of(const studio *s)
{
    return tr_renderer_panel(s->renderer).screen;
}

/* As in a page of that size. */
static const tr_screen_layout *show(studio *s, tr_extent size, uint8_t *pixels)
{
    screen_of(s)->viewer.is_present = true;
    shoot(s, s->renderer, (tr_shot){.width = (int)size.width, (int)size.height, .is_hurried = true, .page_size = size},
          pixels);
    return &screen_of(s)->layout;
}

static tr_node find(const studio *s, const char *path)
{
    return tr_find_path(s->play.stage->world, path, NULL);
}

static const tr_screen_item *item_of(const studio *s, const char *path)
{
    const tr_screen_item *item = tr_screen_find(&screen_of(s)->layout, find(s, path));
    assert_non_null(item);
    return item;
}

static bool is_within(tr_area inner, tr_area outer)
{
    tr_area common = tr_area_common(inner, outer);
    return common.width > inner.width - 1e-6 && common.height > inner.height - 1e-6;
}

static bool overlap(tr_area a, tr_area b)
{
    tr_area common = tr_area_common(a, b);
    return common.width > 1e-6 && common.height > 1e-6;
}

static const tr_screen_item *item_in_middle(const tr_screen_layout *layout, tr_area area, int *option)
{
    return tr_screen_item_at(layout, area.x + area.width / 2, area.y + area.height / 2, option);
}

static void the_stage_panel_is_beside_the_picture_or_under_it(void **state)
{
    studio *s = *state;
    assert_int_equal(show(s, (tr_extent){1280, 720}, NULL)->picture.width, 1280);
    give(s, "CreateSlider a 0 1 -name slider");
    const tr_screen_layout *layout = show(s, (tr_extent){1280, 720}, NULL);
    assert_memory_equal(&layout->picture, &((tr_area){0, 0, 1000, 720}), sizeof(tr_area));
    assert_memory_equal(&layout->stage_panel, &((tr_area){1000, 0, 280, 720}), sizeof(tr_area));
    show(s, (tr_extent){390, 700}, NULL);
    assert_int_equal(layout->picture.width, 390);
    assert_in_range(layout->picture.height, 600, 656);
    assert_int_equal(layout->stage_panel.y, layout->picture.height);
    give(s, "SetObject slider -visible 0");
    assert_int_equal(show(s, (tr_extent){390, 700}, NULL)->picture.height, 700);
}

static void controls_suit_a_finger_and_never_overlap(void **state)
{
    studio *s = *state;
    give(s, ONE_OF_EACH);
    give(s, "CreateToggle f -label [string repeat {long words } 40]; CreateButton \\u6309 {} -anchor topleft");
    for (size_t i = 0; i < TR_COUNT(SCREENS); i++) {
        const tr_screen_layout *layout = show(s, SCREENS[i], NULL);
        assert_int_equal(layout->items.count, 8);
        TR_EACH (item, layout->items) {
            assert_true(item->area.width >= 44 && item->area.height >= 44);
            assert_true(item->area.x >= 0 && item->area.x + item->area.width <= SCREENS[i].width);
            assert_true(is_within(item->label, item->area));
            for (const tr_screen_item *other = layout->items.items; other < item; other++)
                assert_false(overlap(item->visible, other->visible));
        }
        TR_EACH (option, layout->options)
            assert_true(option->width >= 44 && option->height >= 44);
    }
}

static void each_of_a_hundred_controls_can_be_scrolled_to(void **state)
{
    studio *s = *state;
    give(s, "CreatePanel -name card -anchor topleft\n"
            "for {set i 0} {$i < 50} {incr i} { CreateSlider v($i) 0 1 -label v; CreateToggle w($i) -label w -parent "
            "card }");
    const tr_screen_layout *layout = show(s, (tr_extent){320, 568}, NULL);
    assert_true(layout->picture.height >= 568 / 2.0);
    assert_int_equal(layout->items.count, 101);
    for (size_t i = 0; i < layout->items.count; i++) {
        tr_node node = layout->items.items[i].node;
        if (node == find(s, "card"))
            continue;
        tr_screen_reveal(screen_of(s), node, 0);
        const tr_screen_item *item = tr_screen_find(show(s, layout->size, NULL), node);
        assert_true(is_within(item->area, item->visible));
        assert_ptr_equal(item_in_middle(layout, item->area, NULL), item);
    }
}

static void an_open_list_stays_on_the_screen_and_reaches_its_last_row(void **state)
{
    studio *s = *state;
    give(s, ONE_OF_EACH);
    screen_of(s)->viewer.open_list = find(s, "list");
    for (size_t i = 0; i < TR_COUNT(SCREENS); i++) {
        const tr_screen_layout *layout = show(s, SCREENS[i], NULL);
        assert_true(
            is_within(layout->stacks[TR_LIST_STACK].area, (tr_area){0, 0, SCREENS[i].width, SCREENS[i].height}));
        tr_screen_reveal(screen_of(s), find(s, "list"), 20);
        show(s, SCREENS[i], NULL);
        const tr_screen_item *list = item_of(s, "list");
        int option;
        assert_ptr_equal(item_in_middle(layout, layout->options.items[list->first_option + 19], &option), list);
        assert_int_equal(option, 20);
    }
}

static void a_panel_stacks_its_parts_in_order(void **state)
{
    studio *s = *state;
    give(s, "CreatePanel -name p -anchor right; CreateText Words -name t -parent p\n"
            "CreateImage leaf.png -name i -parent p; CreateButton Go {} -name b -parent p");
    const tr_screen_layout *layout = show(s, (tr_extent){1280, 720}, NULL);
    tr_area text = item_of(s, "p/t")->area, picture = item_of(s, "p/i")->area, button = item_of(s, "p/b")->area;
    assert_true(text.y + text.height <= picture.y && picture.y + picture.height <= button.y);
    assert_int_equal(picture.height, 64);
    assert_true(is_within(tr_area_join(text, button), layout->cards.items[0].area));
    assert_true(tr_screen_covers(layout, text.x, text.y));
    assert_false(tr_screen_covers(layout, 640, 360));
}

static void a_contained_stage_is_all_in_view_and_no_smaller_than_need_be(void **state)
{
    studio *s = *state;
    give(s, "SetStage -size 800x400 -fit contain; SetObject camera -fov 90; CreateSlider a 0 1");
    tr_view view = tr_view_of(s->play.stage->world);
    for (size_t i = 0; i < TR_COUNT(SCREENS); i++) {
        const tr_screen_layout *layout = show(s, SCREENS[i], NULL);
        double x, y;
        assert_true(tr_screen_project(layout, &view, (tr_vec3){-10, 5, 0}, &x, &y));
        assert_float_equal(tr_min(x, y), 0, 1e-3);
        assert_true(tr_distance(tr_screen_unproject(layout, &view, x, y).direction,
                                tr_scale((tr_vec3){-2, 1, -1}, 1 / sqrt(6))) < 1e-9);
    }
}

static void a_caption_is_legible_and_covers_no_control(void **state)
{
    studio *s = *state;
    give(s, "SetStage -fit contain; CreateSlider a 0 1; CreateButton Go {} -anchor bottom -name go\n"
            "Caption {A longer string swings more slowly, whatever the mass of the bob.} -over 99 -wait 0");
    for (size_t i = 0; i < TR_COUNT(SCREENS); i++) {
        const tr_screen_layout *layout = show(s, SCREENS[i], NULL);
        const tr_screen_item *caption = tr_screen_find(layout, layout->caption);
        assert_true(caption->unit * tr_node_sign(s->play.stage->world, caption->node)->size > 16 - 1e-6);
        assert_true(is_within(caption->area, layout->picture));
        assert_false(overlap(caption->area, item_of(s, "go")->area));
    }
    screen_of(s)->viewer.has_own_caption = true;
    const tr_screen_layout *layout = show(s, SCREENS[0], NULL);
    assert_int_not_equal(layout->caption, TR_WORLD);
    assert_null(tr_screen_find(layout, layout->caption));
}

static void cards_with_no_room_are_docked_in_the_stage_panel(void **state)
{
    studio *s = *state;
    give(s, "foreach anchor {topleft top topright left center right bottomleft bottom bottomright} {\n"
            "    CreateSlider $anchor 0 1 -anchor $anchor\n"
            "}");
    for (size_t i = 0; i < TR_COUNT(SCREENS); i++) {
        const tr_screen_layout *layout = show(s, SCREENS[i], NULL);
        assert_int_equal(layout->items.count, 9);
        TR_EACH (item, layout->items)
            for (const tr_screen_item *other = layout->items.items; other < item; other++)
                assert_false(overlap(item->visible, other->visible));
    }
    assert_int_equal(show(s, (tr_extent){1280, 720}, NULL)->cards.count, 9);
    assert_int_equal(show(s, (tr_extent){1280, 720}, NULL)->picture.width, 1280);
}

static void a_tall_card_does_not_hide_the_caption(void **state)
{
    studio *s = *state;
    give(s,
         "CreatePanel -name card -anchor topleft; foreach v {a b c d e f g h i} { CreateSlider $v 0 1 -parent card }\n"
         "Caption {A longer string swings more slowly, whatever the mass of the bob.} -over 99 -wait 0");
    const tr_extent screens[] = {{320, 568}, {390, 700}, {568, 320}, {1280, 720}};
    for (size_t i = 0; i < TR_COUNT(screens); i++) {
        const tr_screen_layout *layout = show(s, screens[i], NULL);
        tr_area caption = tr_screen_find(layout, layout->caption)->area;
        assert_true(is_within(caption, layout->picture));
        assert_false(overlap(caption, layout->cards.items[0].area));
    }
}

static void a_caption_is_told_from_a_text_that_looks_like_one(void **state)
{
    studio *s = *state;
    give(s, "CreateText +10 -anchor top -backdrop black -fadetime 0.3 -lifetime 99");
    assert_int_equal(show(s, SCREENS[0], NULL)->caption, TR_WORLD);
    give(s, "Caption Plain -name plain -backdrop {0 0 0 0} -outline 1 -over 99 -wait 0");
    assert_int_equal(show(s, SCREENS[0], NULL)->caption, find(s, "plain"));
}

static void a_film_of_any_shape_is_ten_units_high(void **state)
{
    studio *s = *state;
    enum { ACROSS = 40, DOWN = 100 };
    static uint8_t pixels[DOWN][ACROSS][4];
    give(s, "CreateImage boards.png -anchor center -size 10 -texture {} -color red");
    shoot(s, s->renderer, (tr_shot){.width = ACROSS, DOWN}, &pixels[0][0][0]);
    assert_memory_equal(pixels[0][ACROSS / 2], ((uint8_t[]){255, 0, 0}), 3);
    assert_memory_equal(pixels[DOWN - 1][ACROSS / 2], ((uint8_t[]){255, 0, 0}), 3);
}

static void a_long_value_goes_under_its_label(void **state)
{
    studio *s = *state;
    give(s, "CreateSlider a 0 100 -name slider -label {Initial velocity} -unit {metres a second}");
    show(s, (tr_extent){568, 320}, NULL);
    const tr_screen_item *slider = item_of(s, "slider");
    assert_true(slider->label.height < 2 * 15);
    assert_true(slider->text.width == slider->area.width);
    assert_false(overlap(slider->label, slider->text));
}

static void texts_and_controls_keep_within_the_insets(void **state)
{
    studio *s = *state;
    give(s, "CreateSlider a 0 1; CreateButton Go {} -anchor topright\n"
            "CreateText {Score: 12 of a hundred} -anchor topleft; CreateText {Time left: 30 seconds} -anchor topright");
    screen_of(s)->viewer.insets = (tr_insets){0, 50, 0, 60};
    const tr_screen_layout *layout = show(s, (tr_extent){320, 568}, NULL);
    assert_int_equal(layout->items.count, 4);
    TR_EACH (item, layout->items) {
        assert_true(is_within(item->area, (tr_area){0, 50, 320, 568 - 110}));
        for (const tr_screen_item *other = layout->items.items; other < item; other++)
            assert_false(overlap(item->area, other->area));
    }
}

enum { WIDTH = 640, HEIGHT = 480 };

static uint64_t picture_digest(studio *s)
{
    uint8_t *pixels = tr_alloc((size_t)WIDTH * HEIGHT, 4);
    show(s, (tr_extent){WIDTH, HEIGHT}, pixels);
    uint64_t digest = tr_hash_bytes(pixels, (size_t)WIDTH * HEIGHT * 4);
    free(pixels);
    return digest;
}

static void every_state_of_every_control_looks_different(void **state)
{
    static const char *const names[] = {"slider", "toggle", "segments", "field", "list", "button"};
    studio *s = *state;
    give(s, ONE_OF_EACH);
    tr_screen_viewer *viewer = &screen_of(s)->viewer;
    for (size_t i = 0; i < TR_COUNT(names); i++) {
        tr_node node = find(s, names[i]);
        const tr_screen_viewer states[] = {
            {0}, {.hovered = node, .option = 2}, {.pressed = node, .option = 2}, {.focused = node}};
        uint64_t seen[TR_COUNT(states)];
        for (size_t now = 0; now < TR_COUNT(states); now++) {
            *viewer = states[now];
            seen[now] = picture_digest(s);
            for (size_t earlier = 0; earlier < now; earlier++)
                if (seen[now] == seen[earlier])
                    fail_msg("the %s looks the same in states %zu and %zu", names[i], earlier, now);
        }
        *viewer = states[0];
        assert_int_equal(picture_digest(s), seen[0]);
    }
}

static void a_control_for_another_role_looks_disabled(void **state)
{
    studio *s = *state;
    give(s, "CreateButton Go {} -name go");
    uint64_t enabled = picture_digest(s);
    give(s, "SetObject go -enabled 0");
    uint64_t disabled = picture_digest(s);
    assert_int_not_equal(disabled, enabled);
    give(s, "SetObject go -enabled 1 -role teacher");
    assert_int_equal(picture_digest(s), disabled);
    screen_of(s)->viewer.roles = "teacher";
    assert_int_equal(picture_digest(s), enabled);
}

static void the_caret_stays_in_its_field_and_is_found_where_it_shows(void **state)
{
    studio *s = *state;
    give(s, "CreateField d -name field");
    char draft[1501] = {0};
    for (size_t i = 0; i < 1500; i += 3)
        memcpy(draft + i, "é.", 4);
    tr_screen_viewer *viewer = &screen_of(s)->viewer;
    tr_shown_value shown = {find(s, "field"), draft};
    *viewer = (tr_screen_viewer){.ahead = &shown, 1, .edited = shown.node};
    for (size_t caret = 0; caret <= 1500; caret += 375) {
        viewer->caret = viewer->selection = caret;
        show(s, (tr_extent){WIDTH, HEIGHT}, NULL);
        const tr_screen_item *field = item_of(s, "field");
        assert_true(field->caret.width > 0 && is_within(field->caret, field->box));
        tr_panel panel = tr_renderer_panel(s->renderer);
        assert_int_equal(tr_panel_caret_at(&panel, shown.node, draft, field->caret.x), caret);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        studio_test(the_stage_panel_is_beside_the_picture_or_under_it),
        studio_test(controls_suit_a_finger_and_never_overlap),
        studio_test(each_of_a_hundred_controls_can_be_scrolled_to),
        studio_test(an_open_list_stays_on_the_screen_and_reaches_its_last_row),
        studio_test(a_panel_stacks_its_parts_in_order),
        studio_test(a_contained_stage_is_all_in_view_and_no_smaller_than_need_be),
        studio_test(a_caption_is_legible_and_covers_no_control),
        studio_test(cards_with_no_room_are_docked_in_the_stage_panel),
        studio_test(a_tall_card_does_not_hide_the_caption),
        studio_test(a_caption_is_told_from_a_text_that_looks_like_one),
        studio_test(a_film_of_any_shape_is_ten_units_high),
        studio_test(a_long_value_goes_under_its_label),
        studio_test(texts_and_controls_keep_within_the_insets),
        studio_test(every_state_of_every_control_looks_different),
        studio_test(a_control_for_another_role_looks_disabled),
        studio_test(the_caret_stays_in_its_field_and_is_found_where_it_shows),
    };
    tr_offscreen *context = tr_offscreen_create(&(tr_error){0});
    int failures = context ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    tr_offscreen_destroy(context);
    tr_script_shut_down();
    return failures;
}
