/* Allocation that ends the process rather than fail. */
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

void tr_panic(const char *file, int line, const char *condition)
{
    fprintf(stderr, "troupe: internal error at %s:%d: expected %s\n", file, line, condition);
    abort();
}

static void *or_exit(void *block)
{
    if (!block) {
        fputs("troupe: out of memory\n", stderr);
        _Exit(1);
    }
    return block;
}

void *tr_alloc(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size ? size : 1));
}

void *tr_copy(const void *bytes, size_t size)
{
    char *copy = or_exit(malloc(size + 1));
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *tr_copy_text(const char *text)
{
    return tr_copy(text, strlen(text));
}

void *tr_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t larger = *capacity + *capacity / 2 + 4;
    *capacity = needed > larger ? needed : larger;
    return or_exit(*capacity <= SIZE_MAX / item_size ? realloc(items, *capacity * item_size) : NULL);
}
