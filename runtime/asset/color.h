/* Colours as users write them: sRGB, with straight alpha, each part from 0 to 1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double r, g, b, a;
} tr_color;

/* A CSS name in any case, #rgb, #rgba, #rrggbb or #rrggbbaa. */
bool tr_color_parse(const char *text, tr_color *color);

/* The CSS name that a misspelt one most likely meant, or NULL. */
const char *tr_color_nearest_name(const char *text);

/* To linear light, for shading. Alpha stays as it is. */
void tr_color_to_linear(tr_color color, float linear[4]);
void tr_color_to_bytes(tr_color color, uint8_t bytes[4]);
