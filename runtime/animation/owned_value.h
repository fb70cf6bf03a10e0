/* Properties' values that outlive the command that gave them, and the values between two. */
#pragma once

#include "scene/property.h"

/* The most numbers in a value that can change gradually. */
enum { TR_MOST_COMPONENTS = 256 };

/* A copy that owns its text, numbers or image until it is dropped. */
tr_value tr_value_keep(const tr_type *type, const tr_value *value);
void tr_value_drop(const tr_type *type, tr_value *kept);

bool tr_type_is_gradual(const tr_type *type);

/* A gradual value's numbers, borrowed from it. */
tr_numbers tr_value_components(const tr_type *type, const tr_value *value);

/* Brings the numbers within the type's range. The result may borrow them. */
tr_value tr_value_from_components(const tr_type *type, double *components, size_t count);

/* `buffer` holds TR_MOST_COMPONENTS numbers, and the result may borrow it. A share of 1 gives exactly `to`. */
tr_value tr_value_mix(const tr_type *type, const tr_value *from, const tr_value *to, double share, double *buffer);
