#include "scene/accessors.h"

#include "scene/components/body.h"
#include "scene/components/label.h"
#include "scene/components/lifetime.h"
#include "scene/components/name.h"
#include "scene/components/physics_material.h"
#include "scene/components/rig.h"
#include "scene/components/solid.h"
#include "scene/components/tag.h"
#include "scene/components/velocity.h"
#include "scene/query.h"
#include "scene/record.h"

#include <string.h>

static tr_value text_value(const char *text)
{
    return (tr_value){.text = {text ? text : "", text ? strlen(text) : 0}};
}

static size_t size_of(const tr_property *property)
{
    static const size_t sizes[] = {
        [TR_FLAG] = sizeof(bool),      [TR_NUMBER] = sizeof(double), [TR_CHOICE] = sizeof(int),
        [TR_VECTOR] = sizeof(tr_vec3), [TR_SCALE] = sizeof(tr_vec3), [TR_COLOR] = sizeof(tr_color),
        [TR_TEXT] = sizeof(tr_text),   [TR_INTEGER] = sizeof(double)};
    return sizes[property->type.kind];
}

static tr_value read_field(const void *row, const tr_property *property)
{
    tr_value value = {0};
    memcpy(&value, (const char *)row + property->field, size_of(property));
    return value;
}

static void write_field(void *row, const tr_property *property, const tr_value *value)
{
    memcpy((char *)row + property->field, value, size_of(property));
}

static void note(tr_world *world, tr_node node, const tr_property *property)
{
    tr_journal_note(world, node, TR_CHANGED(tr_property_id_of(property)));
}

/* A name and a parent are only valid together, so tr_nodes_configure sets those two itself. */
static tr_value get_place(const tr_world *world, tr_node node, const tr_property *property)
{
    if (property->type.kind == TR_NODE)
        return (tr_value){.node = tr_node_parent(world, node)};
    return text_value(tr_node_name(world, node));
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
    note(world, node, property);
}

static tr_value get_data(const tr_world *world, tr_node node, const tr_property *property)
{
    if (!(tr_record_of(world, node)->flags & TR_HAS_DATA))
        return text_value(NULL);
    const tr_data_row *row = tr_side_row(world, TR_DATA, node);
    return (tr_value){.text = {row->bytes, row->size}};
}

static void set_data(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_data(world, node, value->text.bytes, value->text.size);
    note(world, node, property);
}

static tr_value get_pose(const tr_world *world, tr_node node, const tr_property *property)
{
    const tr_pose *pose = tr_node_pose(world, node);
    return property->type.kind == TR_QUATERNION ? (tr_value){.quaternion = pose->orientation}
                                                : read_field(pose, property);
}

static void set_pose(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    if (property->type.kind == TR_QUATERNION)
        tr_node_set_orientation(world, node, value->quaternion);
    else if (property->type.kind == TR_SCALE)
        tr_node_set_scale(world, node, value->vector);
    else
        tr_node_set_position(world, node, value->vector);
}

static tr_value get_angle(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_angles angles = tr_node_angles(world, node);
    return read_field(&angles, property);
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

static tr_value get_modelling(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_modelling modelling = tr_node_modelling(world, node);
    return read_field(&modelling, property);
}

static void set_modelling(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_modelling modelling = tr_node_modelling(world, node);
    write_field(&modelling, property, value);
    tr_node_set_modelling(world, node, &modelling);
}

static tr_value get_look(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_value value = {.unset = !tr_node_sets_look(world, node, (tr_look_field)property->field)};
    tr_node_get_look(world, node, (tr_look_field)property->field, &value);
    if (property->type.kind == TR_FLAG)
        return (tr_value){.flag = value.number != 0, .unset = value.unset};
    return value;
}

static void set_look(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_value stored = property->type.kind == TR_FLAG && !value->unset ? (tr_value){.number = value->flag} : *value;
    tr_node_set_look(world, node, (tr_look_field)property->field, value->unset ? NULL : &stored);
}

static tr_value get_morph(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_value value = {0};
    value.numbers.items = tr_node_morph_weights(world, node, &value.numbers.count);
    return value;
}

static void set_morph(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    /* A file's mesh is often several pieces, one for each material, which take their weights together. */
    TR_EACH_IN_TREE (piece, world, node)
        if (value->numbers.count && tr_node_morph_weights(world, piece, &(size_t){0}))
            tr_node_set_morph_weights(world, piece, value->numbers.items, value->numbers.count);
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

/* The row that only its kind of object has. */
static void *gear_of(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_kind kind = tr_node_kind(world, node);
    return tr_side_row(world, kind == TR_CAMERA ? TR_LENSES : kind == TR_LIGHT ? TR_LIGHTS : TR_VOICES, node);
}

static tr_value get_gear(const tr_world *world, tr_node node, const tr_property *property)
{
    return read_field(gear_of(world, node, property), property);
}

static void set_gear(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    write_field(gear_of(world, node, property), property, value);
    note(world, node, property);
}

static tr_value get_sign(const tr_world *world, tr_node node, const tr_property *property)
{
    return read_field(tr_node_sign(world, node), property);
}

static void set_sign(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_sign *sign = tr_side_row(world, TR_SIGNS, node);
    tr_value kept = *value;
    if (property->type.kind == TR_TEXT) {
        kept.text = tr_text_copy(value->text);
        tr_text_free(read_field(sign, property).text);
    }
    write_field(sign, property, &kept);
    tr_sign_refresh(world, node);
    note(world, node, property);
}

static tr_value get_label(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.text = tr_node_label(world, node)};
}

static void set_label(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_label(world, node, value->text);
}

static tr_value get_trail(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = tr_node_trail(world, node)};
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

static tr_value get_ownership(const tr_world *world, tr_node node, const tr_property *property)
{
    bool is_owner = tr_property_id_of(property) == TR_PROP_OWNER;
    return (tr_value){.number = (double)(is_owner ? tr_node_owner(world, node) : tr_node_build(world, node))};
}

static void set_ownership(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    if (tr_property_id_of(property) == TR_PROP_OWNER)
        tr_node_set_owner(world, node, (tr_user_id)value->number, tr_node_build(world, node));
    else
        tr_node_set_owner(world, node, tr_node_owner(world, node), (uint64_t)value->number);
}

static tr_value get_body(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = tr_node_body_look(world, node)};
}

static void set_body(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_body_look(world, node, (int)value->number);
}

static tr_value get_velocity(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.vector = tr_node_velocity(world, node)};
}

static void set_velocity(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_velocity(world, node, value->vector);
}

static tr_value get_spin(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.vector = tr_node_spin(world, node)};
}

static void set_spin(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_spin(world, node, value->vector);
}

static tr_value get_physics_material(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_physics_material physics_material = tr_node_physics_material(world, node);
    return read_field(&physics_material, property);
}

static void set_physics_material(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_physics_material physics_material = tr_node_physics_material(world, node);
    write_field(&physics_material, property, value);
    tr_node_set_physics_material(world, node, physics_material);
    note(world, node, property);
}

static tr_value get_emitter(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_emitter emitter = tr_node_emitter(world, node);
    return read_field(&emitter, property);
}

static void set_emitter(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_emitter emitter = tr_node_emitter(world, node);
    write_field(&emitter, property, value);
    tr_node_set_emitter(world, node, &emitter);
    note(world, node, property);
}

static tr_value get_scenery(const tr_world *world, tr_node node, const tr_property *property)
{
    return read_field(tr_side_row(world, TR_SCENERY, node), property);
}

static void set_scenery(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    write_field(tr_side_row(world, TR_SCENERY, node), property, value);
    note(world, node, property);
}

static tr_value get_hour(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = tr_tidy(tr_sky_hour(tr_node_sky(world, node), world->time), 24)};
}

static void set_hour(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_sky *sky = tr_side_row(world, TR_SCENERY, node);
    sky->start_hour = value->number - tr_sky_hour(&(tr_sky){.day_length = sky->day_length}, world->time);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_START_HOUR));
}

/* The day goes on from the present hour. */
static void set_day_length(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_value hour = get_hour(world, node, property);
    set_scenery(world, node, property, value);
    set_hour(world, node, property, &hour);
}

/* The clouds go on from where they are. */
static void set_wind(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_sky *sky = tr_side_row(world, TR_SCENERY, node);
    sky->wind_offset = tr_add_scaled(sky->wind_offset, tr_sub(sky->wind, value->vector), world->time);
    tr_journal_note(world, node, TR_CHANGED(TR_PROP_WIND_OFFSET));
    set_scenery(world, node, property, value);
}

static tr_value get_footing(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_footing footing = tr_node_footing(world, node);
    return read_field(&footing, property);
}

static void set_footing(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_footing footing = tr_node_footing(world, node);
    write_field(&footing, property, value);
    tr_node_set_footing(world, node, &footing);
    note(world, node, property);
}

const tr_accessor TR_PLACE_ACCESS = {.get = get_place};
const tr_accessor TR_TAGS_ACCESS = {.get = get_tags, .set = set_tags};
const tr_accessor TR_VISIBLE_ACCESS = {.get = get_visible, .set = set_visible};
const tr_accessor TR_DATA_ACCESS = {.get = get_data, .set = set_data};
const tr_accessor TR_POSE_ACCESS = {.get = get_pose, .set = set_pose};
const tr_accessor TR_ANGLE_ACCESS = {.get = get_angle, .set = set_angle};
const tr_accessor TR_FIT_ACCESS = {.get = get_fit, .set = set_fit, .derived = true};
const tr_accessor TR_MODELLING_ACCESS = {.get = get_modelling, .set = set_modelling};
const tr_accessor TR_LOOK_ACCESS = {.get = get_look, .set = set_look, .inherited = true};
const tr_accessor TR_LIFETIME_ACCESS = {.get = get_lifetime, .set = set_lifetime};
const tr_accessor TR_MORPH_ACCESS = {.get = get_morph, .set = set_morph};
const tr_accessor TR_GEAR_ACCESS = {.get = get_gear, .set = set_gear};
const tr_accessor TR_SIGN_ACCESS = {.get = get_sign, .set = set_sign};
const tr_accessor TR_LABEL_ACCESS = {.get = get_label, .set = set_label};
const tr_accessor TR_TRAIL_ACCESS = {.get = get_trail, .set = set_trail};
const tr_accessor TR_SOLID_ACCESS = {.get = get_solid, .set = set_solid};
const tr_accessor TR_AUDIENCE_ACCESS = {.get = get_audience, .set = set_audience};
const tr_accessor TR_OWNERSHIP_ACCESS = {.get = get_ownership, .set = set_ownership, .read_only = true};
const tr_accessor TR_BODY_ACCESS = {.get = get_body, .set = set_body};
const tr_accessor TR_VELOCITY_ACCESS = {.get = get_velocity, .set = set_velocity};
const tr_accessor TR_SPIN_ACCESS = {.get = get_spin, .set = set_spin};
const tr_accessor TR_PHYSICS_MATERIAL_ACCESS = {.get = get_physics_material, .set = set_physics_material};
const tr_accessor TR_EMITTER_ACCESS = {.get = get_emitter, .set = set_emitter};
const tr_accessor TR_SCENERY_ACCESS = {.get = get_scenery, .set = set_scenery};
const tr_accessor TR_HOUR_ACCESS = {.get = get_hour, .set = set_hour, .derived = true};
const tr_accessor TR_DAY_LENGTH_ACCESS = {.get = get_scenery, .set = set_day_length};
const tr_accessor TR_WIND_ACCESS = {.get = get_scenery, .set = set_wind};
const tr_accessor TR_FOOTING_ACCESS = {.get = get_footing, .set = set_footing};

_Static_assert(offsetof(tr_voice, range) == offsetof(tr_light, range), "-range serves both");
_Static_assert(offsetof(tr_terrain, seed) == offsetof(tr_forest, seed), "-seed serves both");
_Static_assert(offsetof(tr_water, radius) == offsetof(tr_forest, radius), "-radius serves both");
