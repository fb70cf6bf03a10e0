/* Draws the triangles of a translucent mesh from back to front. */
#pragma once

#include "render/gpu/gl.h"
#include "render/mesh/draw_list.h"

/* Zeroed is ready. */
typedef struct {
    TR_ARRAY(tr_morph_vertex) posed;
    TR_ARRAY(float) distances; /* of the vertices, and then of the triangles */
    TR_ARRAY(uint32_t) starts, indices;
    GLuint buffer;
} tr_face_sorter;

/* Draws one instance of an item that has `sorts_faces`, whose vertex array and program are bound. */
void tr_draw_sorted_faces(tr_face_sorter *sorter, const tr_draw_list *list, const tr_item *item);

void tr_face_sorter_free(tr_face_sorter *sorter);
