/* Shows a slow load's progress on the terminal. */
#include "app/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const double SLOW = 0.3;

bool tr_progress_update(tr_progress *progress, const char *location, const tr_download_progress *download)
{
    if (!download) {
        if (progress->shown)
            fputs("\r\033[K", stderr);
        *progress = (tr_progress){0};
        return false;
    }
    if (progress->began == 0)
        progress->began = tr_real_seconds();
    bool slow = tr_real_seconds() - progress->began > SLOW;
    if (!slow || !isatty(STDERR_FILENO))
        return slow;
    uint64_t received = download->received, expected = download->expected;
    const char *slash = strrchr(location, '/');
    fprintf(stderr, "\rloading %.40s", slash ? slash + 1 : location);
    if (received)
        fprintf(stderr, ": %.1f MB", (double)received / 1e6);
    if (expected > received)
        fprintf(stderr, " of %.1f", (double)expected / 1e6);
    fputs("\033[K", stderr);
    progress->shown = true;
    return true;
}
