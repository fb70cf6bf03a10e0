#include "load/curl.h"

#include "base/memory.h"

#include <dlfcn.h>

static void *open_libcurl(void)
{
    /* Never unloaded, since a resolver's thread may outlive its download. */
    const int flags = RTLD_LAZY | RTLD_NODELETE;
    void *library = dlopen("libcurl.so.4", flags);
    return library ? library : dlopen("libcurl-gnutls.so.4", flags);
}

bool tr_curl_load(tr_error *err)
{
    void *library = open_libcurl();
    if (!library)
        return tr_fail(err, TR_FILE, "URLs need libcurl, which cannot be loaded: %s", dlerror());
    dlclose(library);
    return true;
}

tr_any_function *tr_curl_function(const char *name)
{
    void *library = open_libcurl();
    TR_REQUIRE(library);
    void *function = dlsym(library, name);
    TR_REQUIRE(function);
    dlclose(library);
    return (tr_any_function *)function;
}
