/* The rows of claimed plots, which admit only their owner's builds, at any height. */
#pragma once

#include "server/store/editing.h"

/* Whether nobody else has claimed any of the land under the footprint. */
bool tr_check_land(tr_editing *editing, tr_user_id owner, tr_box footprint);

/* 0 if it is nobody's. */
tr_user_id tr_plot_owner(tr_database *db, tr_square plot);

/* Both note the change in the outcome. */
bool tr_claim_plot(tr_editing *editing, tr_user_id owner, tr_square plot);
void tr_release_plot(tr_editing *editing, tr_square plot);
