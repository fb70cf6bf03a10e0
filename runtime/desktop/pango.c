#include "desktop/pango.h"

#include <stddef.h>

const tr_typesetter *tr_pango_typesetter(void)
{
    return NULL;
}
