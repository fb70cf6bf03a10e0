/* Stores the reasons for mutes and bans, and the hashes of users' devices. */
#include "server/accounts/sanctions.h"

#include "server/accounts/accounts.h"

#include <inttypes.h>
#include <stdio.h>

/* A user's devices are stored as hashes, end to end, the latest first. */
enum { DEVICE_LENGTH = 16, MOST_DEVICES = 8 };

static const char *reason_setting(bool ban)
{
    return ban ? "ban reason" : "mute reason";
}

void tr_host_keep_reason(tr_host *host, const tr_account *account, bool ban, const char *reason)
{
    tr_host_set_setting(host, reason_setting(ban), account->id, reason);
}

char *tr_host_explain_sanction(const tr_host *host, const tr_account *account, bool ban)
{
    const char *reason = tr_host_setting(host, reason_setting(ban), account->id);
    return tr_format("you have been %s%s%s", ban ? "banned from this world" : "muted, so nobody hears you",
                     *reason ? ": " : "", reason);
}

void tr_peer_tell_of_mute(tr_peer *peer)
{
    char *text = tr_host_explain_sanction(peer->host, peer->account, false);
    tr_peer_notice(peer, "Y%s%s", text + 1, strchr(".!?", text[strlen(text) - 1]) ? "" : ".");
    free(text);
}

static bool lists_device(const char *devices, const char *device)
{
    for (; strlen(devices) >= DEVICE_LENGTH; devices += DEVICE_LENGTH)
        if (strncmp(devices, device, DEVICE_LENGTH) == 0)
            return true;
    return false;
}

void tr_host_note_device(tr_host *host, const tr_account *account, const char *device)
{
    if (!device || !*device)
        return;
    const char *known = tr_host_setting(host, "devices", account->id);
    char *all = tr_format("%016" PRIx64 "%.*s", tr_hash_bytes(device, strlen(device)),
                          (MOST_DEVICES - 1) * DEVICE_LENGTH, known);
    if (!lists_device(known, all))
        tr_host_set_setting(host, "devices", account->id, all);
    free(all);
}

const tr_account *tr_host_sanctioned_on_device(const tr_host *host, const tr_account *account)
{
    if (!host->sanctioned.count || account->muted || tr_roles_include(account->roles, "moderator"))
        return NULL;
    const char *own = tr_host_setting(host, "devices", account->id);
    TR_EACH (id, host->sanctioned) {
        const char *theirs = tr_host_setting(host, "devices", *id);
        for (const char *device = own; *id != account->id && strlen(device) >= DEVICE_LENGTH; device += DEVICE_LENGTH)
            if (lists_device(theirs, device))
                return tr_host_account(host, *id);
    }
    return NULL;
}

/* NULL if there is nothing to say. */
static char *describe_shared_device(const tr_peer *peer)
{
    const tr_account *other = tr_host_sanctioned_on_device(peer->host, peer->account);
    return other ? tr_format("%s uses the same browser or machine as %s, who is %s", peer->account->name, other->name,
                             other->banned ? "banned" : "muted")
                 : NULL;
}

void tr_peer_report_shared_devices(tr_peer *peer)
{
    char *news = describe_shared_device(peer);
    if (news)
        fprintf(stderr, "troupe: %s\n", news);
    bool moderates = tr_roles_include(tr_peer_roles(peer), "moderator");
    TR_EACH_PRESENT (other, peer->host) {
        if (news && tr_roles_include(tr_peer_roles(other), "moderator"))
            tr_peer_notice(other, "%s. /newusers off keeps new users out.", news);
        char *earlier = moderates ? describe_shared_device(other) : NULL;
        if (earlier)
            tr_peer_notice(peer, "%s.", earlier);
        free(earlier);
    }
    free(news);
}
