/* `troupe run --headless` for a page, so that tests/script can run there. It is linked with the full player's objects.
 */
#include "base/file.h"
#include "platform/live/player.h"
#include "platform/web/typesetter.h"
#include "ui/viewpoint.h"

#include <string.h>
#include <tcl.h>

typedef struct {
    tr_reloader reloader;
    tr_local_session *session;
    tr_viewpoint viewpoint;
    tr_avatar_dressing *dressing;
    tr_renderer *renderer;
    tr_quality quality;
    double time;
} headless_movie;

EMSCRIPTEN_KEEPALIVE int run_headless(const char *path, const char *library, unsigned seed, int width, int height,
                                      int frames, bool is_low, bool renders);

static void follow(headless_movie *m)
{
    const tr_stage *stage = m->reloader.now.stage;
    tr_visitor *visitor = tr_local_session_visitor(m->session);
    double time = tr_world_time(stage->world);
    tr_local_session_update(m->session);
    m->viewpoint.keeps_camera = stage->script_directs_camera;
    tr_viewpoint_follow(&m->viewpoint, visitor, tr_max(time - m->time, 0));
    tr_avatar_dressing_update(m->dressing, tr_viewpoint_unseen(&m->viewpoint, visitor));
    m->time = time;
}

static void put_number(FILE *stream, uint32_t number)
{
    fwrite(&(uint32_t){__builtin_bswap32(number)}, 4, 1, stream);
}

static void put_chunk(FILE *stream, const char type[4], const void *bytes, int size)
{
    put_number(stream, (uint32_t)size);
    fwrite(type, 1, 4, stream);
    fwrite(bytes, 1, (size_t)size, stream);
    put_number(stream, Tcl_ZlibCRC32(Tcl_ZlibCRC32(0, (const uint8_t *)type, 4), bytes, size));
}

/* The player has no libpng. This writes one chunk of rows with no filter, which is all that browser.tcl reads. */
static void write_png(FILE *stream, const uint8_t *pixels, int width, int height)
{
    Tcl_Interp *interp = Tcl_CreateInterp();
    Tcl_Obj *rows = Tcl_NewObj();
    uint8_t *out = Tcl_SetByteArrayLength(rows, height * (1 + 3 * width));
    for (int y = height - 1; y >= 0; y--) {
        *out++ = 0;
        for (int x = 0; x < width; x++, out += 3)
            memcpy(out, pixels + 4 * (y * width + x), 3);
    }
    TR_REQUIRE(Tcl_ZlibDeflate(interp, TCL_ZLIB_FORMAT_ZLIB, rows, 1, NULL) == TCL_OK);
    int size;
    const uint8_t *deflated = Tcl_GetByteArrayFromObj(Tcl_GetObjResult(interp), &size);
    fputs("\x89PNG\r\n\x1a\n", stream);
    put_chunk(stream, "IHDR", (uint8_t[13]){0, 0, width >> 8, width, 0, 0, height >> 8, height, 8, 2}, 13);
    put_chunk(stream, "IDAT", deflated, size);
    put_chunk(stream, "IEND", "", 0);
    Tcl_DecrRefCount(rows);
    Tcl_DeleteInterp(interp);
}

static bool save(const tr_renderer *renderer, int width, int height, const char *path, tr_error *err)
{
    tr_new_file file;
    if (!tr_new_file_open(&file, path, err))
        return false;
    uint8_t *pixels = tr_alloc((size_t)width * (size_t)height, 4);
    tr_renderer_read(renderer, pixels);
    write_png(file.stream, pixels, width, height);
    free(pixels);
    return tr_new_file_commit(&file, err);
}

static bool capture(void *context, const char *path, tr_error *err)
{
    headless_movie *m = context;
    tr_stage *stage = m->reloader.now.stage;
    if (!m->renderer && !tr_display_open("#canvas", "high", err))
        return false;
    if (!m->renderer)
        m->renderer = tr_renderer_create(tr_browser_typesetter());
    tr_shot shot = {tr_viewpoint_view(&m->viewpoint, tr_local_session_visitor(m->session)),
                    stage->window.width,
                    stage->window.height,
                    m->quality,
                    NULL,
                    false,
                    1};
    tr_render_counts counts = {0};
    bool is_drawn = tr_renderer_draw(m->renderer, stage->world, &shot, &counts, err);
    stage->last_drawing = (tr_drawing_counts){counts.visible, counts.draws, counts.triangles};
    return is_drawn && save(m->renderer, shot.width, shot.height, path, err);
}

static bool has_next_frame(const tr_stage *stage, int frames)
{
    return !tr_stage_is_over(stage) &&
           (frames >= 0 ? (int)stage->frame < frames : stage->frame == 0 || !tr_stage_is_idle(stage));
}

/* Gives the exit status. `frames` is negative for no limit. Rendering saves the last picture as /tmp/render.
 * A module runs one script, and is then dropped. */
int run_headless(const char *path, const char *library, unsigned seed, int width, int height, int frames, bool is_low,
                 bool renders)
{
    static headless_movie m;
    tr_error err;
    m.reloader = (tr_reloader){{.path = path, .library = library, .loader = tr_live_loader(), .seed = seed},
                               width,
                               height,
                               .outputs = {&m, capture}};
    m.quality = is_low ? TR_LOW_QUALITY : TR_HIGH_QUALITY;
    m.reloader.script.loader.cannot_block = false;
    tr_store *store = tr_reloader_open(&m.reloader, &err) ? tr_store_open(NULL, &err) : NULL;
    if (!store) {
        fprintf(stderr, "troupe: %s\n", err.message);
        return 1;
    }
    tr_stage *stage = m.reloader.now.stage;
    m.session = tr_local_session_open(stage, store, false, NULL);
    m.reloader.host = tr_local_session_host(m.session);
    m.viewpoint = tr_viewpoint_create();
    m.dressing = tr_avatar_dressing_create(stage->world);
    tr_reloader_begin(&m.reloader);
    for (follow(&m); has_next_frame(stage, frames); follow(&m))
        tr_stage_step(stage);
    TR_REQUIRE(!renders || capture(&m, "/tmp/render", &err));
    tr_reloader_finish(&m.reloader);
    Tcl_Flush(Tcl_GetStdChannel(TCL_STDOUT));
    return stage->exit_status & 255;
}
