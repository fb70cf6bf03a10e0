/* The values that controls take: sliders' numbers, lists of choices and typed lines. */
#include "base/text.h"
#include "scene/components/control.h"

#include <float.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The most decimal places that a slider keeps, and the largest whole number that it writes out in full. */
enum { MOST_PLACES = 40 };
static const double LARGEST_WHOLE = 1e15;

static double number_in(const tr_control_settings *slider, const char *value)
{
    double number;
    return tr_parse_decimal(value ? value : slider->value.bytes, &number) ? number : slider->min;
}

/* Rounds in decimal, which leaves the nearest double to a short decimal. */
static double round_to_places(double number, int places)
{
    char text[DBL_MAX_10_EXP + MOST_PLACES + 4];
    snprintf(text, sizeof text, "%.*f", places, number);
    return strtod(text, NULL) + 0.0;
}

/* How many decimal places it has, noise apart. */
static int places_of(double number)
{
    int places = 0;
    while (places < MOST_PLACES && fabs(round_to_places(number, places) - number) > fabs(number) * 1e-13)
        places++;
    return places;
}

double tr_slider_step(const tr_control_settings *slider)
{
    double span = slider->max - slider->min;
    if (slider->step > 0)
        return slider->step;
    return span > 0 ? pow(10, tr_max(floor(log10(span / 50) + 1e-9), -MOST_PLACES)) : 1;
}

/* A slider with no -step stops at round numbers, wherever it starts. */
static double first_stop(const tr_control_settings *slider)
{
    return slider->step > 0 ? slider->min : 0;
}

static double within_range(const tr_control_settings *slider, double number)
{
    return tr_max(slider->min, tr_min(number, slider->max));
}

static int places_of_stops(const tr_control_settings *slider)
{
    return (int)tr_max(places_of(first_stop(slider)), places_of(tr_slider_step(slider)));
}

static double stop_numbered(const tr_control_settings *slider, double index)
{
    double stop = first_stop(slider) + index * tr_slider_step(slider);
    if (stop <= slider->min || stop >= slider->max)
        return within_range(slider, stop);
    return within_range(slider, round_to_places(stop, places_of_stops(slider)));
}

static double steps_to(const tr_control_settings *slider, double number)
{
    return (within_range(slider, number) - first_stop(slider)) / tr_slider_step(slider);
}

/* Both ends of the range are stops too. */
static double nearest_stop(const tr_control_settings *slider, double number)
{
    number = within_range(slider, number);
    double below = stop_numbered(slider, floor(steps_to(slider, number)));
    double above = stop_numbered(slider, floor(steps_to(slider, number)) + 1);
    return fabs(number - below) < fabs(above - number) ? below : above;
}

/* In Tcl, 1/2 is 0, so a number is written without its point only if the slider counts in whole numbers. */
static char *write_number(const tr_control_settings *slider, double number)
{
    bool counts = slider->step > 0 && slider->step == floor(slider->step) && slider->min == floor(slider->min);
    if (number == floor(number) && fabs(number) <= LARGEST_WHOLE)
        return tr_format(counts ? "%.0f" : "%.1f", number + 0.0);
    return tr_format("%.15g", number);
}

double tr_slider_share(const tr_control_settings *slider, const char *value)
{
    double span = slider->max - slider->min;
    return span > 0 ? (within_range(slider, number_in(slider, value)) - slider->min) / span : 0;
}

char *tr_slider_value_at(const tr_control_settings *slider, double share)
{
    double number = share >= 1 ? slider->max : slider->min + tr_max(share, 0) * (slider->max - slider->min);
    return write_number(slider, nearest_stop(slider, number));
}

char *tr_slider_value_moved(const tr_control_settings *slider, const char *value, int steps)
{
    /* From between two stops, the first step is to the next one. */
    double at = steps_to(slider, number_in(slider, value));
    return write_number(slider, stop_numbered(slider, (steps > 0 ? floor(at + 1e-6) : ceil(at - 1e-6)) + steps));
}

/* A number that a script has set between two stops is shown with up to one more place than they have. */
static char *display_number(const tr_control_settings *slider, const char *value)
{
    enum { MOST_PLACES_SHOWN = 8 };
    double number = number_in(slider, value);
    int places = places_of_stops(slider);
    if (places < MOST_PLACES && round_to_places(number, places) != round_to_places(number, places + 1))
        places++;
    const char *unit = slider->unit.bytes, *gap = !*unit || *unit == '%' || strcmp(unit, "°") == 0 ? "" : " ";
    if (places > MOST_PLACES_SHOWN || fabs(number) >= 1e12)
        return tr_format("%.4g%s%s", number, gap, unit);
    return tr_format("%.*f%s%s", places, round_to_places(number, places), gap, unit);
}

char *tr_control_display(const tr_world *world, tr_node control, const char *value)
{
    const tr_control_settings *row = tr_node_control(world, control);
    if (tr_node_kind(world, control) == TR_SLIDER_CONTROL)
        return display_number(row, value);
    return tr_copy_text(value ? value : row->value.bytes);
}

int tr_toggle_state(const char *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    double number;
    if (tr_parse_decimal(value, &number))
        return number != 0;
    for (size_t i = 0; i < TR_COUNT(words); i++)
        if (strcasecmp(value, words[i]) == 0)
            return (int)(i % 2);
    return -1;
}

bool tr_choices_next(tr_text choices, tr_text *choice)
{
    size_t start = choice->bytes ? (size_t)(choice->bytes - choices.bytes) + choice->size + 1 : 0;
    if (!choices.size || start > choices.size)
        return false;
    const char *end = memchr(choices.bytes + start, '\n', choices.size - start);
    *choice = (tr_text){choices.bytes + start, (end ? (size_t)(end - choices.bytes) : choices.size) - start};
    return true;
}

size_t tr_choices_count(tr_text choices)
{
    size_t count = 0;
    for (tr_text choice = {0}; tr_choices_next(choices, &choice);)
        count++;
    return count;
}

static int index_among(tr_text choices, tr_text wanted)
{
    int index = 0;
    for (tr_text choice = {0}; tr_choices_next(choices, &choice); index++)
        if (choice.size == wanted.size && memcmp(choice.bytes, wanted.bytes, wanted.size) == 0)
            return index;
    return -1;
}

int tr_choices_index(tr_text choices, const char *value)
{
    return index_among(choices, (tr_text){value, strlen(value)});
}

char *tr_choices_at(tr_text choices, size_t index)
{
    for (tr_text choice = {0}; tr_choices_next(choices, &choice);)
        if (index-- == 0)
            return tr_copy(choice.bytes, choice.size);
    return NULL;
}

/* The length of the control character or line separator that starts the text, or 0. */
static size_t control_character_at(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] < ' ' || c[0] == 0x7f)
        return 1;
    if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
        return 2;
    return c[0] == 0xe2 && c[1] == 0x80 && (c[2] == 0xa8 || c[2] == 0xa9) ? 3 : 0;
}

bool tr_choices_check(tr_text choices, tr_error *err)
{
    size_t count = tr_choices_count(choices);
    if (!count)
        return tr_fail(err, TR_VALUE, "the list of choices is empty");
    if (count > TR_MAX_CHOICES)
        return tr_fail(err, TR_LIMIT, "there can be at most %d choices, not %zu", TR_MAX_CHOICES, count);
    int index = 0;
    for (tr_text choice = {0}; tr_choices_next(choices, &choice); index++) {
        if (!choice.size)
            return tr_fail(err, TR_VALUE, "choice %d is empty", index + 1);
        if (choice.size > TR_MAX_CHOICE_BYTES)
            return tr_fail(err, TR_LIMIT, "a choice holds at most %d bytes, and choice %d has %zu", TR_MAX_CHOICE_BYTES,
                           index + 1, choice.size);
        for (size_t i = 0; i < choice.size; i++)
            if (control_character_at(choice.bytes + i))
                return tr_fail(err, TR_VALUE, "choice %d holds a tab or another control character", index + 1);
        if (index_among(choices, choice) != index)
            return tr_fail(err, TR_VALUE, "\"%.*s\" is among the choices twice", (int)choice.size, choice.bytes);
    }
    return true;
}

/* Ends the error with the value that was given, cut short between two characters. */
static bool refuse(const char *value, tr_error *err)
{
    enum { LONGEST = 60 };
    size_t shown = strnlen(value, LONGEST);
    while (shown && (value[shown] & 0xc0) == 0x80)
        shown--;
    tr_error_append(err, ", not \"%.*s%s\"", (int)shown, value, value[shown] ? "..." : "");
    return false;
}

static bool check_choice(tr_text choices, const char *value, const char *what, tr_error *err)
{
    enum { MOST_LISTED_BYTES = 200 };
    if (tr_choices_index(choices, value) >= 0)
        return true;
    tr_error_set(err, TR_VALUE, "%s must be one of the choices (", what);
    tr_text choice = {0};
    while (tr_choices_next(choices, &choice) && choice.bytes + choice.size <= choices.bytes + MOST_LISTED_BYTES)
        tr_error_append(err, "%s%.*s", choice.bytes > choices.bytes ? ", " : "", (int)choice.size, choice.bytes);
    tr_error_append(err, "%s)", choices.size > MOST_LISTED_BYTES ? ", ..." : "");
    return refuse(value, err);
}

bool tr_control_can_hold(tr_kind kind, const tr_control_settings *control, const char *value, const char *what,
                         tr_error *err)
{
    if (kind == TR_CHOICE_CONTROL)
        return !*value || check_choice(control->choices, value, what, err);
    if (kind == TR_SLIDER_CONTROL && !tr_parse_decimal(value, &(double){0}))
        tr_error_set(err, TR_VALUE, "%s must be a number for a slider", what);
    else if (kind == TR_TOGGLE_CONTROL && tr_toggle_state(value) < 0)
        tr_error_set(err, TR_VALUE, "%s must be 1 or 0 for a toggle", what);
    else
        return true;
    return refuse(value, err);
}

/* Returns how much of the text fitted. */
static size_t mend_line(const char *text, tr_buffer *line)
{
    tr_buffer_append(line, "", 0);
    size_t at = 0;
    for (size_t size = strlen(text); at < size;) {
        size_t length = tr_utf8_length((const unsigned char *)text + at, size - at), before = line->count;
        if (length && !control_character_at(text + at))
            tr_buffer_append(line, text + at, length);
        else
            tr_append_code_point(line, length ? ' ' : TR_REPLACEMENT_CHARACTER);
        if (line->count > TR_MAX_FIELD_BYTES) {
            line->items[before] = '\0';
            break;
        }
        at += length ? length : 1;
    }
    return at;
}

char *tr_field_line(const char *text)
{
    tr_buffer line = {0};
    mend_line(text, &line);
    return line.items;
}

static char *accept_line(const char *text, tr_error *err)
{
    tr_buffer line = {0};
    if (!text[mend_line(text, &line)])
        return line.items;
    free(line.items);
    tr_error_set(err, TR_LIMIT, "a field holds at most %d bytes", TR_MAX_FIELD_BYTES);
    return NULL;
}

char *tr_control_accept(const tr_world *world, tr_node control, const char *text, tr_error *err)
{
    const tr_control_settings *row = tr_node_control(world, control);
    tr_kind kind = tr_node_kind(world, control);
    if (kind == TR_FIELD_CONTROL)
        return accept_line(text, err);
    if (kind == TR_CHOICE_CONTROL)
        return check_choice(row->choices, text, "the value", err) ? tr_copy_text(text) : NULL;
    if (!tr_control_can_hold(kind, row, text, "the value", err))
        return NULL;
    if (kind != TR_SLIDER_CONTROL)
        return tr_copy_text(kind != TR_TOGGLE_CONTROL ? "" : tr_toggle_state(text) ? "1" : "0");
    double number = number_in(row, text);
    return write_number(row, row->step > 0 ? nearest_stop(row, number) : within_range(row, number));
}
