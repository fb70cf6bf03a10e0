/* Robert Penner's easing functions, and their names. */
#include "animation/ease.h"

#include "base/memory.h"
#include "base/vector.h"

#include <ctype.h>
#include <string.h>

/* Each curve is its family's `in`; the other two directions are made from that. */

static double smooth(double t)
{
    return tr_smooth(t);
}
static double linear(double t)
{
    return t;
}
static double step(double t)
{
    return 0;
}
static double quad(double t)
{
    return t * t;
}
static double cubic(double t)
{
    return t * t * t;
}
static double quart(double t)
{
    return quad(t * t);
}
static double quint(double t)
{
    return quart(t) * t;
}
static double sine(double t)
{
    return 1 - cos(t * TR_PI / 2);
}
static double expo(double t)
{
    return (exp2(10 * t) - 1) / 1023;
}
static double circ(double t)
{
    return 1 - sqrt(1 - t * t);
}

static double back(double t)
{
    static const double TEN_PERCENT_OVERSHOOT = 1.70158;
    return t * t * (t + TEN_PERCENT_OVERSHOOT * (t - 1));
}

static double elastic(double t)
{
    static const double PERIOD = 0.3;
    return expo(t) * cos((1 - t) * 2 * TR_PI / PERIOD);
}

/* Backwards from the end: half a hop, then three that are each half as long as the one before. */
static double bounce(double t)
{
    double fall = (1 - t) * 2.75, half = 1, peak = 0;
    while (fall > peak + half && half > 0.2) {
        peak += half * 1.5;
        half /= 2;
    }
    return half * half - quad(fall - peak);
}

enum { UNDIRECTED = 3, QUAD = 3 }; /* the first families have no directions */

static const struct {
    const char *name;
    double (*curve)(double t);
    tr_ease_direction usual;
} FAMILIES[] = {
    {"smooth", smooth, TR_EASE_IN},   {"linear", linear, TR_EASE_IN},   {"step", step, TR_EASE_IN},
    {"quad", quad, TR_EASE_IN_OUT},   {"cubic", cubic, TR_EASE_IN_OUT}, {"quart", quart, TR_EASE_IN_OUT},
    {"quint", quint, TR_EASE_IN_OUT}, {"sine", sine, TR_EASE_IN_OUT},   {"expo", expo, TR_EASE_IN_OUT},
    {"circ", circ, TR_EASE_IN_OUT},   {"back", back, TR_EASE_OUT},      {"elastic", elastic, TR_EASE_OUT},
    {"bounce", bounce, TR_EASE_OUT},
};

const char *tr_ease_family_name(unsigned family)
{
    return family < TR_COUNT(FAMILIES) ? FAMILIES[family].name : NULL;
}

static bool cut_word(char *text, const char *word)
{
    char *found = strstr(text, word);
    if (found)
        memmove(found, found + strlen(word), strlen(found + strlen(word)) + 1);
    return found != NULL;
}

bool tr_ease_parse(const char *name, tr_ease *ease)
{
    static const char *const directions[] = {[TR_EASE_IN] = "in", [TR_EASE_OUT] = "out", [TR_EASE_IN_OUT] = "inout"};
    char letters[32] = {0};
    if (strlen(name) >= sizeof letters)
        return false;
    for (size_t count = 0; *name; name++)
        if (*name != '-' && *name != '_')
            letters[count++] = (char)tolower((unsigned char)*name);
    cut_word(letters, "ease");
    uint8_t family = 0;
    while (family < TR_COUNT(FAMILIES) && !cut_word(letters, FAMILIES[family].name))
        family++;
    bool named = family < TR_COUNT(FAMILIES);
    *ease = named ? (tr_ease){family, (uint8_t)FAMILIES[family].usual} : (tr_ease){QUAD, 0};
    if (!*letters)
        return named;
    for (ease->direction = 0; ease->direction < TR_COUNT(directions); ease->direction++)
        if (strcmp(letters, directions[ease->direction]) == 0)
            return ease->family >= UNDIRECTED;
    return false;
}

double tr_ease_apply(tr_ease ease, double share)
{
    if (share <= 0 || share >= 1)
        return share >= 1;
    double (*curve)(double) = FAMILIES[ease.family].curve;
    if (ease.direction == TR_EASE_IN)
        return curve(share);
    if (ease.direction == TR_EASE_OUT)
        return 1 - curve(1 - share);
    return share < 0.5 ? curve(2 * share) / 2 : 1 - curve(2 - 2 * share) / 2;
}
