/* Each user's requests, from their arrival to their answer. Refusals pass through the store as well: the request may
 * be one that was done before, when it was still allowed. */
#pragma once

#include "server/building/builder.h"

/* Hands the store those of their requests whose turn has come, and advances those that wait for a model. */
void tr_queue_advance(tr_builder *builder, double now);

/* Drops those that the store has not got. With a reason, they are answered. */
void tr_queue_drop(tr_builder *builder, const char *reason);
