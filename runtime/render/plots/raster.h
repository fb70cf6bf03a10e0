/* A picture with depths that is drawn on the CPU and kept as textures. It is for what would cost too much to send to
 * OpenGL in every frame: software OpenGL takes a microsecond and hundreds of bytes for each dot. */
#pragma once

#include "asset/color.h"
#include "render/gpu/program.h"
#include "render/projection.h"

/* Zeroed is empty. Places on it are pixels of a larger picture, with the distance ahead of the eye as z. */
typedef struct {
    tr_pixel_box box;     /* the part of that picture that it covers */
    uint8_t (*colors)[4]; /* sRGB, multiplied by alpha */
    float *depths;
    int first_changed, last_changed; /* the rows that the textures lack */
    tr_pixel_box uploaded;           /* `box`, when the textures were made */
    GLuint color_texture, depth_texture, vertex_array;
} tr_raster;

void tr_raster_clear(tr_raster *raster, tr_pixel_box box);

/* Antialiased. It goes over what is as far away or further, and under what is nearer. */
void tr_raster_add_dot(tr_raster *raster, tr_vec3 centre, double radius, tr_color color);

/* Opaque, and not antialiased. `colors` are red, green and blue. */
void tr_raster_add_triangle(tr_raster *raster, const tr_vec3 corners[3], const tr_vec3 colors[3]);

/* Brings the textures up to date. Only a raster that is drawn in the world needs its depths. */
void tr_raster_upload(tr_raster *raster, bool with_depths);

/* Keeps only the textures. Nothing more can be added until it is cleared. */
void tr_raster_drop_pixels(tr_raster *raster);

/* Draws it into the world's picture, with the Pass block's matrix. `atmosphere` is TR_ATMOSPHERE or 0. */
void tr_raster_draw(const tr_raster *raster, tr_programs *programs, const tr_projection *projection,
                    unsigned atmosphere, bool writes_depth);

void tr_raster_free(tr_raster *raster);
