/* Writes objects' records, from the property table and the few things that are not in it. */
#include "net/publish/entity.h"
#include "scene/components/lifetime.h"
#include "scene/components/name.h"
#include "scene/components/sign.h"
#include "scene/copying.h"
#include "scene/outdoors/outdoors.h"

enum { KINDS = 16 };
_Static_assert(TR_ANY_KIND < 1 << KINDS, "there is an default_object object for each kind");

/* An default_object object of each kind, since a first record leaves out what is as it starts. */
struct tr_defaults {
    tr_world *world;
    tr_node nodes[KINDS];
    tr_buffer field;
};

/* Viewers know a rig by a number, so as to tell which parts belong together. */
typedef struct tr_rig_name {
    tr_link link;
    uint64_t id;
    size_t uses;
} rig_name;

void tr_descriptions_begin(tr_publisher *publisher)
{
    publisher->defaults = TR_NEW(struct tr_defaults);
    publisher->defaults->world = tr_world_create();
}

void tr_descriptions_end(tr_publisher *publisher)
{
    tr_world_destroy(publisher->defaults->world);
    free(publisher->defaults->field.items);
    free(publisher->defaults);
    tr_table_free(&publisher->rig_names);
}

void tr_description_release(tr_publisher *publisher, tr_entity *entity)
{
    tr_registered_asset_release(&publisher->registry, entity->asset);
    tr_registered_asset_release(&publisher->registry, entity->picture);
    if (entity->rig && --entity->rig->uses == 0) {
        tr_table_remove(&publisher->rig_names, &entity->rig->link);
        free(entity->rig);
    }
}

static tr_node default_object(struct tr_defaults *defaults, tr_kind kind)
{
    tr_node *node = &defaults->nodes[__builtin_ctz(kind)];
    if (*node)
        return *node;
    tr_mesh *mesh =
        kind == TR_SHAPE ? tr_mesh_from_primitive(tr_world_meshes(defaults->world), &(tr_primitive){0}) : NULL;
    *node = tr_node_create(defaults->world, kind, mesh, &(tr_error){0});
    tr_mesh_release(mesh);
    if (kind == TR_SOUND)
        tr_node_give_voice(defaults->world, *node, &(tr_voice){.volume = 1});
    return *node;
}

static bool is_sent(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_property_id id = tr_property_id_of(property);
    if (!property->name || !(property->kinds & tr_node_kind(world, node)) || property->access->derived)
        return false;
    if (tr_pose_channel_of(id) == TR_ORIENTATION_BIT)
        return tr_node_keeps_angles(world, node) == (id != TR_PROP_ORIENTATION);
    return id != TR_PROP_NAME && id != TR_PROP_PARENT && id != TR_PROP_LIFETIME && id != TR_PROP_DATA;
}

static void put_image(tr_publisher *publisher, tr_entity *entity, uint64_t key, tr_value value, tr_buffer *out)
{
    tr_registered_asset *old = entity->picture;
    entity->picture = value.image && !value.unset
                          ? tr_registered_asset_take(&publisher->registry, TR_ASSET_IMAGE, value.image)
                          : NULL;
    tr_registered_asset_release(&publisher->registry, old);
    if (value.unset)
        tr_put_empty_field(out, key);
    else
        tr_put_bytes_field(out, key, entity->picture ? entity->picture->hash : NULL, value.image ? TR_HASH_SIZE : 0);
}

static bool is_default(struct tr_defaults *defaults, tr_kind kind, const tr_property *property, const char *field,
                       size_t size)
{
    tr_value value = tr_node_get(defaults->world, default_object(defaults, kind), property);
    defaults->field.count = 0;
    tr_put_value_field(&defaults->field, property, &value);
    return defaults->field.count == size && memcmp(defaults->field.items, field, size) == 0;
}

/* The yaw tells that it keeps angles. A copy of a sky changes the others as it takes its -daylength and -wind. */
static bool is_always_sent(tr_property_id id)
{
    return id == TR_PROP_YAW || id == TR_PROP_START_HOUR || id == TR_PROP_WIND_OFFSET;
}

static void put_property(tr_publisher *publisher, tr_entity *entity, const tr_property *property, bool is_first,
                         tr_buffer *out)
{
    tr_value value = tr_node_get(publisher->world, entity->node, property);
    uint64_t key = TR_PROPERTY_KEY(tr_property_id_of(property));
    size_t start = out->count;
    if (is_first && (value.unset || (property->type.kind == TR_TEXT && !value.text.size)))
        return;
    if (tr_withhold_property(publisher, entity->node, tr_property_id_of(property)))
        return;
    if (property->type.kind == TR_IMAGE) {
        put_image(publisher, entity, key, value, out);
    } else if (property->type.kind == TR_NODE) {
        tr_put_count_field(out, key, tr_publisher_id(publisher, value.node));
    } else {
        tr_put_value_field(out, property, &value);
        if (is_first && !is_always_sent(tr_property_id_of(property)) &&
            is_default(publisher->defaults, tr_node_kind(publisher->world, entity->node), property, out->items + start,
                       out->count - start))
            out->count = start;
    }
}

static const uint8_t *hash_of(tr_publisher *publisher, tr_entity *entity, tr_asset_kind kind, void *source)
{
    if (!entity->asset)
        entity->asset = tr_registered_asset_take(&publisher->registry, kind, source);
    return entity->asset->hash;
}

static uint64_t name_rig(tr_publisher *publisher, tr_entity *entity, const tr_rig *rig)
{
    if (entity->rig)
        return entity->rig->id;
    uint64_t hash = tr_hash_number((uintptr_t)rig);
    entity->rig = tr_table_find(&publisher->rig_names, hash);
    if (!entity->rig) {
        entity->rig = TR_NEW(rig_name);
        entity->rig->id = ++publisher->last_rig_id;
        tr_table_add(&publisher->rig_names, &entity->rig->link, hash);
    }
    entity->rig->uses++;
    return entity->rig->id;
}

static void put_rig(tr_publisher *publisher, tr_entity *entity, const tr_rig *rig, uint32_t index, tr_buffer *out)
{
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_RIG)), count;
    tr_put_sized(out, hash_of(publisher, entity, TR_ASSET_MODEL, tr_rig_model(rig)), TR_HASH_SIZE);
    tr_put_count(out, name_rig(publisher, entity, rig));
    tr_put_count(out, index == TR_NONE ? 0 : index + 1);
    const tr_affine *held = tr_node_held_joints(publisher->world, entity->node, &count);
    for (size_t i = 0; i < count; i++) {
        tr_put_vector(out, held[i].x);
        tr_put_vector(out, held[i].y);
        tr_put_vector(out, held[i].z);
        tr_put_vector(out, held[i].origin);
    }
    tr_section_end(out, mark);
}

static void put_construction(tr_publisher *publisher, tr_entity *entity, tr_buffer *out)
{
    const tr_world *world = publisher->world;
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
        put_rig(publisher, entity, rig, index, out);
    } else if (mesh && mesh->unit_shape) {
        const double *size = mesh->primitive.size, numbers[] = {mesh->primitive.shape, size[0], size[1], size[2]};
        tr_put_numbers_field(out, TR_EXTRA_KEY(TR_EXTRA_PRIMITIVE), numbers, TR_COUNT(numbers));
    } else if (mesh) {
        tr_put_bytes_field(out, TR_EXTRA_KEY(TR_EXTRA_MESH),
                           hash_of(publisher, entity, TR_ASSET_GEOMETRY, mesh->geometry), TR_HASH_SIZE);
    } else if (grid) {
        tr_put_bytes_field(out, TR_EXTRA_KEY(TR_EXTRA_MESH), hash_of(publisher, entity, TR_ASSET_GRID, grid),
                           TR_HASH_SIZE);
    } else if (voice) {
        size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_VOICE));
        tr_put_voice(out, hash_of(publisher, entity, TR_ASSET_SOUND, voice->sound), voice);
        tr_section_end(out, mark);
    } else if (sign) {
        tr_put_numbers_field(out, TR_EXTRA_KEY(TR_EXTRA_SIGN), (double[]){sign->made_at, (double)sign->serial}, 2);
    }
}

static void put_place(tr_publisher *publisher, tr_node node, tr_buffer *out)
{
    const char *name = tr_node_name(publisher->world, node);
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_PLACE));
    tr_put_count(out, tr_publisher_id(publisher, tr_node_parent(publisher->world, node)));
    tr_put_byte(out, tr_node_is_in_model(publisher->world, node));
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

static void put_clips(const tr_publisher *publisher, tr_node node, tr_buffer *out)
{
    size_t mark = tr_field_begin(out, TR_EXTRA_KEY(TR_EXTRA_CLIPS)), count;
    const tr_clip_layer *layers = tr_clips_on(publisher->source.clips, node, &count);
    for (size_t i = 0; i < count; i++)
        tr_put_clip_layer(out, &layers[i]);
    tr_section_end(out, mark);
}

/* The extras that a new object has other than as it starts. */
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

static void put_record(tr_publisher *publisher, tr_entity *entity, tr_fields fields, tr_buffer *out)
{
    bool is_first = fields.extras & TR_EXTRA_BIT(TR_EXTRA_KIND);
    unsigned extras = is_first ? extras_in_use(publisher->world, entity) : fields.extras;
    tr_put_count(out, entity->id);
    size_t mark = out->count;
    if (is_first)
        put_construction(publisher, entity, out);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_PLACE))
        put_place(publisher, entity->node, out);
    for (tr_property_id id; (id = tr_mask_pop(&fields.properties)) < TR_PROPERTY_END;)
        if (id && is_sent(publisher->world, entity->node, tr_property_by_id(id)))
            put_property(publisher, entity, tr_property_by_id(id), is_first, out);
    double end = tr_node_end_time(publisher->world, entity->node);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_END))
        tr_put_numbers_field(out, TR_EXTRA_KEY(TR_EXTRA_END), &end, !isinf(end));
    if (extras & TR_EXTRA_BIT(TR_EXTRA_TRAJECTORIES))
        put_trajectories(entity, out);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_CLIPS))
        put_clips(publisher, entity->node, out);
    if (extras & TR_EXTRA_BIT(TR_EXTRA_DRIVEN))
        tr_put_count_field(out, TR_EXTRA_KEY(TR_EXTRA_DRIVEN), entity->driven);
    tr_section_end(out, mark);
}

/* Viewers who keep up are all dirty the same fields, so the tick's last record for the entity is kept. */
void tr_describe(tr_publisher *publisher, tr_entity *entity, tr_fields fields, tr_buffer *out)
{
    if (entity->record_tick != publisher->tick ||
        memcmp(&entity->recorded.properties, &fields.properties, sizeof fields.properties) != 0 ||
        entity->recorded.extras != fields.extras) {
        size_t offset = publisher->shared.count;
        put_record(publisher, entity, fields, &publisher->shared);
        entity->record = (tr_span){(uint32_t)offset, (uint32_t)(publisher->shared.count - offset)};
        entity->recorded = fields;
        entity->record_tick = publisher->tick;
    }
    tr_buffer_append(out, publisher->shared.items + entity->record.offset, entity->record.size);
}

static void put_color(tr_buffer *out, tr_setting_field field, tr_color color)
{
    tr_put_numbers_field(out, TR_EXTRA_KEY(field), (double[]){color.r, color.g, color.b, color.a}, 4);
}

void tr_describe_settings(tr_publisher *publisher, tr_buffer *out)
{
    const tr_world_settings *settings = tr_world_get_settings(publisher->world);
    size_t mark = tr_section_begin(out, TR_SECTION_SETTINGS);
    put_color(out, TR_SET_BACKGROUND, settings->background);
    put_color(out, TR_SET_FADE, settings->fade);
    tr_put_numbers_field(out, TR_EXTRA_KEY(TR_SET_FILL), &settings->fill, 1);
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_CAMERA), tr_publisher_id(publisher, settings->camera));
    tr_put_count_field(out, TR_EXTRA_KEY(TR_SET_CULLING), settings->culling);
    tr_section_end(out, mark);
}
