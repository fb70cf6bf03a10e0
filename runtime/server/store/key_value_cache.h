/* Changing part of a variable, and knowing when changes have been committed. */
#pragma once

#include "base/rope.h"
#include "server/store/store.h"

/* The variable must have a value, which the splices fit. */
void tr_store_amend(tr_store *store, const char *name, const tr_splices *splices);

/* Stands for all changes so far to accounts, settings, variables and a script's earthworks. Those that are made between
 * two polls are committed together. Later tickets are no smaller. */
uint64_t tr_store_ticket(const tr_store *store);
bool tr_store_has_committed(const tr_store *store, uint64_t ticket);

/* Someone is waiting for that ticket, so its commit begins as soon as none is under way. */
void tr_store_hurry(tr_store *store, uint64_t ticket);
