/* Finds whom a chat command names. */
#include "server/chat_command.h"

#include "server/accounts/accounts.h"
#include "server/accounts/nickname.h"

static const tr_account *account_named(const tr_peer *peer, const char *name, size_t length)
{
    char *copy = tr_copy(name, length);
    const tr_account *account = tr_host_account_named(peer->host, copy);
    free(copy);
    return account;
}

/* Names may hold spaces. Where the words could begin with either of two, nobody is guessed at. */
static const tr_account *find_by_first_words(tr_peer *peer, const char *words, const char **end)
{
    const tr_account *found = NULL;
    const char *at = words;
    for (int count = 0; *at && count <= TR_LONGEST_NICKNAME / 2; count++) {
        at += strspn(at, " ");
        at += strcspn(at, " ");
        const tr_account *account = account_named(peer, words, (size_t)(at - words));
        if (account && found && account != found) {
            tr_peer_notice(peer, "That could mean \"%s\" or \"%s\"; put the name in quotes.", found->name,
                           account->name);
            return NULL;
        }
        if (account && !found) {
            found = account;
            *end = at;
        }
    }
    if (!found)
        tr_peer_notice(peer, "That needs the name of someone; /who lists who is here.");
    return found;
}

const tr_account *tr_peer_find_named(tr_peer *peer, const char *words, const char **rest)
{
    const char *end = *words == '"' ? strchr(words + 1, '"') : NULL;
    const tr_account *found;
    if (end || !rest) {
        size_t length = end ? (size_t)(end++ - ++words) : strlen(words);
        found = account_named(peer, words, length);
        if (!found)
            tr_peer_notice(peer, "Nobody is called \"%.*s\"; /who lists who is here.", (int)length, words);
    } else {
        found = find_by_first_words(peer, words, &end);
    }
    if (found && rest)
        *rest = end + strspn(end, " ");
    return found;
}
