/* The cooked format: a model as bytes. It is only ever a cache, so a new version simply replaces the old. */
#pragma once

#include "asset/model.h"
#include "base/error.h"
#include "base/text.h"

/* Raise it when the layout changes, or when the importer would cook some file differently. */
enum { TR_COOKED_VERSION = 2 };
#define TR_COOKED_MARK "TRPC"

void tr_cook(const tr_model *model, tr_buffer *bytes);

/* Trusts nothing: what it returns keeps every promise in model.h and geometry.h, holds only finite numbers, and takes
 * memory in proportion to `size`. NULL on failure. */
tr_model *tr_read_cooked(const void *bytes, size_t size, tr_error *err);
