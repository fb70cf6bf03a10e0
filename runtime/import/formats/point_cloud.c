/* A count, and then one `X: x Y: y Z: z` line for each point. */
#include "import/format.h"
#include "import/node.h"
#include "import/origin.h"
#include "import/shape.h"
#include "import/text/scan.h"

/* Returns the rest of the line, or NULL. */
static const char *scan_point(const char *at, tr_vec3 *point)
{
    bool found = tr_scan_labelled(&at, "X", &point->x) && tr_scan_labelled(&at, "Y", &point->y) &&
                 tr_scan_labelled(&at, "Z", &point->z);
    return found ? at : NULL;
}

static bool read_points(tr_import_job *job, char *text, tr_points *points)
{
    size_t number = 0;
    const char *line = tr_scan_line(&text, &number);
    double count;
    if (!line || !tr_scan_number(&line, &count) || !tr_is_index(count, UINT32_MAX))
        return tr_import_job_fail(job, "a point cloud must begin with its number of points");
    tr_separators separators = {0};
    while ((line = tr_scan_line(&text, &number))) {
        tr_vec3 point;
        const char *rest = scan_point(line, &point);
        if (!rest)
            return tr_import_job_fail(job, "line %zu is corrupt or cut short: it should be like \"X: 1 Y: 2 Z: 3\"",
                                      number);
        if (!tr_ends_cleanly(rest) &&
            !tr_import_job_typo(job, number, "\"%.40s\" follows the point's last number", rest))
            return false;
        tr_separators_note(&separators, (tr_bytes){line, (size_t)(rest - line)}, number);
        TR_PUSH(*points, point);
    }
    if (points->count < (size_t)count)
        return tr_import_job_fail(job, "it is cut short: it holds %zu of its %.0f points", points->count, count);
    return tr_separators_check(&separators, job);
}

static void add_points(tr_import_job *job, const tr_points *points)
{
    tr_vec3 origin = tr_origin_of_points(points->items, points->count);
    tr_geometry *geometry = tr_geometry_create();
    geometry->topology = TR_POINTS;
    TR_EACH (point, *points) {
        uint32_t index = tr_geometry_add_vertex(geometry, tr_sub(*point, origin), TR_ZERO, 0, 0);
        TR_PUSH(geometry->indices, index);
    }
    tr_add_mesh_node(job, TR_NONE, tr_add_shape(job, geometry, origin, TR_USUAL_SMOOTHING));
}

static bool read_point_cloud(tr_import_job *job, tr_bytes file)
{
    tr_buffer text = {0};
    tr_points points = {0};
    bool read = tr_file_text(job, file, &text) && read_points(job, text.items, &points);
    if (read)
        add_points(job, &points);
    free(points.items);
    free(text.items);
    return read;
}

static bool recognise_point_cloud(const tr_file_head *head)
{
    const char *at = head->text;
    double number;
    if (!tr_scan_number(&at, &number))
        return false;
    while (tr_scan_word(&at, "\n")) {
    }
    return tr_scan_labelled(&at, "X", &number);
}

const tr_format_reader TR_POINT_CLOUD_READER = {recognise_point_cloud, read_point_cloud};
