#include "ui/game/key_help.h"

#include "base/text.h"

#include <string.h>

static const char *const LETTERS[] = {"w", "a", "s", "d", NULL};
static const char *const ARROWS[] = {"up", "left", "down", "right", NULL};

static bool is_among(const char *const *names, tr_key key)
{
    return names[tr_place_of_name(names, tr_key_name(key))];
}

static bool has_text(const tr_key_use *use, const char *text)
{
    return use && use->text && strcmp(use->text, text) == 0;
}

static bool all_have_text(const tr_key_uses *uses, const char *const *names, const char *text)
{
    while (*names && has_text(tr_key_use_of(uses, tr_key_by_name(*names)), text))
        names++;
    return !*names;
}

static void add_cap(tr_buffer *caps, const char *cap)
{
    tr_buffer_print(caps, "%s%s", caps->count ? ", " : "", cap);
}

/* Of all the keys with that text. */
static char *caps_for(const tr_key_uses *uses, const char *text)
{
    tr_buffer caps = {0};
    bool has_letters = all_have_text(uses, LETTERS, text), has_arrows = all_have_text(uses, ARROWS, text);
    if (has_letters)
        add_cap(&caps, "W A S D");
    if (has_arrows)
        add_cap(&caps, "Arrows");
    TR_EACH (use, *uses) {
        if (!has_text(use, text) || (has_letters && is_among(LETTERS, use->key)) ||
            (has_arrows && is_among(ARROWS, use->key)))
            continue;
        char *cap = tr_key_cap(use->key);
        add_cap(&caps, cap);
        free(cap);
    }
    return caps.items;
}

static bool explains_stick(const tr_wanted_input *wanted, const char *text, tr_stick_side side)
{
    tr_stick least = {0}, most = {0};
    TR_EACH (use, wanted->keys) {
        tr_stick tilt = has_text(use, text) ? tr_stick_of_key(wanted, side, use->key) : (tr_stick){0};
        least = (tr_stick){tr_min(least.x, tilt.x), tr_min(least.y, tilt.y)};
        most = (tr_stick){tr_max(most.x, tilt.x), tr_max(most.y, tilt.y)};
    }
    return wanted->sticks[side] && (least.x * most.x < 0 || least.y * most.y < 0);
}

static bool is_first_with_text(const tr_key_uses *uses, const tr_key_use *use)
{
    const tr_key_use *first = uses->items;
    while (use->text && !has_text(first, use->text))
        first++;
    return use->text && first == use;
}

static bool has_line_for(const tr_key_lines *lines, tr_stick_side side)
{
    TR_EACH (line, *lines)
        if (line->stick == side)
            return true;
    return false;
}

tr_key_lines tr_key_help(const tr_visit *visit)
{
    const tr_wanted_input *wanted = &visit->input;
    tr_key_lines lines = {0};
    TR_EACH (use, wanted->keys) {
        if (!is_first_with_text(&wanted->keys, use))
            continue;
        tr_stick_side side = TR_LEFT_STICK;
        while (side < TR_STICK_COUNT && !explains_stick(wanted, use->text, side))
            side++;
        TR_PUSH(lines, (tr_key_line){caps_for(&wanted->keys, use->text), tr_copy_text(use->text), use->key, side});
    }
    /* A walker's help already says what these keys do. */
    for (tr_stick_side side = 0; side < TR_STICK_COUNT && !visit->walks; side++) {
        const char *cap = side == TR_RIGHT_STICK           ? "Arrows"
                          : wanted->sticks[TR_RIGHT_STICK] ? "W A S D"
                                                           : "W A S D, Arrows";
        if (wanted->sticks[side] && !has_line_for(&lines, side))
            TR_PUSH(lines, (tr_key_line){tr_copy_text(cap), tr_copy_text(side == TR_LEFT_STICK ? "Move" : "Aim"),
                                         TR_NO_KEY, side});
    }
    return lines;
}

bool tr_describes_keys(const tr_visit *visit)
{
    TR_EACH (use, visit->input.keys)
        if (use->text)
            return true;
    return false;
}

static bool has_button(const tr_key_lines *buttons, tr_key key)
{
    TR_EACH (button, *buttons)
        if (button->key == key)
            return true;
    return false;
}

static void add_button(tr_key_lines *buttons, tr_key key, const char *text)
{
    if (buttons->count < TR_MOST_KEY_BUTTONS && !has_button(buttons, key))
        TR_PUSH(*buttons,
                (tr_key_line){tr_key_cap(key), text ? tr_copy_text(text) : tr_key_cap(key), key, TR_STICK_COUNT});
}

/* Whether a touch screen has another way to the same end, or no use for the key. */
static bool is_spare(const tr_visit *visit, tr_key key)
{
    int letter = tr_place_of_name(LETTERS, tr_key_name(key));
    bool steers = LETTERS[letter] || is_among(ARROWS, key);
    return key == tr_key_by_name("escape") || tr_key_is_on_pad(key) ||
           (visit->walks && (steers || key == tr_key_by_name("space"))) ||
           (LETTERS[letter] && tr_key_use_of(&visit->input.keys, tr_key_by_name(ARROWS[letter])));
}

static tr_key_lines guessed_buttons(const tr_visit *visit)
{
    static const char *const usual[] = {"left", "up", "down", "right", "space", "enter"};
    const tr_wanted_input *wanted = &visit->input;
    bool has_stick = wanted->sticks[TR_LEFT_STICK] || wanted->sticks[TR_RIGHT_STICK];
    tr_key_lines buttons = {0};
    for (size_t i = 0; i < TR_COUNT(usual); i++) {
        tr_key key = tr_key_by_name(usual[i]);
        bool is_likely = wanted->any_key && !visit->walks && !(has_stick && is_among(ARROWS, key));
        if ((is_likely || tr_key_use_of(&wanted->keys, key)) && !is_spare(visit, key))
            add_button(&buttons, key, NULL);
    }
    TR_EACH (use, wanted->keys)
        if (!is_spare(visit, use->key))
            add_button(&buttons, use->key, NULL);
    return buttons;
}

tr_key_lines tr_key_buttons(const tr_visit *visit)
{
    if (!tr_describes_keys(visit))
        return guessed_buttons(visit);
    tr_key_lines lines = tr_key_help(visit), buttons = {0};
    TR_EACH (line, lines)
        if (line->stick == TR_STICK_COUNT)
            add_button(&buttons, line->key, line->text);
    tr_key_lines_free(&lines);
    return buttons;
}

void tr_key_lines_free(tr_key_lines *lines)
{
    TR_EACH (line, *lines) {
        free(line->cap);
        free(line->text);
    }
    free(lines->items);
    *lines = (tr_key_lines){0};
}

bool tr_needs_keyboard(const tr_visit *visit)
{
    tr_key_lines buttons = tr_key_buttons(visit);
    bool is_needed = visit->input.any_key || buttons.count == TR_MOST_KEY_BUTTONS;
    tr_key_lines_free(&buttons);
    TR_EACH (use, visit->input.keys)
        is_needed |= !use->text && use->key != tr_key_by_name("escape");
    return is_needed;
}
