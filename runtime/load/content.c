/* BLAKE2b digests, through libsodium. */
#include "load/content.h"

#include <string.h>

void tr_content_drop_bytes(tr_content *content)
{
    free(content->owned);
    *content = (tr_content){.digest = content->digest};
}

void tr_hasher_begin(tr_hasher *hasher)
{
    TR_REQUIRE(sodium_init() >= 0); /* picks the fastest code for this processor, once */
    crypto_generichash_init(hasher, NULL, 0, TR_DIGEST_LENGTH / 2);
}

void tr_hasher_add(tr_hasher *hasher, const void *bytes, size_t size)
{
    crypto_generichash_update(hasher, bytes, size);
}

tr_digest tr_hasher_end(tr_hasher *hasher)
{
    unsigned char hash[TR_DIGEST_LENGTH / 2];
    crypto_generichash_final(hasher, hash, sizeof hash);
    tr_digest digest;
    sodium_bin2hex(digest.text, sizeof digest.text, hash, sizeof hash);
    return digest;
}

tr_digest tr_digest_of(const void *bytes, size_t size)
{
    tr_hasher hasher;
    tr_hasher_begin(&hasher);
    tr_hasher_add(&hasher, bytes, size);
    return tr_hasher_end(&hasher);
}

tr_digest tr_digest_of_new_text(char *text)
{
    tr_digest digest = tr_digest_of(text, strlen(text));
    free(text);
    return digest;
}

bool tr_parse_digest(const char *text, tr_digest *digest)
{
    if (!text || strlen(text) != TR_DIGEST_LENGTH)
        return false;
    memcpy(digest->text, text, sizeof digest->text);
    return true;
}
