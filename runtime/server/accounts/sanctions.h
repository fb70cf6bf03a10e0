/* Who is muted or banned and why, and who else uses their browser or machine. */
#pragma once

#include "server/state.h"

/* "you have been muted" or "you have been banned from this world", and the moderator's reason. The caller frees it. */
char *tr_host_explain_sanction(const tr_host *host, const tr_account *account, bool ban);
void tr_host_keep_reason(tr_host *host, const tr_account *account, bool ban, const char *reason);
void tr_peer_tell_of_mute(tr_peer *peer);

/* `device` is from a greeting, and may be NULL. */
void tr_host_note_device(tr_host *host, const tr_account *account, const char *device);

/* A muted or banned user who has used the same browser or machine as this one; or NULL. */
const tr_account *tr_host_sanctioned_on_device(const tr_host *host, const tr_account *account);

/* Tells moderators if the one who has come shares a device in that way, and a moderator who has come of all who do. */
void tr_peer_report_shared_devices(tr_peer *peer);
