/* The studio's HTTP routes, which README.md lists, and who may use them. */
#include "app/studio/cooking.h"
#include "app/studio/folder.h"
#include "app/studio/studio.h"
#include "base/json.h"
#include "load/content.h"
#include "net/socket/listener.h"
#include "net/socket/site.h"
#include "platform/linux/home.h"
#include "platform/linux/interrupt.h"

#include <signal.h>
#include <strings.h>

#define USUAL_ADDRESS "127.0.0.1:7481"
#define FOLDER_ROUTES "/folder/"

enum { TOKEN_BYTES = 16 };

typedef struct {
    char *root;
    char token[2 * TOKEN_BYTES + 1];
    tr_site site;
    tr_studio_cooking cooking;
} studio;

/* HOST or HOST:PORT. */
static bool is_loopback(const char *authority)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; i < TR_COUNT(names); i++) {
        if (strncasecmp(authority, names[i], strlen(names[i])) != 0)
            continue;
        const char *port = authority + strlen(names[i]);
        return !port[0] || (port[0] == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

/* The test of Host defeats DNS rebinding, in which another site's name is made to lead here. */
static int screen(void *context, const tr_http_request *request)
{
    const studio *s = context;
    if (!is_loopback(request->host) || request->is_cross_origin)
        return 403;
    if (!tr_starts_with(request->path, FOLDER_ROUTES))
        return request->method <= TR_HTTP_HEAD ? 0 : 405;
    size_t length = strlen(s->token);
    return strlen(request->token) == length && sodium_memcmp(request->token, s->token, length) == 0 ? 0 : 401;
}

/* Each route fills `body` and gives the status. From 400 on, the error is the body. */
typedef int route(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err);

static int list_files(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    tr_json_open(body, NULL, '{');
    tr_json_put_text(body, "name", strrchr(s->root, '/') + 1);
    tr_folder_outcome outcome = tr_folder_list(s->root, body, err);
    tr_json_close(body, '}');
    return (int)outcome;
}

static int read_file(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    tr_buffer bytes = {0};
    tr_file_version version = {0};
    tr_folder_outcome outcome = tr_folder_read(s->root, path, &bytes, &version, err);
    tr_buffer_print(body, "%s\n", version.text);
    if (bytes.count)
        tr_buffer_append(body, bytes.items, bytes.count);
    free(bytes.items);
    return (int)outcome;
}

static tr_file_version expected_version(const tr_http_request *request)
{
    tr_file_version version = {0};
    const char *tag = request->if_match + (request->if_match[0] == '"');
    snprintf(version.text, sizeof version.text, "%.*s", (int)strcspn(tag, "\""), tag);
    return version;
}

static int write_file(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    tr_file_version version = expected_version(request);
    tr_folder_outcome outcome = tr_folder_write(s->root, path, request->body, request->body_size, &version, err);
    tr_buffer_print(body, "%s", version.text);
    return (int)outcome;
}

static int remove_file(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    return (int)tr_folder_remove(s->root, path, expected_version(request).text, err);
}

static int rename_file(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    return (int)tr_folder_rename(s->root, path, strlen(request->body) == request->body_size ? request->body : "", err);
}

static int cook(studio *s, const char *script, const char *path, bool as_terrain, tr_buffer *body, tr_error *err)
{
    if (!tr_studio_cook(&s->cooking, script, path, as_terrain, body, err))
        return 422;
    return body->count ? 200 : 202;
}

static int cook_asset(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    return cook(s, request->body, path, false, body, err);
}

static int cook_terrain(studio *s, const char *path, const tr_http_request *request, tr_buffer *body, tr_error *err)
{
    return cook(s, request->body, path, true, body, err);
}

static const struct {
    tr_http_method method;
    const char *prefix;
    route *answer;
} ROUTES[] = {
    {TR_HTTP_GET, FOLDER_ROUTES "list", list_files},        {TR_HTTP_GET, FOLDER_ROUTES "file/", read_file},
    {TR_HTTP_PUT, FOLDER_ROUTES "file/", write_file},       {TR_HTTP_DELETE, FOLDER_ROUTES "file/", remove_file},
    {TR_HTTP_POST, FOLDER_ROUTES "rename/", rename_file},   {TR_HTTP_POST, FOLDER_ROUTES "cooked/", cook_asset},
    {TR_HTTP_POST, FOLDER_ROUTES "terrain/", cook_terrain},
};

static tr_http_reply serve(void *context, const tr_http_request *request)
{
    studio *s = context;
    tr_http_reply reply = {404};
    if (tr_site_serve(&s->site, request, &reply)) {
        reply.has_own_policy = true;
        return reply;
    }
    tr_buffer body = {0};
    tr_error err = {.message = "not found"};
    for (size_t i = 0; i < TR_COUNT(ROUTES); i++)
        if (ROUTES[i].method == request->method && tr_starts_with(request->path, ROUTES[i].prefix))
            reply.status = ROUTES[i].answer(s, request->path + strlen(ROUTES[i].prefix), request, &body, &err);
    /* Never a type that a browser would run, since the files may be a stranger's. */
    reply.type = reply.status < 400 ? "application/octet-stream" : NULL;
    reply.body =
        reply.status < 400 ? tr_blob_create(body.items, body.count) : tr_blob_create(err.message, strlen(err.message));
    free(body.items);
    return reply;
}

static bool open_folder(studio *s, const char *folder, tr_error *err)
{
    s->root = realpath(folder, NULL);
    if (!s->root)
        return tr_fail(err, TR_FILE, "cannot read the folder \"%s\": %s", folder, strerror(errno));
    tr_buffer list = {0};
    bool ok = tr_folder_list(s->root, &list, err) == TR_FOLDER_DONE;
    free(list.items);
    return ok;
}

/* Before the site's own folder.json, which says that there is no folder. Anyone on this machine can read it. */
static void describe_folder(studio *s)
{
    char *json = tr_format("{\"id\":\"%.16s\"}", tr_digest_of(s->root, strlen(s->root)).text);
    tr_site_add(&s->site, "folder.json", json, strlen(json));
    free(json);
}

/* The usual port if it is free, since a browser keeps its projects by port. */
static int listen_on_loopback(const char **where, tr_error *err)
{
    if (*where && !is_loopback(*where)) {
        tr_error_set(err, TR_USAGE,
                     "the studio can change your files, so it listens only on this machine, as at " USUAL_ADDRESS
                     ", not at \"%s\"; -o DIR writes one that others can use",
                     *where);
        return -1;
    }
    if (*where)
        return tr_listen(*where, err);
    int listener = tr_listen(*where = USUAL_ADDRESS, err);
    return listener >= 0 ? listener : tr_listen(*where = "127.0.0.1:0", err);
}

static bool run(studio *s, const char *where, tr_error *err)
{
    int listener = listen_on_loopback(&where, err);
    if (listener < 0)
        return false;
    tr_loop *loop = tr_loop_create();
    tr_server_options options = {
        where,           .context = s, .serve = serve, .listener = &listener, .largest_body = TR_LARGEST_STUDIO_FILE,
        .screen = screen};
    tr_server *server = tr_server_start(loop, &options, err);
    if (server) {
        tr_catch_interrupt();
        tr_catch_termination();
        printf("listening on %s#token=%s\n", tr_server_url(server), s->token);
        fflush(stdout);
    }
    while (server && !tr_was_interrupted())
        tr_loop_run(loop, 0.1);
    tr_loop_destroy(loop);
    return server != NULL;
}

bool tr_serve_studio(const char *site, const char *folder, const char *listen, tr_error *err)
{
    studio s = {0};
    unsigned char secret[TOKEN_BYTES];
    TR_REQUIRE(sodium_init() >= 0);
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(s.token, sizeof s.token, secret, sizeof secret);
    signal(SIGXFSZ, SIG_IGN);
    char *importer = tr_find_importer();
    bool ok = open_folder(&s, folder, err);
    if (ok) {
        s.cooking = (tr_studio_cooking){s.root, importer};
        describe_folder(&s);
        ok = tr_site_add_whole_folder(&s.site, site, err) && run(&s, listen, err);
    }
    tr_studio_cooking_free(&s.cooking);
    tr_site_free(&s.site);
    free(importer);
    free(s.root);
    return ok;
}
