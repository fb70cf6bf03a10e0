/* Where the overlays put things, measured with the real fonts. */
#include "../unit.h"

#include "base/encoding.h"
#include "platform/linux/offscreen.h"
#include "platform/linux/pango.h"
#include "render/renderer.h"
#include "ui/chat_log.h"
#include "ui/radar.h"

#include <stdio.h>

typedef struct {
    tr_offscreen *offscreen;
    tr_renderer *renderer;
    tr_hud hud;
} desk;

static int set_up(void **state)
{
    desk *d = *state = TR_NEW(desk);
    d->offscreen = tr_offscreen_create(&(tr_error){0});
    assert_non_null(d->offscreen);
    d->renderer = tr_renderer_create(tr_pango_typesetter());
    d->hud.panel = tr_renderer_panel(d->renderer);
    return 0;
}

static int tear_down(void **state)
{
    desk *d = *state;
    tr_hud_free(&d->hud);
    tr_renderer_destroy(d->renderer);
    tr_offscreen_destroy(d->offscreen);
    free(d);
    return 0;
}

static void the_radar_turns_with_the_view(void **state)
{
    const struct {
        tr_vec3 offset;
        double heading, x, y;
    } cases[] = {{{0, 9, -7.5}, 180, 0, -0.5},
                 {{7.5, 0, 0}, 180, 0.5, 0},
                 {{7.5, 0, 0}, 90, 0, -0.5},
                 {{7.5, 0, 0}, 0, -0.5, 0},
                 {{300, 0, 400}, 180, 0.6, 0.8}};
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        double x, y;
        assert_int_equal(tr_radar_place(cases[i].offset, cases[i].heading, &x, &y), i < 4);
        assert_float_equal(x, cases[i].x, 1e-6);
        assert_float_equal(y, cases[i].y, 1e-6);
    }
}

static void a_pixel_and_its_ray_agree(void **state)
{
    tr_hud *hud = &((desk *)*state)->hud;
    tr_hud_begin(hud, 400, 200);
    tr_view view = {{0, 0, 5}, {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, 90, 0.1, 100};
    double x, y;
    assert_true(tr_hud_project(hud, &view, (tr_vec3){2, 1, 3}, &x, &y));
    assert_float_equal(x, 300, 1e-4);
    assert_float_equal(y, 50, 1e-4);
    assert_true(tr_distance(tr_hud_unproject(hud, &view, 300, 50).direction, (tr_vec3){2.0 / 3, 1.0 / 3, -2.0 / 3}) <
                1e-9);
    assert_false(tr_hud_project(hud, &view, (tr_vec3){0, 0, 6}, &x, &y));
}

static void say(tr_chat_log *log, const char *name, const char *text, double now)
{
    tr_news news = {TR_HEARD_CHAT, 2, tr_copy_text(name), tr_copy_text(""), tr_copy_text(text)};
    tr_chat_log_hear(log, &news, now);
    free(news.name);
    free(news.to);
    free(news.text);
}

static const tr_mark *mark_of(const tr_hud *hud, const char *text)
{
    TR_EACH (mark, hud->panel.marks)
        if (mark->size && strcmp(hud->panel.texts.items + mark->start, text) == 0)
            return mark;
    return NULL;
}

static const tr_area LOG_AREA = {10, 100, 300, 200};

static void draw_log(tr_hud *hud, const tr_chat_log *log, bool is_open, double now)
{
    tr_hud_begin(hud, 640, 400);
    tr_chat_log_draw(log, hud, LOG_AREA, is_open, now);
}

static void the_log_fades_and_scrolls(void **state)
{
    tr_hud *hud = &((desk *)*state)->hud;
    tr_chat_log log = {0};
    for (int i = 0; i < 600; i++) {
        char text[32];
        snprintf(text, sizeof text, "line %d", i);
        say(&log, "Guest", text, i < 599 ? 0 : 10);
    }
    draw_log(hud, &log, false, 20);
    assert_true(mark_of(hud, "line 599") && !mark_of(hud, "line 598"));
    draw_log(hud, &log, false, 30);
    assert_int_equal(hud->panel.marks.count, 0);
    draw_log(hud, &log, true, 30);
    assert_true(mark_of(hud, "line 595") && !mark_of(hud, "line 580"));

    tr_chat_log_scroll(&log, 20);
    say(&log, "Guest", "while reading", 30);
    draw_log(hud, &log, true, 30);
    assert_true(mark_of(hud, "line 579") && !mark_of(hud, "line 580"));
    tr_chat_log_scroll(&log, 1000);
    draw_log(hud, &log, true, 30);
    assert_true(mark_of(hud, "line 101") && !mark_of(hud, "line 100"));
    tr_chat_log_free(&log);
}

static void long_words_and_names_stay_in_the_log(void **state)
{
    tr_hud *hud = &((desk *)*state)->hud;
    tr_chat_log log = {0};
    for (int i = 0; i < 9; i++)
        say(&log, "WWWWWWWWWWWWWWWWWWWWWWWW", "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm\n\n\n\n\n\n\n\n\n\n\n\n\n\n<b>",
            0);
    draw_log(hud, &log, true, 0);
    assert_true(hud->panel.marks.count >= 6);
    TR_EACH (mark, hud->panel.marks) {
        const tr_area *area = &mark->area;
        assert_true(area->x >= 10 && area->x + area->width <= 311 && area->y >= 100 && area->y + area->height <= 300);
    }
    tr_chat_log_free(&log);
}

static void a_name_cannot_turn_its_line_round(void **state)
{
    tr_hud *hud = &((desk *)*state)->hud;
    /* It closes an isolate that it never opened, and then overrides the direction. */
    tr_buffer unruly = {0};
    tr_append_code_point(&unruly, 0x2069);
    tr_append_code_point(&unruly, 0x202e);
    tr_buffer_print(&unruly, "guest");
    const char *names[] = {"ضيف", unruly.items}, *bare[] = {"ضيف", "guest"};
    for (size_t i = 0; i < TR_COUNT(names); i++) {
        char *name = tr_isolated(names[i]), *line = tr_format("%s 12 came", name);
        double last = tr_panel_locate(&hud->panel, line, (tr_pen){16}, (size_t)(strstr(line, bare[i]) - line)).width;
        for (size_t at = strlen(name) + 1; at <= strlen(line); at++) {
            double x = tr_panel_locate(&hud->panel, line, (tr_pen){16}, at).width;
            assert_true(x > last);
            last = x;
        }
        free(name);
        free(line);
    }
    free(unruly.items);
}

static void a_card_carries_its_buttons(void **state)
{
    tr_hud *hud = &((desk *)*state)->hud;
    tr_hud_begin(hud, 640, 400);
    tr_card card = tr_hud_open_card(hud, 0, 0, 200);
    tr_card_hints(hud, &card, (tr_hint[]){{"Y", "yes", "y"}, {"X", NULL, "x"}, {"N", "no", "n"}, {0}}, 2);
    tr_hud_close_card(hud, &card);
    tr_hud_move_card(hud, &card, 100, 50);
    assert_null(tr_hud_button_at(hud, 15, 15));
    assert_string_equal(tr_hud_button_at(hud, 115, 65)->action, "y");
    assert_string_equal(tr_hud_button_at(hud, 205, 65)->action, "n");
    assert_null(tr_hud_button_at(hud, 180, 65)->action);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_radar_turns_with_the_view),     cmocka_unit_test(a_pixel_and_its_ray_agree),
        cmocka_unit_test(the_log_fades_and_scrolls),         cmocka_unit_test(long_words_and_names_stay_in_the_log),
        cmocka_unit_test(a_name_cannot_turn_its_line_round), cmocka_unit_test(a_card_carries_its_buttons),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
