/* Writes a live page's manifest, blobs and markup. */
#include "app/live/live_page.h"

#include "app/live/private_files.h"
#include "base/file.h"
#include "base/json.h"
#include "load/content.h"

#include <inttypes.h>
#include <strings.h>
#define ZLIB_CONST
#include <zlib.h>

/* No script of a piece ever becomes markup, and the page can reach no other site. */
#define POLICY                                                                                                    \
    "default-src 'none'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob:; style-src 'unsafe-inline'; " \
    "img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'"

enum { FORMAT = 1, NAME_LENGTH = 32, LARGEST_PLAYER_FILE = 64 << 20, SCRIPT_COUNT = 2 };

typedef struct {
    char *name;
    tr_blob *bytes;
} named_blob;

typedef struct {
    TR_ARRAY(named_blob) blobs; /* each once */
    GHashTable *names;          /* of the blobs */
    tr_blob *scripts[SCRIPT_COUNT];
    tr_blob *mathjax; /* NULL unless it is needed */
    tr_buffer manifest;
} contents;

/* By its content, so that a browser's cache never gives the file of an earlier export. */
static char *name_of(const tr_blob *bytes, const char *ending)
{
    return tr_format("%.*s%s", NAME_LENGTH, tr_digest_of(bytes->bytes, bytes->size).text, ending);
}

static const char *add_blob(contents *c, tr_blob *bytes, const char *ending)
{
    char *name = name_of(bytes, ending);
    const char *known = g_hash_table_lookup(c->names, name);
    if (known) {
        free(name);
        return known;
    }
    g_hash_table_add(c->names, name);
    TR_PUSH(c->blobs, (named_blob){name, tr_blob_retain(bytes)});
    return name;
}

static tr_blob *read_player_file(const tr_live_page *page, const char *stem, const char *ending, tr_error *err)
{
    char *path = tr_format("%s/%s%s", page->player, stem, ending);
    tr_buffer bytes = {0};
    tr_blob *blob =
        tr_read_file(path, LARGEST_PLAYER_FILE, &bytes, err) ? tr_blob_create(bytes.items, bytes.count) : NULL;
    free(bytes.items);
    free(path);
    return blob;
}

static const char *from_movie_folder(const char *location)
{
    return tr_starts_with(location, "/movie/") ? location + strlen("/movie/") : location;
}

static void put_entries(contents *c, const tr_piece *piece, tr_piece_kind kind)
{
    static const char *const keys[TR_PIECE_KIND_COUNT] = {"files", "assets", "terrains"};
    tr_json_open(&c->manifest, keys[kind], '{');
    TR_EACH (entry, piece->entries) {
        if (entry->kind != kind)
            continue;
        /* As a value, since base/json.h does not escape keys. */
        tr_json_put_text(&c->manifest, NULL, from_movie_folder(entry->location));
        tr_buffer_print(&c->manifest, ":\"%s\"", add_blob(c, entry->bytes, kind == TR_PIECE_FILE ? ".txt" : ".asset"));
    }
    tr_json_close(&c->manifest, '}');
}

static void put_manifest(contents *c, const tr_live_page *page, tr_blob *module)
{
    const tr_piece *piece = page->piece;
    tr_buffer *out = &c->manifest;
    tr_json_open(out, NULL, '{');
    tr_json_put_number(out, "format", FORMAT);
    tr_json_put_text(out, "id", page->id);
    tr_json_put_text(out, "title", piece->title);
    tr_json_put_text(out, "script", from_movie_folder(piece->entries.items[0].location));
    tr_json_open(out, "arguments", '[');
    TR_EACH (argument, piece->arguments)
        tr_json_put_text(out, NULL, *argument);
    tr_json_close(out, ']');
    tr_buffer_print(out, ",\"seed\":\"%" PRIu64 "\"", page->seed);
    tr_json_put_text(out, "module", add_blob(c, module, ".wasm"));
    if (c->mathjax)
        tr_json_put_text(out, "mathJax", add_blob(c, c->mathjax, ".js"));
    for (tr_piece_kind kind = 0; kind < TR_PIECE_KIND_COUNT; kind++)
        put_entries(c, piece, kind);
    tr_json_open(out, "sizes", '{');
    TR_EACH (blob, c->blobs)
        tr_json_put_number(out, blob->name, (double)blob->bytes->size);
    tr_json_close(out, '}');
    tr_json_close(out, '}');
}

/* Free them either way. */
static bool list_contents(contents *c, const tr_live_page *page, tr_error *err)
{
    const char *build = page->is_full ? "player-full" : "player";
    *c = (contents){.names = g_hash_table_new(g_str_hash, g_str_equal),
                    .scripts = {read_player_file(page, build, ".js", err), read_player_file(page, "live", ".js", err)}};
    tr_blob *module = read_player_file(page, build, ".wasm", err);
    bool ok = module && c->scripts[0] && c->scripts[1];
    if (ok && page->piece->needs_mathjax)
        ok = (c->mathjax = read_player_file(page, "formulas", ".js", err));
    if (ok)
        put_manifest(c, page, module);
    tr_blob_release(module);
    return ok;
}

static void free_contents(contents *c)
{
    TR_EACH (blob, c->blobs) {
        free(blob->name);
        tr_blob_release(blob->bytes);
    }
    for (int i = 0; i < SCRIPT_COUNT; i++)
        tr_blob_release(c->scripts[i]);
    tr_blob_release(c->mathjax);
    g_hash_table_destroy(c->names);
    free(c->blobs.items);
    free(c->manifest.items);
}

/* All up to the blobs and the player's scripts. With no `<` in it, the manifest cannot end its element. */
static void put_start(tr_buffer *html, const char *title, const char *manifest)
{
    tr_buffer_print(html, TR_LIVE_PAGE_START
                    "<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta name=\"color-scheme\" content=\"dark\">\n<link rel=\"icon\" href=\"data:,\">\n<title>");
    char *mended = tr_mend_utf8(title, strlen(title));
    for (const char *c = mended; *c; c++)
        tr_buffer_print(html, strchr("<&", *c) ? "&#%d;" : "%c", *c);
    free(mended);
    tr_buffer_print(html, "</title>\n<body>\n<noscript>This page needs JavaScript.</noscript>\n"
                          "<script type=\"application/json\" id=\"manifest\">");
    for (const char *c = manifest; *c; c++)
        tr_buffer_print(html, *c == '<' ? "\\u%04x" : "%c", *c);
    tr_buffer_print(html, "</script>\n");
}

bool tr_live_page_write_folder(const tr_live_page *page, tr_export_folder *folder, tr_error *err)
{
    contents c;
    tr_buffer html = {0};
    bool ok = list_contents(&c, page, err);
    if (ok)
        put_start(&html, page->piece->title, c.manifest.items);
    for (int i = 0; ok && i < SCRIPT_COUNT; i++)
        tr_buffer_print(&html, "<script src=\"%s\"></script>\n", add_blob(&c, c.scripts[i], ".js"));
    TR_EACH (blob, c.blobs)
        ok = ok && tr_export_folder_add(folder, blob->name, blob->bytes->bytes, blob->bytes->size, err);
    /* Last, so that a page which is being served never names a file that is not there yet. */
    ok = ok && tr_export_folder_add(folder, "index.html", html.items, html.count, err);
    free(html.items);
    free_contents(&c);
    return ok;
}

static void write_packed(FILE *stream, const named_blob *blob)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS };
    z_stream z = {.next_in = (const Bytef *)blob->bytes->bytes, .avail_in = (uInt)blob->bytes->size};
    TR_REQUIRE(deflateInit2(&z, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) ==
               Z_OK);
    z.avail_out = (uInt)deflateBound(&z, z.avail_in);
    Bytef *packed = z.next_out = tr_alloc(z.avail_out, 1);
    TR_REQUIRE(deflate(&z, Z_FINISH) == Z_STREAM_END);
    char *text = g_base64_encode(packed, z.total_out);
    fprintf(stream, "<script type=\"application/gzip\" id=\"%s\">%s</script>\n", blob->name, text);
    deflateEnd(&z);
    g_free(text);
    free(packed);
}

/* These two sequences change how HTML reads the element. In minified code they occur only in literals. */
static void write_script(FILE *stream, const char *text)
{
    fputs("<script>", stream);
    for (const char *c = text; *c; c++)
        if (*c == '<' && (strncasecmp(c, "</script", strlen("</script")) == 0 || tr_starts_with(c, "<!--")))
            fputs("\\x3c", stream);
        else
            fputc(*c, stream);
    fputs("</script>\n", stream);
}

bool tr_live_page_write_file(const tr_live_page *page, FILE *stream, tr_error *err)
{
    contents c;
    bool ok = list_contents(&c, page, err);
    if (ok) {
        tr_buffer html = {0};
        put_start(&html, page->piece->title, c.manifest.items);
        fputs(html.items, stream);
        free(html.items);
        TR_EACH (blob, c.blobs)
            write_packed(stream, blob);
        for (int i = 0; i < SCRIPT_COUNT; i++)
            write_script(stream, c.scripts[i]->bytes);
    }
    free_contents(&c);
    return ok;
}
