#include "io/curl.h"

#include "base/memory.h"

#include <dlfcn.h>

tr_any_function *tr_curl_function(const char *name)
{
    /* Never unloaded, since a resolver's thread may outlive its download. */
    const int flags = RTLD_LAZY | RTLD_NODELETE;
    void *installed_libcurl = dlopen("libcurl.so.4", flags);
    if (!installed_libcurl)
        installed_libcurl = dlopen("libcurl-gnutls.so.4", flags);
    TR_REQUIRE(installed_libcurl);
    void *function = dlsym(installed_libcurl, name);
    TR_REQUIRE(function);
    dlclose(installed_libcurl);
    return (tr_any_function *)function;
}
