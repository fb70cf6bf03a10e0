/* Finds, names and saves accounts, and keeps the host's indexes of them up to date. */
#include "server/accounts/accounts.h"

#include "server/accounts/lookalikes.h"
#include "server/accounts/nickname.h"

#include <inttypes.h>

static const double LINES_A_SECOND = 5, LINES_AT_ONCE = 200;

static char *row_name(const char *name, tr_user_id user)
{
    return user ? tr_format("%s %" PRIu64, name, user) : tr_copy_text(name);
}

const char *tr_host_setting(const tr_host *host, const char *name, tr_user_id user)
{
    char *row = row_name(name, user);
    const char *text = tr_store_get(host->options.store, TR_SETTING, row, &(size_t){0});
    free(row);
    return text ? text : "";
}

void tr_host_set_setting(tr_host *host, const char *name, tr_user_id user, const char *text)
{
    if (strcmp(text, tr_host_setting(host, name, user)) == 0)
        return;
    char *row = row_name(name, user);
    tr_store_put(host->options.store, TR_SETTING, row, text, strlen(text));
    free(row);
}

const tr_account *tr_host_next_account(const tr_host *host, tr_account_walk *walk)
{
    for (const tr_account *account; walk->seen < tr_account_count(host->options.store);)
        if ((account = tr_account_by_id(host->options.store, ++walk->id))) {
            walk->seen++;
            return account;
        }
    return NULL;
}

void tr_host_index_accounts(tr_host *host)
{
    host->lookalikes = tr_lookalikes_create();
    tr_account_walk walk = {0};
    for (const tr_account *account; (account = tr_host_next_account(host, &walk));) {
        tr_lookalikes_add(host->lookalikes, account->name, account->id);
        if (account->muted || account->banned)
            TR_PUSH(host->sanctioned, account->id);
    }
}

void tr_host_free_account_index(tr_host *host)
{
    tr_lookalikes_destroy(host->lookalikes);
    free(host->sanctioned.items);
}

const tr_account *tr_host_account(const tr_host *host, tr_user_id id)
{
    return id == TR_LOCAL_USER ? &host->local_account : tr_account_by_id(host->options.store, id);
}

const tr_account *tr_host_account_named(const tr_host *host, const char *name)
{
    char *key = tr_nickname_key(name), *local_key = tr_nickname_key(host->local_account.name);
    const tr_account *account = host->options.alone && strcmp(key, local_key) == 0
                                    ? &host->local_account
                                    : tr_account_by_name_key(host->options.store, key);
    free(key);
    free(local_key);
    /* A moderator cannot type a letter that only looks like one of theirs. */
    tr_user_id alike = account || !host->lookalikes ? 0 : tr_lookalikes_find(host->lookalikes, name, 0);
    return alike && !tr_lookalikes_find(host->lookalikes, name, alike) ? tr_host_account(host, alike) : account;
}

/* Keeps the host's list of muted and banned users up to date. */
static void note_sanctions(tr_host *host, const tr_account *account)
{
    size_t kept = 0;
    TR_EACH (id, host->sanctioned)
        if (*id != account->id)
            host->sanctioned.items[kept++] = *id;
    host->sanctioned.count = kept;
    if (account->muted || account->banned)
        TR_PUSH(host->sanctioned, account->id);
}

void tr_host_save_account(tr_host *host, const tr_account *account)
{
    if (account->id == TR_LOCAL_USER) {
        tr_replace_text(&host->local_account.name, account->name);
        tr_replace_text(&host->local_account.roles, account->roles);
        host->local_account.look = account->look;
    } else {
        const char *old_name = tr_host_account(host, account->id)->name;
        if (strcmp(old_name, account->name) != 0) {
            tr_lookalikes_remove(host->lookalikes, old_name, account->id);
            tr_lookalikes_add(host->lookalikes, account->name, account->id);
        }
        account = tr_account_save(host->options.store, account);
        note_sanctions(host, account);
    }
    tr_peer *peer = tr_host_peer(host, account->id);
    if (!peer)
        return;
    account = peer->account;
    peer->has_changed = true;
    tr_stage_update_user(
        host->stage, peer->user,
        &(tr_user){
            .name = account->name, .roles = (char *)tr_peer_roles(peer), .look = account->look, .away = peer->away});
}

bool tr_host_choose_name(const tr_host *host, const char *wanted, tr_account *account, tr_error *err)
{
    char *name = tr_nickname_tidy(wanted, err);
    if (!name)
        return false;
    for (size_t number = 1;; number++) {
        account->name = number == 1 ? tr_copy_text(name) : tr_format("%s%zu", name, number);
        account->name_key = tr_nickname_key(account->name);
        const tr_account *holder = tr_account_by_name_key(host->options.store, account->name_key);
        if (holder ? holder->id == account->id
                   : !host->lookalikes || !tr_lookalikes_find(host->lookalikes, account->name, account->id))
            break;
        free(account->name);
        free(account->name_key);
        /* Counting through every "Guest" that there has ever been would take ever longer. */
        if (number == 99)
            number += tr_account_count(host->options.store);
    }
    free(name);
    return true;
}

bool tr_peer_rename(tr_peer *peer, const char *wanted, tr_error *err)
{
    tr_account renamed = *peer->account;
    if (!tr_host_choose_name(peer->host, wanted, &renamed, err))
        return false;
    tr_host_save_account(peer->host, &renamed);
    free(renamed.name);
    free(renamed.name_key);
    return true;
}

bool tr_host_allows_line(tr_host *host, tr_user_id user)
{
    return tr_token_bucket_take(&host->lines[user % TR_CHAT_BUCKETS], LINES_A_SECOND, LINES_AT_ONCE, host->now);
}
