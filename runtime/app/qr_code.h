/* QR codes for the terminal. */
#pragma once

#include <stdio.h>

/* Black on white, whatever the terminal's own colours. Prints nothing if the text is too long for a code. */
void tr_print_qr_code(FILE *terminal, const char *text);
