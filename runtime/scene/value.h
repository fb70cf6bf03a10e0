/* The values that properties and commands take. */
#pragma once

#include "scene/world.h"

typedef enum {
    TR_FLAG,
    TR_NUMBER,
    TR_INTEGER,
    TR_CHOICE,
    TR_VECTOR,
    TR_SCALE, /* a vector, which may be written as one number */
    TR_QUATERNION,
    TR_COLOR,
    TR_TEXT,
    TR_WORDS, /* a text, with a space between each word and the next */
    TR_NODE,
    TR_PAIR,    /* two numbers, which may be written as one */
    TR_NUMBERS, /* any count of them */
    TR_LINE_POINTS,
    TR_IMAGE,
} tr_value_kind;

/* Borrowed UTF-8, with a NUL after it. */
typedef struct {
    const char *bytes;
    size_t size;
} tr_text;

#define TR_NO_TEXT ((tr_text){"", 0})

/* For a text that is to be kept. */
tr_text tr_text_copy(tr_text text);
void tr_text_free(tr_text copy);

/* Borrowed. */
typedef struct {
    const double *items;
    size_t count;
} tr_numbers;

typedef struct {
    tr_vec3 position; /* in the line's own frame; with an object, where that was last seen */
    tr_node object;   /* which it follows, or TR_WORLD */
} tr_line_point;

/* Borrowed. */
typedef struct {
    const tr_line_point *items;
    size_t count;
} tr_line_points;

typedef struct {
    union {
        bool flag;
        double number; /* integers too */
        int choice;
        tr_vec3 vector;
        tr_quat quaternion;
        tr_color color;
        tr_text text;
        tr_node node;
        double pair[2];
        tr_numbers numbers;
        tr_line_points points;
        tr_image *image; /* borrowed, or NULL for none */
    };
    bool unset; /* for a property that can be inherited: not set on this object */
} tr_value;

/* How scripts write the vectors and the text that axes have. */
typedef enum { TR_USUAL_NOTATION, TR_RANGE, TR_RANGE_OR_NONE, TR_LENGTHS, TR_TITLES } tr_notation;

typedef struct {
    tr_value_kind kind;
    double min, max; /* for a number, or each number of several; for a choice, `min` is the number of the first */
    const char *const *choices; /* ends with NULL */
    bool is_lines;              /* for a text: scripts give and get it as a list of its lines */
    tr_notation notation;
} tr_type;

/* A `min` that means "more than nothing". */
#define TR_ABOVE_ZERO 1e-9

/* How many bytes at the start of a tr_value hold a value of this type. 0 for a type that a field cannot hold. */
size_t tr_type_size(const tr_type *type);

bool tr_value_in_range(const tr_type *type, const tr_value *value);

/* What would be right, to follow "must be": "a number from 0 to 1". The caller frees it. */
char *tr_type_describe(const tr_type *type);
