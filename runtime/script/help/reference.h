/* The script language's reference, written from the tables of commands, properties, events and keys. */
#pragma once

#include "script/help/page.h"

/* `name` is a command, property or event, in any case, or the name of a list of them. False if it is none. */
bool tr_reference_write(tr_page *page, const char *name);
void tr_reference_write_all(tr_page *page);

/* What a misspelt name most likely meant, or NULL. */
const char *tr_reference_nearest(const char *name);
