/* Every property on every kind of object that takes it. The cases come from the tables of properties and kinds, so a
 * new row is tested with no more code. */
#include "replication.h"
#include "scene/components/name.h"

enum { VIEWER = 2 }; /* also the sample whole number, so that an object with a -user is still sent to the viewer */

typedef struct {
    theatre t;
    const tr_property *property;
    tr_kind kind;
    tr_node other; /* a group, to be a parent */
    tr_image *image;
} trial;

static tr_node make_fresh(trial *c)
{
    tr_world *world = c->t.world;
    if (c->kind == TR_SOUND)
        return add_sound(world, 1, true, false);
    if (c->kind != TR_SHAPE)
        return tr_node_create(world, c->kind, NULL, &(tr_error){0});
    return add_cube(world, TR_ZERO, 1);
}

/* In range, and different from `from` wherever the range has room. */
static double other_number(const tr_type *type, double from)
{
    double step = type->kind == TR_INTEGER ? VIEWER : 0.25;
    return from + step <= type->max ? from + step : tr_max(from - step, type->min);
}

static tr_value other_value(const trial *c, tr_value from)
{
    static const double weight = 0.5;
    static const tr_line_point points[] = {{{1, 2, 3}}, {{0.1, 0, -4}}};
    const tr_type *type = &c->property->type;
    switch (type->kind) {
    case TR_FLAG:
        return (tr_value){.flag = !from.flag};
    case TR_CHOICE:
        return (tr_value){.choice = from.choice == type->min ? from.choice + 1 : from.choice - 1};
    case TR_INTEGER:
        return (tr_value){.number = other_number(type, from.number)};
    case TR_QUATERNION:
        return (tr_value){.quaternion = {0, 0.6, 0, 0.8}};
    case TR_TEXT:
    case TR_WORDS:
        return (tr_value){.text = {"serif", 5}};
    case TR_NODE:
        return (tr_value){.node = c->other};
    case TR_NUMBERS:
        return (tr_value){.numbers = {&weight, 1}};
    case TR_LINE_POINTS:
        return (tr_value){.points = {points, TR_COUNT(points)}};
    case TR_IMAGE:
        return (tr_value){.image = c->image};
    default: {
        tr_numbers old = tr_value_components(type, &from);
        double numbers[4];
        for (size_t i = 0; i < old.count; i++)
            numbers[i] = other_number(type, old.items[i]);
        return tr_value_from_components(type, numbers, old.count);
    }
    }
}

static bool are_equal(const trial *c, const tr_type *type, tr_value a, tr_value b)
{
    return type->kind == TR_NODE ? a.node == b.node : same_value(&c->t, NULL, type, a, b, 1e-9);
}

static void expect(const trial *c, const char *what, const tr_world *world, tr_node node, const tr_property *property,
                   tr_value wanted)
{
    if (!node)
        fail_msg("%s is missing, for %s on a %s", what, c->property->name, tr_kind_name(c->kind));
    if (!are_equal(c, &property->type, wanted, tr_node_get(world, node, property)))
        fail_msg("%s has the wrong %s, when testing %s on a %s", what, property->name, c->property->name,
                 tr_kind_name(c->kind));
}

/* The help of these properties says how these kinds differ. */
static bool has_documented_exception(const tr_property *property, tr_kind kind)
{
    tr_property_id id = tr_property_id_of(property);
    return (id == TR_PROP_COLOR && (kind & (TR_LIGHT | TR_ANY_SIGN))) ||
           ((id == TR_PROP_SPECULAR || id == TR_PROP_SHADOW) && kind == TR_LIGHT) ||
           (id == TR_PROP_SIZE && kind == TR_PICTURE_SIGN);
}

/* All but `except`, which may be NULL. */
static void expect_default_fields(const trial *c, const char *what, tr_node node, const tr_property *except)
{
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        if (property != except && (property->components || property->access->inherited) && property->default_text &&
            (property->kinds & c->kind) && !has_documented_exception(property, c->kind))
            expect(c, what, c->t.world, node, property, tr_property_default(property));
    }
}

/* -morph needs geometry that has morphs, and -fit an object that has some size. */
static tr_node make_subject(trial *c)
{
    tr_world *world = c->t.world;
    if (c->property->type.kind == TR_NUMBERS) {
        tr_model *puppet = make_puppet();
        tr_node root = tr_node_from_model(world, puppet, NULL, &(tr_error){0});
        tr_model_release(puppet);
        TR_EACH_IN_TREE (node, world, root)
            if (tr_node_mesh(world, node))
                return node;
    }
    tr_node node = make_fresh(c);
    if (tr_property_id_of(c->property) == TR_PROP_FIT && c->kind == TR_GROUP)
        tr_node_place(world, add_cube(world, TR_ZERO, 1), node, NULL);
    return node;
}

static void set(const trial *c, tr_node node, tr_value value)
{
    tr_error err;
    if (c->property->access->read_only)
        c->property->access->set(c->t.world, node, c->property, &value);
    else if (!tr_node_set(c->t.world, node, tr_property_id_of(c->property), value, &err))
        fail_msg("%s on a %s: %s", c->property->name, tr_kind_name(c->kind), err.message);
}

/* A clone is nameless, but its parts keep their names. */
static tr_node clone_of(const trial *c, tr_node node)
{
    tr_world *world = c->t.world;
    if (!tr_node_name(world, node) || c->property->type.kind == TR_NUMBERS)
        return tr_node_clone(world, node, &(tr_error){0});
    tr_node_place(world, node, c->other, tr_node_name(world, node));
    return tr_node_first_child(world, tr_node_clone(world, c->other, &(tr_error){0}));
}

static void expect_on_replica(const trial *c, const char *what, const watcher *w, tr_node node, tr_value value)
{
    if (is_in_muted_sound(c->t.world, node) && !copy_of(&c->t, w, node))
        return;
    if (c->property->replication & TR_HOST_ONLY)
        value = tr_property_default(c->property);
    if (c->property->type.kind == TR_NODE)
        value.node = copy_of(&c->t, w, value.node);
    expect(c, what, w->world, copy_of(&c->t, w, node), c->property, value);
}

static void run_trial(trial *c)
{
    enum { FRAMES_TO_ARRIVE = 40 };
    tr_world *world = c->t.world;
    const tr_property *property = c->property;
    watcher *early = add_watcher(&c->t, VIEWER, INFINITY);
    tr_node node = make_subject(c);
    expect_default_fields(c, "a fresh object", node, NULL);
    run_frames(&c->t, FRAMES_TO_ARRIVE);

    tr_value before = tr_node_get(world, node, property), value = other_value(c, before);
    bool has_one_value = property->type.kind == TR_INTEGER && property->type.min == property->type.max;
    if (!has_one_value && are_equal(c, &property->type, before, value))
        fail_msg("the sample for %s is the value that it already has", property->name);
    set(c, node, value);
    expect(c, "the object", world, node, property, value);
    if (!property->access->derived)
        expect_default_fields(c, "the object", node, property);

    watcher *late = add_watcher(&c->t, VIEWER, INFINITY);
    run_frames(&c->t, FRAMES_TO_ARRIVE);
    expect_on_replica(c, "the replica that was sent the change", early, node, value);
    expect_on_replica(c, "the replica that joined later", late, node, value);

    tr_node clone = clone_of(c, node);
    tr_node_delete(world, node);
    expect(c, "the clone", world, clone, property, property->access->read_only ? (tr_value){0} : value);
    expect_default_fields(c, "an object in a deleted one's slot", make_fresh(c), NULL);
}

static void each_property_reads_back_is_cloned_and_is_replicated(void **state)
{
    tr_image *image = tr_image_create(1, 2);
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++)
        for (int bit = 0; bit < TR_KIND_COUNT; bit++) {
            const tr_property *property = tr_property_by_id(id);
            tr_kind kind = (tr_kind)(1 << bit);
            if (!(property->kinds & kind) || (property->type.kind == TR_NUMBERS && kind != TR_SHAPE))
                continue;
            trial c = {open_theatre(), property, kind, .image = image};
            c.t.is_stalled = true; /* so that nothing falls, flies or ends */
            c.other = tr_node_create(c.t.world, TR_GROUP, NULL, &(tr_error){0});
            run_trial(&c);
            close_theatre(&c.t);
        }
    tr_image_release(image);
}

static void clearing_the_world_resets_each_property_of_the_first_camera(void **state)
{
    tr_image *image = tr_image_create(1, 2);
    tr_world *untouched = tr_world_create();
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        if (!(property->kinds & TR_CAMERA) || property->access->read_only || id == TR_PROP_LIFETIME)
            continue;
        trial c = {open_theatre(), property, TR_CAMERA, .image = image};
        tr_node camera = tr_world_first_camera(c.t.world);
        c.other = tr_node_create(c.t.world, TR_GROUP, NULL, &(tr_error){0});
        set(&c, camera, other_value(&c, tr_node_get(c.t.world, camera, property)));
        tr_world_clear(c.t.world);
        expect(&c, "the reset camera", c.t.world, camera, property,
               tr_node_get(untouched, tr_world_first_camera(untouched), property));
        close_theatre(&c.t);
    }
    tr_world_destroy(untouched);
    tr_image_release(image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_property_reads_back_is_cloned_and_is_replicated),
        cmocka_unit_test(clearing_the_world_resets_each_property_of_the_first_camera),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
