/* Getting the model that a request lacks, from a URL or an upload. Nothing is stored that the importer has not read. */
#pragma once

#include "server/building/request.h"

/* For a request that is lacking or loading its model. True once it should go to the store again: it has its bundle or a
 * refusal, or the store may have got that model meanwhile. */
bool tr_proxy_advance(tr_build_request *request, double now);

/* Cancels its load, and frees its upload, bundle and model. */
void tr_proxy_release(tr_build_request *request);

/* Tells them, once it has loaded, what their latest model lacks. */
void tr_proxy_warn(tr_builder *builder);
