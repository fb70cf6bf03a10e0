/* Uploads joints, or skinned and morphed vertices, once for each frame. */
#include "render/mesh/skinning.h"

#include "render/gpu/geometry.h"
#include "render/gpu/program.h"
#include "scene/node.h"

typedef struct {
    uint64_t drawing;
    GLuint buffer;
    bool on_gpu;
} posed;

void tr_skinning_begin_drawing(tr_skinning *skinning)
{
    while (skinning->buffers.count > skinning->used)
        glDeleteBuffers(1, &skinning->buffers.items[--skinning->buffers.count]);
    skinning->by_slot.item_size = sizeof(posed);
    skinning->used = 0;
    skinning->drawing++;
}

static GLuint next_buffer(tr_skinning *skinning)
{
    if (skinning->used == skinning->buffers.count) {
        GLuint buffer;
        glGenBuffers(1, &buffer);
        TR_PUSH(skinning->buffers, buffer);
    }
    return skinning->buffers.items[skinning->used++];
}

static void upload_joints(const tr_deformation *deformation)
{
    float rows[TR_MOST_GPU_JOINTS][3][4] = {0};
    for (size_t i = 0; i < deformation->joints.count; i++) {
        const tr_affine *joint = &deformation->joints.items[i];
        const tr_vec3 columns[] = {joint->x, joint->y, joint->z, joint->origin};
        for (int k = 0; k < 4; k++) {
            rows[i][0][k] = (float)columns[k].x;
            rows[i][1][k] = (float)columns[k].y;
            rows[i][2][k] = (float)columns[k].z;
        }
    }
    glBufferData(GL_ARRAY_BUFFER, sizeof rows, rows, GL_STREAM_DRAW);
}

/* Any tangents follow the vertices. */
static void upload_vertices(tr_skinning *skinning, const tr_geometry *geometry, const tr_deformation *deformation)
{
    GLsizeiptr size = (GLsizeiptr)(geometry->vertices.count * sizeof(tr_morph_vertex));
    GLsizeiptr tangents_size = (GLsizeiptr)(geometry->tangents.count * sizeof(tr_tangent));
    TR_RESERVE(skinning->vertices, geometry->vertices.count);
    tr_deform(geometry, deformation, skinning->vertices.items);
    glBufferData(GL_ARRAY_BUFFER, size + tangents_size, tangents_size ? NULL : skinning->vertices.items,
                 GL_STREAM_DRAW);
    if (!tangents_size)
        return;
    TR_RESERVE(skinning->tangents, geometry->tangents.count);
    tr_deform_tangents(geometry, deformation, skinning->tangents.items);
    glBufferSubData(GL_ARRAY_BUFFER, 0, size, skinning->vertices.items);
    glBufferSubData(GL_ARRAY_BUFFER, size, tangents_size, skinning->tangents.items);
}

void tr_skinning_bind(tr_skinning *skinning, const tr_world *world, tr_node drawable, bool on_gpu)
{
    const tr_geometry *geometry = tr_node_mesh(world, drawable)->geometry;
    posed *known = tr_sparse_make(&skinning->by_slot, tr_node_slot(drawable));
    bool is_stale = known->drawing != skinning->drawing || known->on_gpu != on_gpu;
    if (is_stale)
        *known = (posed){skinning->drawing, next_buffer(skinning), on_gpu};
    glBindBuffer(GL_ARRAY_BUFFER, known->buffer);
    if (on_gpu) {
        if (is_stale)
            upload_joints(tr_drawable_deformation(world, drawable));
        glBindBufferBase(GL_UNIFORM_BUFFER, TR_JOINTS_BLOCK, known->buffer);
        return;
    }
    if (is_stale)
        upload_vertices(skinning, geometry, tr_drawable_deformation(world, drawable));
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_morph_vertex), offsetof(tr_morph_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, sizeof(tr_morph_vertex), offsetof(tr_morph_vertex, normal));
    if (geometry->tangents.count)
        tr_gpu_attribute(TR_IN_TANGENT, 4, GL_FLOAT, sizeof(tr_tangent),
                         geometry->vertices.count * sizeof(tr_morph_vertex));
}

void tr_skinning_free(tr_skinning *skinning)
{
    glDeleteBuffers((GLsizei)skinning->buffers.count, skinning->buffers.items);
    free(skinning->buffers.items);
    free(skinning->vertices.items);
    free(skinning->tangents.items);
    tr_sparse_free(&skinning->by_slot);
}
