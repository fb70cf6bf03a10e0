/* What `package require troupe` loads: a stage, its one user and an off-screen picture for each interpreter. */
#include "app/film/capture.h"
#include "app/importer_loader.h"
#include "app/local_session.h"
#include "app/screen.h"
#include "script/embedding.h"

typedef struct {
    tr_stage *stage;
    tr_solo *solo;
    tr_screen screen;
    char *importer;
} studio;

static tr_loader make_loader(void *context, const char *importer)
{
    studio *s = context;
    s->importer = tr_copy_text(importer);
    return tr_importer_loader(s->importer);
}

static void follow_user(void *context)
{
    studio *s = context;
    tr_solo_update(s->solo);
    s->screen.viewpoint.keeps_camera = s->stage->script_directs_camera;
    tr_screen_follow(&s->screen);
}

static bool capture(void *context, const char *path, tr_error *err)
{
    studio *s = context;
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

static void close_studio(void *context)
{
    studio *s = context;
    tr_error impossible; /* nothing is stored */
    tr_offscreen_use(s->screen.offscreen);
    tr_screen_close(&s->screen);
    tr_solo_close(s->solo, &impossible);
    tr_stage_destroy(s->stage);
    free(s->importer);
    free(s);
}

/* The one name that the library exports. */
__attribute__((visibility("default"))) int Troupe_Init(struct Tcl_Interp *interp);

int Troupe_Init(struct Tcl_Interp *interp)
{
    studio *s = TR_NEW(studio);
    s->stage = tr_stage_create("Troupe");
    s->stage->outputs = (tr_outputs){s, capture};
    tr_error err;
    s->solo = tr_solo_open(s->stage, tr_store_open(NULL, &err), false, NULL);
    if (!s->solo) {
        close_studio(s);
        return tr_refuse_embedding(interp, &err);
    }
    s->screen = tr_screen_create(tr_solo_visitor(s->solo), TR_QUALITY_HIGH);
    return tr_embed(interp, s->stage, (tr_embedder){s, make_loader, follow_user, close_studio});
}
