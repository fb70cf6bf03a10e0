/* Shares the screen between the script's objects and the page's own parts, which page/layout.js measures. */
#include "platform/web/visit.h"

static const double USUAL_EM = 16;

static tr_area read_area(const tr_json *object)
{
    tr_area area = {0};
    if (object) {
        tr_json_number(object, "x", &area.x);
        tr_json_number(object, "y", &area.y);
        tr_json_number(object, "width", &area.width);
        tr_json_number(object, "height", &area.height);
    }
    return area;
}

static void read_areas(const tr_json *message, const char *key, tr_areas *areas)
{
    const tr_json *list = tr_json_member(message, key, TR_JSON_ARRAY);
    areas->count = 0;
    for (size_t i = 0; list && i < list->members.count; i++)
        TR_PUSH(*areas, read_area(&list->members.items[i]));
}

void tr_web_read_layout(tr_web_visit *v, const tr_json *message)
{
    tr_page_layout *page = &v->page;
    tr_area before = page->inner;
    page->bounds = read_area(tr_json_member(message, "bounds", TR_JSON_OBJECT));
    page->inner = read_area(tr_json_member(message, "inner", TR_JSON_OBJECT));
    page->notices = read_area(tr_json_member(message, "notices", TR_JSON_OBJECT));
    read_areas(message, "bars", &page->bars);
    read_areas(message, "panels", &page->panels);
    tr_json_number(message, "em", &page->em);
    page->is_chatting = tr_json_flag(message, "isChatting");
    if (!tr_same_area(before, page->inner))
        page->is_rearranged = true;
    tr_web_lay_out(v, &v->view);
}

static tr_insets insets_around(tr_area inner, tr_extent size)
{
    if (!(inner.width > 0 && inner.height > 0))
        return (tr_insets){0};
    return (tr_insets){tr_max(inner.x, 0), tr_max(inner.y, 0), tr_max(size.width - inner.x - inner.width, 0),
                       tr_max(size.height - inner.y - inner.height, 0)};
}

static void take_all(tr_free_space *space, const tr_areas *areas, bool is_overlay)
{
    TR_EACH (area, *areas)
        tr_free_space_take(space, *area, is_overlay);
}

void tr_web_lay_out(tr_web_visit *v, const tr_view *view)
{
    tr_console *c = v->console;
    tr_page_layout *page = &v->page;
    tr_extent size = tr_display_size(v->display), notices = {page->notices.width, page->notices.height};
    double em = page->em > 0 ? page->em : USUAL_EM;
    tr_hud_begin(&c->hud, size.width, size.height);
    c->hud.panel.screen->viewer.insets = insets_around(page->inner, size);
    tr_begin_overlays(c, view, page->em > 0 ? page->bounds : (tr_area){0, 0, size.width, size.height}, 0.4 * em);
    if (page->is_rearranged)
        tr_free_space_forget(&c->free_space);
    take_all(&c->free_space, &page->bars, false);
    if (v->shows_radar && tr_visitor_avatar(v->visitor))
        tr_draw_radar(c, (tr_extent){0});
    take_all(&c->free_space, &page->panels, true);
    tr_place_notice(c, notices);
    tr_place_conversation(c, em, page->is_chatting);
    tr_draw_owner(c);
}

static void put_area(tr_buffer *out, const char *key, tr_area area)
{
    tr_json_open(out, key, '{');
    tr_json_put_number(out, "x", area.x);
    tr_json_put_number(out, "y", area.y);
    tr_json_put_number(out, "width", area.width);
    tr_json_put_number(out, "height", area.height);
    tr_json_close(out, '}');
}

void tr_web_put_places(const tr_web_visit *v, tr_buffer *out)
{
    const tr_place *places = v->console->free_space.places;
    tr_json_open(out, "places", '{');
    put_area(out, "notices", places[TR_NOTICE_PLACE].area);
    put_area(out, "conversation", places[TR_CONVERSATION_PLACE].area);
    tr_json_close(out, '}');
}

void tr_web_measure_screen(const tr_web_visit *v, tr_buffer *out)
{
    tr_screen_layout layout = tr_panel_layout(&v->console->hud.panel);
    put_area(out, "radar", v->console->free_space.places[TR_RADAR_PLACE].area);
    tr_json_open(out, "onScreen", '[');
    TR_EACH (item, layout.items)
        put_area(out, NULL, item->visible);
    tr_json_close(out, ']');
}
