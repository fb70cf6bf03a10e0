/* Resolves and splits URLs, through libcurl's parser. */
#include "load/url.h"

#include "base/text.h"
#include "load/curl.h"

#include <string.h>

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
#define PLAIN_IN_PATH LETTERS_AND_DIGITS "-._~/"
#define PLAIN_IN_URL PLAIN_IN_PATH ":?#[]@!$&'()*+,;=%"

bool tr_has_scheme(const char *text)
{
    size_t length = strspn(text, LETTERS_AND_DIGITS "+-");
    return length > 1 && tr_starts_with(text + length, "://"); /* one letter is a drive */
}

static char *percent_encode(const char *text, const char *plain)
{
    tr_buffer encoded = {0};
    tr_buffer_append(&encoded, "", 0);
    for (; *text; text++)
        if (strchr(plain, *text))
            tr_buffer_append(&encoded, text, 1);
        else
            tr_buffer_print(&encoded, "%%%02X", (unsigned char)*text);
    return encoded.items;
}

/* Empty if it has none. */
static char *part_of(CURLU *parsed, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    tr_curl.url_get(parsed, part, &text, flags);
    char *copy = tr_copy_text(text ? text : "");
    tr_curl.free(text);
    return copy;
}

static CURLU *parse(const char *url)
{
    CURLU *parsed = tr_curl.url();
    TR_REQUIRE(parsed);
    if (url)
        tr_curl.url_set(parsed, CURLUPART_URL, url, 0);
    return parsed;
}

char *tr_resolve_url(const char *base, const char *reference, tr_error *err)
{
    if (!tr_curl_load(err))
        return NULL;
    CURLU *parsed = parse(base);
    char *encoded = percent_encode(reference, PLAIN_IN_URL);
    CURLUcode code = tr_curl.url_set(parsed, CURLUPART_URL, encoded, 0);
    tr_curl.url_set(parsed, CURLUPART_FRAGMENT, NULL, 0);
    char *url = part_of(parsed, CURLUPART_URL, 0);
    tr_curl.url_cleanup(parsed);
    free(encoded);
    if (code == CURLUE_OK && tr_is_url(url))
        return url;
    free(url);
    if (code == CURLUE_OK || (tr_has_scheme(reference) && !tr_is_url(reference)))
        tr_error_set(err, TR_FILE, "only http and https URLs are fetched");
    else
        tr_error_set(err, TR_FILE, "it is not a valid URL");
    return NULL;
}

char *tr_side_file_url(const char *base, const char *name, tr_error *err)
{
    if (tr_has_scheme(name))
        return tr_resolve_url(NULL, name, err);
    while (tr_starts_with(name, "//")) /* a Windows share, which would be taken for a host */
        name++;
    char *path = percent_encode(name, PLAIN_IN_PATH), *url = tr_resolve_url(base, path, err);
    free(path);
    return url;
}

char *tr_url_server(const char *url)
{
    CURLU *parsed = parse(url);
    char *host = part_of(parsed, CURLUPART_HOST, 0), *port = part_of(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    char *server = tr_format("%s:%s", host, port);
    free(host);
    free(port);
    tr_curl.url_cleanup(parsed);
    return server;
}

char *tr_url_file_name(const char *url)
{
    CURLU *parsed = parse(url);
    char *path = part_of(parsed, CURLUPART_PATH, CURLU_URLDECODE), *slash = strrchr(path, '/');
    char *name = tr_copy_text(slash ? slash + 1 : path);
    free(path);
    tr_curl.url_cleanup(parsed);
    return name;
}

char *tr_url_folder(const char *url)
{
    size_t length = strcspn(url, "?");
    while (length && url[length - 1] != '/')
        length--;
    return tr_copy(url, length);
}

bool tr_split_url(const char *text, tr_url_parts *parts, tr_error *err)
{
    char *url = tr_resolve_url(NULL, text, err);
    if (!url)
        return false;
    CURLU *parsed = parse(url);
    char *host = part_of(parsed, CURLUPART_HOST, 0), *port = part_of(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    char *unusual_port = part_of(parsed, CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
    *parts = (tr_url_parts){
        .host = host[0] == '[' ? tr_copy(host + 1, strlen(host) - 2) : tr_copy_text(host),
        .authority = tr_format("%s%s%s", host, *unusual_port ? ":" : "", unusual_port),
        .path = tr_copy_text(strchr(strstr(url, "//") + 2, '/')),
        .port = (int)strtol(port, NULL, 10),
    };
    free(unusual_port);
    free(port);
    free(host);
    tr_curl.url_cleanup(parsed);
    free(url);
    return true;
}

void tr_url_parts_free(tr_url_parts *parts)
{
    free(parts->host);
    free(parts->authority);
    free(parts->path);
}
