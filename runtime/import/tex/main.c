/* troupe-import-tex: sets formulas with MathJax, under JavaScriptCore. It is a program of its own because that is
 * large, and optional. */
#include "import/confine.h"
#include "import/messages.h"

#include <jsc/jsc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* helper.js with all that it imports, under the names that the linker gives to a file's bytes. */
extern const char SCRIPT[] __asm__("_binary_helper_js_start"), SCRIPT_END[] __asm__("_binary_helper_js_end");

enum { MOST_FORMULA_MEGABYTES = 512 };

static JSCContext *context;

static char *shape_text(const char *request, void *unused)
{
    tr_buffer reply = {0};
    tr_importer_send(TR_IMPORT_WANT, request, strlen(request));
    char *path = g_strdup(tr_importer_receive(&reply) == TR_IMPORT_FILE ? reply.items : "");
    free(reply.items);
    return path;
}

/* Beyond the gigabytes of addresses that JavaScriptCore reserves as it starts, and never uses. */
static void limit_memory(void)
{
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__
    char *sizes = NULL;
    if (!g_file_get_contents("/proc/self/statm", &sizes, NULL, NULL))
        return;
    rlim_t most = strtoull(sizes, NULL, 10) * (rlim_t)getpagesize() + ((rlim_t)MOST_FORMULA_MEGABYTES << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){most, most});
    g_free(sizes);
#endif
}

static void start_engine(void)
{
    /* A confined process can neither start threads nor make memory executable. */
    jsc_options_set_boolean(JSC_OPTIONS_USE_JIT, FALSE);
    jsc_options_set_boolean("useConcurrentGC", FALSE);
    jsc_options_set_uint("numberOfGCMarkers", 1);
    context = jsc_context_new();
    JSCValue *function =
        jsc_value_new_function(context, NULL, G_CALLBACK(shape_text), NULL, NULL, G_TYPE_STRING, 1, G_TYPE_STRING);
    jsc_context_set_value(context, "shapeText", function);
    g_object_unref(function);
    g_object_unref(jsc_context_evaluate(context, SCRIPT, SCRIPT_END - SCRIPT));
    limit_memory();
}

static void fail(const char *why)
{
    tr_importer_send(TR_IMPORT_FAILED, why, strlen(why));
}

static void typeset(const char *tex)
{
    JSCValue *global = jsc_context_get_global_object(context);
    JSCValue *result = jsc_value_object_invoke_method(global, "typeset", G_TYPE_STRING, tex, G_TYPE_NONE);
    if (jsc_value_is_typed_array(result)) {
        gsize size = 0;
        const void *bytes = jsc_value_typed_array_get_data(result, &size);
        tr_importer_send(TR_IMPORT_COOKED, bytes, size);
    } else {
        JSCException *exception = jsc_context_get_exception(context);
        char *why = jsc_value_to_string(result);
        fail(exception ? jsc_exception_get_message(exception) : why);
        jsc_context_clear_exception(context);
        g_free(why);
    }
    g_object_unref(result);
    g_object_unref(global);
}

int main(void)
{
    if (isatty(STDIN_FILENO)) {
        fputs("troupe-import-tex is run by troupe, for CreateFormula\n", stderr);
        return 2;
    }
    tr_error err;
    bool confined = tr_confine_after(start_engine, &err);
    for (tr_buffer tex = {0};; tex.count = 0) {
        tr_importer_receive(&tex);
        if (confined)
            typeset(tex.items);
        else
            fail(err.message);
    }
}
