#include "render/mesh/skinning.h"

#include "render/gpu/geometry.h"
#include "render/gpu/program.h"
#include "scene/node.h"

typedef struct {
    uint64_t drawing;
    GLuint buffer;
} posed;

void tr_poser_begin_drawing(tr_poser *poser)
{
    while (poser->buffers.count > poser->used)
        glDeleteBuffers(1, &poser->buffers.items[--poser->buffers.count]);
    poser->by_slot.item_size = sizeof(posed);
    poser->used = 0;
    poser->drawing++;
}

static GLuint upload(tr_poser *poser, const tr_world *world, tr_node piece)
{
    if (poser->used == poser->buffers.count) {
        GLuint buffer;
        glGenBuffers(1, &buffer);
        TR_PUSH(poser->buffers, buffer);
    }
    const tr_geometry *geometry = tr_node_mesh(world, piece)->geometry;
    TR_RESERVE(poser->vertices, geometry->vertices.count);
    tr_deform(geometry, tr_drawable_deformation(world, piece), poser->vertices.items);
    glBindBuffer(GL_ARRAY_BUFFER, poser->buffers.items[poser->used]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(geometry->vertices.count * sizeof(tr_morph_vertex)),
                 poser->vertices.items, GL_STREAM_DRAW);
    return poser->buffers.items[poser->used++];
}

void tr_poser_bind(tr_poser *poser, const tr_world *world, tr_node piece)
{
    posed *known = tr_sparse_make(&poser->by_slot, tr_node_slot(piece));
    if (known->drawing != poser->drawing)
        *known = (posed){poser->drawing, upload(poser, world, piece)};
    glBindBuffer(GL_ARRAY_BUFFER, known->buffer);
    tr_gpu_attribute(TR_IN_POSITION, 3, GL_FLOAT, sizeof(tr_morph_vertex), offsetof(tr_morph_vertex, position));
    tr_gpu_attribute(TR_IN_NORMAL, 3, GL_FLOAT, sizeof(tr_morph_vertex), offsetof(tr_morph_vertex, normal));
}

void tr_poser_free(tr_poser *poser)
{
    glDeleteBuffers((GLsizei)poser->buffers.count, poser->buffers.items);
    free(poser->buffers.items);
    free(poser->vertices.items);
    tr_sparse_free(&poser->by_slot);
}
