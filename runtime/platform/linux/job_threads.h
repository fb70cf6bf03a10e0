/* Threads that do a renderer's chores. They start with the first chore. */
#pragma once

#include "base/jobs.h"

tr_crew *tr_crew_create(void);

/* Once every chore is done. Accepts NULL. */
void tr_crew_destroy(tr_crew *crew);
