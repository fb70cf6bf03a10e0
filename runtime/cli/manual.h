/* The man page and bash's completion, written from the tables of subcommands and flags. */
#pragma once

#include "base/text.h"

void tr_write_man_page(tr_buffer *page);
void tr_write_completion(tr_buffer *script);
