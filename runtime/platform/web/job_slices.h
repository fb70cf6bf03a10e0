/* A crew with no thread: its chores wait until the frame's loop has time for them. */
#pragma once

#include "base/memory.h"
#include "base/jobs.h"

typedef struct {
    tr_crew crew;
    TR_ARRAY(tr_chore *) waiting;
} tr_sliced_crew;

/* It must not move afterwards. */
void tr_sliced_crew_init(tr_sliced_crew *crew);

/* Does chores until that long has passed, and at least one if any is waiting. */
void tr_sliced_crew_work(tr_sliced_crew *crew, double seconds);
