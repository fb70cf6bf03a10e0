#include "platform/web/job_slices.h"

#include "base/clock.h"

#include <string.h>

static void do_chore(tr_sliced_crew *crew, size_t place)
{
    tr_chore **waiting = crew->waiting.items, *chore = waiting[place];
    memmove(waiting + place, waiting + place + 1, (--crew->waiting.count - place) * sizeof *waiting);
    chore->work(chore);
    chore->is_done = true;
}

static void give(void *context, tr_chore *chore)
{
    tr_sliced_crew *crew = context;
    TR_PUSH(crew->waiting, chore);
}

static void finish(void *context, tr_chore *chore)
{
    tr_sliced_crew *crew = context;
    for (size_t place = 0; place < crew->waiting.count && !chore->is_done; place++)
        if (crew->waiting.items[place] == chore)
            do_chore(crew, place);
}

void tr_sliced_crew_init(tr_sliced_crew *crew)
{
    *crew = (tr_sliced_crew){{crew, give, finish}};
}

void tr_sliced_crew_work(tr_sliced_crew *crew, double seconds)
{
    double end = tr_real_seconds() + seconds;
    while (crew->waiting.count) {
        do_chore(crew, 0);
        if (tr_real_seconds() >= end)
            return;
    }
}
