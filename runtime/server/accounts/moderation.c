/* The chat commands of moderators and admins. */
#include "server/accounts/accounts.h"
#include "server/accounts/credentials.h"
#include "server/accounts/sanctions.h"
#include "server/chat_command.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum { LONGEST_ROLES = 200, LONGEST_REASON = 200 };

/* Someone whom this user may act against: never themselves, and for a moderator no other. */
static const tr_account *find_subject(tr_peer *peer, const char *words, const char **rest)
{
    const tr_account *account = tr_peer_find_named(peer, words, rest);
    if (account == peer->account)
        tr_peer_notice(peer, "You cannot do that to yourself.");
    else if (account && tr_roles_include(account->roles, "moderator") &&
             !tr_roles_include(peer->account->roles, "admin"))
        tr_peer_notice(peer, "Only an admin can do that to %s.", account->name);
    else
        return account;
    return NULL;
}

/* Whether another's name is that account's and then more words. */
static bool begins_another_name(const tr_host *host, const tr_account *account)
{
    size_t length = strlen(account->name);
    tr_account_walk walk = {0};
    for (const tr_account *other; (other = tr_host_next_account(host, &walk));)
        if (strncasecmp(other->name, account->name, length) == 0 && other->name[length] == ' ')
            return true;
    return false;
}

/* The rest of a misspelt name must not pass for a reason, or the wrong person would be hit. */
static const tr_account *find_subject_and_reason(tr_peer *peer, const char *words, const char **reason)
{
    *reason = "";
    const tr_account *account = find_subject(peer, words, tr_host_account_named(peer->host, words) ? NULL : reason);
    if (account && **reason && *words != '"' && begins_another_name(peer->host, account))
        tr_peer_notice(peer, "Nobody is called \"%s\". To give a reason, put the name in quotes.", words);
    else if (account && strlen(*reason) > LONGEST_REASON)
        tr_peer_notice(peer, "A reason can have at most %d bytes.", LONGEST_REASON);
    else
        return account;
    return NULL;
}

static void report(tr_peer *peer, const char *action, const tr_account *account, const char *reason)
{
    tr_peer_notice(peer, "You have %s %s.", action, account->name);
    fprintf(stderr, "troupe: %s has %s %s%s%s\n", peer->account->name, action, account->name, *reason ? ": " : "",
            reason);
}

static bool expel(tr_host *host, const tr_account *account, const char *why)
{
    tr_peer *other = tr_host_peer(host, account->id);
    if (other)
        tr_peer_refuse(other, false, "%s", why);
    return other != NULL;
}

static void kick(tr_peer *peer, const char *words)
{
    const char *reason;
    const tr_account *account = find_subject_and_reason(peer, words, &reason);
    char *why = tr_format("a moderator has sent you out%s%s", *reason ? ": " : "", reason);
    if (account && expel(peer->host, account, why))
        report(peer, "sent out", account, reason);
    else if (account)
        tr_peer_notice(peer, "%s is not here.", account->name);
    free(why);
}

static void set_sanction(tr_peer *peer, const tr_account *account, bool is_ban, bool on, const char *reason)
{
    tr_account changed = *account;
    *(is_ban ? &changed.banned : &changed.muted) = on;
    tr_host_keep_reason(peer->host, account, is_ban, reason);
    tr_host_save_account(peer->host, &changed);
    report(peer, is_ban ? (on ? "banned" : "unbanned") : (on ? "muted" : "unmuted"), account, reason);
}

static void ban(tr_peer *peer, const char *words)
{
    const char *reason;
    const tr_account *account = find_subject_and_reason(peer, words, &reason);
    if (!account)
        return;
    set_sanction(peer, account, true, true, reason);
    char *why = tr_host_explain_sanction(peer->host, account, true);
    expel(peer->host, account, why);
    free(why);
}

static void unban(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, NULL);
    if (account)
        set_sanction(peer, account, true, false, "");
}

static void mute(tr_peer *peer, const char *words)
{
    const char *reason;
    const tr_account *account = find_subject_and_reason(peer, words, &reason);
    if (!account)
        return;
    set_sanction(peer, account, false, true, reason);
    tr_peer *other = tr_host_peer(peer->host, account->id);
    if (other)
        tr_peer_tell_of_mute(other);
}

static void unmute(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, NULL);
    if (!account)
        return;
    tr_peer *other = account->muted ? tr_host_peer(peer->host, account->id) : NULL;
    set_sanction(peer, account, false, false, "");
    if (other)
        tr_peer_notice(other, "You have been unmuted, so people hear you again.");
}

static void admit_new_users(tr_peer *peer, const char *words)
{
    bool closes = strcasecmp(words, "off") == 0;
    if (*words && !closes && strcasecmp(words, "on") != 0) {
        tr_peer_notice(peer, "Write /newusers, /newusers off or /newusers on.");
        return;
    }
    if (*words) {
        tr_host_set_setting(peer->host, "closed", 0, closes ? "yes" : "");
        fprintf(stderr, "troupe: %s has %s the world to new users\n", peer->account->name,
                closes ? "closed" : "opened");
    }
    tr_peer_notice(peer, *tr_host_setting(peer->host, "closed", 0)
                             ? "This world is closed to new users. Those who have been here may still come."
                             : "This world is open to new users.");
}

static void revert(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, &words);
    double minutes = 1e9;
    if (!account)
        return;
    if (*words && (!tr_parse_decimal(words, &minutes) || minutes <= 0)) {
        tr_peer_notice(peer, "After the name comes how many minutes to go back, or nothing for all.");
        return;
    }
    tr_building_revert(peer->host->building, account->id, tr_min(minutes, 1e9) * 60, peer->account->id);
    fprintf(stderr, "troupe: %s is undoing the edits of %s\n", peer->account->name, account->name);
}

static void set_roles(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, &words);
    if (!account)
        return;
    if (strlen(words) > LONGEST_ROLES || strchr(words, ' ')) {
        tr_peer_notice(peer, "After the name come the roles, with commas and no spaces between, in up to %d bytes.",
                       LONGEST_ROLES);
        return;
    }
    tr_account changed = *account;
    changed.roles = tr_copy_text(strcasecmp(words, "none") == 0 ? "" : words);
    for (char *c = changed.roles; *c; c++)
        *c = (char)(*c == ',' ? ' ' : tolower((unsigned char)*c));
    tr_peer *other = *words ? tr_host_peer(peer->host, account->id) : NULL;
    /* The admin vouches for whoever is here under that name. */
    if (other && other->roles_are_withheld) {
        other->roles_are_withheld = false;
        tr_peer_send_credentials(other);
    }
    if (*words)
        tr_host_save_account(peer->host, &changed);
    free(changed.roles);
    tr_peer_notice(peer, "The roles of %s: %s.", account->name, *account->roles ? account->roles : "none");
}

static void hand_out_invitation(tr_host *host, const char *link)
{
    TR_EACH_PRESENT (peer, host) {
        tr_peer_send_credentials(peer);
        tr_peer_notice(peer, "The invitation, in place of the old one: %s", link);
    }
    fprintf(stderr, "troupe: the invitation is now %s\n", link);
}

static void invite(tr_peer *peer, const char *words)
{
    bool new_token = strcmp(words, "new") == 0, new_admin_key = strcmp(words, "newadmin") == 0;
    if (*words && !new_token && !new_admin_key) {
        tr_peer_notice(peer, "Write /invite, /invite new or /invite newadmin.");
        return;
    }
    tr_host_provide_keys(peer->host, new_token, new_admin_key);
    char *link = tr_host_invitation(peer->host, new_admin_key);
    if (new_token)
        hand_out_invitation(peer->host, link);
    else
        tr_peer_notice(peer, "The %s: %s", new_admin_key ? "admin link, in place of the old one" : "invitation", link);
    if (*words)
        tr_host_print_admin_link(peer->host,
                                 new_token ? "the token has been replaced" : "the admin key has been replaced");
    free(link);
}

static void recover(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, NULL);
    if (!account)
        return;
    char *secret = tr_host_reset_secret(peer->host, account), *link = tr_host_user_link(peer->host, account, secret);
    expel(peer->host, account, "an admin has made you a new link; ask them for it");
    tr_peer_notice(peer, "Only this link now joins as %s. It works once in a browser: %s", account->name, link);
    free(secret);
    free(link);
}

static void restart(tr_peer *peer, const char *words)
{
    peer->host->stage->stopping = true;
}

const tr_chat_command TR_MODERATION_COMMANDS[] = {
    {"kick", " NAME [REASON]", "moderator", kick, "send someone out"},
    {"ban", " NAME [REASON]", "moderator", ban, "send someone out for good"},
    {"unban", " NAME", "moderator", unban, "let them come again"},
    {"mute", " NAME [REASON]", "moderator", mute, "keep someone from chatting"},
    {"unmute", " NAME", "moderator", unmute, "let them chat again"},
    {"newusers", " [on|off]", "moderator", admit_new_users,
     "open or close the world to those who have never been here"},
    {"revert", " NAME [MINUTES]", "moderator", revert, "undo someone's edits: all, or those of the last minutes"},
    {"role", " NAME [ROLE,...]", "admin", set_roles, "show or set roles: admin, moderator, builder, your own, or none"},
    {"invite", " [new|newadmin]", "admin", invite, "show the invitation, or replace it or the admin link"},
    {"restart", "", "admin", restart, "read the script again, and start it afresh"},
    {"recover", " NAME", "admin", recover, "a new link for someone who has lost their secret"},
    {0},
};
