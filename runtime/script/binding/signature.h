/* A command's signature, parsed. */
#pragma once

#include "script/binding/command.h"

typedef enum {
    TR_AS_VALUE,
    TR_AS_ONE_OBJECT,
    TR_AS_OBJECTS,
    TR_AS_SELECTION, /* like objects, but those of a tag are not listed */
    TR_AS_SPOT,      /* one object, or else a point and no nodes */
    TR_AS_WORD,      /* left as Tcl gave it */
} tr_argument_reading;

typedef struct {
    const char *name;
    tr_argument_reading reading;
    tr_type type;
    unsigned kinds; /* of objects, or 0 for any */
} tr_parameter_type;

typedef struct {
    char name[24]; /* "x y z" if spread */
    tr_parameter_type type;
    int words;
    bool optional, is_option;
} tr_parameter;

typedef struct {
    tr_parameter parameters[TR_MAX_PARAMETERS];
    int count;
    bool has_options;
} tr_signature;

extern const tr_type TR_USER_TYPE;

tr_signature tr_signature_of(const tr_command *command);

/* "TurnObject objects angle". The caller frees it. */
char *tr_usage_of(const tr_command *command);
