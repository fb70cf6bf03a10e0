/* Decides, once a tick, how each changing object is sent: by a trajectory, by its clips, by samples, or exactly. */
#pragma once

#include "net/publish/entity.h"

/* For a new entity: takes its present pose and animations as what viewers will first be sent. */
void tr_replication_begin(tr_entity_table *table, tr_entity *entity);

/* Marks the active entities' changed fields as dirty, and encodes this tick's samples. */
void tr_replication_advance(tr_entity_table *table);
