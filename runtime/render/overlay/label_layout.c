/* Places labels greedily, each moving or fading to avoid those placed already. */
#include "render/overlay/label_layout.h"

#include "scene/blend.h"

/* The grid on which labels are counted. Among a few they move aside; in a crowd that would only shuffle them. */
static const double CELL = 6, FEW = 4, CROWD = 7;

/* Labels keep GAP apart, fading as they close it. They start to move aside when SIDE_GAP apart on the level. */
static const double GAP = 0.15, SIDE_GAP = 0.9;

/* A label fades over the last em of this, since further up it would seem to be another object's. */
static const double MOST_LIFT = 5.5;

/* Below this strength a label is not drawn, and from it on it is wholly in the way. */
static const double FAINT = 0.25;

enum { MOST_MOVES = 4 };

tr_label_layout tr_label_layout_create(tr_extent screen)
{
    tr_label_layout layout = {screen, .columns = (int)(screen.width / CELL) + 2,
                              .rows = (int)(screen.height / CELL) + 2};
    layout.density = tr_alloc((size_t)layout.columns * (size_t)layout.rows, sizeof *layout.density);
    return layout;
}

void tr_label_layout_free(tr_label_layout *layout)
{
    free(layout->placed.items);
    free(layout->density);
}

/* The four points of the grid around a place, and the share that each has of it. */
typedef struct {
    float *points[4];
    double shares[4];
} surroundings;

static surroundings surroundings_of(const tr_label_layout *layout, double x, double y)
{
    double across = tr_clamp(x + layout->screen.width / 2, 0, layout->screen.width) / CELL;
    double up = tr_clamp(y + layout->screen.height / 2, 0, layout->screen.height) / CELL;
    float *low = layout->density + (ptrdiff_t)up * layout->columns + (ptrdiff_t)across, *high = low + layout->columns;
    double u = across - floor(across), v = up - floor(up);
    return (surroundings){{low, low + 1, high, high + 1}, {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}};
}

void tr_label_layout_expect(tr_label_layout *layout, double x, double y)
{
    surroundings near = surroundings_of(layout, x, y);
    for (int i = 0; i < 4; i++)
        *near.points[i] += (float)near.shares[i];
}

static double freedom_at(const tr_label_layout *layout, double x, double y)
{
    surroundings near = surroundings_of(layout, x, y);
    double density = 0;
    for (int i = 0; i < 4; i++)
        density += *near.points[i] * near.shares[i];
    return tr_clamp((CROWD - density) / (CROWD - FEW), 0, 1);
}

static double gap_across(const tr_label_box *a, const tr_label_box *b)
{
    return fabs(a->x - b->x) - (a->extent.width + b->extent.width) / 2;
}

static double gap_above_or_below(const tr_label_box *a, const tr_label_box *b)
{
    return fabs(a->y - b->y) - (a->extent.height + b->extent.height) / 2;
}

static double solidity(const tr_label_box *box)
{
    return tr_min(box->strength / FAINT, 1);
}

static double kept_within(double middle, double size, double room)
{
    double most = tr_max((room - size) / 2 - GAP, 0);
    return tr_clamp(middle, -most, most);
}

static tr_label_box home_for(const tr_label_layout *layout, double x, double y, tr_extent extent)
{
    return (tr_label_box){kept_within(x, extent.width, layout->screen.width),
                          kept_within(y + extent.height / 2, extent.height, layout->screen.height), extent};
}

static double room_for(const tr_label_layout *layout, const tr_label_box *box)
{
    double room = 1;
    for (size_t i = 0; i < layout->placed.count && room > 0; i++) {
        const tr_label_box *other = &layout->placed.items[i];
        double gap = tr_max(gap_across(box, other), gap_above_or_below(box, other));
        if (gap < GAP)
            room = tr_min(room, 1 - solidity(other) * (1 - tr_max(gap, 0) / GAP));
    }
    return room;
}

bool tr_label_layout_is_hopeless(const tr_label_layout *layout, double x, double y)
{
    tr_label_box least = home_for(layout, x, y, (tr_extent){0, TR_LINE_PITCH});
    return freedom_at(layout, x, y) == 0 && room_for(layout, &least) == 0;
}

/* Up; or down, for a label that has yet to move and only grazes the other's underside. */
static double push_by(const tr_label_box *other, const tr_label_box *box, double lift)
{
    double height = box->y + lift, clear = (box->extent.height + other->extent.height) / 2 + GAP;
    if (fabs(height - other->y) >= clear - 1e-9)
        return 0;
    double nearness = tr_smooth_clamped((SIDE_GAP - gap_across(box, other)) / (SIDE_GAP - GAP)) * solidity(other);
    bool drops = lift == 0 && height < other->y - clear / 2;
    return nearness * (other->y + (drops ? -clear : clear) - height);
}

/* Each move obeys whichever label pushes hardest, and none pushes twice. */
static double lift_for(const tr_label_layout *layout, const tr_label_box *box)
{
    const tr_label_box *obeyed[MOST_MOVES] = {0};
    double lift = 0;
    for (int move = 0; move < MOST_MOVES; move++) {
        double hardest = 0;
        TR_EACH (other, layout->placed) {
            double push = push_by(other, box, lift);
            for (int i = 0; i < move; i++)
                push = obeyed[i] == other ? 0 : push;
            if (fabs(push) > fabs(hardest)) {
                hardest = push;
                obeyed[move] = other;
            }
        }
        if (hardest == 0)
            break;
        lift += hardest;
    }
    return lift;
}

tr_label_box tr_label_layout_place(tr_label_layout *layout, double x, double y, tr_extent extent, double strength)
{
    tr_label_box box = home_for(layout, x, y, extent);
    double freedom = freedom_at(layout, x, y), lift = freedom > 0 ? freedom * lift_for(layout, &box) : 0;
    box.y = kept_within(box.y + lift, extent.height, layout->screen.height);
    box.strength = tr_min(strength, tr_min(room_for(layout, &box), tr_clamp(MOST_LIFT - lift, 0, 1)));
    if (box.strength > 0)
        TR_PUSH(layout->placed, box);
    return box;
}

double tr_label_opacity(const tr_label_box *box)
{
    return tr_clamp((box->strength - FAINT) / (1 - FAINT), 0, 1);
}
