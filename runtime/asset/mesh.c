/* Interns meshes, so that equal primitives share one. */
#include "asset/mesh.h"

static uint64_t hash_of(const tr_primitive *primitive)
{
    return tr_hash_bytes(primitive->size, sizeof primitive->size) + primitive->shape;
}

static tr_mesh *find(const tr_table *table, const tr_primitive *wanted)
{
    for (tr_mesh *mesh = tr_table_find(table, hash_of(wanted)); mesh; mesh = tr_table_find_next(&mesh->link)) {
        const tr_primitive *found = &mesh->primitive;
        if (found->shape == wanted->shape && found->size[0] == wanted->size[0] && found->size[1] == wanted->size[1] &&
            found->size[2] == wanted->size[2])
            return tr_mesh_retain(mesh);
    }
    return NULL;
}

static tr_mesh *wrap(tr_mesh_library *library, tr_geometry *geometry, tr_vec3 stretch)
{
    tr_mesh *mesh = TR_NEW(tr_mesh);
    *mesh = (tr_mesh){.geometry = geometry,
                      .stretch = stretch,
                      .bounds = {tr_mul(geometry->bounds.min, stretch), tr_mul(geometry->bounds.max, stretch)},
                      .library = library,
                      .references = 1};
    for (tr_geometry *level = geometry; level && !level->serial; level = level->coarser)
        level->serial = ++library->last_serial;
    return mesh;
}

static tr_mesh *unit_shape(tr_mesh_library *library, const tr_primitive *unit)
{
    tr_mesh *mesh = find(&library->unit_shapes, unit);
    if (!mesh) {
        mesh = wrap(library, tr_primitive_build(unit), TR_ONES);
        mesh->primitive = *unit;
        mesh->is_unit_shape = true;
        tr_table_add(&library->unit_shapes, &mesh->link, hash_of(unit));
    }
    return mesh;
}

tr_mesh *tr_mesh_from_primitive(tr_mesh_library *library, const tr_primitive *primitive)
{
    tr_mesh *mesh = find(&library->primitives, primitive);
    if (mesh)
        return mesh;
    tr_vec3 stretch;
    tr_primitive unit = tr_primitive_unit(primitive, &stretch);
    tr_mesh *shape = unit_shape(library, &unit);
    mesh = wrap(library, tr_geometry_retain(shape->geometry), stretch);
    mesh->primitive = *primitive;
    mesh->unit_shape = shape;
    tr_table_add(&library->primitives, &mesh->link, hash_of(primitive));
    library->mesh_count++;
    return mesh;
}

tr_mesh *tr_mesh_from_geometry(tr_mesh_library *library, tr_geometry *geometry)
{
    uint64_t hash = tr_hash_number((uintptr_t)geometry);
    tr_mesh *mesh = tr_mesh_retain(tr_table_find(&library->by_geometry, hash));
    if (mesh) {
        tr_geometry_release(geometry);
        return mesh;
    }
    mesh = wrap(library, geometry, TR_ONES);
    tr_table_add(&library->by_geometry, &mesh->link, hash);
    library->mesh_count++;
    return mesh;
}

tr_mesh *tr_mesh_retain(tr_mesh *mesh)
{
    if (mesh)
        mesh->references++;
    return mesh;
}

void tr_mesh_release(tr_mesh *mesh)
{
    while (mesh && --mesh->references == 0) {
        tr_mesh *shape = mesh->unit_shape;
        tr_mesh_library *library = mesh->library;
        tr_table_remove(mesh->is_unit_shape ? &library->unit_shapes
                        : shape             ? &library->primitives
                                            : &library->by_geometry,
                        &mesh->link);
        library->mesh_count -= !mesh->is_unit_shape;
        tr_geometry_release(mesh->geometry);
        free(mesh);
        mesh = shape;
    }
}

void tr_mesh_library_free(tr_mesh_library *library)
{
    TR_REQUIRE(library->mesh_count == 0);
    tr_table_free(&library->primitives);
    tr_table_free(&library->unit_shapes);
    tr_table_free(&library->by_geometry);
}
