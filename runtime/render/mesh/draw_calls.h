/* Turns a draw list into as few OpenGL draws as it can. */
#pragma once

#include "render/gpu/program.h"
#include "render/lighting.h"
#include "render/mesh/batching.h"
#include "render/mesh/face_order.h"
#include "render/mesh/material.h"
#include "render/mesh/skinning.h"

typedef struct {
    float rows[3][4];
    float colors[TR_PHYSICAL_ROWS][4];
} tr_instance;

/* Zeroed is ready. */
typedef struct {
    tr_programs programs;
    tr_gpu_cache cache;
    tr_texture_cache textures;
    tr_batcher batcher;
    tr_skinning skinning;
    tr_face_sorter face_sorter;
    TR_ARRAY(tr_instance) instances;
    size_t items_drawn, instances_drawn; /* of the loaded list */
    float sharpness;                     /* how many pixels are drawn along one of the picture's */
    bool glass_writes_depth;             /* the owner's to set, before it draws transmissive items */
    GLuint instance_buffer, blocks[TR_BLOCK_COUNT];
} tr_draw_context;

/* Before each drawing: lets go of what the world has let go of. */
void tr_draw_context_begin(tr_draw_context *context, double sharpness);

void tr_draw_context_set_block(tr_draw_context *context, GLuint binding, const void *bytes, size_t size);

/* Draws into the bound framebuffer and returns the number of draws. For `viewer`, see tr_batcher_draw. */
size_t tr_draw_context_draw(tr_draw_context *context, const tr_draw_list *list, unsigned features,
                            const float viewer[4]);

/* Draws a list in stages, so that other things can be drawn between. Load it once; each tr_draw_context_draw_until then
 * goes on from where the last stopped, up to item `end`. */
void tr_draw_context_load(tr_draw_context *context, const tr_draw_list *list);
size_t tr_draw_context_draw_until(tr_draw_context *context, const tr_draw_list *list, size_t end, unsigned features,
                                  const float viewer[4]);

/* Writes only the depths of the transmissive items from `first` to the last that was drawn. */
size_t tr_draw_context_draw_glass_depths(tr_draw_context *context, const tr_draw_list *list, size_t first);

void tr_draw_context_free(tr_draw_context *context);
