/* A photographer's studio, as a panorama. */
#pragma once

#include "render/environment/panorama.h"

tr_panorama tr_studio_panorama(void);
