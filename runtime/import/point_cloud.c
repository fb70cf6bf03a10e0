/* A count, and then one `X: x Y: y Z: z` line for each point. */
#include "import/format.h"
#include "import/node.h"
#include "import/scan.h"
#include "import/shape.h"

static bool scan_point(const char *line, tr_vec3 *point)
{
    return tr_scan_labelled(&line, "X", &point->x) && tr_scan_labelled(&line, "Y", &point->y) &&
           tr_scan_labelled(&line, "Z", &point->z);
}

static bool read_points(tr_job *job, char *text, tr_geometry *geometry)
{
    size_t number = 0;
    const char *line = tr_scan_line(&text, &number);
    double count;
    if (!line || !tr_scan_number(&line, &count) || !tr_is_index(count, UINT32_MAX))
        return tr_job_fail(job, "a point cloud must begin with its number of points");
    while ((line = tr_scan_line(&text, &number))) {
        tr_vec3 point;
        if (!scan_point(line, &point))
            return tr_job_fail(job, "line %zu is corrupt or cut short: it should be like \"X: 1 Y: 2 Z: 3\"", number);
        uint32_t index = tr_geometry_add_vertex(geometry, point, TR_ZERO, 0, 0);
        TR_PUSH(geometry->indices, index);
    }
    return geometry->indices.count >= (size_t)count ||
           tr_job_fail(job, "it is cut short: it holds %zu of its %.0f points", geometry->indices.count, count);
}

static bool read_point_cloud(tr_job *job, tr_bytes file)
{
    tr_buffer text = {0};
    tr_geometry *geometry = tr_geometry_create();
    geometry->topology = TR_POINTS;
    bool read = tr_file_text(job, file, &text) && read_points(job, text.items, geometry);
    if (read)
        tr_add_node(job, "", TR_NONE, tr_add_shape(job, geometry, TR_USUAL_SMOOTHING), TR_REST_POSE);
    else
        tr_geometry_release(geometry);
    free(text.items);
    return read;
}

static bool recognise_point_cloud(const tr_sample *sample)
{
    const char *at = sample->text;
    double number;
    if (!tr_scan_number(&at, &number))
        return false;
    while (tr_scan_word(&at, "\n")) {
    }
    return tr_scan_labelled(&at, "X", &number);
}

const tr_format_reader TR_POINT_CLOUD_READER = {recognise_point_cloud, read_point_cloud};
