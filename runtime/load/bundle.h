/* A model's original files as one run of bytes. The format is permanent, and docs/loading.md describes it. */
#pragma once

#include "base/blob.h"
#include "base/error.h"
#include "base/table.h"
#include "load/content.h"

/* What became of one name that was asked for. The numbers are permanent. */
typedef enum { TR_BUNDLED_FILE = 1, TR_BUNDLED_REFUSAL = 2, TR_BUNDLED_UNREACHABLE = 3 } tr_bundled_kind;

typedef struct {
    tr_link link;
    tr_bundled_kind kind;
    char *name;
    const char *bytes; /* the file, or else the reason, which is empty if it was simply not there */
    size_t size;
    char *owned; /* `bytes`, unless those are borrowed */
} tr_bundled;

/* Zeroed is empty. The first entry is the main file, and the others are side files. */
typedef struct {
    TR_ARRAY(tr_bundled *) entries;
    tr_table side_files;
} tr_bundle;

void tr_bundle_free(tr_bundle *bundle);

/* Copies it all. */
void tr_bundle_add(tr_bundle *bundle, tr_bundled_kind kind, const char *name, const void *bytes, size_t size);

/* NULL if it has no side file of just that name. */
const tr_bundled *tr_bundle_find(const tr_bundle *bundle, const char *name);

tr_blob *tr_bundle_pack(const tr_bundle *bundle);

/* The entries borrow from the blob. Free the bundle even if this fails. */
bool tr_bundle_unpack(tr_bundle *bundle, const tr_blob *packed, tr_error *err);
