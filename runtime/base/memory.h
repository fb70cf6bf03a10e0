/* Allocation and growable arrays. Running out of memory ends the process, as it does inside Tcl. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* For our own mistakes, and kept in release builds. Users' mistakes get a tr_error instead. */
#define TR_REQUIRE(condition) ((condition) ? (void)0 : tr_panic(__FILE__, __LINE__, #condition))
_Noreturn void tr_panic(const char *file, int line, const char *condition);

#define TR_COUNT(array) (sizeof(array) / sizeof *(array))

/* Zeroed, and never NULL. */
void *tr_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
#define TR_NEW(type) ((type *)tr_alloc(1, sizeof(type)))

/* A copy with a NUL after it, so that it also serves for text. */
void *tr_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *tr_copy_text(const char *text) __attribute__((returns_nonnull));

/* A zeroed array is empty and ready. Growing moves the items; free `items` when done. */
#define TR_ARRAY(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

void *tr_grow(void *items, size_t *capacity, size_t needed, size_t item_size) __attribute__((returns_nonnull));

#define TR_RESERVE(array, needed)                                                                             \
    ((needed) > (array).capacity || !(array).items                                                            \
         ? (void)((array).items = tr_grow((array).items, &(array).capacity, (needed), sizeof *(array).items)) \
         : (void)0)
#define TR_PUSH(array, ...) (TR_RESERVE(array, (array).count + 1), (void)((array).items[(array).count++] = __VA_ARGS__))

/* The array must not grow inside the loop. */
#define TR_EACH(item, array) \
    for (__typeof__(*(array).items) *(item) = (array).items; (item) && (item) < (array).items + (array).count; (item)++)
