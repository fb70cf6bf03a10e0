/* Uploads skinned and morphed vertices, once for each frame. */
#include "render/mesh/skinning.h"

#include "render/gpu/geometry.h"
#include "render/gpu/program.h"
#include "scene/node.h"

typedef struct {
    uint64_t drawing;
    GLuint buffer;
} posed;

void tr_skinning_begin_drawing(tr_skinning *skinning)
{
    while (skinning->buffers.count > skinning->used)
        glDeleteBuffers(1, &skinning->buffers.items[--skinning->buffers.count]);
    skinning->by_slot.item_size = sizeof(posed);
    skinning->used = 0;
    skinning->drawing++;
}

static GLuint upload(tr_skinning *skinning, const tr_world *world, tr_node drawable)
{
    if (skinning->used == skinning->buffers.count) {
        GLuint buffer;
        glGenBuffers(1, &buffer);
        TR_PUSH(skinning->buffers, buffer);
    }
    const tr_geometry *geometry = tr_node_mesh(world, drawable)->geometry;
    TR_RESERVE(skinning->vertices, geometry->vertices.count);
    tr_deform(geometry, tr_drawable_deformation(world, drawable), skinning->vertices.items);
    glBindBuffer(GL_ARRAY_BUFFER, skinning->buffers.items[skinning->used]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(geometry->vertices.count * sizeof(tr_morph_vertex)),
                 skinning->vertices.items, GL_STREAM_DRAW);
    return skinning->buffers.items[skinning->used++];
}

void tr_skinning_bind(tr_skinning *skinning, const tr_world *world, tr_node drawable)
{
    posed *known = tr_sparse_make(&skinning->by_slot, tr_node_slot(drawable));
    if (known->drawing != skinning->drawing)
        *known = (posed){skinning->drawing, upload(skinning, world, drawable)};
    glBindBuffer(GL_ARRAY_BUFFER, known->buffer);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_morph_vertex), offsetof(tr_morph_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, sizeof(tr_morph_vertex), offsetof(tr_morph_vertex, normal));
}

void tr_skinning_free(tr_skinning *skinning)
{
    glDeleteBuffers((GLsizei)skinning->buffers.count, skinning->buffers.items);
    free(skinning->buffers.items);
    free(skinning->vertices.items);
    tr_sparse_free(&skinning->by_slot);
}
