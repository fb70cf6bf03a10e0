/* In place of net/publish/. A host that is alone has no publisher, so reaching one of these is our own mistake. */
#include "net/publish/publisher.h"

void tr_publisher_destroy(tr_publisher *publisher)
{
    TR_REQUIRE(!publisher);
}

void tr_viewer_destroy(tr_viewer *viewer)
{
    TR_REQUIRE(!viewer);
}

tr_publisher *tr_publisher_create(tr_publisher_source source)
{
    abort();
}

void tr_publisher_begin_tick(tr_publisher *publisher, double now)
{
    abort();
}

uint64_t tr_publisher_id(tr_publisher *publisher, tr_node node)
{
    abort();
}

tr_viewer *tr_viewer_create(tr_publisher *publisher, tr_user_id user)
{
    abort();
}

void tr_viewer_write(tr_viewer *viewer, const tr_viewer_position *viewpoint, tr_buffer *packet)
{
    abort();
}

tr_node tr_viewer_node(const tr_viewer *viewer, uint64_t id)
{
    abort();
}
