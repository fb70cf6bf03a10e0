/* What cannot be seen is in no message, and shows at once when it can. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include "replication.h"

static const char SECRET[] = "fifty-six";

typedef struct {
    theatre t;
    watcher *w;
    tr_node group;
    size_t assets; /* that have been offered */
} scene;

static void count_asset(void *context, const uint8_t *hash, const tr_blob *cooked)
{
    ((scene *)context)->assets++;
}

static int set_up(void **state)
{
    scene *s = *state = TR_NEW(scene);
    s->t = open_theatre();
    s->w = add_watcher(&s->t, 2, 100);
    s->group = tr_node_create(s->t.world, TR_GROUP, NULL, &(tr_error){0});
    tr_publisher_watch_assets(s->t.publisher, count_asset, s);
    return 0;
}

static int tear_down(void **state)
{
    close_theatre(&((scene *)*state)->t);
    free(*state);
    return 0;
}

static void put(scene *s, tr_node node, tr_property_id id, tr_value value)
{
    tr_error err;
    if (!tr_node_set(s->t.world, node, id, value, &err))
        fail_msg("%s", err.message);
}

static tr_node add_part(scene *s, tr_kind kind)
{
    tr_node node = tr_node_create(s->t.world, kind, NULL, &(tr_error){0});
    tr_node_place(s->t.world, node, s->group, NULL);
    return node;
}

static void give_secret(scene *s, tr_node node, tr_property_id id)
{
    put(s, node, id, (tr_value){.text = {SECRET, strlen(SECRET)}});
}

/* In the next tick's message to that watcher. */
static bool is_told(scene *s, watcher *w)
{
    s->t.now += FRAMES_A_TICK * FRAME;
    send_tick(&s->t);
    TR_REQUIRE(w->in_flight.items);
    const tr_buffer *bytes = &w->in_flight.items[w->in_flight.count - 1].bytes;
    return memmem(bytes->items, bytes->count, SECRET, strlen(SECRET));
}

static void words_are_sent_in_the_tick_that_shows_them(void **state)
{
    static const struct {
        tr_property_id words, by;
        bool on_parent;
        tr_value hidden, shown;
    } WAYS[] = {
        {TR_PROP_TEXT, TR_PROP_VISIBLE, false, {.flag = false}, {.flag = true}},
        {TR_PROP_TEXT, TR_PROP_VISIBLE, true, {.flag = false}, {.flag = true}},
        {TR_PROP_TEXT, TR_PROP_OPACITY, false, {.number = 0}, {.number = 0.01}},
        {TR_PROP_TEXT, TR_PROP_OPACITY, true, {.number = 0}, {.number = 0.01}},
        {TR_PROP_TEXT, TR_PROP_COLOR, false, {.color = {1, 1, 1, 0}}, {.color = {1, 1, 1, 1}}},
        {TR_PROP_TEXT, TR_PROP_SIZE, false, {.number = 0}, {.number = 1}},
        {TR_PROP_TEXT, TR_PROP_USER, true, {.number = 3}, {.number = 2}},
        {TR_PROP_LABEL, TR_PROP_VISIBLE, false, {.flag = false}, {.flag = true}},
        {TR_PROP_LABEL, TR_PROP_VISIBLE, true, {.flag = false}, {.flag = true}},
        {TR_PROP_LABEL, TR_PROP_OPACITY, true, {.number = 0}, {.number = 1}},
    };
    scene *s = *state;
    for (size_t i = 0; i < TR_COUNT(WAYS); i++) {
        tr_node text = add_part(s, TR_TEXT_SIGN), switched = WAYS[i].on_parent ? s->group : text;
        give_secret(s, text, WAYS[i].words);
        put(s, switched, WAYS[i].by, WAYS[i].hidden);
        if (is_told(s, s->w))
            fail_msg("way %zu tells the words while they are hidden", i);
        put(s, switched, WAYS[i].by, WAYS[i].shown);
        if (!is_told(s, s->w))
            fail_msg("way %zu does not tell the words once they show", i);
        tr_node_delete(s->t.world, text);
    }
}

static void a_change_while_hidden_is_kept_from_old_and_new_viewers(void **state)
{
    scene *s = *state;
    tr_node text = add_part(s, TR_TEXT_SIGN);
    run_frames(&s->t, 15);
    put(s, s->group, TR_PROP_VISIBLE, (tr_value){.flag = false});
    give_secret(s, text, TR_PROP_TEXT);
    assert_false(is_told(s, s->w));
    watcher *newcomer = add_watcher(&s->t, 3, 100);
    assert_false(is_told(s, newcomer));
    put(s, text, TR_PROP_PARENT, (tr_value){.node = TR_WORLD});
    run_frames(&s->t, 30);
    assert_string_equal(tr_node_sign(s->w->world, copy_of(&s->t, s->w, text))->text.bytes, SECRET);
    assert_string_equal(tr_node_sign(newcomer->world, copy_of(&s->t, newcomer, text))->text.bytes, SECRET);
}

static void a_label_shows_over_an_object_of_clear_colour(void **state)
{
    scene *s = *state;
    give_secret(s, s->group, TR_PROP_LABEL);
    put(s, s->group, TR_PROP_COLOR, (tr_value){.color = {1, 1, 1, 0}});
    assert_true(is_told(s, s->w));
}

static void pictures_and_sounds_are_not_offered_until_they_show(void **state)
{
    scene *s = *state;
    tr_node picture = add_part(s, TR_PICTURE_SIGN), sound = add_sound(s->t.world, 1, true, false);
    tr_image *image = tr_image_create(2, 2);
    put(s, picture, TR_PROP_TEXTURE, (tr_value){.image = image});
    tr_image_release(image);
    tr_node_place(s->t.world, sound, s->group, NULL);
    put(s, s->group, TR_PROP_VISIBLE, (tr_value){.flag = false});
    run_frames(&s->t, 15);
    assert_int_equal(s->assets, 0);
    put(s, s->group, TR_PROP_VISIBLE, (tr_value){.flag = true});
    run_frames(&s->t, FRAMES_A_TICK);
    assert_int_equal(s->assets, 2);
    run_frames(&s->t, 15);
    assert_copied(&s->t, s->w, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(words_are_sent_in_the_tick_that_shows_them),
        TEST(a_change_while_hidden_is_kept_from_old_and_new_viewers),
        TEST(a_label_shows_over_an_object_of_clear_colour),
        TEST(pictures_and_sounds_are_not_offered_until_they_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
