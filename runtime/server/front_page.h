/* What a browser is shown by a host that has no web viewer. */
#pragma once

#include "net/socket/site.h"

void tr_add_front_page(tr_site *site);
