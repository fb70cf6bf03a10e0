/* Sets up one libcurl transfer, and explains how it ended. */
#include "load/request.h"

#include "asset/import_protocol.h"
#include "load/address.h"
#include "load/url.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { MOST_OVERHEAD = 1 << 20, MOST_LINES_OF_HEADER = 100 };

/* 0 until there is an answer. */
static long status_of(const tr_request *request)
{
    long status = 0;
    tr_curl.easy_getinfo(request->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/* 203 is the file as a proxy passed it on. */
static bool brings_file(long status)
{
    return status == 200 || status == 203;
}

const char *tr_request_header(const tr_request *request, const char *name)
{
    struct curl_header *header;
    return tr_curl.easy_header(request->handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

char *tr_request_header_list(const tr_request *request, const char *name)
{
    tr_buffer list = {0};
    tr_buffer_append(&list, "", 0);
    struct curl_header *header;
    for (size_t i = 0; i < MOST_LINES_OF_HEADER &&
                       tr_curl.easy_header(request->handle, name, i, CURLH_HEADER, -1, &header) == CURLHE_OK;
         i++)
        tr_buffer_print(&list, "%s%s", i ? ", " : "", header->value);
    return list.items;
}

double tr_request_seconds_until(const tr_request *request, const char *name)
{
    time_t then = tr_curl.getdate(tr_request_header(request, name), NULL);
    time_t now = tr_curl.getdate(tr_request_header(request, "Date"), NULL);
    return then < 0 ? 0 : difftime(then, now < 0 ? time(NULL) : now);
}

/* libcurl's own reading takes a date by our clock, which may be hours from the server's. */
double tr_request_retry_after(const tr_request *request)
{
    double seconds;
    if (!tr_parse_decimal(tr_request_header(request, "Retry-After"), &seconds))
        seconds = tr_request_seconds_until(request, "Retry-After");
    return fmax(seconds, 0);
}

static bool may_connect(const tr_request *request, const struct curl_sockaddr *address)
{
    TR_EACH (exception, request->job->allowed)
        if (tr_exception_covers(*exception, request->server, &address->addr, address->addrlen))
            return true;
    return !request->public_only || tr_is_public_address(&address->addr, address->addrlen);
}

static curl_socket_t open_socket(void *data, curlsocktype purpose, struct curl_sockaddr *address)
{
    tr_request *request = data;
    if (!may_connect(request, address)) {
        request->address_refused = true;
        return CURL_SOCKET_BAD;
    }
    request->address_accepted = true;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static size_t skip_bytes(char *bytes, size_t one, size_t size, void *data)
{
    tr_request *request = data;
    request->quiet_seconds = 0;
    request->overhead += size;
    if (request->overhead <= MOST_OVERHEAD)
        return size;
    tr_error_set(&request->stopped_because, TR_LIMIT, "the server's headers are too long");
    request->stopped = true;
    return 0;
}

/* A compressed body announces its size before expansion, which says nothing of what will arrive. */
static uint64_t announced_size(const tr_request *request)
{
    curl_off_t size = -1;
    tr_curl.easy_getinfo(request->handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &size);
    return size < 0 || *tr_request_header(request, "Content-Encoding") ? 0 : (uint64_t)size;
}

static bool has_room(tr_request *request, size_t size, tr_error *err)
{
    uint64_t limit = request->job->download_limit < TR_MAX_FILE_SIZE ? request->job->download_limit : TR_MAX_FILE_SIZE;
    uint64_t most = request->job->most_bytes;
    if (most && (request->announced > most || request->job->received + size > most)) {
        request->job->download_too_large = true;
        return tr_load_job_fail_by_size(request->job, err);
    }
    if (request->announced > limit || request->received + size > limit)
        return tr_fail(err, TR_LIMIT, "it is over the limit of %g MB for a download", (double)limit / (1 << 20));
    if (size > *request->bytes_left)
        return tr_fail(err, TR_LIMIT, "the model's downloads together are over their limit");
    return tr_load_job_may_continue(request->job, err);
}

/* libcurl's own limit misses a body that has no length or that expands, so it is counted here. */
static size_t keep_bytes(char *bytes, size_t one, size_t size, void *data)
{
    tr_request *request = data;
    if (!brings_file(status_of(request)))
        return skip_bytes(bytes, one, size, data);
    if (!request->received && !request->announced) {
        request->announced = announced_size(request);
        request->job->expected += request->announced;
    }
    request->stopped = !has_room(request, size, &request->stopped_because);
    if (request->stopped)
        return 0;
    tr_buffer_append(&request->body, bytes, size);
    tr_hasher_add(request->hasher, bytes, size);
    *request->bytes_left -= size;
    request->received += size;
    request->job->received += size;
    request->quiet_seconds = 0;
    return size;
}

static void add_header(tr_request *request, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    char *line = tr_format("%s: %s", name, value);
    request->headers = tr_curl.slist_append(request->headers, line);
    free(line);
}

static void set_connection(tr_request *request)
{
    CURL *handle = request->handle;
    tr_curl.easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    tr_curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    tr_curl.easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);         /* cancelling does not wait for the resolver */
    tr_curl.easy_setopt(handle, CURLOPT_DNS_CACHE_TIMEOUT, -1L); /* the model's own host cannot move during a load */
    tr_curl.easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    tr_curl.easy_setopt(handle, CURLOPT_OPENSOCKETDATA, request);
    if (request->job->certificates)
        tr_curl.easy_setopt(handle, CURLOPT_CAINFO, request->job->certificates);
    if (request->public_only) { /* a proxy, or a connection that is open already, would hide the address */
        tr_curl.easy_setopt(handle, CURLOPT_PROXY, "");
        tr_curl.easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
    }
}

tr_request *tr_request_create(tr_load_job *job, uint64_t *bytes_left, tr_request_options options)
{
    CURL *handle = tr_curl.easy_init();
    tr_hasher *hasher = aligned_alloc(_Alignof(tr_hasher), sizeof *hasher);
    TR_REQUIRE(handle && hasher);
    tr_hasher_begin(hasher);
    tr_request *request = TR_NEW(tr_request);
    *request = (tr_request){.handle = handle,
                            .hasher = hasher,
                            .job = job,
                            .bytes_left = bytes_left,
                            .public_only = options.public_only,
                            .undecoded = options.undecoded};
    request->server = tr_url_server(options.url);
    tr_buffer_append(&request->body, "", 0);
    add_header(request, "If-None-Match", options.etag);
    add_header(request, "If-Modified-Since", options.modified);
    add_header(request, "Accept-Encoding", options.undecoded ? "identity" : NULL);
    set_connection(request);
    tr_curl.easy_setopt(handle, CURLOPT_URL, options.url);
    tr_curl.easy_setopt(handle, CURLOPT_PRIVATE, options.owner);
    tr_curl.easy_setopt(handle, CURLOPT_USERAGENT, "Troupe/" TR_VERSION);
    tr_curl.easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, options.undecoded ? NULL : "");
    tr_curl.easy_setopt(handle, CURLOPT_HTTPHEADER, request->headers);
    tr_curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, skip_bytes);
    tr_curl.easy_setopt(handle, CURLOPT_HEADERDATA, request);
    tr_curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, keep_bytes);
    tr_curl.easy_setopt(handle, CURLOPT_WRITEDATA, request);
    return request;
}

void tr_request_free(tr_request *request)
{
    request->job->expected += request->received - request->announced; /* nothing more is to come */
    tr_curl.easy_cleanup(request->handle);
    tr_curl.slist_free_all(request->headers);
    free(request->body.items);
    free(request->hasher);
    free(request->server);
    free(request);
}

static bool opens_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* The content type alone proves nothing, since many servers give text/html to whatever they do not know. */
static bool is_web_page(const tr_request *request)
{
    const char *text = request->body.items;
    text += tr_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text += strspn(text, " \t\r\n");
    if (opens_with(text, "<!doctype html") || opens_with(text, "<html"))
        return true;
    return text[0] == '<' && opens_with(tr_request_header(request, "Content-Type"), "text/html") &&
           !strstr(text, "<COLLADA");
}

/* It failed to decode, and yet is what its header claims. */
static bool is_damaged_gzip(const tr_request *request)
{
    return request->undecoded && tr_starts_with(request->body.items, "\x1f\x8b") &&
           tr_ends_with_any_case(tr_request_header(request, "Content-Encoding"), "gzip");
}

static tr_reply reply_by_status(const tr_request *request, long status, tr_error *err)
{
    tr_error_set(err, TR_FILE, "the server answered with status %ld", status);
    switch (status) {
    case 301:
    case 302:
    case 303:
    case 307:
    case 308:
        return *tr_request_header(request, "Location") ? TR_REPLY_REDIRECT : TR_REPLY_FAILED;
    case 304:
        return TR_REPLY_UNCHANGED;
    case 401:
    case 403:
        tr_error_append(err, " (access denied)");
        return TR_REPLY_FAILED;
    case 404:
    case 410:
        tr_error_append(err, " (not found)");
        return TR_REPLY_MISSING;
    case 408:
        return TR_REPLY_UNREACHABLE;
    case 429:
        tr_error_append(err, " (too many requests)");
        return TR_REPLY_BUSY;
    case 503:
        return *tr_request_header(request, "Retry-After") ? TR_REPLY_BUSY : TR_REPLY_UNREACHABLE;
    default:
        return status >= 500 ? TR_REPLY_UNREACHABLE : TR_REPLY_FAILED;
    }
}

static const char *network_fault(CURLcode result)
{
    switch (result) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return "the server's name could not be found";
    case CURLE_COULDNT_RESOLVE_PROXY:
        return "the proxy's name could not be found";
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return "no connection could be made to the server";
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2_STREAM:
        return "the connection was cut before the whole file had arrived";
    default:
        return NULL;
    }
}

static tr_reply reply_by_fault(const tr_request *request, CURLcode result, tr_error *err)
{
    if (request->stopped) {
        *err = request->stopped_because;
        return TR_REPLY_FAILED;
    }
    if (request->address_refused && !request->address_accepted) {
        if (request->job->guarded)
            tr_error_set(err, TR_FILE, "the address of %s is not public, and the host has not allowed it",
                         request->server);
        else
            tr_error_set(err, TR_FILE, "it is on another server, whose address is not public");
        return TR_REPLY_FAILED;
    }
    if (result == CURLE_OPERATION_TIMEDOUT) {
        tr_error_set(err, TR_FILE, "the download stalled: nothing arrived for %g s", request->job->stall_seconds);
        return TR_REPLY_UNREACHABLE;
    }
    if (result == CURLE_BAD_CONTENT_ENCODING && !request->undecoded) {
        tr_error_set(err, TR_FILE, "what the server sent cannot be decoded");
        return TR_REPLY_UNDECODABLE;
    }
    const char *fault = network_fault(result);
    tr_error_set(err, TR_FILE, "%s", fault ? fault : tr_curl.easy_strerror(result));
    return fault ? TR_REPLY_UNREACHABLE : TR_REPLY_FAILED;
}

tr_reply tr_request_reply(const tr_request *request, CURLcode result, tr_error *err)
{
    long status = status_of(request);
    if (status > 200 && !brings_file(status))
        return reply_by_status(request, status, err);
    if (result != CURLE_OK)
        return reply_by_fault(request, result, err);
    if (is_damaged_gzip(request)) {
        tr_error_set(err, TR_FILE, "the server sent it compressed, and it cannot be decoded (Content-Encoding: %s)",
                     tr_request_header(request, "Content-Encoding"));
        return TR_REPLY_FAILED;
    }
    if (!is_web_page(request))
        return TR_REPLY_BODY;
    tr_error_set(err, TR_FILE, "the server sent an HTML page instead of the file; use the address of the file itself");
    return TR_REPLY_FAILED;
}
