/* A stage that takes commands, and a renderer with the real fonts. */
#pragma once

#include "../script_fixture.h"

#include "platform/linux/offscreen.h"
#include "platform/linux/pango.h"
#include "render/renderer.h"

typedef struct {
    play play;
    char *importer;
    tr_user *user;
    tr_renderer *renderer;
} studio;

/* An error fails the test. */
static inline void give(studio *s, const char *commands)
{
    tr_stage_chat(s->play.stage, s->user, commands);
    step(&s->play, 1);
    expect_log(&s->play, "");
}

static inline int open_studio(void **state)
{
    studio *s = *state = TR_NEW(studio);
    s->importer = tr_format("%s/troupe-import", getenv("TROUPE_BUILD") ? getenv("TROUPE_BUILD") : "build");
    open_on(&s->play, tr_stage_create(""),
            "SetCameraPosition 0 0 5; on chat {text} { if {[catch {uplevel #0 $text} why]} { Tell all $why } }",
            (tr_script_options){.loader = tr_importer_loader(s->importer)});
    begin(&s->play);
    s->user = admit(&s->play, 2, "Ada");
    s->renderer = tr_renderer_create(tr_pango_typesetter());
    return 0;
}

static inline int close_studio(void **state)
{
    studio *s = *state;
    tr_renderer_destroy(s->renderer);
    finish(&s->play);
    free(s->importer);
    free(s);
    return 0;
}

#define studio_test(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

/* Through the stage's camera. `pixels` may be NULL. */
static inline void shoot(const studio *s, tr_renderer *renderer, tr_shot shot, uint8_t *pixels)
{
    shot.view = tr_view_of(s->play.stage->world);
    shot.view.user = s->user->id;
    assert_true(tr_renderer_draw(renderer, s->play.stage->world, &shot, &(tr_render_counts){0}, &(tr_error){0}));
    if (pixels)
        tr_renderer_read(renderer, pixels);
}
