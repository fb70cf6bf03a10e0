/* Materials are interned, so equal ones are one object. */
#include "scene/components/material.h"

#include "scene/node.h"
#include "scene/plots/formula.h"
#include "scene/property.h"
#include "scene/record.h"

#include <string.h>

static const tr_color WHITE = {1, 1, 1, 1}, BLACK = {0, 0, 0, 1}, NEAR_BLACK = {0.12, 0.13, 0.16, 1};

static const void *field_in(const tr_material_values *values, const tr_property *property)
{
    return (const char *)values + property->field;
}

static void give(tr_material_values *values, const tr_property *property, const void *value)
{
    memcpy((char *)values + property->field, value, property->field_size);
    values->given |= 1U << property->material_field;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static tr_material *intern(tr_material_library *library, const tr_material_values *values)
{
    uint64_t hash = tr_hash_bytes(values, sizeof *values);
    tr_material *material = tr_table_find(&library->table, hash);
    for (; material; material = tr_table_find_next(&material->link))
        if (same_bytes(&material->values, values, sizeof *values))
            return tr_material_retain(material);

    material = TR_NEW(tr_material);
    *material = (tr_material){.values = *values, .library = library, .references = 1};
    tr_image_retain(values->texture);
    tr_color_to_linear(values->diffuse, material->linear[TR_DIFFUSE]);
    tr_color_to_linear(values->ambient, material->linear[TR_AMBIENT]);
    tr_color_to_linear(values->specular, material->linear[TR_SPECULAR]);
    material->linear[TR_DIFFUSE][3] *= (float)values->opacity;
    material->linear[TR_AMBIENT][3] = (float)values->unlit;
    material->linear[TR_SPECULAR][3] = (float)values->shininess;
    tr_table_add(&library->table, &material->link, hash);
    return material;
}

void tr_material_library_init(tr_material_library *library)
{
    tr_material_values values = {0};
    for (tr_property_id id = 1; id < TR_PROPERTY_END; id++) {
        const tr_property *property = tr_property_by_id(id);
        if (!property->access->inherited)
            continue;
        TR_REQUIRE(property->field_size ==
                   (property->type.kind == TR_FLAG ? sizeof(double) : tr_type_size(&property->type)));
        library->properties[property->material_field] = property;
        tr_value value = property->default_text ? tr_property_default(property) : (tr_value){.color = BLACK};
        give(&values, property, property->type.kind == TR_FLAG ? &(tr_value){.number = value.flag} : &value);
    }
    values.given = 0;
    values.ambient = values.diffuse;
    library->plain = intern(library, &values);

    values.diffuse = values.specular = WHITE;
    values.ambient = BLACK;
    values.for_light = true;
    library->plain_light = intern(library, &values);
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
        tr_image_release(material->values.texture);
        free(material);
    }
}

/* Until they are given colours of their own, an object's shade and a light's highlights follow its colour. */
static void follow_color(tr_material_values *values)
{
    if (!tr_material_gives(values, TR_AMBIENT) && !values->for_light)
        values->ambient = values->diffuse;
    if (!tr_material_gives(values, TR_SPECULAR) && values->for_light)
        values->specular = values->diffuse;
}

tr_material *tr_material_merge(tr_material *inherited, tr_material *own)
{
    uint32_t wanted = inherited ? inherited->values.given & ~(own ? own->values.given : 0) : 0;
    if (!wanted)
        return tr_material_retain(own);
    if (!own && !inherited->values.for_light)
        return tr_material_retain(inherited);
    tr_material_library *library = inherited->library;
    tr_material_values values = (own ? own : library->plain)->values;
    for (tr_material_field field = 0; field < TR_MATERIAL_FIELD_COUNT; field++)
        if (wanted >> field & 1)
            give(&values, library->properties[field], field_in(&inherited->values, library->properties[field]));
    follow_color(&values);
    return intern(library, &values);
}

static const tr_material *plain_for(const tr_world *world, const tr_record *record)
{
    return tr_record_kind(record) == TR_LIGHT ? world->derived->materials.plain_light : world->derived->materials.plain;
}

const tr_material *tr_node_material(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    const tr_material *material = record->parent ? tr_derived_inheritance(world, node)->material : record->material;
    return material ? material : plain_for(world, record);
}

void tr_node_set_material_field(tr_world *world, tr_node node, tr_material_field field, const void *value)
{
    tr_record *record = tr_record_of(world, node);
    const tr_material_values *plain = &plain_for(world, record)->values;
    tr_material_values values = record->material ? record->material->values : *plain;
    const tr_property *property = world->derived->materials.properties[field];
    give(&values, property, value ? value : field_in(plain, property));
    if (!value)
        values.given &= ~(1U << field);
    follow_color(&values);

    tr_material *old = record->material;
    record->material = values.given ? intern(&world->derived->materials, &values) : NULL;
    tr_material_release(old);
    /* A picture takes its shape from its texture, and a line's digest covers its colour. */
    if (record->parent || record->first_child || (tr_record_kind(record) & (TR_PICTURE_SIGN | TR_LINE)))
        tr_derived_invalidate(world, node);
    tr_journal_note(world, node, TR_CHANGED(tr_property_id_of(property)));
}

void tr_node_get_material_field(const tr_world *world, tr_node node, tr_material_field field, void *value)
{
    const tr_material_values *values = &tr_node_material(world, node)->values;
    const tr_property *property = world->derived->materials.properties[field];
    const void *found = field_in(values, property);
    tr_kind kind = tr_node_kind(world, node);
    if (field == TR_DIFFUSE && (kind & TR_ANY_SIGN) && !tr_material_gives(values, field))
        found = kind == TR_FORMULA && tr_formula_is_on_light(world, node) ? &NEAR_BLACK : &WHITE;
    double casts = kind == TR_LIGHT && tr_light_casts_shadows(world, node);
    memcpy(value, field == TR_SHADOW && kind == TR_LIGHT ? &casts : found, property->field_size);
}

bool tr_node_sets_material_field(const tr_world *world, tr_node node, tr_material_field field)
{
    const tr_material *own = tr_record_of(world, node)->material;
    return own && tr_material_gives(&own->values, field);
}

bool tr_light_casts_shadows(const tr_world *world, tr_node light)
{
    return tr_node_sets_material_field(world, light, TR_SHADOW)
               ? tr_record_of(world, light)->material->values.shadow > 0
               : tr_node_light(world, light)->type == TR_SUN;
}

bool tr_node_shown(const tr_world *world, tr_node node)
{
    const tr_record *record = tr_record_of(world, node);
    return record->parent ? tr_derived_inheritance(world, node)->shown : !(record->flags & TR_HIDDEN);
}
