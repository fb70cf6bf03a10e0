/* Queues asset downloads, and retries them with exponential backoff. */
#include "net/visitor/downloads.h"

enum { MOST_RUNNING = 16, MOST_TRIES = 5 };
static const double FIRST_PAUSE = 0.5;

typedef struct tr_download {
    char *hash;
    int tries;
    double due;
} download;

void tr_downloads_add(tr_downloads *downloads, const char *hash)
{
    TR_PUSH(downloads->waiting, (download){tr_copy_text(hash)});
}

bool tr_downloads_end(tr_downloads *downloads, const char *hash, const void *bytes, size_t size, double now)
{
    download *place = downloads->running.items;
    while (strcmp(place->hash, hash) != 0)
        place++;
    download ended = *place;
    *place = downloads->running.items[--downloads->running.count];
    if (!bytes && ++ended.tries < MOST_TRIES) {
        ended.due = now + FIRST_PAUSE * exp2(ended.tries - 1);
        TR_PUSH(downloads->waiting, ended);
        return true;
    }
    bool is_missed = !bytes && tr_visitor_asset_need(downloads->visitor, hash) == TR_NEEDED_NOW;
    tr_visitor_give_asset(downloads->visitor, hash, bytes, size);
    free(ended.hash);
    downloads->ended++;
    return !is_missed;
}

void tr_downloads_advance(tr_downloads *downloads, double now)
{
    size_t kept = 0;
    TR_EACH (each, downloads->waiting) {
        tr_asset_need need = tr_visitor_asset_need(downloads->visitor, each->hash);
        if (need == TR_NOT_NEEDED) {
            free(each->hash);
        } else if (need == TR_NEEDED_NOW && each->due <= now && downloads->running.count < MOST_RUNNING) {
            TR_PUSH(downloads->running, *each);
            downloads->fetch(downloads->context, each->hash);
        } else {
            downloads->waiting.items[kept++] = *each;
        }
    }
    downloads->waiting.count = kept;
}

void tr_downloads_free(tr_downloads *downloads)
{
    TR_EACH (each, downloads->waiting)
        free(each->hash);
    TR_EACH (each, downloads->running)
        free(each->hash);
    free(downloads->waiting.items);
    free(downloads->running.items);
}
