/* Prints a QR code in block characters. */
#include "app/qr_code.h"

#include "base/text.h"

#include <qrencode.h>

/* The blank border that the standard asks for. */
enum { MARGIN = 4 };

/* From the colour cube, which themes leave alone. */
static const char BLACK_ON_WHITE[] = "\033[38;5;16;48;5;231m", USUAL_COLORS[] = "\033[0m";

static bool is_dark(const QRcode *code, int x, int y)
{
    return x >= 0 && y >= 0 && x < code->width && y < code->width && (code->data[y * code->width + x] & 1);
}

/* A character is twice as tall as it is wide, so each holds two squares. */
static void add_two_rows(tr_buffer *picture, const QRcode *code, int y)
{
    static const char *const blocks[2][2] = {{" ", "▄"}, {"▀", "█"}};
    tr_buffer_print(picture, "%s", BLACK_ON_WHITE);
    for (int x = -MARGIN; x < code->width + MARGIN; x++)
        tr_buffer_print(picture, "%s", blocks[is_dark(code, x, y)][is_dark(code, x, y + 1)]);
    tr_buffer_print(picture, "%s\n", USUAL_COLORS);
}

void tr_print_qr_code(FILE *terminal, const char *text)
{
    QRcode *code = QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, true);
    if (!code)
        return;
    tr_buffer picture = {0};
    for (int y = -MARGIN; y < code->width + MARGIN; y += 2)
        add_two_rows(&picture, code, y);
    fwrite(picture.items, 1, picture.count, terminal);
    free(picture.items);
    QRcode_free(code);
}
