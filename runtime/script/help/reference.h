/* The script language's reference, written from the tables of commands, properties, events and keys. */
#pragma once

#include "scene/property.h"
#include "script/help/page.h"
#include "stage/event.h"

/* `name` is a command, property or event, in any case, or the name of a list of them. False if it is none. */
bool tr_reference_write(tr_page *page, const char *name);
void tr_reference_write_all(tr_page *page);

/* The same for a program to read, as one JSON object. */
void tr_reference_write_json(tr_buffer *out);

/* The caller frees these. */
char *tr_reference_property_help(const tr_property *property);
char *tr_reference_event_usage(const tr_event_info *event);

/* What a misspelt name most likely meant, or NULL. */
const char *tr_reference_nearest(const char *name);
