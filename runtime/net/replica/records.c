/* Applies objects' records and the world's settings. A field that makes no sense is skipped. */
#include "net/replica/records.h"

#include "animation/owned_value.h"
#include "base/encoding.h"
#include "net/replica/animation.h"
#include "net/replica/asset_binding.h"
#include "net/replica/interpolation.h"
#include "net/replica/objects.h"
#include "net/replica/one_shot_sounds.h"
#include "net/replica/outlines.h"
#include "net/replica/plots.h"
#include "scene/components/lifetime.h"
#include "scene/components/line.h"
#include "scene/components/name.h"
#include "scene/components/sign.h"
#include "scene/journal.h"
#include "scene/replica_access.h"
#include "scene/transform.h"

#include <string.h>

/* For the texts, paths and morph weights of all objects together, which the count of objects does not bound. */
enum { MOST_MEMORY = 512 << 20, LONGEST_TEXT = 1 << 17, BYTES_A_KNOT = 240 };

/* A handle that no object has. It marks a point of a line as one that follows, until its object is looked up. */
static const tr_node ABSENT_OBJECT = UINT64_MAX;

static void free_object(tr_replica *replica, tr_replica_object *object)
{
    tr_asset_binding_release(replica, object);
    tr_animation_release(replica, object);
    tr_plots_release(replica, object);
    tr_replica_object_free(replica, object);
}

/* The host says of each child whether it has gone too, or where it is now. */
static void detach_children(tr_replica *replica, tr_node parent)
{
    for (tr_node child = tr_node_first_child(replica->world, parent), next; child; child = next) {
        next = tr_node_next_sibling(replica->world, child);
        if (tr_replica_object_at(replica, child))
            tr_node_place(replica->world, child, TR_WORLD, NULL);
    }
}

static void remove_object(tr_replica *replica, uint64_t id)
{
    tr_replica_object *object = tr_table_find(&replica->objects, tr_hash_number(id));
    if (!object)
        return;
    if (tr_node_exists(replica->world, object->node)) {
        detach_children(replica, object->node);
        if (!tr_one_shots_adopt(replica, object))
            tr_node_delete_or_reset(replica->world, object->node);
    }
    free_object(replica, object);
}

void tr_records_forget_all(tr_replica *replica)
{
    for (size_t i = 0; i < replica->objects.bucket_count; i++)
        while (replica->objects.buckets[i])
            free_object(replica, (tr_replica_object *)replica->objects.buckets[i]);
    replica->awaiting.count = replica->on_trajectory.count = 0;
}

void tr_gone_read(tr_replica *replica, tr_reader section)
{
    while (tr_reader_left(&section))
        remove_object(replica, tr_get_count(&section));
}

static bool is_text(const tr_property *property)
{
    return property->type.kind == TR_TEXT || property->type.kind == TR_WORDS;
}

static void read_text(tr_world *world, tr_node node, const tr_property *property, const tr_wire_field *field)
{
    size_t size = tr_reader_left(&field->body);
    if (field->form != TR_FORM_BYTES || size > LONGEST_TEXT)
        return;
    const char *given = (const char *)field->body.at;
    bool is_valid = tr_is_utf8(given, size);
    char *text = is_valid ? tr_copy(given, size) : tr_mend_utf8(given, size);
    tr_node_set(world, node, tr_property_id_of(property), (tr_value){.text = {text, is_valid ? size : strlen(text)}},
                &(tr_error){0});
    free(text);
}

static void read_line_points(tr_replica *replica, tr_replica_object *object, tr_reader in)
{
    TR_ARRAY(tr_line_point) points = {0};
    object->followed_ids.count = 0;
    uint64_t told = tr_get_count(&in);
    size_t from = told <= TR_MAX_LINE_POINTS ? (size_t)told : 0; /* how many are the start of a morph */
    while (tr_reader_left(&in) && points.count < from + TR_MAX_LINE_POINTS) {
        uint64_t id = tr_get_count(&in);
        tr_vec3 position = tr_get_vector(&in);
        if (in.failed || !(tr_largest(tr_abs(position)) <= TR_MAX_DISTANCE))
            break;
        id = from ? 0 : id;
        TR_PUSH(points, (tr_line_point){position, id ? ABSENT_OBJECT : TR_WORLD});
        if (id)
            TR_PUSH(object->followed_ids, id);
    }
    if (from && from < points.count)
        tr_line_morph(replica->world, object->node, (tr_line_points){points.items, from},
                      (tr_line_points){points.items + from, points.count - from},
                      tr_node_line(replica->world, object->node)->blend);
    else
        tr_line_set_points(replica->world, object->node, (tr_line_points){points.items, points.count});
    free(points.items);
}

/* Objects come and go in any order, so each line's are looked up again after every batch of records. */
static void bind_lines(tr_replica *replica)
{
    TR_EACH (node, *tr_world_lines(replica->world)) {
        const tr_line *line = tr_node_line(replica->world, *node);
        const tr_replica_object *object = line->following.count ? tr_replica_object_at(replica, *node) : NULL;
        for (size_t i = 0; object && i < object->followed_ids.count && i < line->following.count; i++)
            tr_line_follow(replica->world, *node, line->following.items[i],
                           tr_replica_node(replica, object->followed_ids.items[i]));
    }
}

static const tr_property *property_for(const tr_replica *replica, const tr_replica_object *object, uint64_t id)
{
    if (!id || id >= TR_PROPERTY_END)
        return NULL;
    const tr_property *property = tr_property_by_id((tr_property_id)id);
    bool applies = (property->kinds & object->kind) && (property->kinds & tr_node_kind(replica->world, object->node));
    bool is_sent = !(property->replication & (TR_HOST_ONLY | TR_SENT_AS_EXTRA));
    return applies && is_sent && property->access->set && !property->access->derived ? property : NULL;
}

/* True if it set a value that is made of numbers. */
static bool read_property(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                          const tr_wire_field *field)
{
    double room[TR_MOST_FIELD_NUMBERS];
    tr_value value = {0};
    if (is_text(property)) {
        read_text(replica->world, object->node, property, field);
    } else if (property->type.kind == TR_IMAGE) {
        tr_asset_binding_read_picture(replica, object, property, field);
    } else if (property->type.kind == TR_LINE_POINTS) {
        read_line_points(replica, object, field->body);
    } else if (property->type.kind == TR_NODE) {
        value.node = tr_replica_node(replica, field->count);
        tr_node_set(replica->world, object->node, tr_property_id_of(property), value, &(tr_error){0});
    } else if (tr_field_value(field, property, &value, room)) {
        if (tr_property_id_of(property) == TR_PROP_MORPH)
            tr_asset_binding_read_morph(replica, object, value.numbers);
        else if (tr_property_id_of(property) == TR_PROP_ORIENTATION)
            tr_node_copy_orientation(replica->world, object->node, value.quaternion);
        else
            tr_animation_set(replica, object, property, &value);
        return true;
    }
    return false;
}

static void read_construction(tr_replica *replica, tr_replica_object *object, tr_extra extra,
                              const tr_wire_field *field)
{
    double origin[2];
    if (extra != TR_EXTRA_SIGN)
        tr_asset_binding_read(replica, object, extra, field);
    else if ((object->kind & TR_ANY_SIGN) && tr_field_numbers(field, origin, 2))
        tr_sign_set_origin(replica->world, object->node, origin[0], (uint64_t)tr_clamp(origin[1], 0, 0x1p53));
}

static void read_extra(tr_replica *replica, tr_replica_object *object, tr_extra extra, const tr_wire_field *field)
{
    double end;
    if (extra == TR_EXTRA_PLACE) {
        tr_replica_object_place(replica, object, field->body);
    } else if (extra == TR_EXTRA_END && object->node != tr_world_first_camera(replica->world)) {
        tr_node_set_end_time(replica->world, object->node, tr_field_numbers(field, &end, 1) ? end : INFINITY);
    } else if (extra == TR_EXTRA_TRAJECTORIES) {
        tr_animation_read_trajectories(replica, object, field->body);
    } else if (extra == TR_EXTRA_CLIPS) {
        tr_animation_read_clips(replica, object, field->body);
    } else if (extra == TR_EXTRA_OUTLINES) {
        tr_outlines_read(replica, object, field->body);
    } else if (extra == TR_EXTRA_DRIVEN) {
        object->driven = (unsigned)field->count;
        tr_interpolation_cancel(replica, object->id, object->driven);
    }
}

static size_t memory_of(const tr_world *world, const tr_replica_object *object)
{
    size_t memory = object->morph.count * sizeof(double) + object->held_joints.count * sizeof(tr_affine), morphs;
    tr_node_morph_weights(world, object->node, &morphs);
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        /* A tag costs far more than its letters. */
        if (is_text(property) && (property->kinds & tr_node_kind(world, object->node)))
            memory += tr_node_get(world, object->node, property).text.size * (id == TR_PROP_TAG ? 16 : 1);
    }
    TR_EACH (followed, object->trajectories)
        memory += sizeof *followed +
                  (followed->trajectory.spline ? tr_spline_knot_count(followed->trajectory.spline) * BYTES_A_KNOT : 0);
    const tr_line *line = tr_node_line(world, object->node);
    if (line)
        memory += (line->points.count + line->ends.from.count + line->ends.to.count) * sizeof(tr_line_point) +
                  object->followed_ids.capacity * sizeof(uint64_t);
    return memory + morphs * sizeof(double);
}

static void read_record(tr_replica *replica, uint64_t id, tr_reader fields)
{
    tr_wire_field field;
    tr_reader ahead = fields;
    bool is_first = tr_get_field(&ahead, &field) && field.key == TR_EXTRA_KEY(TR_EXTRA_KIND);
    if (is_first)
        remove_object(replica, id);
    tr_replica_object *object =
        is_first ? tr_replica_object_create(replica, id, field.count, ahead) : tr_replica_object_find(replica, id);
    if (!object)
        return;
    tr_change_mask properties = {0};
    unsigned channels = 0;
    tr_node parent = tr_node_parent(replica->world, object->node);
    while (replica->memory <= MOST_MEMORY && tr_get_field(&fields, &field)) {
        uint64_t number = field.key / 2;
        const tr_property *property = field.key % 2 ? NULL : property_for(replica, object, number);
        if (property && read_property(replica, object, property, &field)) {
            properties = tr_mask_union(properties, TR_CHANGED((unsigned)number));
            channels |= tr_pose_channel_of((tr_property_id)number);
        } else if (field.key % 2 && number >= TR_EXTRA_PLACE && number < TR_EXTRA_COUNT) {
            read_extra(replica, object, (tr_extra)number, &field);
        } else if (field.key % 2 && number < TR_EXTRA_PLACE && is_first) {
            read_construction(replica, object, (tr_extra)number, &field);
        }
    }
    if (is_first)
        tr_interpolation_cancel(replica, id, ~0U);
    else if (parent != tr_node_parent(replica->world, object->node))
        tr_interpolation_restart(replica, object, channels);
    else
        tr_interpolation_settle(replica, object, channels);
    tr_bind_assets(replica, object);
    object->last_properties = is_first ? (tr_change_mask){0} : properties;
    object->last_received = replica->stamp;
    replica->memory -= object->memory;
    replica->memory += object->memory = memory_of(replica->world, object);
}

void tr_records_read(tr_replica *replica, tr_reader section)
{
    uint64_t id;
    for (tr_reader fields; tr_get_section(&section, &id, &fields);)
        read_record(replica, id, fields);
    bind_lines(replica);
}

static void read_color(const tr_wire_field *field, tr_color *color)
{
    double room[TR_MOST_FIELD_NUMBERS];
    tr_value value;
    if (tr_field_value(field, tr_property_by_id(TR_PROP_COLOR), &value, room) && !value.unset)
        *color = value.color;
}

static void read_effects(const tr_wire_field *field, tr_world_settings *settings)
{
    double numbers[3];
    if (!tr_field_numbers(field, numbers, 3))
        return;
    settings->exposure = tr_clamp(numbers[0], 0, TR_MAX_EXPOSURE);
    settings->occlusion = tr_clamp(numbers[1], 0, TR_MAX_OCCLUSION);
    settings->bloom = tr_clamp(numbers[2], 0, TR_MAX_BLOOM);
}

void tr_settings_read(tr_replica *replica, tr_reader section)
{
    tr_world_settings *settings = &replica->settings;
    bool is_gradual = replica->has_arrived && replica->stamp.real - replica->settings_received < 1.5 * TR_TICK_SECONDS;
    replica->settings_before = *tr_world_get_settings(replica->world);
    replica->settings_start = is_gradual ? replica->timeline.shown.real : INFINITY;
    replica->settings_received = replica->stamp.real;
    settings->aspect = 0;
    double fill, aspect;
    const uint8_t *panorama = NULL;
    for (tr_wire_field field; tr_get_field(&section, &field);) {
        if (field.key == TR_EXTRA_KEY(TR_SET_BACKGROUND))
            read_color(&field, &settings->background);
        else if (field.key == TR_EXTRA_KEY(TR_SET_FADE))
            read_color(&field, &settings->fade);
        else if (field.key == TR_EXTRA_KEY(TR_SET_FILL) && tr_field_numbers(&field, &fill, 1))
            settings->fill = tr_clamp(fill, 0, 1e6);
        else if (field.key == TR_EXTRA_KEY(TR_SET_CAMERA))
            replica->camera = field.count;
        else if (field.key == TR_EXTRA_KEY(TR_SET_CULLING))
            settings->culling = field.count;
        else if (field.key == TR_EXTRA_KEY(TR_SET_ASPECT) && tr_field_numbers(&field, &aspect, 1))
            settings->aspect = tr_clamp(aspect, 0, 1e4);
        else if (field.key == TR_EXTRA_KEY(TR_SET_CONTAIN))
            settings->contain = field.count;
        else if (field.key == TR_EXTRA_KEY(TR_SET_LOCKS_VIEW))
            settings->locks_view = field.count;
        else if (field.key == TR_EXTRA_KEY(TR_SET_TONEMAP) && field.count <= TR_NO_TONEMAP)
            settings->tonemap = (tr_tonemap)field.count;
        else if (field.key == TR_EXTRA_KEY(TR_SET_EFFECTS))
            read_effects(&field, settings);
        else if (field.key == TR_EXTRA_KEY(TR_SET_ENVIRONMENT) && field.count <= TR_PANORAMA_ENVIRONMENT)
            settings->environment = (tr_environment)field.count;
        else if (field.key == TR_EXTRA_KEY(TR_SET_PANORAMA) && tr_reader_left(&field.body) == TR_HASH_SIZE)
            panorama = field.body.at;
    }
    tr_cached_asset *old = replica->panorama;
    replica->panorama = tr_asset_cache_take(&replica->assets, panorama);
    tr_cached_asset_release(&replica->assets, old);
}

static tr_color mix(tr_color from, tr_color to, double share)
{
    double room[4];
    return tr_value_mix(&tr_property_by_id(TR_PROP_COLOR)->type, &(tr_value){.color = from}, &(tr_value){.color = to},
                        share, room)
        .color;
}

static bool same_color(tr_color a, tr_color b)
{
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

/* Until a panorama has come, and if it never does, the light stays as it was. */
static void choose_environment(const tr_replica *replica, const tr_world_settings *present, tr_world_settings *shown)
{
    if (shown->environment != TR_PANORAMA_ENVIRONMENT)
        return;
    const tr_model *model = replica->panorama ? replica->panorama->model : NULL;
    bool has_come = model && tr_model_is_image(model);
    shown->environment = has_come ? TR_PANORAMA_ENVIRONMENT : present->environment;
    shown->panorama = has_come ? model->images.items[0] : present->panorama;
}

void tr_settings_show(tr_replica *replica)
{
    tr_world_settings shown = replica->settings;
    double start = replica->settings_start, end = replica->settings_received, now = replica->timeline.shown.real;
    if (start <= now && now < end) {
        shown.background = mix(replica->settings_before.background, shown.background, (now - start) / (end - start));
        shown.fade = mix(replica->settings_before.fade, shown.fade, (now - start) / (end - start));
    }
    const tr_replica_object *camera = tr_replica_object_find(replica, replica->camera);
    shown.camera = camera && camera->kind == TR_CAMERA ? camera->node : tr_world_first_camera(replica->world);
    const tr_world_settings *present = tr_world_get_settings(replica->world);
    choose_environment(replica, present, &shown);
    if (shown.environment != present->environment || shown.panorama != present->panorama ||
        !same_color(shown.background, present->background) || !same_color(shown.fade, present->fade) ||
        shown.fill != present->fill || shown.camera != present->camera || shown.culling != present->culling ||
        shown.aspect != present->aspect || shown.contain != present->contain ||
        shown.locks_view != present->locks_view || shown.tonemap != present->tonemap ||
        shown.exposure != present->exposure || shown.occlusion != present->occlusion || shown.bloom != present->bloom)
        tr_world_set_settings(replica->world, &shown);
}
