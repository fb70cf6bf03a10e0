/* An importer's end of asset/import_protocol.h. The process exits if the parent has gone, or talks nonsense. */
#pragma once

#include "asset/import_protocol.h"
#include "base/text.h"

void tr_importer_send(tr_import_message type, const void *bytes, size_t size);

/* Appends the body, and returns the type. */
uint64_t tr_importer_receive(tr_buffer *body);

_Noreturn void tr_importer_hang_up(void);
