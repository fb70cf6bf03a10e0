/* Opens libcurl and looks up its functions. */
#include "load/curl.h"

#include <dlfcn.h>
#include <pthread.h>

tr_curl_functions tr_curl;

static void *look_up(void *library, const char *name, const char **missing)
{
    void *function = dlsym(library, name);
    if (!function)
        *missing = name;
    return function;
}

/* The library is never closed, since a resolver's thread may outlive its download. */
static bool load(tr_error *err)
{
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library && !(library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY)))
        return tr_fail(err, TR_FILE, "URLs need libcurl, which cannot be loaded: %s", dlerror());
    const char *missing = NULL;
#define LOOK_UP(name) tr_curl.name = (__typeof__(tr_curl.name))look_up(library, "curl_" #name, &missing);
    TR_CURL_FUNCTIONS(LOOK_UP)
    return !missing || tr_fail(err, TR_FILE, "URLs need a newer libcurl, one that has %s", missing);
}

bool tr_curl_load(tr_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_loaded;
    pthread_mutex_lock(&lock);
    bool ok = is_loaded = is_loaded || load(err);
    pthread_mutex_unlock(&lock);
    return ok;
}
