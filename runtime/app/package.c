/* What `package require troupe` loads: a stage, its one user and an off-screen picture for each interpreter. */
#include "app/film/capture.h"
#include "app/importer_loader.h"
#include "app/local_session.h"
#include "app/screen.h"
#include "script/embedding.h"

typedef struct {
    tr_stage *stage;
    tr_local_session *session;
    tr_screen screen;
    char *importer;
} package;

static tr_loader make_loader(void *context, const char *importer)
{
    package *s = context;
    s->importer = tr_copy_text(importer);
    return tr_importer_loader(s->importer);
}

static void follow_user(void *context)
{
    package *s = context;
    tr_local_session_update(s->session);
    s->screen.viewpoint.keeps_camera = s->stage->script_directs_camera;
    tr_screen_follow(&s->screen);
}

static bool capture(void *context, const char *path, tr_error *err)
{
    package *s = context;
    int width = s->stage->window.width, height = s->stage->window.height;
    if (!tr_screen_open(&s->screen, width, height, NULL, err))
        return false;
    tr_offscreen_use(s->screen.offscreen);
    tr_view view = tr_screen_view(&s->screen);
    if (!tr_screen_draw(&s->screen, &view, width, height, NULL, err))
        return false;
    const tr_render_counts *counts = &s->screen.counts;
    s->stage->last_drawing = (tr_drawing_counts){counts->visible, counts->draws, counts->triangles};
    return tr_save_picture(s->screen.renderer, width, height, path, err);
}

static void close_package(void *context)
{
    package *s = context;
    tr_error impossible; /* nothing is stored */
    tr_offscreen_use(s->screen.offscreen);
    tr_screen_close(&s->screen);
    tr_local_session_close(s->session, &impossible);
    tr_stage_destroy(s->stage);
    free(s->importer);
    free(s);
}

/* The one name that the library exports. */
__attribute__((visibility("default"))) int Troupe_Init(struct Tcl_Interp *interp);

int Troupe_Init(struct Tcl_Interp *interp)
{
    package *s = TR_NEW(package);
    s->stage = tr_stage_create("Troupe");
    s->stage->outputs = (tr_outputs){s, capture};
    tr_error err;
    s->session = tr_local_session_open(s->stage, tr_store_open(NULL, &err), false, NULL);
    if (!s->session) {
        close_package(s);
        return tr_refuse_embedding(interp, &err);
    }
    s->screen = tr_screen_create(tr_local_session_visitor(s->session), TR_QUALITY_HIGH);
    return tr_embed(interp, s->stage, (tr_embedder){s, make_loader, follow_user, close_package});
}
