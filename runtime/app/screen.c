/* Owns the window or off-screen target, the renderer, and the visitor's viewpoint. */
#include "app/screen.h"

#include "platform/linux/job_threads.h"
#include "platform/linux/pango.h"

tr_screen tr_screen_create(tr_visitor *visitor, tr_quality_choice quality)
{
    return (tr_screen){visitor, tr_viewpoint_create(), tr_avatar_dressing_create(tr_visitor_world(visitor)),
                       .auto_quality =
                           quality == TR_QUALITY_AUTO
                               ? tr_auto_quality_adapting()
                               : tr_auto_quality_fixed(quality == TR_QUALITY_LOW ? TR_LOW_QUALITY : TR_HIGH_QUALITY)};
}

void tr_screen_close(tr_screen *screen)
{
    if (screen->dressing)
        tr_avatar_dressing_destroy(screen->dressing);
    tr_renderer_destroy(screen->renderer);
    tr_job_system_destroy(screen->job_system);
    tr_window_close(screen->window);
    tr_offscreen_destroy(screen->offscreen);
    *screen = (tr_screen){0};
}

void tr_screen_move(tr_screen *screen, tr_world *world)
{
    tr_avatar_dressing_destroy(screen->dressing);
    screen->dressing = tr_avatar_dressing_create(world);
    tr_visitor_move(screen->visitor, world);
}

bool tr_screen_open(tr_screen *screen, int width, int height, const char *title, tr_error *err)
{
    if (screen->renderer)
        return true;
    if (title)
        screen->window = tr_window_open(width, height, title, err);
    else
        screen->offscreen = tr_offscreen_create(err);
    if (!screen->window && !screen->offscreen)
        return false;
    screen->renderer = tr_renderer_create(tr_pango_typesetter());
    screen->job_system = tr_job_system_create();
    tr_renderer_set_job_system(screen->renderer, screen->job_system);
    return true;
}

void tr_screen_follow(tr_screen *screen)
{
    double time = tr_world_time(tr_visitor_world(screen->visitor));
    tr_viewpoint_follow(&screen->viewpoint, screen->visitor, tr_max(time - screen->time, 0));
    tr_avatar_dressing_update(screen->dressing, tr_viewpoint_unseen(&screen->viewpoint, screen->visitor));
    screen->time = time;
}

tr_view tr_screen_view(const tr_screen *screen)
{
    return tr_viewpoint_view(&screen->viewpoint, screen->visitor);
}

bool tr_screen_draw(tr_screen *screen, const tr_view *view, int width, int height, const tr_world *preview,
                    tr_error *err)
{
    tr_shot shot = {*view,
                    width,
                    height,
                    screen->auto_quality.quality,
                    preview,
                    screen->is_hurried,
                    screen->is_hurried ? screen->auto_quality.sharpness : 1,
                    .sample = screen->sample,
                    .sample_count = screen->sample_count};
    screen->counts = (tr_render_counts){0};
    return tr_renderer_draw(screen->renderer, tr_visitor_world(screen->visitor), &shot, &screen->counts, err);
}
