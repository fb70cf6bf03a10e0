/* The pages of a sparse array. */
#include "base/sparse.h"

void *tr_sparse_make(tr_sparse *sparse, size_t index)
{
    size_t page = index / TR_SPARSE_PAGE;
    while (sparse->pages.count <= page)
        TR_PUSH(sparse->pages, NULL);
    if (!sparse->pages.items[page])
        sparse->pages.items[page] = tr_alloc(TR_SPARSE_PAGE, sparse->item_size);
    return tr_sparse_at(sparse, index);
}

void tr_sparse_free(tr_sparse *sparse)
{
    TR_EACH (page, sparse->pages)
        free(*page);
    free(sparse->pages.items);
}
