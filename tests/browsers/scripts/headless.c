/* `troupe run --headless` for a page, so that tests/script can run there. It is linked with the full player's objects. */
#include "base/file.h"
#include "platform/live/player.h"
#include "platform/web/typesetter.h"
#include "ui/viewpoint.h"

#include <tcl.h>

typedef struct {
    tr_reloader reloader;
    tr_local_session *session;
    tr_viewpoint viewpoint;
    tr_avatar_dressing *dressing;
    tr_renderer *renderer;
    double time;
} headless_movie;

EMSCRIPTEN_KEEPALIVE int run_headless(const char *path, const char *library, unsigned seed);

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

/* As PPM, whatever its name, since the player has no PNG writer. */
static bool save(const tr_renderer *renderer, int width, int height, const char *path, tr_error *err)
{
    tr_new_file file;
    if (!tr_new_file_open(&file, path, err))
        return false;
    uint8_t *pixels = tr_alloc((size_t)width * (size_t)height, 4);
    tr_renderer_read(renderer, pixels);
    fprintf(file.stream, "P6\n%d %d\n255\n", width, height);
    for (int y = height - 1; y >= 0; y--)
        for (int x = 0; x < width; x++)
            fwrite(pixels + 4 * (y * width + x), 1, 3, file.stream);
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
    tr_shot shot = {tr_viewpoint_view(&m->viewpoint, tr_local_session_visitor(m->session)), stage->window.width,
                    stage->window.height, TR_HIGH_QUALITY, NULL, false, 1};
    tr_render_counts counts = {0};
    bool is_drawn = tr_renderer_draw(m->renderer, stage->world, &shot, &counts, err);
    stage->last_drawing = (tr_drawing_counts){counts.visible, counts.draws, counts.triangles};
    return is_drawn && save(m->renderer, shot.width, shot.height, path, err);
}

/* Gives the exit status. A module runs one script, and is then dropped. */
int run_headless(const char *path, const char *library, unsigned seed)
{
    static headless_movie m;
    tr_error err;
    m.reloader = (tr_reloader){{.path = path, .library = library, .loader = tr_live_loader(), .seed = seed},
                               .outputs = {&m, capture}};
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
    for (follow(&m); !tr_stage_is_over(stage) && (stage->frame == 0 || !tr_stage_is_idle(stage)); follow(&m))
        tr_stage_step(stage);
    tr_reloader_finish(&m.reloader);
    Tcl_Flush(Tcl_GetStdChannel(TCL_STDOUT));
    return stage->exit_status & 255;
}
