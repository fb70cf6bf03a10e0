/* Flows controls into columns: in the stage's own panel, and on cards at the anchors. A panel's parts follow it as rows
 * of the same stack, under its label. Lengths are in pixels at a scale of 1. */
#include "render/screen/arranging.h"

#include "scene/components/control.h"
#include "scene/transform.h"

enum { PADDING = 16, PADDING_ABOVE = 14, ROW_GAP = 10, RULE_GAP = 24, COLUMN_GAP = 24, CARD_GAP = 8, NOTE_HEIGHT = 20 };
enum { NARROWEST_COLUMN = 128, LEAST_SIDE_COLUMN = 176, MOST_COLUMNS = 8 };

/* The stage's panel takes at most this share of the room. */
static const double PANEL_SHARE = 0.5;

static const double UPRIGHT_CARD_SHARE = 0.75;

/* Nobody can scroll a film, so its controls may shrink this much to fit, though not below the least scale. */
static const double FILM_SHRINK = 0.7, LEAST_SCALE = 0.65;

/* The -size that leaves a control as it is, and how far another may shrink or enlarge it. */
static const double USUAL_SIZE = 0.5, LEAST_FACTOR = 0.1, MOST_FACTOR = 20;

static const size_t NO_ROW = SIZE_MAX;

typedef struct {
    tr_node node;
    size_t panel;   /* the row of the panel that it is a part of */
    double factor;  /* from its -size and its panels' */
    double opacity; /* that of the outermost panel that it is in, or its own */
    double height, y;
    int column;
    bool has_rule; /* a line parts it from the row above */
} row;

typedef TR_ARRAY(row) row_list;

typedef struct {
    row_list rows;
    double scale, width; /* of each column */
    int columns;
    double height; /* of the longest */
} flow;

static void push_reversed(const tr_screen_job *job, row_list *waiting, const tr_node *nodes, size_t count, row like)
{
    while (count--) {
        if (!tr_screen_shows(job, nodes[count]))
            continue;
        row part = like;
        part.node = nodes[count];
        double size = tr_node_sign(job->world, part.node)->size;
        if (tr_node_kind(job->world, part.node) != TR_PICTURE_SIGN)
            part.factor = tr_clamp(part.factor * size / USUAL_SIZE, LEAST_FACTOR, MOST_FACTOR);
        if (part.panel == NO_ROW)
            part.opacity = tr_sign_opacity(job->world, part.node);
        TR_PUSH(*waiting, part);
    }
}

/* Depth first, without recursion, since panels may nest deeply. */
static row_list gather_rows(const tr_screen_job *job, const tr_node *roots, size_t count)
{
    row_list rows = {0}, waiting = {0};
    tr_nodes parts = {0};
    push_reversed(job, &waiting, roots, count, (row){.panel = NO_ROW, .factor = 1});
    while (waiting.count) {
        row next = waiting.items[--waiting.count];
        if (tr_node_kind(job->world, next.node) == TR_PANEL) {
            parts.count = 0;
            tr_panel_parts(job->world, next.node, &parts);
            push_reversed(job, &waiting, parts.items, parts.count,
                          (row){.panel = rows.count, .factor = next.factor, .opacity = next.opacity});
        }
        TR_PUSH(rows, next);
    }
    free(waiting.items);
    free(parts.items);
    return rows;
}

static tr_screen_item item_for(const tr_screen_job *job, const flow *f, const row *r)
{
    tr_screen_item item = {r->node, {.width = f->width}, .scale = f->scale * r->factor};
    tr_kind kind = tr_node_kind(job->world, r->node);
    if (kind & TR_ANY_TEXT)
        item.unit = TR_PANEL_UNIT * item.scale * USUAL_SIZE / tr_node_sign(job->world, r->node)->size;
    else if (kind == TR_PICTURE_SIGN)
        item.unit = TR_PANEL_UNIT * item.scale;
    return item;
}

static double natural_width(const tr_screen_job *job, const flow *f)
{
    double width = 0;
    TR_EACH (r, f->rows) {
        tr_screen_item item = item_for(job, f, r);
        width = tr_max(width, tr_row_width(job, &item));
    }
    return ceil(width);
}

static void measure_rows(const tr_screen_job *job, flow *f, double width)
{
    size_t options = job->layout->options.count, last_panel = NO_ROW;
    f->width = tr_max(floor(width), 1);
    TR_EACH (r, f->rows) {
        tr_screen_item item = item_for(job, f, r);
        tr_row_arrange(job, &item);
        r->height = item.area.height;
        if (r->height <= 0)
            continue;
        size_t panel = tr_node_kind(job->world, r->node) == TR_PANEL ? (size_t)(r - f->rows.items) : r->panel;
        r->has_rule = panel != last_panel;
        last_panel = panel;
    }
    job->layout->options.count = options;
}

/* Fills one column after another up to that height, and returns how many it takes. */
static int pack(const tr_screen_job *job, flow *f, double limit)
{
    int column = 0;
    double y = 0;
    f->height = 0;
    TR_EACH (r, f->rows) {
        double gap = y > 0 && r->height > 0 ? (r->has_rule ? RULE_GAP : ROW_GAP) * f->scale : 0, needed = r->height;
        /* A panel's label stays with its first part. */
        if (needed > 0 && tr_node_kind(job->world, r->node) == TR_PANEL && r + 1 < f->rows.items + f->rows.count)
            needed += ROW_GAP * f->scale + r[1].height;
        if (y > 0 && needed > 0 && y + gap + needed > limit + 1e-6) {
            column++;
            y = gap = 0;
        }
        r->column = column;
        r->y = y + gap;
        y = r->y + r->height;
        f->height = tr_max(f->height, y);
    }
    return column + 1;
}

/* Finds by bisection the least height at which the rows fit in that many columns. */
static void balance(const tr_screen_job *job, flow *f, int columns)
{
    pack(job, f, INFINITY);
    double too_low = 0, enough = f->height;
    while (columns > 1 && enough - too_low > 0.5) {
        double middle = (too_low + enough) / 2;
        *(pack(job, f, middle) > columns ? &too_low : &enough) = middle;
    }
    f->columns = pack(job, f, enough);
}

static double width_of(const flow *f)
{
    return f->columns * f->width + (f->columns - 1) * COLUMN_GAP * f->scale;
}

static int columns_in(const flow *f, double room, double width)
{
    double gap = COLUMN_GAP * f->scale;
    return (int)tr_clamp(floor((room + gap) / (width + gap)), 1, MOST_COLUMNS);
}

static void flow_in_columns(const tr_screen_job *job, flow *f, double width, int columns)
{
    double gap = COLUMN_GAP * f->scale;
    columns = (int)tr_min(columns, (double)f->rows.count);
    measure_rows(job, f, (width + gap) / columns - gap);
    balance(job, f, columns);
}

/* In columns that fill the room's width; in more and narrower ones if only those make it fit. */
static void flow_across(const tr_screen_job *job, flow *f, tr_extent room)
{
    double narrowest = NARROWEST_COLUMN * f->scale;
    int usual = columns_in(f, room.width, tr_max(natural_width(job, f), narrowest));
    int most = columns_in(f, room.width, narrowest);
    for (int columns = usual; columns <= most; columns++) {
        flow_in_columns(job, f, room.width, columns);
        if (f->height <= room.height)
            return;
    }
    if (job->viewer->is_present && most > usual)
        flow_in_columns(job, f, room.width, usual);
}

static double least_film_scale(const tr_screen_job *job)
{
    return tr_max(job->layout->scale * FILM_SHRINK, LEAST_SCALE);
}

/* As few columns as keep it within the room, each from `least` to `most` wide. */
static void flow_down(const tr_screen_job *job, flow *f, tr_extent room, double least, double most)
{
    measure_rows(job, f, tr_min(tr_max(tr_min(natural_width(job, f), most), least), room.width));
    int columns = columns_in(f, room.width, f->width), needed = pack(job, f, room.height);
    balance(job, f, needed < columns ? needed : columns);
    /* Nobody can scroll a film, so there narrow columns are better than controls that are left out. */
    if (f->height > room.height && !job->viewer->is_present && f->scale <= least_film_scale(job))
        flow_across(job, f, room);
}

/* Whether a film's flow was too long, and has been given a smaller scale to try again with. */
static bool shrinks(const tr_screen_job *job, flow *f, double room)
{
    double least = least_film_scale(job);
    if (job->viewer->is_present || f->height <= room || f->scale <= least)
        return false;
    f->scale = tr_max(f->scale * 0.88, least);
    return true;
}

/* Adds the rows as items, on a card whose area is already set and which has that much padding. */
static void add_card(const tr_screen_job *job, flow *f, tr_screen_card card, tr_extent padding)
{
    tr_screen_layout *layout = job->layout;
    const tr_screen_viewer *viewer = job->viewer;
    double room = card.area.height - 2 * padding.height, scroll = 0;
    bool overflows = f->height > room + 0.5, scrolls = overflows && viewer->is_present && card.stack >= 0;
    if (overflows && !scrolls)
        pack(job, f, room - NOTE_HEIGHT * f->scale);
    if (scrolls)
        scroll = tr_clamp(viewer->scroll[card.stack], 0, f->height - room);
    if (card.stack >= 0)
        layout->stacks[card.stack] =
            (tr_screen_stack){card.area, scroll, scrolls ? f->height + 2 * padding.height : card.area.height};
    card.first_item = layout->items.count;
    card.item_count = f->rows.count;
    card.scale = f->scale;
    TR_EACH (r, f->rows) {
        tr_screen_item item = item_for(job, f, r);
        item.area.x = round(card.area.x + padding.width + r->column * (f->width + COLUMN_GAP * f->scale));
        item.area.y = round(card.area.y + padding.height + r->y) - round(scroll);
        tr_row_arrange(job, &item);
        item.stack = card.stack;
        item.has_rule = r->has_rule && r->y > 0 && r->height > 0;
        item.is_enabled = viewer->is_present
                              ? tr_control_allows(job->world, r->node, job->user, viewer->roles ? viewer->roles : "")
                              : tr_control_is_enabled(job->world, r->node);
        if (r->column < f->columns)
            item.visible = tr_area_common(item.area, card.area);
        else
            card.left_out += (tr_node_kind(job->world, r->node) & TR_ANY_CONTROL) != 0;
        card.opacity = tr_max(card.opacity, r->opacity);
        TR_PUSH(layout->items, item);
    }
    /* A panel's area takes in its parts. */
    tr_screen_item *items = layout->items.items + card.first_item;
    for (size_t i = f->rows.count; i--;) {
        size_t panel = f->rows.items[i].panel;
        if (panel == NO_ROW)
            continue;
        items[panel].area = tr_area_join(items[panel].area, items[i].area);
        items[panel].visible = tr_area_join(items[panel].visible, items[i].visible);
    }
    TR_PUSH(layout->cards, card);
}

static tr_extent padding_of(const flow *f)
{
    return (tr_extent){round(PADDING * f->scale), round(PADDING_ABOVE * f->scale)};
}

static tr_extent less_padding(tr_extent room, tr_extent padding)
{
    return (tr_extent){tr_max(room.width - 2 * padding.width, 1), tr_max(room.height - 2 * padding.height, 1)};
}

/* Returns the area of the panel's card. */
static tr_area flow_stage_panel(const tr_screen_job *job, flow *f, bool is_upright)
{
    tr_area safe = tr_screen_within_insets(job);
    tr_extent most = {safe.width * (is_upright ? 1 : PANEL_SHARE), safe.height * (is_upright ? PANEL_SHARE : 1)}, room;
    do {
        room = less_padding(most, padding_of(f));
        if (is_upright)
            flow_across(job, f, room);
        else
            flow_down(job, f, room, NARROWEST_COLUMN * f->scale,
                      tr_max(0.25 * safe.width, LEAST_SIDE_COLUMN * f->scale));
    } while (shrinks(job, f, room.height));
    tr_extent padding = padding_of(f);
    if (is_upright) {
        double top = floor(safe.y + safe.height - tr_min(f->height + 2 * padding.height, most.height));
        return (tr_area){safe.x, top, safe.width, safe.y + safe.height - top};
    }
    double left = floor(safe.x + safe.width - tr_min(width_of(f) + 2 * padding.width, most.width));
    return (tr_area){left, safe.y, safe.x + safe.width - left, safe.height};
}

/* An outermost control or panel that has an anchor. */
typedef struct {
    tr_node node;
    tr_anchor anchor;
    tr_vec3 at;
    uint64_t serial;
} anchored;

typedef TR_ARRAY(anchored) anchored_list;

/* In reading order; 0 for two that share a card. */
static int compare_places(const anchored *a, const anchored *b)
{
    if (a->anchor != b->anchor)
        return a->anchor < b->anchor ? -1 : 1;
    if (a->at.y != b->at.y)
        return a->at.y > b->at.y ? -1 : 1;
    return (a->at.x > b->at.x) - (a->at.x < b->at.x);
}

static int compare_anchored(const void *first, const void *second)
{
    const anchored *a = first, *b = second;
    int order = compare_places(a, b);
    return order ? order : (a->serial > b->serial) - (a->serial < b->serial);
}

static bool is_shifted(const anchored *place)
{
    return place->at.x != 0 || place->at.y != 0;
}

/* Those that are docked, or the others, in reading order. The caller frees them. */
static anchored_list find_anchored(const tr_screen_job *job, bool docked)
{
    const tr_world *world = job->world;
    anchored_list all = {0};
    TR_EACH (node, *tr_world_controls(world)) {
        const tr_sign *sign = tr_node_sign(world, *node);
        if (sign->anchor == TR_IN_WORLD || tr_node_is_in_panel(world, *node))
            continue;
        anchored place = {*node, sign->anchor, tr_node_pose(world, *node)->position, sign->serial};
        if (docked == (!is_shifted(&place) && job->layout->docked >> place.anchor & 1))
            TR_PUSH(all, place);
    }
    if (all.items)
        qsort(all.items, all.count, sizeof *all.items, compare_anchored);
    return all;
}

void tr_place_stage_panel(const tr_screen_job *job)
{
    tr_screen_layout *layout = job->layout;
    tr_extent size = layout->size;
    layout->picture = (tr_area){0, 0, size.width, size.height};
    tr_nodes roots = {0};
    tr_panel_parts(job->world, TR_WORLD, &roots);
    anchored_list docked = find_anchored(job, true);
    TR_EACH (each, docked)
        TR_PUSH(roots, each->node);
    free(docked.items);
    flow f = {gather_rows(job, roots.items, roots.count), layout->scale};
    bool is_upright = size.width < size.height;
    tr_area area = f.rows.count ? flow_stage_panel(job, &f, is_upright) : (tr_area){0};
    if (f.height > 0 && (is_upright ? area.y : area.x) >= 1) {
        *(is_upright ? &layout->picture.height : &layout->picture.width) = is_upright ? area.y : area.x;
        layout->stage_panel = is_upright ? (tr_area){0, area.y, size.width, size.height - area.y}
                                         : (tr_area){area.x, 0, size.width - area.x, size.height};
        add_card(job, &f, (tr_screen_card){area, TR_STAGE_STACK, .opacity = 1}, padding_of(&f));
    }
    free(roots.items);
    free(f.rows.items);
}

/* Whether a card at that anchor makes way for the sign: a small one along the same edge, or a text right there. */
static bool is_obstacle(const tr_screen_job *job, const tr_screen_item *sign, tr_anchor anchor)
{
    tr_anchor own = tr_node_sign(job->world, sign->node)->anchor;
    double edge = tr_anchor_direction(anchor).y;
    if (tr_is_caption(job->world, sign->node) || tr_anchor_direction(own).y != edge)
        return false;
    if (tr_node_kind(job->world, sign->node) & TR_ANY_TEXT)
        return edge != 0 || (own == anchor && tr_node_pose(job->world, sign->node)->position.x == 0);
    return edge != 0 && sign->area.height < job->layout->safe.height / 3;
}

/* Moves a card inward past signs and earlier cards, and shortens it to the room that is left, if that is enough. */
static tr_area clear_card(const tr_screen_job *job, tr_area card, tr_anchor anchor, tr_area room,
                          const tr_screen_item *signs, size_t count)
{
    enum { MOST_PASSES = 8 };
    const tr_screen_layout *layout = job->layout;
    bool rises = tr_anchor_direction(anchor).y < 0, has_moved = true;
    double gap = CARD_GAP * layout->scale;
    tr_area area = card;
    for (int pass = 0; has_moved && pass < MOST_PASSES; pass++) {
        has_moved = false;
        for (size_t i = 0; i < count; i++)
            has_moved |= is_obstacle(job, &signs[i], anchor) && tr_area_move_past(&area, signs[i].area, rises, gap);
        TR_EACH (earlier, layout->cards)
            has_moved |= tr_area_move_past(&area, earlier->area, rises, gap);
        tr_area left = tr_area_common(area, room);
        if (has_moved && left.height < tr_min(card.height, 2 * TR_ROW_HEIGHT * layout->scale) - 1e-6)
            return card;
        if (has_moved)
            area = left;
    }
    return area;
}

/* The anchor's own, or else any that is free; -1 if none is. */
static int free_stack(const tr_screen_layout *layout, tr_anchor anchor)
{
    for (int i = 0; i < TR_BOTTOM_RIGHT; i++) {
        int stack = ((int)anchor - 1 + i) % TR_BOTTOM_RIGHT + 1;
        if (layout->stacks[stack].area.height <= 0)
            return stack;
    }
    return -1;
}

static void place_card(const tr_screen_job *job, flow *f, const anchored *place, const tr_screen_item *signs,
                       size_t count)
{
    const tr_screen_layout *layout = job->layout;
    bool has_plate = false;
    TR_EACH (r, f->rows)
        has_plate |= tr_node_kind(job->world, r->node) != TR_BUTTON_CONTROL;
    double margin = tr_max(TR_SCREEN_MARGIN * layout->unit, CARD_GAP * layout->scale);
    tr_area room = tr_area_grown(layout->safe, -margin);
    /* On an upright screen nothing fits beside a card, so one that can scroll leaves room for a caption. */
    bool leaves_room =
        job->viewer->is_present && layout->size.width < layout->size.height && place->anchor != TR_CENTER;
    tr_extent most = {room.width, room.height * (leaves_room ? UPRIGHT_CARD_SHARE : 1)}, padding, inside;
    do {
        padding = has_plate ? padding_of(f) : (tr_extent){0};
        inside = less_padding(most, padding);
        flow_down(job, f, inside, 0, INFINITY);
    } while (shrinks(job, f, inside.height));
    if (f->height <= 0)
        return;
    tr_extent size = {width_of(f) + 2 * padding.width, tr_min(f->height, inside.height) + 2 * padding.height};
    tr_area area = tr_screen_anchored(layout, place->anchor, size, margin, place->at);
    double stage_width = TR_SCREEN_HEIGHT * tr_world_get_settings(job->world)->aspect;
    /* What would be in view on the stage is kept in view on a narrower screen. */
    if (tr_screen_is_cramped(layout) && fabs(place->at.x) < stage_width / 2 &&
        fabs(place->at.y) < TR_SCREEN_HEIGHT / 2) {
        area.x = tr_max(tr_min(area.x, room.x + room.width - area.width), room.x);
        area.y = tr_max(tr_min(area.y, room.y + room.height - area.height), room.y);
    }
    if (!is_shifted(place))
        area = clear_card(job, area, place->anchor, room, signs, count);
    area.x = round(area.x), area.y = round(area.y);
    int stack = f->height + 2 * padding.height > area.height + 0.5 ? free_stack(layout, place->anchor) : -1;
    add_card(job, f,
             (tr_screen_card){area, stack, has_plate, .anchor = is_shifted(place) ? TR_IN_WORLD : (int)place->anchor},
             padding);
}

void tr_place_anchored_controls(const tr_screen_job *job, const tr_screen_item *signs, size_t count)
{
    anchored_list all = find_anchored(job, false);
    tr_nodes roots = {0};
    for (size_t i = 0; i < all.count; i++) {
        TR_PUSH(roots, all.items[i].node);
        if (i + 1 < all.count && compare_places(&all.items[i], &all.items[i + 1]) == 0)
            continue;
        flow f = {gather_rows(job, roots.items, roots.count), job->layout->scale};
        place_card(job, &f, &all.items[i], signs, count);
        free(f.rows.items);
        roots.count = 0;
    }
    free(roots.items);
    free(all.items);
}

tr_anchor tr_anchor_to_dock(const tr_screen_layout *layout)
{
    const tr_screen_card *at[TR_BOTTOM_RIGHT + 1] = {0};
    TR_EACH (card, layout->cards)
        at[card->anchor] = card;
    for (int a = TR_TOP_LEFT; a <= TR_BOTTOM_RIGHT; a++)
        for (int b = TR_TOP_LEFT; at[a] && b < a; b++)
            if (at[b] && tr_area_common(at[a]->area, at[b]->area).width > 0)
                return at[b]->area.height > at[a]->area.height ? b : a;
    return TR_IN_WORLD;
}
