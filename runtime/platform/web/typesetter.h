/* Text in the browser's own fonts. */
#pragma once

#include "render/typesetter.h"

const tr_typesetter *tr_browser_typesetter(void);
