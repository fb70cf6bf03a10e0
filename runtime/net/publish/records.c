/* Encodes records. An object's first record leaves out the properties that are at their defaults. */
#include "net/publish/records.h"

#include "scene/components/lifetime.h"
#include "scene/components/line.h"
#include "scene/components/name.h"
#include "scene/components/sign.h"
#include "scene/outdoors/outdoors.h"
#include "scene/replica_access.h"

struct tr_record_writer {
    const tr_world *world;
    tr_entity_table *entities;
    tr_concealment *concealment;
    tr_registered_asset *panorama; /* of the settings that were last written, or NULL */

    /* A fresh object of each kind, in a world of their own, from which defaults are read. */
    tr_world *defaults;
    tr_node default_objects[TR_KIND_COUNT];
    tr_buffer default_field;
};

tr_record_writer *tr_record_writer_create(tr_entity_table *entities, tr_concealment *concealment)
{
    tr_record_writer *writer = TR_NEW(tr_record_writer);
    *writer = (tr_record_writer){entities->source.world, entities, concealment, .defaults = tr_world_create()};
    return writer;
}

void tr_record_writer_destroy(tr_record_writer *writer)
{
    tr_registered_asset_release(&writer->entities->assets, writer->panorama);
    tr_world_destroy(writer->defaults);
    free(writer->default_field.items);
    free(writer);
}

static tr_node default_object(tr_record_writer *writer, tr_kind kind)
{
    tr_node *node = &writer->default_objects[__builtin_ctz(kind)];
    if (*node)
        return *node;
    tr_mesh *mesh =
        kind == TR_SHAPE ? tr_mesh_from_primitive(tr_world_meshes(writer->defaults), &(tr_primitive){0}) : NULL;
    *node = tr_node_create(writer->defaults, kind, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    return *node;
}

static bool is_sent(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_property_id id = tr_property_id_of(property);
    if (!property->name || !(property->kinds & tr_node_kind(world, node)) || property->access->derived)
        return false;
    if (tr_pose_channel_of(id) == TR_ORIENTATION_BIT)
        return tr_node_keeps_angles(world, node) == (id != TR_PROP_ORIENTATION);
    return !(property->replication & (TR_HOST_ONLY | TR_SENT_AS_EXTRA));
}

static void put_image(tr_record_writer *writer, tr_entity *entity, uint64_t key, tr_value value, tr_buffer *out)
{
    tr_registered_asset *old = entity->picture;
    entity->picture = value.image && !value.unset
                          ? tr_registered_asset_take(&writer->entities->assets, TR_ASSET_IMAGE, value.image)
                          : NULL;
    tr_registered_asset_release(&writer->entities->assets, old);
    if (value.unset)
        tr_put_empty_field(out, key);
    else
        tr_put_bytes_field(out, key, entity->picture ? entity->picture->hash : NULL, value.image ? TR_HASH_SIZE : 0);
}

static void put_points(tr_record_writer *writer, tr_line_points points, tr_buffer *out)
{
    TR_EACH (point, points) {
        tr_put_count(out, tr_entity_id(writer->entities, point->object));
        tr_put_vector(out, point->position);
    }
}

static void put_line_points(tr_record_writer *writer, uint64_t key, const tr_line *line, tr_buffer *out)
{
    size_t mark = tr_field_begin(out, key);
    tr_put_count(out, line->ends.from.count);
    put_points(writer, line->ends.from, out);
    put_points(writer, line->ends.from.count ? line->ends.to : (tr_line_points){line->points.items, line->points.count},
               out);
    tr_section_end(out, mark);
}

static bool is_default(tr_record_writer *writer, tr_kind kind, const tr_property *property, const char *field,
                       size_t size)
{
    tr_value value = tr_node_get(writer->defaults, default_object(writer, kind), property);
    writer->default_field.count = 0;
    tr_put_value_field(&writer->default_field, property, &value);
    return writer->default_field.count == size && memcmp(writer->default_field.items, field, size) == 0;
}

static void put_property(tr_record_writer *writer, tr_entity *entity, const tr_property *property, bool is_first,
                         tr_buffer *out)
{
    tr_value value = tr_node_get(writer->world, entity->node, property);
    uint64_t key = TR_PROPERTY_KEY(tr_property_id_of(property));
    size_t start = out->count;
    if (is_first && (value.unset || (property->type.kind == TR_TEXT && !value.text.size)))
        return;
    if (tr_withhold_property(writer->concealment, entity->node, tr_property_id_of(property)))
        return;
    if (property->type.kind == TR_IMAGE) {
        put_image(writer, entity, key, value, out);
    } else if (property->type.kind == TR_LINE_POINTS) {
        put_line_points(writer, key, tr_node_line(writer->world, entity->node), out);
    } else if (property->type.kind == TR_NODE) {
        tr_put_count_field(out, key, tr_entity_id(writer->entities, value.node));
    } else {
        tr_put_value_field(out, property, &value);
        if (is_first && !(property->replication & TR_SENT_IF_DEFAULT) &&
            is_default(writer, tr_node_kind(writer->world, entity->node), property, out->items + start,
                       out->count - start))
            out->count = start;
    }
}

static const uint8_t *hash_of(tr_record_writer *writer, tr_entity *entity, tr_asset_kind kind, void *source)
{
    if (!entity->asset)
        entity->asset = tr_registered_asset_take(&writer->entities->assets, kind, source);
    return entity->asset->hash;
}

static void put_rig(tr_record_writer *writer, tr_entity *entity, const tr_rig *rig, uint32_t index, tr_buffer *out)
{
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_RIG)), count;
    tr_put_sized(out, hash_of(writer, entity, TR_ASSET_MODEL, tr_rig_model(rig)), TR_HASH_SIZE);
    tr_put_count(out, tr_entity_rig_id(writer->entities, entity, rig));
    tr_put_count(out, index == TR_NONE ? 0 : index + 1);
    const tr_affine *held = tr_node_held_joints(writer->world, entity->node, &count);
    for (size_t i = 0; i < count; i++) {
        tr_put_vector(out, held[i].x);
        tr_put_vector(out, held[i].y);
        tr_put_vector(out, held[i].z);
        tr_put_vector(out, held[i].origin);
    }
    tr_section_end(out, mark);
}

static void put_construction(tr_record_writer *writer, tr_entity *entity, tr_buffer *out)
{
    const tr_world *world = writer->world;
    tr_node node = entity->node;
    tr_put_count_field(out, TR_EXTRA_KEY(TR_EXTRA_KIND),
                       node == tr_world_first_camera(world) ? TR_FIRST_CAMERA_KIND : tr_node_kind(world, node));
    uint32_t index;
    const tr_rig *rig = tr_node_rig(world, node, &index);
    const tr_mesh *mesh = tr_node_mesh(world, node);
    const tr_voice *voice = tr_node_voice(world, node);
    const tr_sign *sign = tr_node_sign(world, node);
    tr_elevation *grid = tr_node_elevation(world, node);
    if (rig) {
        put_rig(writer, entity, rig, index, out);
    } else if (mesh && mesh->unit_shape) {
        const double *size = mesh->primitive.size, numbers[] = {mesh->primitive.shape, size[0], size[1], size[2]};
        tr_put_numbers_field(out, TR_EXTRA_KEY(TR_EXTRA_PRIMITIVE), numbers, TR_COUNT(numbers));
    } else if (mesh) {
        tr_put_bytes_field(out, TR_EXTRA_KEY(TR_EXTRA_MESH), hash_of(writer, entity, TR_ASSET_GEOMETRY, mesh->geometry),
                           TR_HASH_SIZE);
    } else if (grid) {
        tr_put_bytes_field(out, TR_EXTRA_KEY(TR_EXTRA_MESH), hash_of(writer, entity, TR_ASSET_GRID, grid),
                           TR_HASH_SIZE);
    } else if (voice) {
        size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_VOICE));
        tr_put_voice(out, hash_of(writer, entity, TR_ASSET_SOUND, voice->sound), voice);
        tr_section_end(out, mark);
    } else if (sign) {
        tr_put_numbers_field(out, TR_EXTRA_KEY(TR_EXTRA_SIGN), (double[]){sign->made_at, (double)sign->serial}, 2);
    }
}

static void put_place(tr_record_writer *writer, tr_node node, tr_buffer *out)
{
    const char *name = tr_node_name(writer->world, node);
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_PLACE));
    tr_put_count(out, tr_entity_id(writer->entities, tr_node_parent(writer->world, node)));
    tr_put_byte(out, tr_node_is_in_model(writer->world, node));
    tr_put_sized(out, name, name ? strlen(name) : 0);
    tr_section_end(out, mark);
}

static void put_trajectories(const tr_entity *entity, tr_buffer *out)
{
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_TRAJECTORIES));
    TR_EACH (trajectory, entity->trajectories)
        tr_put_trajectory(out, trajectory);
    tr_section_end(out, mark);
}

static void put_clips(const tr_record_writer *writer, tr_node node, tr_buffer *out)
{
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_CLIPS)), count;
    const tr_clip_layer *layers = tr_clips_on(writer->entities->source.clips, node, &count);
    for (size_t i = 0; i < count; i++)
        tr_put_clip_layer(out, &layers[i]);
    tr_section_end(out, mark);
}

/* Outlines can be read, so they are withheld along with the text that they were typeset from. */
static void put_outlines(tr_record_writer *writer, tr_entity *entity, tr_change_mask changed, tr_buffer *out)
{
    tr_kind kind = tr_node_kind(writer->world, entity->node);
    tr_property_id text = kind == TR_AXES ? TR_PROP_TITLES : TR_PROP_TEXT;
    if (!(kind & (TR_FORMULA | TR_AXES)) || !tr_mask_has(changed, text) ||
        tr_withhold_property(writer->concealment, entity->node, text))
        return;
    tr_asset_registry *assets = &writer->entities->assets;
    tr_outline_set outlines = tr_unconcealed_outlines(writer->world, entity->node);
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_OUTLINES));
    for (int slot = 0; slot < TR_OUTLINE_SLOTS; slot++) {
        tr_outline *outline = outlines.slots[slot];
        tr_registered_asset *asset = outline ? tr_registered_asset_take(assets, TR_ASSET_OUTLINE, outline) : NULL;
        tr_registered_asset_release(assets, entity->outlines[slot]);
        entity->outlines[slot] = asset;
        tr_put_sized(out, asset ? asset->hash : NULL, asset ? TR_HASH_SIZE : 0);
    }
    tr_section_end(out, mark);
}

/* The extras that a first record needs: those that are not at their defaults. */
static unsigned extras_in_use(const tr_world *world, const tr_entity *entity)
{
    tr_node node = entity->node;
    bool is_placed = tr_node_parent(world, node) || tr_node_name(world, node);
    return (is_placed ? TR_EXTRA_BIT(TR_EXTRA_PLACE) : 0) |
           (isinf(tr_node_end_time(world, node)) ? 0 : TR_EXTRA_BIT(TR_EXTRA_END)) |
           (entity->trajectories.count ? TR_EXTRA_BIT(TR_EXTRA_TRAJECTORIES) : 0) |
           (entity->clips_version ? TR_EXTRA_BIT(TR_EXTRA_CLIPS) : 0) |
           (entity->driven ? TR_EXTRA_BIT(TR_EXTRA_DRIVEN) : 0);
}

static void put_record(tr_record_writer *writer, tr_entity *entity, tr_fields fields, tr_buffer *out)
{
    bool is_first = fields.extras & TR_EXTRA_BIT(TR_EXTRA_KIND);
    unsigned extras = is_first ? extras_in_use(writer->world, entity) : fields.extras;
    tr_put_count(out, entity->id);
    size_t mark = out->count;
    if (is_first)
        put_construction(writer, entity, out);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_PLACE))
        put_place(writer, entity->node, out);
    put_outlines(writer, entity, fields.properties, out);
    for (tr_property_id id; (id = tr_mask_pop(&fields.properties)) < TR_PROPERTY_END;)
        if (id && is_sent(writer->world, entity->node, tr_property_by_id(id)))
            put_property(writer, entity, tr_property_by_id(id), is_first, out);
    double end = tr_node_end_time(writer->world, entity->node);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_END))
        tr_put_numbers_field(out, TR_EXTRA_KEY(TR_EXTRA_END), &end, !isinf(end));
    if (extras & TR_EXTRA_BIT(TR_EXTRA_TRAJECTORIES))
        put_trajectories(entity, out);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_CLIPS))
        put_clips(writer, entity->node, out);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_DRIVEN))
        tr_put_count_field(out, TR_EXTRA_KEY(TR_EXTRA_DRIVEN), entity->driven);
    tr_section_end(out, mark);
}

/* Viewers who keep up all have the same fields dirty, so a record is encoded once a tick and copied. */
void tr_write_record(tr_record_writer *writer, tr_entity *entity, tr_fields fields, tr_buffer *out)
{
    tr_tick *tick = &writer->entities->tick;
    if (entity->record_tick != tick->number || entity->recorded.extras != fields.extras ||
        memcmp(&entity->recorded.properties, &fields.properties, sizeof fields.properties) != 0) {
        size_t offset = tick->encoded.count;
        put_record(writer, entity, fields, &tick->encoded);
        entity->record = tr_tick_span_from(tick, offset);
        entity->recorded = fields;
        entity->record_tick = tick->number;
    }
    tr_tick_copy(tick, entity->record, out);
}

static void put_color(tr_buffer *out, tr_setting_field field, tr_color color)
{
    tr_put_numbers_field(out, TR_EXTRA_KEY(field), (double[]){color.r, color.g, color.b, color.a}, 4);
}

static void put_environment(tr_record_writer *writer, const tr_world_settings *settings, tr_buffer *out)
{
    tr_asset_registry *assets = &writer->entities->assets;
    tr_registered_asset *old = writer->panorama;
    writer->panorama = settings->panorama ? tr_registered_asset_take(assets, TR_ASSET_IMAGE, settings->panorama) : NULL;
    tr_registered_asset_release(assets, old);
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_ENVIRONMENT), settings->environment);
    if (writer->panorama)
        tr_put_bytes_field(out, TR_EXTRA_KEY(TR_SET_PANORAMA), writer->panorama->hash, TR_HASH_SIZE);
}

void tr_write_settings(tr_record_writer *writer, tr_buffer *out)
{
    const tr_world_settings *settings = tr_world_get_settings(writer->world);
    size_t mark = tr_section_begin(out, TR_SECTION_SETTINGS);
    put_color(out, TR_SET_BACKGROUND, settings->background);
    put_color(out, TR_SET_FADE, settings->fade);
    tr_put_numbers_field(out, TR_EXTRA_KEY(TR_SET_FILL), &settings->fill, 1);
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_CAMERA), tr_entity_id(writer->entities, settings->camera));
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_CULLING), settings->culling);
    tr_put_numbers_field(out, TR_EXTRA_KEY(TR_SET_ASPECT), &settings->aspect, 1);
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_CONTAIN), settings->contain);
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_LOCKS_VIEW), settings->locks_view);
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_TONEMAP), settings->tonemap);
    tr_put_numbers_field(out, TR_EXTRA_KEY(TR_SET_EFFECTS),
                         (double[]){settings->exposure, settings->occlusion, settings->bloom}, 3);
    put_environment(writer, settings, out);
    tr_section_end(out, mark);
}
