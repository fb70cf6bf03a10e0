#include "character/player_input.h"

#include <string.h>

const char *const TR_STICK_NAMES[] = {"left", "right", NULL};
const char *const TR_VIEW_RULE_NAMES[] = {"any", "first", "third", NULL};

tr_stick tr_stick_clamped(double x, double y)
{
    double length = tr_max(hypot(x, y), 1);
    return isfinite(x) && isfinite(y) ? (tr_stick){x / length + 0.0, y / length + 0.0} : (tr_stick){0};
}

bool tr_aims_equal(const tr_aim *a, const tr_aim *b)
{
    return a->is_own == b->is_own && tr_same(a->offset, b->offset) && tr_same(a->direction, b->direction);
}

tr_stick tr_stick_of_key(const tr_wanted_input *wanted, tr_stick_side side, tr_key key)
{
    static const struct {
        const char *letter, *pad, *arrow;
        tr_stick tilt;
    } ways[] = {{"w", "pad-up", "up", {0, 1}},
                {"a", "pad-left", "left", {-1, 0}},
                {"s", "pad-down", "down", {0, -1}},
                {"d", "pad-right", "right", {1, 0}}};
    const char *name = tr_key_name(key);
    tr_stick_side side_of_arrows = wanted->sticks[TR_RIGHT_STICK] ? TR_RIGHT_STICK : TR_LEFT_STICK;
    for (size_t i = 0; i < TR_COUNT(ways); i++)
        if ((side == TR_LEFT_STICK && (strcmp(name, ways[i].letter) == 0 || strcmp(name, ways[i].pad) == 0)) ||
            (side == side_of_arrows && strcmp(name, ways[i].arrow) == 0))
            return ways[i].tilt;
    return (tr_stick){0};
}

int tr_place_of_name(const char *const *names, const char *word)
{
    int place = 0;
    while (names[place] && !(word && strcmp(names[place], word) == 0))
        place++;
    return place;
}
