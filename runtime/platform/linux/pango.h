/* Text shaped and drawn by Pango and Cairo. */
#pragma once

#include "render/typesetter.h"

const tr_typesetter *tr_pango_typesetter(void);
