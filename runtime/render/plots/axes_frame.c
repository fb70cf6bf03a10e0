/* Where axes, and so their plots, are drawn. */
#include "render/plots/axes_frame.h"

#include "render/overlay/quad_batch.h"
#include "scene/components/sign.h"
#include "scene/plots/axes.h"
#include "scene/transform.h"

bool tr_axes_drawing_frame(const tr_world *world, const tr_screen_layout *layout, tr_node axes, tr_affine *frame)
{
    if (!tr_node_is_on_screen(world, axes)) {
        *frame = tr_node_transform(world, axes);
        return true;
    }
    const tr_screen_item *item = tr_screen_find(layout, axes);
    if (!item || (size_t)(item - layout->items.items) < layout->stacked_count)
        return false;
    *frame = tr_axes_screen_frame(world, axes);
    frame->origin = tr_add(frame->origin, tr_middle_of(layout, item->area));
    return true;
}
