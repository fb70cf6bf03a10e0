#include "scene/components/material.h"

#include "scene/property.h"
#include "scene/record.h"

#include <string.h>

static const tr_look PLAIN = {{0.8, 0.8, 0.8, 1}, {0.8, 0.8, 0.8, 1}, {0.3, 0.3, 0.3, 1}, 32, 1, 0, {1, 1}, 5};
static const tr_look PLAIN_LIGHT = {{1, 1, 1, 1}, {0, 0, 0, 1}, {1, 1, 1, 1}, 32, 1, 0, {1, 1}, 5, .for_light = true};

static const struct {
    size_t offset, size;
    tr_property_id property;
} FIELDS[TR_LOOK_FIELD_COUNT] = {
    [TR_DIFFUSE] = {offsetof(tr_look, diffuse), sizeof(tr_color), TR_PROP_COLOR},
    [TR_AMBIENT] = {offsetof(tr_look, ambient), sizeof(tr_color), TR_PROP_AMBIENT},
    [TR_SPECULAR] = {offsetof(tr_look, specular), sizeof(tr_color), TR_PROP_SPECULAR},
    [TR_SHININESS] = {offsetof(tr_look, shininess), sizeof(double), TR_PROP_SHININESS},
    [TR_OPACITY] = {offsetof(tr_look, opacity), sizeof(double), TR_PROP_OPACITY},
    [TR_UNLIT] = {offsetof(tr_look, unlit), sizeof(double), TR_PROP_UNLIT},
    [TR_TEXTURE] = {offsetof(tr_look, texture), sizeof(tr_image *), TR_PROP_TEXTURE},
    [TR_TILE] = {offsetof(tr_look, tile), sizeof(double[2]), TR_PROP_TILE},
    [TR_POINT_SIZE] = {offsetof(tr_look, point_size), sizeof(double), TR_PROP_POINT_SIZE},
};

static const void *field_in(const tr_look *look, tr_look_field field)
{
    return (const char *)look + FIELDS[field].offset;
}

static void give(tr_look *look, tr_look_field field, const void *value)
{
    memcpy((char *)look + FIELDS[field].offset, value, FIELDS[field].size);
    look->given |= 1U << field;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static tr_material *intern(tr_material_library *library, const tr_look *look)
{
    uint64_t hash = tr_hash_bytes(look, sizeof *look);
    tr_material *material = tr_table_find(&library->table, hash);
    for (; material; material = tr_table_find_next(&material->link))
        if (same_bytes(&material->look, look, sizeof *look))
            return tr_material_retain(material);

    material = TR_NEW(tr_material);
    *material = (tr_material){.look = *look, .library = library, .references = 1};
    tr_image_retain(look->texture);
    tr_color_to_linear(look->diffuse, material->linear[TR_DIFFUSE]);
    tr_color_to_linear(look->ambient, material->linear[TR_AMBIENT]);
    tr_color_to_linear(look->specular, material->linear[TR_SPECULAR]);
    material->linear[TR_DIFFUSE][3] *= (float)look->opacity;
    material->linear[TR_AMBIENT][3] = (float)look->unlit;
    material->linear[TR_SPECULAR][3] = (float)look->shininess;
    tr_table_add(&library->table, &material->link, hash);
    return material;
}

void tr_material_library_init(tr_material_library *library)
{
    library->plain = intern(library, &PLAIN);
    library->plain_light = intern(library, &PLAIN_LIGHT);
}

void tr_material_library_free(tr_material_library *library)
{
    tr_material_release(library->plain);
    tr_material_release(library->plain_light);
    TR_REQUIRE(library->table.count == 0);
    tr_table_free(&library->table);
}

tr_material *tr_material_retain(tr_material *material)
{
    if (material)
        material->references++;
    return material;
}

void tr_material_release(tr_material *material)
{
    if (material && --material->references == 0) {
        tr_table_remove(&material->library->table, &material->link);
        tr_image_release(material->look.texture);
        free(material);
    }
}

/* Until they are given colours of their own, an object's shade and a light's highlights follow its colour. */
static void follow_color(tr_look *look)
{
    if (!tr_look_gives(look, TR_AMBIENT) && !look->for_light)
        look->ambient = look->diffuse;
    if (!tr_look_gives(look, TR_SPECULAR) && look->for_light)
        look->specular = look->diffuse;
}

tr_material *tr_material_merge(tr_material *inherited, tr_material *own)
{
    uint32_t wanted = inherited ? inherited->look.given & ~(own ? own->look.given : 0) : 0;
    if (!wanted)
        return tr_material_retain(own);
    if (!own && !inherited->look.for_light)
        return tr_material_retain(inherited);
    tr_look look = own ? own->look : PLAIN;
    for (tr_look_field field = 0; field < TR_LOOK_FIELD_COUNT; field++)
        if (wanted >> field & 1)
            give(&look, field, field_in(&inherited->look, field));
    follow_color(&look);
    return intern(inherited->library, &look);
}

static const tr_material *plain_for(const tr_world *world, const tr_record *record)
{
    return record->kind == TR_LIGHT ? world->derived->materials.plain_light : world->derived->materials.plain;
}

const tr_material *tr_node_material(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    const tr_material *material = record->parent ? tr_derived_inheritance(world, node)->material : record->material;
    return material ? material : plain_for(world, record);
}

void tr_node_set_look(tr_world *world, tr_node node, tr_look_field field, const void *value)
{
    tr_record *record = tr_record_of(world, node);
    const tr_look *plain = &plain_for(world, record)->look;
    tr_look look = record->material ? record->material->look : *plain;
    give(&look, field, value ? value : field_in(plain, field));
    if (!value)
        look.given &= ~(1U << field);
    follow_color(&look);

    tr_material *old = record->material;
    record->material = look.given ? intern(&world->derived->materials, &look) : NULL;
    tr_material_release(old);
    /* A picture takes its shape from its texture. */
    if (record->parent || record->first_part || record->kind == TR_PICTURE_SIGN)
        tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_CHANGED(FIELDS[field].property));
}

void tr_node_get_look(const tr_world *world, tr_node node, tr_look_field field, void *value)
{
    const tr_look *look = &tr_node_material(world, node)->look;
    bool starts_white = field == TR_DIFFUSE && (tr_node_kind(world, node) & TR_ANY_SIGN);
    memcpy(value, field_in(starts_white && !tr_look_gives(look, field) ? &PLAIN_LIGHT : look, field),
           FIELDS[field].size);
}

bool tr_node_sets_look(const tr_world *world, tr_node node, tr_look_field field)
{
    const tr_material *own = tr_record_of(world, node)->material;
    return own && tr_look_gives(&own->look, field);
}

bool tr_node_shown(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->parent ? tr_derived_inheritance(world, node)->shown : !(record->flags & TR_HIDDEN);
}
