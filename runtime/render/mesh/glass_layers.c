/* Finds overlaps in a coarse coverage mask, so that the cost grows only with the number of items. */
#include "render/mesh/glass_layers.h"

#include <string.h>

/* Along each side of the picture. A row of them is one word. */
enum { CELLS = 64 };

static tr_pixel_box pixels_of(const tr_item *item, const tr_projection *projection)
{
    tr_vec3 corners[8], centre = tr_from_floats(item->centre), half = tr_from_floats(item->half);
    for (int i = 0; i < 8; i++)
        corners[i] =
            tr_add(centre, (tr_vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
    return tr_projected_box(projection, corners, TR_COUNT(corners), 0);
}

/* Marks the cells that the box touches. True if any was marked already. */
static bool cover(uint64_t rows[CELLS], tr_pixel_box box, int width, int height)
{
    if (tr_pixel_box_is_empty(box))
        return false;
    int left = box.x * CELLS / width, right = (box.x + box.width - 1) * CELLS / width;
    uint64_t columns = UINT64_MAX << left & UINT64_MAX >> (CELLS - 1 - right), shared = 0;
    for (int row = box.y * CELLS / height; row <= (box.y + box.height - 1) * CELLS / height; row++) {
        shared |= rows[row] & columns;
        rows[row] |= columns;
    }
    return shared != 0;
}

tr_glass_layers tr_find_glass_layers(const tr_draw_list *list, size_t first, size_t end, const tr_view *view, int width,
                                     int height)
{
    tr_glass_layers layers = {{end}, first < end};
    tr_projection projection = tr_projection_of(view, width, height);
    uint64_t rows[CELLS] = {0};
    for (size_t i = end; i > first && layers.count < TR_MOST_GLASS_LAYERS; i--) {
        tr_pixel_box box = pixels_of(list->order.items[i - 1].item, &projection);
        if (!cover(rows, box, width, height))
            continue;
        layers.ends[layers.count++] = i;
        memset(rows, 0, sizeof rows);
        cover(rows, box, width, height);
    }
    return layers;
}
