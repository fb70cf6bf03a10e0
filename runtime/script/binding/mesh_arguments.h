/* Geometry from CreateMesh's lists. */
#pragma once

#include "script/binding/convert.h"

typedef struct {
    Tcl_Obj *points, *faces, *colors, *uv; /* the colours and uv may be NULL */
    bool smooth, two_sided;
} tr_mesh_words;

/* NULL on failure. */
tr_geometry *tr_geometry_of(tr_script *script, const tr_mesh_words *words, tr_error *err);
