/* Bytes shared by reference count, between threads too. Filled in once, and then never changed. */
#pragma once

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

typedef struct {
    atomic_size_t references;
    size_t size;
    char bytes[]; /* with a NUL after them */
} tr_blob;

/* A copy, with one reference. With no bytes it is zeroed. */
static inline tr_blob *tr_blob_create(const void *bytes, size_t size)
{
    tr_blob *blob = tr_alloc(1, sizeof(tr_blob) + size + 1);
    atomic_init(&blob->references, 1);
    blob->size = size;
    if (bytes)
        memcpy(blob->bytes, bytes, size);
    return blob;
}

/* Retaining and releasing accept NULL. */
static inline tr_blob *tr_blob_retain(tr_blob *blob)
{
    if (blob)
        atomic_fetch_add(&blob->references, 1);
    return blob;
}

static inline void tr_blob_release(tr_blob *blob)
{
    if (blob && atomic_fetch_sub(&blob->references, 1) == 1)
        free(blob);
}
