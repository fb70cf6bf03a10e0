/* Accounts and the greeting. */
#include "server/accounts/admission.h"

#include "character/avatar.h"
#include "server/accounts/credentials.h"
#include "server/accounts/lookalikes.h"
#include "server/accounts/nickname.h"
#include "server/accounts/sanctions.h"
#include "server/accounts/accounts.h"
#include "server/places.h"

enum { MOST_ACCOUNTS = 1000000 };

/* A whole school can arrive at once, but nobody can fill the disk with accounts. */
static const double NEW_ACCOUNTS_A_SECOND = 5, NEW_ACCOUNTS_AT_ONCE = 5000;

const tr_account *tr_host_next_account(const tr_host *host, tr_account_walk *walk)
{
    for (const tr_account *account; walk->seen < tr_account_count(host->options.store);)
        if ((account = tr_account_by_id(host->options.store, ++walk->id))) {
            walk->seen++;
            return account;
        }
    return NULL;
}

void tr_admission_prepare(tr_host *host, bool new_token, bool new_admin_key)
{
    tr_host_provide_keys(host, new_token, new_admin_key);
    host->lookalikes = tr_lookalikes_create();
    tr_account_walk walk = {0};
    for (const tr_account *account; (account = tr_host_next_account(host, &walk));) {
        tr_lookalikes_add(host->lookalikes, account->name, account->id);
        if (account->muted || account->banned)
            TR_PUSH(host->sanctioned, account->id);
    }
}

void tr_admission_free(tr_host *host)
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
        tr_host_note_sanctions(host, account);
    }
    tr_peer *peer = tr_host_peer(host, account->id);
    if (!peer)
        return;
    account = peer->account;
    peer->is_news = true;
    tr_stage_update_user(
        host->stage, peer->user,
        &(tr_user){
            .name = account->name, .roles = (char *)tr_peer_roles(peer), .look = account->look, .away = peer->away});
}

/* Sets the account's name and its key, which the caller frees. A name that looks like another's gets a number. */
static bool choose_name(const tr_host *host, const char *wanted, tr_account *account, tr_error *err)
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
    if (!choose_name(peer->host, wanted, &renamed, err))
        return false;
    tr_host_save_account(peer->host, &renamed);
    free(renamed.name);
    free(renamed.name_key);
    return true;
}

static const tr_account *open_account(tr_peer *peer, const char *name)
{
    tr_host *host = peer->host;
    tr_account account = {.roles = "", .look = 1 + (int)(tr_account_count(host->options.store) % TR_LOOK_COUNT)};
    tr_error err;
    if (!choose_name(host, name ? name : "Guest", &account, &err)) {
        tr_peer_turn_away(peer, false, "%s", err.message);
        return NULL;
    }
    peer->secret = tr_issue_secret(&account);
    const tr_account *stored = tr_account_save(host->options.store, &account);
    tr_lookalikes_add(host->lookalikes, stored->name, stored->id);
    free(account.name);
    free(account.name_key);
    return stored;
}

static bool has_room_for_account(tr_host *host)
{
    return tr_account_count(host->options.store) < MOST_ACCOUNTS &&
           tr_token_bucket_take(&host->new_accounts, NEW_ACCOUNTS_A_SECOND, NEW_ACCOUNTS_AT_ONCE, host->now);
}

static void turn_away_banned(tr_peer *peer, const tr_account *account)
{
    char *text = tr_host_explain_sanction(peer->host, account, true);
    tr_peer_turn_away(peer, false, "%s", text);
    free(text);
}

/* For whoever comes without a valid admin key. False once they have been turned away. */
static bool may_come_in(tr_peer *peer, const tr_json *hello, const tr_recognition *known)
{
    tr_host *host = peer->host;
    const tr_account *account = known->account;
    const char *token = tr_json_text(hello, "token");
    bool is_admin = account && tr_roles_include(account->roles, "admin");
    bool has_a_place = is_admin || (account && tr_host_peer(host, account->id));
    if (!tr_host_accepts_token(host, token))
        tr_peer_turn_away(peer, false, "%s",
                          token ? "this invitation is not valid, or has been replaced; ask for a new one"
                                : "this world needs an invitation: its whole link, with the part after the #");
    else if (tr_json_text(hello, "admin") && (!is_admin || known->is_remembered))
        tr_peer_turn_away(peer, false, TR_SPENT_ADMIN_LINK);
    else if (!account && known->has_spent_link)
        tr_peer_turn_away(peer, false, TR_SPENT_LINK);
    else if (account && account->banned)
        turn_away_banned(peer, account);
    else if (account && known->is_remembered && tr_roles_include(account->roles, "moderator"))
        tr_peer_turn_away(
            peer, false, "that name is %s; if it is yours, come in by %s", is_admin ? "an admin's" : "a moderator's",
            is_admin ? "the admin link or your own /link" : "your own /link, or ask an admin to /recover you");
    else if (!account && *tr_host_setting(host, "closed", 0))
        tr_peer_turn_away(peer, false, "this world is closed to new users; ask a moderator to let you in");
    else if (!has_a_place && host->stage->users.count >= (size_t)host->stage->rules.capacity)
        tr_peer_turn_away(peer, true, "this world is full: it holds %d", host->stage->rules.capacity);
    else if (!account && !has_room_for_account(host))
        tr_peer_turn_away(peer, true, "this world is taking no more newcomers just now");
    return !peer->dropped;
}

static void make_admin(tr_host *host, const tr_account *account)
{
    tr_account promoted = *account;
    promoted.roles = tr_roles_include(account->roles, "admin")
                         ? tr_copy_text(account->roles)
                         : tr_format("admin%s%s", *account->roles ? " " : "", account->roles);
    promoted.banned = promoted.muted = false;
    tr_host_save_account(host, &promoted);
    free(promoted.roles);
}

/* NULL once they have been turned away. */
static const tr_account *account_for(tr_peer *peer, const tr_json *hello)
{
    tr_host *host = peer->host;
    const char *admin_key = tr_json_text(hello, "admin");
    bool has_admin_key = tr_host_is_admin_key(host, admin_key);
    tr_recognition known = tr_host_recognise(host, tr_json_text(hello, "secret"));
    peer->secret = known.secret;
    if (known.account)
        tr_host_note_device(host, known.account, tr_json_text(hello, "device"));
    if (!has_admin_key && !may_come_in(peer, hello, &known))
        return NULL;
    const tr_account *account = known.account ? known.account : open_account(peer, tr_json_text(hello, "name"));
    if (!account)
        return NULL;
    if (!known.account)
        tr_host_note_device(host, account, tr_json_text(hello, "device"));
    if (has_admin_key) {
        tr_host_use_admin_key(host, admin_key);
        make_admin(host, account);
    }
    peer->roles_are_withheld = known.is_remembered && !has_admin_key && *account->roles;
    return account;
}

/* The script sees no departure: to it they were here all along. */
static void take_over(tr_peer *peer, tr_peer *earlier)
{
    tr_host *host = peer->host;
    tr_building_forget(host->building, earlier->user);
    for (tr_key key = 0; tr_key_name(key); key++)
        if (earlier->user->keys_down[key])
            tr_stage_user_key(host->stage, earlier->user, key, false);
    peer->user = earlier->user;
    peer->user->attendant = peer;
    peer->place = earlier->place;
    earlier->place.is_unsaved = false;
    peer->question = earlier->question;
    tr_replace_text(&peer->question_text, earlier->question_text);
    earlier->user = NULL;
    tr_peer_turn_away(earlier, false, "you have joined this world from somewhere else");
    tr_peer_start_afresh(peer);
    tr_host_save_account(host, peer->account);
}

static void tell_of_standing(tr_peer *peer)
{
    if (peer->account->muted)
        tr_peer_tell_of_mute(peer);
    if (peer->roles_are_withheld)
        tr_peer_notice(peer,
                       "Anyone at this computer could give your name, so you are here without your roles (%s). Come in "
                       "by your own /link, or ask an admin to give them again.",
                       peer->account->roles);
}

static void welcome(tr_peer *peer)
{
    tr_buffer message = tr_json_begin("welcome");
    tr_json_put_id(&message, "version", TR_PROTOCOL_VERSION);
    tr_json_put_id(&message, "user", peer->account->id);
    tr_json_put_text(&message, "name", peer->account->name);
    tr_peer_put_credentials(peer, &message);
    tr_peer_deliver(peer, message);
}

void tr_peer_admit(tr_peer *peer, const tr_json *hello)
{
    tr_host *host = peer->host;
    if (!tr_json_id(hello, "version")) {
        tr_peer_turn_away(peer, false, "the greeting needs a version; this host speaks up to %d", TR_PROTOCOL_VERSION);
        return;
    }
    peer->account = host->options.alone ? &host->local_account : account_for(peer, hello);
    if (!peer->account)
        return;
    host->totals.joins++;
    peer->wants_state = !tr_json_has(hello, "state") || tr_json_flag(hello, "state");
    welcome(peer);
    const tr_user *earlier = tr_stage_user(host->stage, peer->account->id);
    if (earlier)
        take_over(peer, earlier->attendant);
    else
        tr_peer_enter_stage(peer);
    if (!earlier && tr_json_flag(hello, "resume"))
        tr_peer_restore_place(peer);
    tr_peer_send_world_settings(peer);
    tr_peer_send_people(peer);
    tell_of_standing(peer);
    if (!earlier && host->sanctioned.count)
        tr_peer_report_shared_devices(peer);
    if (peer->question_text)
        tr_peer_send_question(peer);
}
