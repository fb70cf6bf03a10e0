/* An array for data that few indices have: pages are made on first use, and items never move. */
#pragma once

#include "base/memory.h"

enum { TR_SPARSE_PAGE = 32 };

/* Zero it and set `item_size`. */
typedef struct {
    size_t item_size;
    TR_ARRAY(char *) pages;
} tr_sparse;

/* An item is zeroed the first time, and afterwards holds whatever was left in it. */
void *tr_sparse_make(tr_sparse *sparse, size_t index) __attribute__((returns_nonnull));
void tr_sparse_free(tr_sparse *sparse);

/* For an item that has been made. */
static inline void *tr_sparse_at(const tr_sparse *sparse, size_t index)
{
    return sparse->pages.items[index / TR_SPARSE_PAGE] + index % TR_SPARSE_PAGE * sparse->item_size;
}

/* NULL if no item near it has been made. */
static inline void *tr_sparse_find(const tr_sparse *sparse, size_t index)
{
    size_t page = index / TR_SPARSE_PAGE;
    return page < sparse->pages.count && sparse->pages.items[page] ? tr_sparse_at(sparse, index) : NULL;
}
