/* The array of properties, and the accessors of those that are more than a field of a component. */
#include "scene/property.h"

#include "base/text.h"
#include "scene/component.h"
#include "scene/components/body.h"
#include "scene/components/control.h"
#include "scene/components/emitter.h"
#include "scene/components/label.h"
#include "scene/components/lifetime.h"
#include "scene/components/line.h"
#include "scene/components/name.h"
#include "scene/components/physics_material.h"
#include "scene/components/rig.h"
#include "scene/components/solid.h"
#include "scene/components/tag.h"
#include "scene/components/trail.h"
#include "scene/components/velocity.h"
#include "scene/plots/axes.h"
#include "scene/plots/formula.h"
#include "scene/plots/plot.h"
#include "scene/query.h"

#include <string.h>

static tr_value text_value(const char *text)
{
    return (tr_value){.text = {text ? text : "", text ? strlen(text) : 0}};
}

static void set_field(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_component_set_field(world, node, property, value);
    tr_journal_note(world, node, TR_CHANGED(tr_property_id_of(property)));
}

/* A name and a parent are only valid together, so they have no setters: tr_nodes_configure sets them itself. */
static tr_value get_name(const tr_world *world, tr_node node, const tr_property *property)
{
    return text_value(tr_node_name(world, node));
}

static tr_value get_parent(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.node = tr_node_parent(world, node)};
}

static tr_value get_tags(const tr_world *world, tr_node node, const tr_property *property)
{
    return text_value(tr_node_tags(world, node));
}

static void set_tags(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_tags(world, node, value->text.bytes);
}

static tr_value get_visible(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.flag = !(tr_record_of(world, node)->flags & TR_HIDDEN)};
}

static void set_visible(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_set_flag(tr_record_of(world, node), TR_HIDDEN, !value->flag);
    tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_VISIBLE));
}

static tr_value get_position(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.vector = tr_node_pose(world, node)->position};
}

static void set_position(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_position(world, node, value->vector);
}

static tr_value get_orientation(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.quaternion = tr_node_pose(world, node)->orientation};
}

static void set_orientation(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_orientation(world, node, value->quaternion);
}

static tr_value get_scale(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.vector = tr_node_pose(world, node)->scale};
}

static void set_scale(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_scale(world, node, value->vector);
}

static tr_value get_angle(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_angles angles = tr_node_angles(world, node);
    return (tr_value){.number = *tr_angle_at(&angles, property->field)};
}

static void set_angle(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_angle(world, node, property->field, value->number);
}

static tr_value get_fit(const tr_world *world, tr_node node, const tr_property *property)
{
    double extent = tr_node_extent(world, node);
    return (tr_value){.number = tr_tidy(extent, extent)};
}

static void set_fit(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_extent(world, node, value->number);
}

static tr_value get_material(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_value value = {.unset = !tr_node_sets_material_field(world, node, property->material_field)};
    tr_node_get_material_field(world, node, property->material_field, &value);
    if (property->type.kind == TR_FLAG)
        return (tr_value){.flag = value.number != 0, .unset = value.unset};
    return value;
}

static void set_material(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_value stored = property->type.kind == TR_FLAG && !value->unset ? (tr_value){.number = value->flag} : *value;
    tr_node_set_material_field(world, node, property->material_field, value->unset ? NULL : &stored);
}

static tr_value get_morph(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_value value = {0};
    value.numbers.items = tr_node_morph_weights(world, node, &value.numbers.count);
    return value;
}

static void set_morph(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    /* A file's mesh is often several drawables, one for each material, which take their weights together. */
    TR_EACH_IN_TREE (drawable, world, node)
        if (value->numbers.count && tr_node_morph_weights(world, drawable, &(size_t){0}))
            tr_node_set_morph_weights(world, drawable, value->numbers.items, value->numbers.count);
}

static tr_value get_lifetime(const tr_world *world, tr_node node, const tr_property *property)
{
    double end = tr_node_end_time(world, node);
    return (tr_value){.number = isinf(end) ? 0 : tr_max(tr_tidy(end - world->time, end), TR_INSTANT)};
}

static void set_lifetime(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_end_time(world, node, value->number > 0 ? world->time + value->number : INFINITY);
}

static void set_label(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_label(world, node, value->text);
}

static void set_trail(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_trail(world, node, value->number);
}

static tr_value get_solid(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.flag = tr_node_solid(world, node)};
}

static void set_solid(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_solid(world, node, value->flag);
}

static tr_value get_audience(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = (double)tr_node_audience(world, node)};
}

static void set_audience(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_audience(world, node, (tr_user_id)value->number);
}

static tr_value get_owner(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = (double)tr_node_owner(world, node)};
}

static void set_owner(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_owner(world, node, (tr_user_id)value->number, tr_node_build(world, node));
}

static tr_value get_build(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = (double)tr_node_build(world, node)};
}

static void set_build(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_owner(world, node, tr_node_owner(world, node), (uint64_t)value->number);
}

static void set_body(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_body_look(world, node, (int)value->number);
}

static void set_velocity(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_velocity(world, node, value->vector);
}

static void set_spin(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_spin(world, node, value->vector);
}

static tr_value get_points(const tr_world *world, tr_node node, const tr_property *property)
{
    const tr_line *line = tr_node_line(world, node);
    return (tr_value){.points = {line->points.items, line->points.count}};
}

static tr_value get_blend(const tr_world *world, tr_node node, const tr_property *property)
{
    const tr_line *line = tr_node_line(world, node);
    return line ? (tr_value){.number = line->blend} : tr_component_get_field(world, node, property);
}

static void set_blend(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    if (tr_node_line(world, node))
        tr_line_set_blend(world, node, value->number);
    else
        set_field(world, node, property, value);
}

static bool same_points(tr_line_points a, tr_line_points b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i].object != b.items[i].object ||
            (!a.items[i].object && !tr_same(a.items[i].position, b.items[i].position)))
            return false;
    return a.count == b.count;
}

/* A score sets them in every frame, and each change sends them all to every visitor. */
static void set_points(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    if (!same_points(get_points(world, node, property).points, value->points))
        tr_line_set_points(world, node, value->points);
}

static tr_value get_hour(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = tr_tidy(tr_sky_hour(tr_node_sky(world, node), world->time), 24)};
}

static void set_hour(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_sky *sky = tr_component_row(world, node, TR_SKY_COMPONENT);
    sky->start_hour = value->number - tr_sky_hour(&(tr_sky){.day_length = sky->day_length}, world->time);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_START_HOUR));
}

/* The day goes on from the present hour. */
static void set_day_length(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_value hour = get_hour(world, node, property);
    set_field(world, node, property, value);
    set_hour(world, node, property, &hour);
}

/* The clouds go on from where they are. */
static void set_wind(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_sky *sky = tr_component_row(world, node, TR_SKY_COMPONENT);
    sky->wind_offset = tr_add_scaled(sky->wind_offset, tr_sub(sky->wind, value->vector), world->time);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_WIND_OFFSET));
    set_field(world, node, property, value);
}

static const char *const CAMERA_MODES[] = {"fly", "walk", NULL};
static const char *const FALLOFFS[] = {"range", "square", NULL};
static const char *const LIGHT_TYPES[] = {"sun", "point", "spot", NULL};
static const char *const ANCHORS[] = {"none",  "topleft",    "top",    "topright",    "left", "center",
                                      "right", "bottomleft", "bottom", "bottomright", NULL};
static const char *const TERRAIN_STYLES[] = {"natural", "classic", NULL};
static const char *const ARROW_ENDS[] = {"none", "first", "last", "both", NULL};
static const char *const PLOT_STYLES[] = {"dots", "line", "bars", NULL};
static const char *const PROJECTIONS[] = {"perspective", "ortho", NULL};
static const char *const DRAG_PLANES[] = {"none", "view", "level", NULL};
static const char *const ALIGNMENTS[] = {"auto", "left", "center", "right", NULL};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, members and initializers

/* The types in properties.def. */
#define RANGED(kind, min, max) {kind, min, max, NULL}
#define PLAIN(kind) {kind, 0, 0, NULL}
#define NUMBER(min, max) {TR_NUMBER, min, max, NULL}
#define CHOICE(words) {TR_CHOICE, 0, 0, words}
#define LINES {TR_TEXT, .is_lines = true}
#define TITLES {TR_TEXT, .notation = TR_TITLES}
#define LENGTHS {TR_VECTOR, 0, TR_MAX_SCALE, .notation = TR_LENGTHS}
#define AXIS_RANGE(written) {TR_VECTOR, -TR_MAX_AXIS_VALUE, TR_MAX_AXIS_VALUE, .notation = written}
#define POINT {TR_VECTOR, -TR_MAX_DISTANCE, TR_MAX_DISTANCE, NULL}
#define FACTORS {TR_SCALE, -TR_MAX_SCALE, TR_MAX_SCALE, NULL}
#define DEGREES NUMBER(-1e12, 1e12)
#define ID {TR_INTEGER, 0, 1e15, NULL}
#define HEIGHT NUMBER(-TR_MAX_DISTANCE, TR_MAX_DISTANCE)
#define FLOW {TR_VECTOR, -200, 200, NULL}
#define COLOR {TR_COLOR, 0, 1, NULL}

/* Where a property's value is kept. Each gives tr_property's members from `access` to `material_field`. */
#define MEMBER(type, member) offsetof(type, member), sizeof((type *)0)->member

/* A field of a component: read, written, defaulted, cloned and noted in the journal with no code of its own. */
#define FIELD(component, type, member) FIELD_SET_BY(set_field, component, type, member)
#define FIELD_SET_BY(setter, component, type, member) \
    &(const tr_accessor){tr_component_get_field, setter}, MEMBER(type, member), TR_WITH(component), 0
#define WHOLE_ROW(component, type) \
    &(const tr_accessor){tr_component_get_field, set_field}, 0, sizeof(type), TR_WITH(component), 0

/* A field of two components. It compiles only if the field is at the same offset in both. */
#define SHARED_FIELD(...) SHARED_FIELD_VIA(tr_component_get_field, set_field, __VA_ARGS__)
#define SHARED_FIELD_VIA(getter, setter, component, type, other_component, other_type, member) \
    &(const tr_accessor){getter, setter}, \
    0 * sizeof(char[offsetof(type, member) == offsetof(other_type, member) ? 1 : -1]) + MEMBER(type, member), \
    TR_WITH(component) | TR_WITH(other_component), 0

/* A field of the material, which parts inherit. */
#define MATERIAL(field, member) \
    &(const tr_accessor){get_material, set_material, .inherited = true}, MEMBER(tr_material_values, member), 0, field

#define ANGLE(member) &(const tr_accessor){get_angle, set_angle}, MEMBER(tr_angles, member), 0, 0

/* A getter, a setter, and any flags of tr_accessor. The setter notes its change in the journal. */
#define FUNCTIONS(...) &(const tr_accessor){__VA_ARGS__}, 0, 0, 0, 0

static const tr_property PROPERTIES[TR_PROPERTY_END] = {
#define PROPERTY(id, number, ...) [id] = {__VA_ARGS__},
#include "scene/properties.def"
#undef PROPERTY
};

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

const tr_property *tr_property_by_id(tr_property_id id)
{
    TR_REQUIRE(id > TR_NO_PROPERTY && id < TR_PROPERTY_END);
    return &PROPERTIES[id];
}

tr_property_id tr_property_id_of(const tr_property *property)
{
    return (tr_property_id)(property - PROPERTIES);
}

const tr_property *tr_property_by_name(const char *name)
{
    if (name[0] != '-')
        return NULL;
    for (const tr_property *property = PROPERTIES + 1; property < PROPERTIES + TR_PROPERTY_END; property++)
        if (name[1] == property->name[1] && strcmp(name, property->name) == 0)
            return property;
    return NULL;
}

static void parse_numbers(const char *text, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char word[32] = {0};
        size_t length = strcspn(text, " ");
        TR_REQUIRE(length < sizeof word);
        bool is_number = tr_parse_decimal(memcpy(word, text, length), &numbers[i]);
        TR_REQUIRE(is_number);
        text += length + strspn(text + length, " ");
    }
    TR_REQUIRE(!*text);
}

static int choice_named(const tr_type *type, const char *name)
{
    int index = 0;
    while (type->choices[index] && strcmp(type->choices[index], name) != 0)
        index++;
    TR_REQUIRE(type->choices[index]);
    return (int)type->min + index;
}

tr_value tr_property_default(const tr_property *property)
{
    const char *text = property->default_text;
    size_t size = tr_type_size(&property->type);
    TR_REQUIRE(text && size);
    if (property->type.notation == TR_RANGE || property->type.notation == TR_RANGE_OR_NONE)
        return (tr_value){.vector = strcmp(text, "none") == 0 ? TR_NO_RANGE : TR_AUTO_RANGE};
    switch (property->type.kind) {
    case TR_FLAG:
        return (tr_value){.flag = strcmp(text, "0") != 0};
    case TR_CHOICE:
        return (tr_value){.choice = choice_named(&property->type, text)};
    case TR_TEXT:
        return text_value(text);
    case TR_IMAGE:
        return (tr_value){.image = NULL};
    default: {
        double numbers[4];
        tr_value value = {0};
        parse_numbers(text, numbers, size / sizeof(double));
        memcpy(&value, numbers, size);
        return value;
    }
    }
}

tr_value tr_node_get(const tr_world *world, tr_node node, const tr_property *property)
{
    TR_REQUIRE(property->kinds & tr_node_kind(world, node));
    return property->access->get(world, node, property);
}
