/* What names and answers need of Unicode's tables, which are GLib's or a browser's. */
#pragma once

#include <stdint.h>

typedef enum {
    TR_OTHER_CHARACTER,
    TR_CONTROL_CHARACTER, /* the general category Cc */
    TR_SPACE_CHARACTER,   /* Z */
    TR_FORMAT_CHARACTER,  /* Cf */
    TR_MARK_CHARACTER,    /* M */
} tr_character_class;

tr_character_class tr_class_of_character(uint32_t code);
uint32_t tr_lower_case_of(uint32_t code);

/* For caseless matching: valid UTF-8, case-folded and in the normal form NFKC. The caller frees it. */
char *tr_fold_case(const char *text);
