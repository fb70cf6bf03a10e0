/* Work done off the frame's thread, by whatever the renderer's owner has for that. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Make this an item's first member, and cast. Until it is done, only `work` touches the item. */
typedef struct tr_chore {
    void (*work)(struct tr_chore *chore);
    atomic_bool is_done;
} tr_chore;

typedef struct {
    void *context;
    void (*give)(void *context, tr_chore *chore);   /* they are begun in the order given */
    void (*finish)(void *context, tr_chore *chore); /* returns once it is done, doing it now if it has not begun */
} tr_crew;

/* With no crew, it is done at once. */
static inline void tr_chore_give(const tr_crew *crew, tr_chore *chore)
{
    chore->is_done = false;
    if (crew) {
        crew->give(crew->context, chore);
        return;
    }
    chore->work(chore);
    chore->is_done = true;
}

static inline void tr_chore_finish(const tr_crew *crew, tr_chore *chore)
{
    if (!chore->is_done)
        crew->finish(crew->context, chore);
}
