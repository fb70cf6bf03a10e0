/* Encodes earthwork records, and checks a request to dig. */
#include "net/protocol/earthwork.h"

#include <string.h>

static const char *const TOOLS[TR_DIG_TOOLS] = {"raise", "lower", "flatten", "clear", "restore"};
static const double NARROWEST_DIG = 0.5;

void tr_put_earthwork(tr_buffer *out, uint64_t id, const tr_earthwork *work)
{
    tr_put_count(out, id);
    tr_put_count(out, work ? 1 + 4 * sizeof(double) : 0);
    if (!work)
        return;
    tr_put_byte(out, (uint8_t)work->kind);
    tr_put_double(out, work->x);
    tr_put_double(out, work->z);
    tr_put_double(out, work->radius);
    tr_put_double(out, work->amount);
}

bool tr_get_earthwork(tr_reader *in, tr_earthwork *work)
{
    tr_reader body;
    tr_error invalid;
    if (!tr_get_section(in, &work->id, &body))
        return false;
    work->kind = tr_get_byte(&body);
    work->x = tr_get_double(&body);
    work->z = tr_get_double(&body);
    work->radius = tr_get_double(&body);
    work->amount = tr_get_double(&body);
    if (body.failed || !tr_earthwork_check(work, &invalid))
        *work = (tr_earthwork){work->id};
    return true;
}

tr_request_message tr_dig_request(const tr_dig *dig)
{
    return (tr_request_message){
        .tool = TOOLS[dig->tool], .at = {true, dig->at}, .radius = {true, dig->radius}, .height = {true, dig->height}};
}

bool tr_dig_tool_named(const char *name, tr_dig_tool *tool, tr_error *err)
{
    for (*tool = 0; name && *tool < TR_DIG_TOOLS; ++*tool)
        if (strcmp(name, TOOLS[*tool]) == 0)
            return true;
    return tr_fail(err, TR_VALUE, "the tool must be raise, lower, flatten, clear or restore");
}

static bool read_size(const char *name, tr_message_number given, double least, double most, double *size, tr_error *err)
{
    *size = given.given ? given.value : *size;
    return (!given.mistyped && *size >= least && *size <= most) ||
           tr_fail(err, TR_VALUE, "`%s` must be a number from %g to %g", name, least, most);
}

bool tr_dig_from_request(const tr_request_message *request, tr_dig *dig, tr_error *err)
{
    *dig = (tr_dig){.at = request->at.value, .radius = 4, .height = 1};
    if (!tr_dig_tool_named(request->tool, &dig->tool, err) ||
        !read_size("radius", request->radius, NARROWEST_DIG, TR_WIDEST_DIG, &dig->radius, err) ||
        !read_size("height", request->height, 0, TR_DEEPEST_DIG, &dig->height, err))
        return false;
    if (!request->at.given || request->at.mistyped)
        return tr_fail(err, TR_USAGE, "give `at`: the middle, as three numbers");
    tr_earthwork work = tr_dig_earthwork(dig);
    return tr_earthwork_check(&work, err);
}

tr_earthwork tr_dig_earthwork(const tr_dig *dig)
{
    tr_earthwork work = {0, TR_FELLING, dig->at.x, dig->at.z, dig->radius};
    if (dig->tool == TR_DIG_FLATTEN) {
        work.kind = TR_FLATTENING;
        work.amount = dig->at.y;
    } else if (dig->tool == TR_DIG_RAISE || dig->tool == TR_DIG_LOWER) {
        work.kind = TR_RAISING;
        work.amount = dig->tool == TR_DIG_RAISE ? dig->height : -dig->height;
    }
    return work;
}
