#include "base/cache_folder.h"

#include "base/text.h"

char *tr_cache_folder(void)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (caches && caches[0] == '/')
        return tr_format("%s/troupe", caches);
    return home && home[0] ? tr_format("%s/.cache/troupe", home) : NULL;
}
