/* A visit to a host, through page/connection.js: the socket, reconnecting, downloads, and each step. */
#include "base/clock.h"
#include "platform/web/visit.h"
#include "scene/journal.h"
#include "scene/outdoors/outdoors.h"

/* A page cannot see heartbeats, but the host sends its clock. Only time in which steps ran counts, in seconds. */
static const double LONGEST_SILENCE = 20;

/* No key counts for longer than this, in seconds. */
static const double LONGEST_STEP = 0.25;

/* clang-format off */
EM_JS(void, tr_js_open_socket, (void), { Module["connection"].open(); })
EM_JS(void, tr_js_close_socket, (void), { Module["connection"].close(); })
EM_JS(void, tr_js_send, (const void *bytes, size_t size, bool binary), {
    Module["connection"].send(HEAPU8.slice(bytes, bytes + size), binary);
})
EM_JS(size_t, tr_js_backlog, (void), { return Module["connection"].backlog(); })
EM_JS(void, tr_js_fetch_asset, (const char *hash), { Module["connection"].fetchAsset(UTF8ToString(hash)); })
/* clang-format on */

static void send_on(void *context, const void *bytes, size_t size, bool binary)
{
    tr_js_send(bytes, size, binary);
}

static size_t backlog_of(void *context)
{
    return tr_js_backlog();
}

static void want_asset(void *context, const char *hash)
{
    tr_downloads_add(&((tr_web_visit *)context)->downloads, hash);
}

static void fetch_asset(void *context, const char *hash)
{
    tr_js_fetch_asset(hash);
}

static void note_text(void *context, const char *name, const char *value)
{
    tr_buffer *events = &((tr_web_visit *)context)->events;
    tr_json_open(events, NULL, '{');
    tr_json_put_text(events, "name", name);
    tr_json_put_text(events, "value", value);
    tr_json_close(events, '}');
}

static void note_token(void *context, const char *token)
{
    note_text(context, "token", token);
}

static void note_remembered(void *context, const char *remembered)
{
    note_text(context, "remembered", remembered);
}

tr_web_visit *tr_web_open(const char *options, size_t size)
{
    tr_web_visit *v = TR_NEW(tr_web_visit);
    if (tr_web_visit_open(v, options, size))
        return v;
    free(v);
    return NULL;
}

static void make_visitor(tr_web_visit *v, const tr_json *credentials)
{
    tr_visitor_link link = {v, send_on, backlog_of, want_asset, tr_web_note_secret, .keep_token = note_token};
    link.keep_remembered = note_remembered;
    link.nonce = strtoull(tr_json_text(credentials, "nonce"), NULL, 10);
    v->visitor = tr_visitor_create(
        &link, &(tr_credentials){tr_json_text(credentials, "token"), tr_json_text(credentials, "admin"),
                                 tr_json_text(credentials, "name"), tr_json_text(credentials, "secrets"),
                                 tr_json_text(credentials, "device"), tr_json_flag(credentials, "resume")});
    v->downloads = (tr_downloads){v, fetch_asset, v->visitor};
}

void tr_web_join(tr_web_visit *v, const char *credentials, size_t size)
{
    tr_json given;
    TR_REQUIRE(tr_json_parse(credentials, size, &given));
    make_visitor(v, &given);
    tr_json_free(&given);
    tr_web_visit_enter(v, true);
}

static void drop(tr_web_visit *v, const char *why)
{
    tr_js_close_socket();
    v->has_socket = false;
    tr_visitor_disconnected(v->visitor, why);
    tr_redial_put_off(&v->redial, tr_real_seconds(), emscripten_random());
}

static void tend_link(tr_web_visit *v, double seconds, double now)
{
    tr_presence presence = tr_visitor_state(v->visitor)->presence;
    if (presence == TR_PRESENT)
        v->redial = (tr_redial){0};
    /* Tries are not used up on a host that is known to be away. */
    if (presence == TR_ARRIVING || presence == TR_PRESENT)
        tr_downloads_advance(&v->downloads, now);
    v->silence += seconds;
    if (v->has_socket && v->silence > LONGEST_SILENCE)
        drop(v, "the host does not answer");
    if (!v->has_socket && presence != TR_TURNED_AWAY && now >= v->redial.due) {
        v->has_socket = true;
        v->silence = 0;
        tr_js_open_socket();
    }
}

bool tr_web_step(tr_web_visit *v, bool may_draw)
{
    tr_world *world = tr_visitor_world(v->visitor);
    double now = tr_real_seconds(), seconds = tr_min(now - v->stepped_at, LONGEST_STEP);
    v->stepped_at = now;
    tr_console_steer(v->console, seconds);
    tr_visitor_advance(v->visitor, now);
    tend_link(v, seconds, now);
    tr_web_visit_follow(v);
    tr_web_visit_update(v, now);
    v->changed |= tr_journal_changes(world)->count > 0 || tr_world_is_animating(world);
    return may_draw ? tr_web_visit_show(v) : v->changed;
}

void tr_web_opened(tr_web_visit *v)
{
    tr_visitor_connected(v->visitor);
}

void tr_web_receive(tr_web_visit *v, const char *bytes, size_t size, bool binary)
{
    tr_error err;
    v->silence = 0;
    bool was_present = tr_visitor_state(v->visitor)->presence == TR_PRESENT;
    if (!tr_visitor_receive(v->visitor, bytes, size, binary, tr_real_seconds(), &err))
        drop(v, err.message);
    v->changed |= !was_present;
}

void tr_web_closed(tr_web_visit *v)
{
    drop(v, "the host cannot be reached");
}

void tr_web_fetched(tr_web_visit *v, const char *hash, const void *bytes, size_t size)
{
    if (!tr_downloads_end(&v->downloads, hash, size ? bytes : NULL, size, tr_real_seconds()))
        tr_console_report(v->console, "Part of the world could not be downloaded.", true);
}
