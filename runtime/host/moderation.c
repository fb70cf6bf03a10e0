/* The chat commands of moderators and admins. */
#include "host/state.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

enum { LONGEST_ROLES = 200 };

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

static void report(tr_peer *peer, const char *deed, const tr_account *account)
{
    tr_peer_notice(peer, "You have %s %s.", deed, account->name);
    fprintf(stderr, "troupe: %s has %s %s\n", peer->account->name, deed, account->name);
}

static bool expel(tr_host *host, const tr_account *account, const char *why)
{
    tr_peer *other = tr_host_peer(host, account->id);
    if (other)
        tr_peer_turn_away(other, false, "%s", why);
    return other != NULL;
}

static void kick(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, NULL);
    if (account && expel(peer->host, account, "a moderator has sent you out"))
        report(peer, "sent out", account);
    else if (account)
        tr_peer_notice(peer, "%s is not here.", account->name);
}

static void set_mark(tr_peer *peer, const char *words, size_t field, bool on, const char *deed)
{
    const tr_account *account = find_subject(peer, words, NULL);
    if (!account)
        return;
    tr_account changed = *account;
    *(bool *)((char *)&changed + field) = on;
    tr_host_save_account(peer->host, &changed);
    if (changed.banned)
        expel(peer->host, account, "you have been banned from this world");
    report(peer, deed, account);
}

static void ban(tr_peer *peer, const char *words)
{
    set_mark(peer, words, offsetof(tr_account, banned), true, "banned");
}
static void unban(tr_peer *peer, const char *words)
{
    set_mark(peer, words, offsetof(tr_account, banned), false, "unbanned");
}
static void mute(tr_peer *peer, const char *words)
{
    set_mark(peer, words, offsetof(tr_account, muted), true, "muted");
}
static void unmute(tr_peer *peer, const char *words)
{
    set_mark(peer, words, offsetof(tr_account, muted), false, "unmuted");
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
    if (*words)
        tr_host_save_account(peer->host, &changed);
    free(changed.roles);
    tr_peer_notice(peer, "The roles of %s: %s.", account->name, *account->roles ? account->roles : "none");
}

static void invite(tr_peer *peer, const char *words)
{
    bool new_token = strcmp(words, "new") == 0, new_admin_key = strcmp(words, "newadmin") == 0;
    if (*words && !new_token && !new_admin_key) {
        tr_peer_notice(peer, "Write /invite, /invite new or /invite newadmin.");
        return;
    }
    tr_admission_prepare(peer->host, new_token, new_admin_key);
    const char *what = new_admin_key ? "admin link" : "invitation";
    char *link = tr_host_invitation(peer->host, new_admin_key);
    tr_peer_notice(peer, "The %s%s: %s", what, *words ? ", in place of the old one" : "", link);
    if (*words)
        fprintf(stderr, "troupe: the %s is now %s\n", what, link);
    free(link);
}

static void recover(tr_peer *peer, const char *words)
{
    const tr_account *account = find_subject(peer, words, NULL);
    if (!account)
        return;
    char *secret = tr_host_reset_secret(peer->host, account), *link = tr_host_personal_link(peer->host, secret);
    expel(peer->host, account, "an admin has made you a new link; ask them for it");
    tr_peer_notice(peer, "Only this link now joins as %s: %s", account->name, link);
    free(secret);
    free(link);
}

static void restart(tr_peer *peer, const char *words)
{
    peer->host->stage->stopping = true;
}

const tr_chat_command TR_MODERATION_COMMANDS[] = {
    {"kick", " NAME", "moderator", kick, "send someone out"},
    {"ban", " NAME", "moderator", ban, "send someone out for good"},
    {"unban", " NAME", "moderator", unban, "let them come again"},
    {"mute", " NAME", "moderator", mute, "keep someone from chatting"},
    {"unmute", " NAME", "moderator", unmute, "let them chat again"},
    {"revert", " NAME [MINUTES]", "moderator", revert, "undo someone's edits: all, or those of the last minutes"},
    {"role", " NAME [ROLE,...]", "admin", set_roles, "show or set roles: admin, moderator, builder, your own, or none"},
    {"invite", " [new|newadmin]", "admin", invite, "show the invitation, or replace it or the admin link"},
    {"restart", "", "admin", restart, "read the script again, and start it afresh"},
    {"recover", " NAME", "admin", recover, "a new link for someone who has lost their secret"},
    {0},
};
