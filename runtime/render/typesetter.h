/* Turns text into pictures for the renderer, which knows no font library. */
#pragma once

typedef struct tr_typesetter tr_typesetter;
