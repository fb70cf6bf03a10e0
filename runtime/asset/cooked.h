/* The cooked format: a model as bytes, in the cache, on the way to a visitor, and in an exported film. */
#pragma once

#include "asset/model.h"
#include "base/error.h"
#include "base/text.h"

/* Part of the cache's key. Raise it whenever the importer would cook some file differently. */
enum { TR_COOKED_VERSION = 6 };

/* Written in the bytes. Exported films hold cooked models, so every layout that was released must stay readable. */
enum { TR_BASIC_LAYOUT = 2, TR_COOKED_LAYOUT = 3 };

/* What the basic layout holds of a material. */
enum { TR_BASIC_MAP_COUNT = TR_METAL_MAP + 1, TR_BASIC_VALUES_SIZE = offsetof(tr_model_material_values, normal_scale) };

#define TR_COOKED_MARK "TRPC"
#define TR_OUTLINE_MARK "TRPO"
#define TR_RADIANCE_MARK "TRPH"
#define TR_FILE_MARK "TRPF"

void tr_cook(const tr_model *model, tr_buffer *bytes);

/* As tr_cook does a model that holds it. */
void tr_cook_outline(const tr_outline *outline, tr_buffer *bytes);

/* Trusts nothing: what it returns keeps every promise in model.h and geometry.h, holds only finite numbers, and takes
 * memory in proportion to `size`. NULL on failure. */
tr_model *tr_read_cooked(const void *bytes, size_t size, tr_error *err);
