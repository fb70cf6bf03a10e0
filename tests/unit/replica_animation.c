/* An animation of any numeric property travels as one record. The cases are the rows of the property table. */
#include "replication.h"

enum { SECONDS = 4, FRAMES = SECONDS * 60 };

/* What is sent of one object. A mention is a record that has trajectories, or the value of the animated property. */
typedef struct {
    uint64_t id, property_key;
    size_t records, mentions, samples;
} traffic;

static void count_record(traffic *seen, tr_reader fields)
{
    bool mentions = false;
    for (tr_wire_field field; tr_get_field(&fields, &field);)
        mentions |= field.key == seen->property_key || field.key == TR_EXTRA_KEY(TR_EXTRA_TRAJECTORIES);
    seen->records++;
    seen->mentions += mentions;
}

static void count_packet(traffic *seen, const tr_buffer *bytes)
{
    tr_reader in = tr_reader_of(bytes->items, bytes->count), body, fields;
    for (uint64_t type, id; tr_get_section(&in, &type, &body);) {
        for (tr_sample sample; type == TR_SECTION_SAMPLES && tr_get_sample(&body, &sample);)
            seen->samples += sample.id == seen->id;
        while (type == TR_SECTION_OBJECTS && tr_get_section(&body, &id, &fields))
            if (id == seen->id)
                count_record(seen, fields);
    }
}

/* A group holds a cube, so that it has a size to -fit. */
static tr_node add_object(tr_world *world, tr_kind kind)
{
    if (kind == TR_SHAPE)
        return add_cube(world, TR_ZERO, 2);
    if (kind == TR_SOUND)
        return add_sound(world, 1, true, true);
    tr_node node = tr_node_create(world, kind, NULL, &(tr_error){0});
    if (kind == TR_GROUP)
        tr_node_place(world, add_cube(world, TR_ZERO, 2), node, NULL);
    return node;
}

/* A value in the property's range that differs from the present one in every component. */
static tr_value target_for(const tr_property *property, tr_value present)
{
    if (property->type.kind == TR_QUATERNION)
        return (tr_value){.quaternion = tr_quat_about(TR_AXIS_Y, 40)};
    double numbers[4];
    tr_numbers from = tr_value_components(&property->type, &present);
    for (size_t i = 0; i < from.count; i++)
        numbers[i] = from.items[i] + (from.items[i] + 0.25 <= property->type.max ? 0.25 : -0.25);
    return tr_value_from_components(&property->type, numbers, from.count);
}

/* Whether the replica shows the value that the host had at the replica's time. */
static bool is_followed(const theatre *t, const watcher *w, tr_node node, const tr_motion *tween, double start)
{
    const tr_property *property = tween->tween.property;
    double room[4], share = (tr_world_time(w->world) - start) / SECONDS;
    tr_value expected = tr_value_mix(&property->type, &tween->tween.from, &tween->tween.to, share, room);
    return same_value(t, w, &property->type, expected, tr_node_get(w->world, copy_of(t, w, node), property), 1e-6);
}

/* These set the object moving, and that motion is sent as any other would be. */
static bool sets_it_moving(const tr_property *property)
{
    tr_property_id id = tr_property_id_of(property);
    return id == TR_PROP_VELOCITY || id == TR_PROP_SPIN || id == TR_PROP_MASS;
}

/* What is sent from the start of a tween until just before its end. */
static traffic animate(const tr_property *property, tr_kind kind, bool *was_followed)
{
    theatre t = open_theatre();
    tr_node node = add_object(t.world, kind);
    watcher *w = add_watcher(&t, 2, 1e6);
    w->latency = FRAME / 2; /* so that each packet is in flight after exactly one frame */
    run_frames(&t, 30);
    tr_value from = tr_node_get(t.world, node, property);
    tr_motion tween = tween_of(tr_property_id_of(property), target_for(property, from));
    double start = tr_world_time(t.world);
    start_motion(&t, node, tween, SECONDS, 1);
    traffic sent = {tr_publisher_id(t.publisher, node), TR_PROPERTY_KEY(tr_property_id_of(property))};
    for (int frame = 0; frame < FRAMES - 6; frame++) {
        run_frames(&t, 1);
        TR_EACH (each, w->in_flight)
            count_packet(&sent, &each->bytes);
    }
    tween.tween.from = from;
    *was_followed = is_followed(&t, w, node, &tween, start);
    run_frames(&t, 60);
    if (!sets_it_moving(property))
        assert_copied(&t, w, 1e-12);
    close_theatre(&t);
    return sent;
}

/* The protocol has no trajectory for these, and clients would skip one (docs/protocol-state.md). */
static bool is_sent_as_values(tr_property_id id)
{
    return id == TR_PROP_DAY_LENGTH || id == TR_PROP_WIND || id == TR_PROP_WIND_OFFSET || id == TR_PROP_MIN ||
           id == TR_PROP_MAX || id == TR_PROP_STEP;
}

/* -morph is a list of any length, and a script cannot animate -lifetime. */
static bool is_numeric(const tr_property *property)
{
    return tr_type_is_gradual(&property->type) && property->type.kind != TR_NUMBERS &&
           tr_property_id_of(property) != TR_PROP_LIFETIME;
}

static void an_animation_of_any_numeric_property_is_one_record(void **state)
{
    size_t cases = 0, failures = 0;
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        for (unsigned kind = 1; kind <= TR_ANY_KIND && is_numeric(property) && !is_sent_as_values(id); kind <<= 1) {
            /* Properties that every kind takes have one accessor, so two kinds stand for all. */
            if (!(property->kinds & kind) || (property->kinds == TR_ANY_KIND && !(kind & (TR_SHAPE | TR_LIGHT))))
                continue;
            bool was_followed;
            traffic sent = animate(property, (tr_kind)kind, &was_followed);
            cases++;
            if (sent.mentions == 1 && (sets_it_moving(property) || (sent.records == 1 && sent.samples == 0)) &&
                was_followed)
                continue;
            failures++;
            print_error("%s of kind %u took %zu records and %zu samples, and the replica %s it\n", property->name, kind,
                        sent.records, sent.samples, was_followed ? "followed" : "did not follow");
        }
    }
    assert_int_equal(failures, 0);
    assert_true(cases > 80);
}

static void what_clients_take_no_trajectory_for_is_sent_in_every_tick(void **state)
{
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        tr_kind kind = property->kinds & TR_SKY ? TR_SKY : TR_SLIDER_CONTROL;
        if (is_sent_as_values(id))
            assert_int_equal(animate(property, kind, &(bool){0}).records, (FRAMES - 6) / FRAMES_A_TICK);
    }
}

static void each_property_has_a_journal_bit_of_its_own(void **state)
{
    tr_change_mask all = TR_ALL_PROPERTIES;
    for (unsigned bit = 0; bit < TR_MASK_BITS; bit++) {
        tr_change_mask mask = TR_CHANGED(bit);
        assert_int_equal(tr_mask_has(all, bit), bit < TR_PROPERTY_END);
        assert_int_equal(tr_mask_pop(&mask), bit);
        assert_true(tr_mask_is_empty(mask));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animation_of_any_numeric_property_is_one_record),
        cmocka_unit_test(what_clients_take_no_trajectory_for_is_sent_in_every_tick),
        cmocka_unit_test(each_property_has_a_journal_bit_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
