/* A file's bytes, and the digest that stands for them. */
#pragma once

#include "base/memory.h"

#include <sodium.h>

/* BLAKE2b, in hexadecimal. */
enum { TR_DIGEST_LENGTH = 64 };
typedef struct {
    char text[TR_DIGEST_LENGTH + 1];
} tr_digest;

typedef struct {
    tr_digest digest;
    const char *bytes; /* NULL if only the digest was needed, and was known */
    size_t size;
    char *owned;      /* `bytes`, unless those are borrowed */
    bool unreachable; /* when there is no file: the network or the model's server failed, so it may well exist */
} tr_content;

typedef enum { TR_NEED_DIGEST, TR_NEED_BYTES } tr_need;

/* Keeps the digest. */
void tr_content_drop_bytes(tr_content *content);

typedef crypto_generichash_state tr_hasher;

void tr_hasher_begin(tr_hasher *hasher);
void tr_hasher_add(tr_hasher *hasher, const void *bytes, size_t size);
tr_digest tr_hasher_end(tr_hasher *hasher);

tr_digest tr_digest_of(const void *bytes, size_t size);

/* Frees the text. */
tr_digest tr_digest_of_new_text(char *text);

/* False, changing nothing, if the text is NULL or no digest. */
bool tr_parse_digest(const char *text, tr_digest *digest);
