/* Adds, copies, changes and removes any component, going by its descriptor and by the properties that are its fields.
 */
#include "scene/component.h"

#include <string.h>

#define DESCRIPTOR_ADDRESS(id, descriptor) [id] = &(descriptor),
static const tr_component *const DESCRIPTORS[TR_COMPONENT_COUNT] = {TR_COMPONENTS(DESCRIPTOR_ADDRESS)};

#define EACH_COMPONENT(id, mask)                                                         \
    for (tr_component_mask left = (mask), id; left && ((id) = __builtin_ctzll(left), 1); \
         left &= left - 1) // NOLINT(bugprone-macro-parentheses)

static void *field_in(void *row, const tr_property *property)
{
    return (char *)row + property->field;
}

/* An empty text is never allocated, so a row of defaults owns nothing. */
static void own_text(tr_text *text)
{
    *text = text->size ? tr_text_copy(*text) : TR_NO_TEXT;
}

static void free_text(tr_text text)
{
    if (text.size)
        tr_text_free(text);
}

static void add_field(tr_component_table *table, const tr_property *property)
{
    TR_REQUIRE(property->field_size == tr_type_size(&property->type) && property->type.kind != TR_IMAGE);
    TR_REQUIRE(property->field + property->field_size <= table->rows.item_size);
    tr_value value = tr_property_default(property);
    TR_REQUIRE(property->type.kind != TR_TEXT || !value.text.size);
    memcpy(field_in(table->defaults, property), &value, property->field_size);
    TR_PUSH(table->fields, property);
    if (property->type.kind == TR_TEXT)
        TR_PUSH(table->text_fields, property);
}

void tr_component_tables_init(tr_world *world)
{
    for (int id = 0; id < TR_COMPONENT_COUNT; id++) {
        const tr_component *component = DESCRIPTORS[id];
        tr_component_table *table = &world->components[id];
        table->rows.item_size = component->size;
        if (component->size)
            table->defaults =
                component->initial ? tr_copy(component->initial, component->size) : tr_alloc(1, component->size);
    }
    for (tr_property_id each = 1; each < TR_PROPERTY_END; each++) {
        const tr_property *property = tr_property_by_id(each);
        EACH_COMPONENT (id, property->components)
            add_field(&world->components[id], property);
    }
}

void tr_component_tables_free(tr_world *world)
{
    for (tr_component_table *table = world->components; table < world->components + TR_COMPONENT_COUNT; table++) {
        tr_sparse_free(&table->rows);
        tr_sparse_set_free(&table->members);
        free(table->defaults);
        free(table->fields.items);
        free(table->text_fields.items);
    }
}

/* Gives the object the component, with a row of these bytes. NULL for a marker. */
static void *attach(tr_world *world, tr_node node, tr_component_id id, const void *bytes)
{
    tr_component_table *table = &world->components[id];
    tr_record_of(world, node)->components |= TR_WITH(id);
    if (DESCRIPTORS[id]->flags & TR_LISTED)
        tr_sparse_set_add(&table->members, node);
    return bytes ? memcpy(tr_sparse_make(&table->rows, tr_node_slot(node)), bytes, table->rows.item_size) : NULL;
}

static void *row_unless_marker(const tr_world *world, tr_node node, tr_component_id id)
{
    return DESCRIPTORS[id]->size ? tr_component_row(world, node, id) : NULL;
}

void *tr_component_add(tr_world *world, tr_node node, tr_component_id id)
{
    void *row = attach(world, node, id, world->components[id].defaults);
    if (DESCRIPTORS[id]->added)
        DESCRIPTORS[id]->added(world, node, row);
    return row;
}

void tr_components_add(tr_world *world, tr_node node, tr_component_mask components)
{
    EACH_COMPONENT (id, components & ~tr_record_of(world, node)->components)
        tr_component_add(world, node, id);
}

void tr_components_remove(tr_world *world, tr_node node, tr_component_mask components)
{
    tr_record *record = tr_record_of(world, node);
    EACH_COMPONENT (id, components & record->components) {
        void *row = row_unless_marker(world, node, id);
        if (DESCRIPTORS[id]->release)
            DESCRIPTORS[id]->release(world, node, row);
        TR_EACH (property, world->components[id].text_fields)
            free_text(*(tr_text *)field_in(row, *property));
        tr_sparse_set_drop(&world->components[id].members, node);
        record->components &= ~TR_WITH(id);
    }
}

void tr_components_copy(tr_world *world, tr_node original, tr_node copy)
{
    EACH_COMPONENT (id, tr_record_of(world, original)->components) {
        if (DESCRIPTORS[id]->flags & TR_NOT_CLONED)
            continue;
        void *row = attach(world, copy, id, row_unless_marker(world, original, id));
        TR_EACH (property, world->components[id].text_fields)
            own_text(field_in(row, *property));
        if (DESCRIPTORS[id]->copy)
            DESCRIPTORS[id]->copy(world, copy, row);
        tr_component_changed(world, copy, id);
    }
}

/* Numbers are compared as numbers, so that -0 is 0. */
static bool same_field(const tr_property *property, const void *a, const void *b)
{
    if (property->type.kind == TR_TEXT)
        return !((const tr_text *)a)->size && !((const tr_text *)b)->size; /* the default is always empty */
    if (property->type.kind == TR_FLAG || property->type.kind == TR_CHOICE)
        return memcmp(a, b, property->field_size) == 0;
    for (size_t i = 0; i < property->field_size / sizeof(double); i++)
        if (((const double *)a)[i] != ((const double *)b)[i])
            return false;
    return true;
}

static bool is_at_default(const tr_component_table *table, void *row)
{
    TR_EACH (property, table->fields)
        if (!same_field(*property, field_in(row, *property), field_in(table->defaults, *property)))
            return false;
    return true;
}

void tr_component_changed(tr_world *world, tr_node node, tr_component_id id)
{
    void *row = row_unless_marker(world, node, id);
    if (DESCRIPTORS[id]->changed)
        DESCRIPTORS[id]->changed(world, node, row);
    if ((DESCRIPTORS[id]->flags & TR_DROPPED_AT_DEFAULT) && is_at_default(&world->components[id], row))
        tr_components_remove(world, node, TR_WITH(id));
}

/* A property that serves several kinds, as -range does lights and sounds, is in whichever component the object has. */
static tr_component_id component_for(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_component_mask held = property->components & tr_record_of(world, node)->components;
    return __builtin_ctzll(held ? held : property->components);
}

tr_value tr_component_get_field(const tr_world *world, tr_node node, const tr_property *property)
{
    const char *row = tr_component_read(world, node, component_for(world, node, property));
    tr_value value = {0};
    memcpy(&value, row + property->field, property->field_size);
    return value;
}

void tr_component_set_field(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_component_id id = component_for(world, node, property);
    void *field = field_in(tr_component_edit(world, node, id), property);
    tr_value kept = *value;
    if (property->type.kind == TR_TEXT) {
        own_text(&kept.text); /* first, because the value may be borrowed from this very field */
        free_text(*(tr_text *)field);
    }
    memcpy(field, &kept, property->field_size);
    tr_component_changed(world, node, id);
}

void tr_component_set_member(tr_world *world, tr_node node, tr_component_id id, bool is_member)
{
    if (is_member)
        tr_sparse_set_add(&world->components[id].members, node);
    else
        tr_sparse_set_drop(&world->components[id].members, node);
}
