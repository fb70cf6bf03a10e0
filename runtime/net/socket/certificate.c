/* Reads a certificate and its key with OpenSSL, and reads them again when their files change. */
#include "net/socket/certificate.h"

#include "base/file.h"
#include "base/table.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <string.h>

enum { LARGEST_PEM = 1 << 20 };

struct tr_certificate {
    char *path, *key_path;
    SSL_CTX *pair;                  /* makes no connections: it only holds the certificate, its chain and its key */
    uint64_t last_tried, last_seen; /* hashes of both files */
};

/* By content, which also notices a link that points elsewhere, a copy that keeps its date, and mended permissions. */
static uint64_t hash_of_files(const tr_certificate *certificate)
{
    tr_buffer text = {0};
    tr_error ignored; /* reloading meets the same fault, and tells it */
    tr_read_file(certificate->path, LARGEST_PEM, &text, &ignored);
    tr_buffer_append(&text, "", 1);
    tr_read_file(certificate->key_path, LARGEST_PEM, &text, &ignored);
    uint64_t hash = tr_hash_bytes(text.items, text.count);
    free(text.items);
    return hash;
}

/* OpenSSL's own errors do not say what a file lacks. */
static bool check_pem(const char *path, const char *label, const char *what, tr_error *err)
{
    tr_buffer text = {0};
    bool ok = tr_read_file(path, LARGEST_PEM, &text, err);
    if (ok && (!text.count || !strstr(text.items, label)))
        ok = tr_fail(err, TR_FILE, "\"%s\" holds no %s in PEM form", path, what);
    if (ok && (strstr(text.items, "BEGIN ENCRYPTED") || strstr(text.items, ",ENCRYPTED")))
        ok = tr_fail(err, TR_FILE, "\"%s\" needs a password; give a key that has none", path);
    free(text.items);
    return ok;
}

static bool read_pair(tr_certificate *certificate, tr_error *err)
{
    const char *path = certificate->path, *key_path = certificate->key_path;
    certificate->last_tried = certificate->last_seen = hash_of_files(certificate);
    if (!check_pem(path, "CERTIFICATE-----", "certificate", err) ||
        !check_pem(key_path, "PRIVATE KEY-----", "private key", err))
        return false;
    SSL_CTX *pair = SSL_CTX_new(TLS_server_method());
    TR_REQUIRE(pair);
    SSL_CTX_set_default_passwd_cb_userdata(pair, ""); /* so that it never asks at the terminal */
    bool ok = SSL_CTX_use_certificate_chain_file(pair, path) == 1 &&
              SSL_CTX_use_PrivateKey_file(pair, key_path, SSL_FILETYPE_PEM) == 1 &&
              SSL_CTX_check_private_key(pair) == 1;
    ERR_clear_error(); /* what is left in the thread's queue would be blamed on the next connection to be read */
    SSL_CTX_free(ok ? certificate->pair : pair);
    if (ok)
        certificate->pair = pair;
    return ok ||
           tr_fail(err, TR_FILE, "the certificate \"%s\" and the key \"%s\" are damaged, or do not belong together",
                   path, key_path);
}

tr_certificate *tr_certificate_open(const char *path, const char *key_path, tr_error *err)
{
    tr_certificate *certificate = TR_NEW(tr_certificate);
    *certificate = (tr_certificate){tr_copy_text(path), tr_copy_text(key_path)};
    if (read_pair(certificate, err))
        return certificate;
    tr_certificate_free(certificate);
    return NULL;
}

void tr_certificate_free(tr_certificate *certificate)
{
    if (!certificate)
        return;
    SSL_CTX_free(certificate->pair);
    free(certificate->path);
    free(certificate->key_path);
    free(certificate);
}

static int present(SSL *connection, void *context)
{
    SSL_CTX *pair = ((tr_certificate *)context)->pair;
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(pair, &chain);
    return SSL_use_cert_and_key(connection, SSL_CTX_get0_certificate(pair), SSL_CTX_get0_privatekey(pair), chain, true);
}

/* The context itself is given no certificate. It keeps one for each kind of key, and so would go on offering an RSA
 * certificate that an ECDSA one had replaced. */
void tr_certificate_serve(tr_certificate *certificate, SSL_CTX *context)
{
    SSL_CTX_set_cert_cb(context, present, certificate);
}

void tr_certificate_reload(tr_certificate *certificate)
{
    tr_error err;
    if (read_pair(certificate, &err))
        fprintf(stderr, "troupe: the certificate \"%s\" has been read again\n", certificate->path);
    else
        fprintf(stderr, "troupe: the old certificate stays in use: %s\n", err.message);
}

void tr_certificate_poll(tr_certificate *certificate)
{
    uint64_t before = certificate->last_seen;
    certificate->last_seen = hash_of_files(certificate);
    if (certificate->last_seen == before && before != certificate->last_tried)
        tr_certificate_reload(certificate);
}
