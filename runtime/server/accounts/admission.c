/* Judges a `hello`, finds or opens the visitor's account, and puts them on the stage. */
#include "server/accounts/admission.h"

#include "character/avatar.h"
#include "server/accounts/accounts.h"
#include "server/accounts/credentials.h"
#include "server/accounts/lookalikes.h"
#include "server/accounts/nickname.h"
#include "server/accounts/sanctions.h"
#include "server/announcements.h"
#include "server/places.h"
#include "server/questions.h"

enum { MOST_ACCOUNTS = 1000000 };

/* A whole school can arrive at once, but nobody can fill the disk with accounts. */
static const double NEW_ACCOUNTS_A_SECOND = 5, NEW_ACCOUNTS_AT_ONCE = 5000;

static const tr_account *open_account(tr_peer *peer, const char *name)
{
    tr_host *host = peer->host;
    tr_account account = {.roles = "", .look = 1 + (int)(tr_account_count(host->options.store) % TR_LOOK_COUNT)};
    tr_error err;
    if (!tr_host_choose_name(host, name ? name : "Guest", &account, &err)) {
        tr_peer_refuse(peer, false, "%s", err.message);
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

static void refuse_banned(tr_peer *peer, const tr_account *account)
{
    char *text = tr_host_explain_sanction(peer->host, account, true);
    tr_peer_refuse(peer, false, "%s", text);
    free(text);
}

/* For whoever comes without a valid admin key. False once they have been turned away. */
static bool may_come_in(tr_peer *peer, const tr_hello_message *hello, const tr_recognition *known)
{
    tr_host *host = peer->host;
    const tr_account *account = known->account;
    const char *token = hello->token;
    bool is_admin = account && tr_roles_include(account->roles, "admin");
    bool has_a_place = is_admin || (account && tr_host_peer(host, account->id));
    if (!tr_host_accepts_token(host, token))
        tr_peer_refuse(peer, false, "%s",
                       token ? "this invitation is not valid, or has been replaced; ask for a new one"
                             : "this world needs an invitation: its whole link, with the part after the #");
    else if (hello->admin && (!is_admin || known->is_remembered))
        tr_peer_refuse(peer, false, TR_SPENT_ADMIN_LINK);
    else if (!account && known->has_spent_link)
        tr_peer_refuse(peer, false, TR_SPENT_LINK);
    else if (account && account->banned)
        refuse_banned(peer, account);
    else if (account && known->is_remembered && tr_roles_include(account->roles, "moderator"))
        tr_peer_refuse(
            peer, false, "that name is %s; if it is yours, come in by %s", is_admin ? "an admin's" : "a moderator's",
            is_admin ? "the admin link or your own /link" : "your own /link, or ask an admin to /recover you");
    else if (!account && *tr_host_setting(host, "closed", 0))
        tr_peer_refuse(peer, false, "this world is closed to new users; ask a moderator to let you in");
    else if (!has_a_place && host->stage->users.count >= (size_t)host->stage->rules.capacity)
        tr_peer_refuse(peer, true, "this world is full: it holds %d", host->stage->rules.capacity);
    else if (!account && !has_room_for_account(host))
        tr_peer_refuse(peer, true, "this world is taking no more newcomers just now");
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
static const tr_account *account_for(tr_peer *peer, const tr_hello_message *hello)
{
    tr_host *host = peer->host;
    const char *admin_key = hello->admin;
    bool has_admin_key = tr_host_is_admin_key(host, admin_key);
    tr_recognition known = tr_host_recognise(host, hello->secret);
    peer->secret = known.secret;
    if (known.account)
        tr_host_note_device(host, known.account, hello->device);
    if (!has_admin_key && !may_come_in(peer, hello, &known))
        return NULL;
    const tr_account *account = known.account ? known.account : open_account(peer, hello->name);
    if (!account)
        return NULL;
    if (!known.account)
        tr_host_note_device(host, account, hello->device);
    if (has_admin_key) {
        tr_host_use_admin_key(host, admin_key);
        make_admin(host, account);
    }
    peer->roles_are_withheld = known.is_remembered && !has_admin_key && *account->roles;
    return account;
}

void tr_peer_reset_streams(tr_peer *peer)
{
    tr_host *host = peer->host;
    peer->player_movement = tr_player_movement_create();
    peer->viewer = host->publisher && peer->wants_state ? tr_viewer_create(host->publisher, peer->account->id) : NULL;
    peer->has_seen_world = false;
    peer->has_changed = true;
}

tr_user *tr_peer_admit_to(tr_peer *peer, tr_stage *stage)
{
    const tr_account *account = peer->account;
    return tr_stage_admit(stage, &(tr_user){.id = account->id,
                                            .name = account->name,
                                            .roles = (char *)tr_peer_roles(peer),
                                            .look = account->look,
                                            .away = peer->away,
                                            .can_answer = !peer->host->options.unattended,
                                            .attendant = peer});
}

void tr_peer_enter_stage(tr_peer *peer)
{
    peer->user = tr_peer_admit_to(peer, peer->host->stage);
    tr_peer_reset_streams(peer);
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
    tr_peer_refuse(earlier, false, "you have joined this world from somewhere else");
    tr_peer_reset_streams(peer);
    tr_host_save_account(host, peer->account);
}

static void tell_of_restrictions(tr_peer *peer)
{
    if (peer->account->muted)
        tr_peer_tell_of_mute(peer);
    if (peer->roles_are_withheld)
        tr_peer_notice(peer,
                       "Anyone at this computer could give your name, so you are here without your roles (%s). Come in "
                       "by your own /link, or ask an admin to give them again.",
                       peer->account->roles);
}

void tr_peer_admit(tr_peer *peer, const tr_hello_message *hello)
{
    tr_host *host = peer->host;
    if (!hello->version) {
        tr_peer_refuse(peer, false, "the greeting needs a version; this host speaks up to %d", TR_PROTOCOL_VERSION);
        return;
    }
    peer->account = host->options.alone ? &host->local_account : account_for(peer, hello);
    if (!peer->account)
        return;
    host->totals.joins++;
    peer->wants_state = !hello->state.given || hello->state.value;
    tr_peer_send_welcome(peer);
    const tr_user *earlier = tr_stage_user(host->stage, peer->account->id);
    if (earlier)
        take_over(peer, earlier->attendant);
    else
        tr_peer_enter_stage(peer);
    if (!earlier && hello->resume)
        tr_peer_restore_place(peer);
    tr_peer_send_world_settings(peer);
    tr_peer_send_people(peer);
    tell_of_restrictions(peer);
    if (!earlier && host->sanctioned.count)
        tr_peer_report_shared_devices(peer);
    if (peer->question_text)
        tr_peer_send_question(peer);
}
