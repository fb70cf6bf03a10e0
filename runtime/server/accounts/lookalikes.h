/* An index of nicknames by their confusable skeletons (Unicode's UTS #39). It is made afresh at each start, because
 * skeletons change with ICU's version, and so accounts whose stored names look alike all keep them. */
#pragma once

#include "scene/components/ownership.h"

typedef struct tr_lookalikes tr_lookalikes;

tr_lookalikes *tr_lookalikes_create(void);
void tr_lookalikes_destroy(tr_lookalikes *index);

void tr_lookalikes_add(tr_lookalikes *index, const char *name, tr_user_id user);
void tr_lookalikes_remove(tr_lookalikes *index, const char *name, tr_user_id user);

/* A user other than `except` whose name looks like that one; or 0. */
tr_user_id tr_lookalikes_find(const tr_lookalikes *index, const char *name, tr_user_id except);
