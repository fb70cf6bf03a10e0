/* The message window: what has been typed to the script and what came back, and the line being typed. */
#pragma once

#include "ui/hud.h"

enum { TR_MOST_MESSAGES = 1000 };

/* The script's side. Texts are borrowed. */
typedef struct {
    void *context;
    /* A line has been entered. False if the command needs more lines. */
    bool (*enter)(void *context, const char *line);
    /* A whole command, which nobody typed. */
    void (*give)(void *context, const char *command);
    /* Drops an unfinished command, or else stops those that wait. */
    void (*interrupt)(void *context);
    /* Gives what to put in place of `typed` from `start` on, which the caller frees, and what else it could be. */
    char *(*complete)(void *context, const char *typed, size_t *start, tr_texts *choices);
} tr_prompter;

typedef enum { TR_TYPED_MESSAGE, TR_RESULT_MESSAGE, TR_OUTPUT_MESSAGE, TR_ERROR_MESSAGE } tr_message_kind;

typedef struct {
    tr_message_kind kind;
    char *text; /* one line */
} tr_message_row;

/* Zeroed but for the prompter is empty. */
typedef struct {
    tr_prompter prompter;
    bool is_paused;
    double steps;   /* frames still to be played although it is */
    size_t waiting; /* how many typed commands are */

    TR_ARRAY(tr_message_row) rows;
    tr_buffer output; /* that no line end has followed yet */
    size_t scrolled;  /* how many of the latest rows are below its foot */
    tr_line_editor line;
    bool continues; /* the line will go on with an unfinished command */
    tr_texts choices;
} tr_messages;

void tr_messages_free(tr_messages *messages);

/* Both take any bytes. */
void tr_messages_add(tr_messages *messages, tr_message_kind kind, const char *text);
void tr_messages_add_output(tr_messages *messages, const char *bytes, size_t size);

/* A TR_INPUT_TEXT or a TR_INPUT_EDIT. */
void tr_messages_type(tr_messages *messages, const tr_input *input);

/* Positive goes back. */
void tr_messages_scroll(tr_messages *messages, int rows);

/* Along the foot of the window. Returns the area that it covers. */
tr_area tr_messages_draw(const tr_messages *messages, tr_hud *hud);
