/* Keeps and locks the files that hold a visitor's secrets. */
#include "platform/linux/identity.h"

#include "base/file.h"
#include "platform/linux/home.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* One address may serve many worlds in turn. */
enum { MOST_SECRETS = 30, LONGEST_FILE = 1 << 20 };

/* Frees the text. */
static char *digest_of(char *text)
{
    unsigned char hash[16];
    char hex[2 * sizeof hash + 1];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text, strlen(text), NULL, 0);
    free(text);
    return tr_copy_text(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}

/* Frees `place`. */
static char *file_for(const char *folder, char *place, const char *name, unsigned slot)
{
    char *digest = digest_of(tr_format("%s\n%s\n%u", place, name, slot)), *path = tr_format("%s/%s", folder, digest);
    free(digest);
    free(place);
    return path;
}

/* The scheme and the host, without the port. */
static int machine_length(const char *base_url)
{
    const char *host = strstr(base_url, "://") + 3, *end = host + (*host == '[' ? strcspn(host, "]") : 0);
    return (int)(end + strcspn(end, ":/") - base_url);
}

tr_identity tr_identity_take(const char *base_url, const char *token, const char *name)
{
    tr_identity identity = {.lock = -1};
    tr_error no_home; /* reported when there is a secret to keep */
    char *folder = tr_data_folder("identities", &no_home);
    unsigned slot = 0;
    for (bool in_use = folder != NULL; in_use; slot += in_use) {
        tr_identity_release(&identity);
        identity.by_address = file_for(folder, tr_copy_text(base_url), name, slot);
        char *lock_path = tr_format("%s.lock", identity.by_address);
        identity.lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        in_use = identity.lock >= 0 && flock(identity.lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        free(lock_path);
    }
    free(folder);
    identity.name = tr_copy_text(name);
    identity.slot = slot;
    if (token)
        tr_identity_set_invitation(&identity, base_url, token);
    return identity;
}

void tr_identity_set_invitation(tr_identity *identity, const char *base_url, const char *token)
{
    if (!identity->by_address)
        return;
    char *folder = tr_folder_of(identity->by_address);
    free(identity->by_invitation);
    identity->by_invitation = file_for(folder, tr_format("%.*s %s", machine_length(base_url), base_url, token),
                                       identity->name, identity->slot);
    free(folder);
}

void tr_identity_release(tr_identity *identity)
{
    if (identity->lock >= 0)
        close(identity->lock);
    free(identity->by_address);
    free(identity->by_invitation);
    free(identity->name);
    *identity = (tr_identity){.lock = -1};
}

/* Appends up to so many of the file's lines but `unwanted`, each followed by `separator`. */
static void read_secrets(const char *path, int most, const char *unwanted, char separator, tr_buffer *secrets)
{
    tr_buffer text = {0};
    tr_error none_yet;
    char *rest = NULL;
    if (path && tr_read_file(path, LONGEST_FILE, &text, &none_yet))
        for (char *at = text.items, *secret; most > 0 && (secret = strtok_r(at, " \r\n", &rest)); at = NULL, most--)
            if (strcmp(secret, unwanted) != 0)
                tr_buffer_print(secrets, "%.256s%c", secret, separator);
    free(text.items);
}

char *tr_identity_secrets(const tr_identity *identity)
{
    tr_buffer secrets = {0};
    tr_buffer_append(&secrets, "", 0);
    read_secrets(identity->by_invitation, 1, "", ' ', &secrets);
    read_secrets(identity->by_address, MOST_SECRETS, "", ' ', &secrets);
    return secrets.items;
}

/* Older secrets stay in the file, even past those that are offered: each may be the only key to someone's builds. */
static bool put_first(const char *path, const char *secret, tr_error *err)
{
    tr_buffer text = {0}, first = {0};
    tr_buffer_print(&text, "%s\n", secret);
    read_secrets(path, 1, "", '\n', &first);
    bool ok = first.items && strcmp(first.items, text.items) == 0;
    tr_new_file file;
    if (!ok && tr_new_file_open(&file, path, err)) {
        read_secrets(path, LONGEST_FILE / 512, secret, '\n', &text);
        fchmod(fileno(file.stream), 0600);
        fputs(text.items, file.stream);
        fflush(file.stream);
        fsync(fileno(file.stream));
        ok = tr_new_file_commit(&file, err);
    }
    free(text.items);
    free(first.items);
    return ok;
}

bool tr_identity_keep(const tr_identity *identity, const char *secret, tr_error *err)
{
    if (!identity->by_address)
        return tr_fail(err, TR_FILE, "there is no data folder to write in; set HOME or XDG_DATA_HOME");
    return put_first(identity->by_address, secret, err) &&
           (!identity->by_invitation || put_first(identity->by_invitation, secret, err));
}

char *tr_identity_device(const char *base_url)
{
    tr_error ignored;
    char *folder = tr_data_folder("identities", &ignored), *path = folder ? tr_format("%s/device", folder) : NULL;
    tr_buffer own = {0};
    read_secrets(path, 1, "", ' ', &own);
    if (path && !own.count) {
        char *fresh = tr_format("%08x%08x%08x", randombytes_random(), randombytes_random(), randombytes_random());
        put_first(path, fresh, &ignored);
        read_secrets(path, 1, "", ' ', &own);
        free(fresh);
    }
    char *device = own.count ? digest_of(tr_format("%s%.*s", own.items, machine_length(base_url), base_url)) : NULL;
    free(own.items);
    free(path);
    free(folder);
    return device;
}
