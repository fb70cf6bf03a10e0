/* Withholds from viewers what nobody can see or hear. */
#pragma once

#include "scene/property.h"

bool tr_is_concealed(const tr_world *world, tr_node node, tr_property_id id);
