/* Linear blend skinning and morph targets, on the CPU. */
#include "asset/deform.h"

#include <string.h>

static tr_box widened(tr_box box, tr_box reach)
{
    return (tr_box){tr_add(box.min, reach.min), tr_add(box.max, reach.max)};
}

tr_box tr_deformed_bounds(const tr_geometry *geometry, const tr_deformation *deformation)
{
    tr_box reach = {TR_ZERO, TR_ZERO};
    for (size_t i = 0; i < geometry->morphs.count; i++) {
        tr_box shifts = geometry->morphs.items[i].bounds;
        double weight = deformation->weights[i];
        reach = widened(
            reach, tr_box_around(tr_scale(tr_box_centre(shifts), weight), tr_scale(tr_box_half(shifts), fabs(weight))));
    }
    /* A blend of several joints' results lies between them. */
    tr_box bounds = widened(geometry->joints.count ? geometry->unskinned_bounds : geometry->bounds, reach);
    for (size_t i = 0; i < geometry->joints.count; i++)
        if (!tr_box_is_empty(geometry->joints.items[i].bounds))
            bounds = tr_box_join(bounds, tr_box_transformed(widened(geometry->joints.items[i].bounds, reach),
                                                            &deformation->joints.items[i]));
    return bounds;
}

static void add_morph(const tr_morph *morph, float weight, tr_morph_vertex *vertices)
{
    for (size_t i = 0; i < morph->shifts.count; i++)
        for (int k = 0; k < 3; k++) {
            vertices[i].position[k] += weight * morph->shifts.items[i].position[k];
            vertices[i].normal[k] += weight * morph->shifts.items[i].normal[k];
        }
}

static void skin(const tr_influence *influence, const tr_affine *joints, tr_morph_vertex *vertex)
{
    tr_vec3 position = tr_from_floats(vertex->position), normal = tr_from_floats(vertex->normal);
    tr_vec3 moved = TR_ZERO, turned = TR_ZERO;
    double rest = 1;
    for (int i = 0; i < 4; i++) {
        double weight = influence->weights[i];
        if (weight == 0)
            continue;
        moved = tr_add_scaled(moved, tr_affine_point(&joints[influence->joints[i]], position), weight);
        turned = tr_add_scaled(turned, tr_affine_vector(&joints[influence->joints[i]], normal), weight);
        rest -= weight;
    }
    rest = rest > 1e-3 ? rest : 0;
    tr_to_floats(tr_add_scaled(moved, position, rest), vertex->position);
    tr_to_floats(tr_add_scaled(turned, normal, rest), vertex->normal);
}

void tr_deform(const tr_geometry *geometry, const tr_deformation *deformation, tr_morph_vertex *vertices)
{
    for (size_t i = 0; i < geometry->vertices.count; i++) {
        memcpy(vertices[i].position, geometry->vertices.items[i].position, sizeof vertices[i].position);
        memcpy(vertices[i].normal, geometry->vertices.items[i].normal, sizeof vertices[i].normal);
    }
    for (size_t i = 0; i < geometry->morphs.count; i++)
        if (deformation->weights[i] != 0)
            add_morph(&geometry->morphs.items[i], (float)deformation->weights[i], vertices);
    for (size_t i = 0; i < geometry->influences.count; i++)
        skin(&geometry->influences.items[i], deformation->joints.items, &vertices[i]);
}

void tr_deform_tangents(const tr_geometry *geometry, const tr_deformation *deformation, tr_tangent *tangents)
{
    for (size_t i = 0; i < geometry->tangents.count; i++)
        tangents[i] = geometry->tangents.items[i];
    for (size_t m = 0; m < geometry->morphs.count; m++) {
        const tr_morph *morph = &geometry->morphs.items[m];
        for (size_t i = 0; deformation->weights[m] != 0 && i < morph->tangent_shifts.count; i++)
            for (int k = 0; k < 3; k++)
                tangents[i].direction[k] +=
                    (float)deformation->weights[m] * morph->tangent_shifts.items[i].direction[k];
    }
    for (size_t i = 0; geometry->influences.count && i < geometry->tangents.count; i++) {
        tr_morph_vertex vertex = {0};
        memcpy(vertex.normal, tangents[i].direction, sizeof vertex.normal);
        skin(&geometry->influences.items[i], deformation->joints.items, &vertex);
        memcpy(tangents[i].direction, vertex.normal, sizeof vertex.normal);
    }
}
