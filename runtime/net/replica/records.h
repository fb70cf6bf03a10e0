/* Applies the sections that make, change and remove objects, and the world's settings. */
#pragma once

#include "net/replica/state.h"

void tr_records_read(tr_replica *replica, tr_reader section);
void tr_gone_read(tr_replica *replica, tr_reader section);

/* Forgets every object, and leaves their nodes in the world. */
void tr_records_forget_all(tr_replica *replica);

void tr_settings_read(tr_replica *replica, tr_reader section);

/* Gives the world its settings for the moment shown. */
void tr_settings_show(tr_replica *replica);
