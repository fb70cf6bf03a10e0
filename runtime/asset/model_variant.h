/* A model in one of its variants, which is a model of its own, so that nothing else needs to know of variants. */
#pragma once

#include "asset/model.h"
#include "base/error.h"

/* Borrowed from `model`, which keeps it for the next time. A name in its own case comes first. NULL on failure. */
tr_model *tr_model_in_variant(tr_model *model, const char *name, tr_error *err);
