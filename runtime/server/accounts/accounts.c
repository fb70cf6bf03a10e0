#include "server/accounts/accounts.h"

#include <inttypes.h>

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
