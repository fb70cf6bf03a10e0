/* Where a newcomer stands. */
#pragma once

#include "stage/stage.h"

/* The spawn itself if none of the first `user_count` users is on it; else the emptiest of a few places around it. */
tr_vec3 tr_free_spawn_point(const tr_stage *stage, size_t user_count);
