/* VRML97's grouping nodes. */
#include "import/formats/vrml.h"

#include "import/archive.h"
#include "import/format.h"
#include "import/node.h"
#include "import/side_file.h"

#include <string.h>

enum { MOST_INLINE_DEPTH = 8, MOST_INLINES = 1000 };

typedef struct {
    tr_import_job *job;
    tr_texts skipped;
    size_t visits, inlines, corners_left;
    int depth, inline_depth;
} builder;

static tr_affine turning(const tr_vrml_node *node, const char *field, double sign)
{
    tr_vec3 axis = tr_vrml_vector(node, field, TR_AXIS_Z);
    tr_pose pose = TR_REST_POSE;
    if (tr_normalize(&axis))
        pose.orientation = tr_quat_about(axis, sign * tr_degrees(tr_vrml_number(node, field, 3, 0)));
    return tr_affine_from_pose(&pose);
}

static tr_affine frame_of(const tr_vrml_node *node)
{
    tr_vec3 centre = tr_vrml_vector(node, "center", TR_ZERO);
    const tr_affine steps[] = {
        turning(node, "scaleOrientation", -1),
        tr_affine_from_pose(&(tr_pose){TR_ZERO, TR_NO_TURN, tr_vrml_vector(node, "scale", TR_ONES)}),
        turning(node, "scaleOrientation", 1),
        turning(node, "rotation", 1),
    };
    tr_affine frame = TR_IDENTITY;
    frame.origin = tr_scale(centre, -1);
    for (size_t i = 0; i < TR_COUNT(steps); i++)
        frame = tr_affine_mul(&steps[i], &frame);
    frame.origin = tr_add(frame.origin, tr_add(centre, tr_vrml_vector(node, "translation", TR_ZERO)));
    return frame;
}

static void expect_side_files(tr_import_job *job, const tr_vrml_file *file)
{
    tr_texts names = {0};
    TR_EACH (node, file->nodes) {
        const tr_texts *urls = &tr_vrml_field_of(*node, "url")->texts;
        if (urls->count && names.count < MOST_INLINES &&
            (tr_vrml_is(*node, "ImageTexture") || tr_vrml_is(*node, "Inline")))
            tr_texts_add_once(&names, urls->items[0]);
    }
    tr_side_files_expect(job, &names);
    tr_texts_free(&names);
}

static tr_vrml_file *parse_file(builder *b, tr_bytes bytes)
{
    tr_buffer unpacked = {0}, text = {0};
    tr_vrml_file *file = NULL;
    bool packed = tr_is_gzip(bytes);
    if ((!packed || tr_gunzip(b->job, bytes, &unpacked)) &&
        tr_file_text(b->job, packed ? tr_bytes_of(&unpacked) : bytes, &text)) {
        if (tr_starts_with(text.items + strspn(text.items, " \t\n"), "#VRML V1"))
            tr_error_set(b->job->err, TR_FILE, "its VRML version is 1.0, and Troupe reads only VRML97");
        else
            file = tr_vrml_parse(b->job, text.items, &b->skipped);
    }
    free(unpacked.items);
    free(text.items);
    return file;
}

/* One that fails is only a warning, as a missing texture is. */
static tr_vrml_file *load_inline(builder *b, const char *url)
{
    tr_buffer bytes = {0}, why = {0};
    char *path = NULL;
    tr_vrml_file *file = NULL;
    if (b->inline_depth == MOST_INLINE_DEPTH || b->inlines++ >= MOST_INLINES)
        tr_import_job_warn(b->job,
                           tr_copy_text("some Inline files are left out: they are too many, or nested too deeply"));
    else if (!tr_side_file_find(b->job, url, &bytes, &path, &why))
        tr_side_file_report(b->job, "Inline file", url, why.items);
    else if ((file = parse_file(b, tr_bytes_of(&bytes))))
        file->folder = tr_copy(path, (size_t)(tr_bare_name(path) - path));
    else
        tr_import_job_warn(b->job, tr_format("the Inline file \"%s\" cannot be used: %s", url, b->job->err->message));
    free(path);
    free(bytes.items);
    free(why.items);
    return file;
}

static bool add_node(builder *b, tr_vrml_node *node, uint32_t parent);

static bool add_nodes(builder *b, const tr_vrml_field *field, uint32_t parent)
{
    TR_EACH (node, field->nodes)
        if (!add_node(b, *node, parent))
            return false;
    return true;
}

static bool add_inline(builder *b, tr_vrml_node *node, uint32_t parent)
{
    const tr_texts *urls = &tr_vrml_field_of(node, "url")->texts;
    bool first_use = !node->built;
    if (first_use && urls->count)
        node->inlined = load_inline(b, urls->items[0]);
    node->built = true;
    if (!node->inlined)
        return true;
    const char *outer_folder = b->job->folder;
    b->job->folder = node->inlined->folder;
    if (first_use)
        expect_side_files(b->job, node->inlined);
    b->inline_depth++;
    bool added = add_nodes(b, &node->inlined->top, parent);
    b->inline_depth--;
    b->job->folder = outer_folder;
    return added;
}

static bool add_shape(builder *b, tr_vrml_node *node, const char *name, uint32_t parent)
{
    if (!node->built)
        node->geometry = tr_vrml_add_shape(b->job, node, &b->skipped, &b->corners_left);
    node->built = true;
    tr_add_node(b->job, name, parent, node->geometry, TR_REST_POSE);
    return b->corners_left || tr_fail(b->job->err, TR_LIMIT, "USE repeats its geometry past the limit");
}

static bool add_choice(builder *b, const tr_vrml_field *choices, double index, uint32_t parent)
{
    return !(index >= 0 && index < (double)choices->nodes.count) ||
           add_node(b, choices->nodes.items[(size_t)index], parent);
}

static bool add_by_type(builder *b, tr_vrml_node *node, uint32_t parent)
{
    const char *name = node->name ? node->name : "";
    const tr_vrml_field *children = tr_vrml_field_of(node, "children");
    if (tr_vrml_is(node, "Shape"))
        return add_shape(b, node, name, parent);
    if (tr_vrml_is(node, "Transform")) {
        tr_affine frame = frame_of(node);
        return add_nodes(b, children, tr_add_framed_node(b->job, name, parent, &frame));
    }
    static const char *const groups[] = {"Group", "Anchor", "Collision", "Billboard", "Switch", "LOD", "Inline"};
    bool is_group = false;
    for (size_t i = 0; i < TR_COUNT(groups); i++)
        is_group |= tr_vrml_is(node, groups[i]);
    if (!is_group) {
        tr_vrml_skip(&b->skipped, node);
        return true;
    }
    uint32_t group = *name ? tr_add_node(b->job, name, parent, TR_NONE, TR_REST_POSE) : parent;
    if (tr_vrml_is(node, "Switch"))
        return add_choice(b, tr_vrml_field_of(node, "choice"), tr_vrml_number(node, "whichChoice", 0, -1), group);
    if (tr_vrml_is(node, "LOD"))
        return add_choice(b, tr_vrml_field_of(node, "level"), 0, group);
    return tr_vrml_is(node, "Inline") ? add_inline(b, node, group) : add_nodes(b, children, group);
}

static bool add_node(builder *b, tr_vrml_node *node, uint32_t parent)
{
    if (b->visits++ == TR_MAX_MODEL_NODES)
        return tr_fail(b->job->err, TR_LIMIT, "with each USE counted, it has more than %d parts", TR_MAX_MODEL_NODES);
    if (b->depth == TR_VRML_MOST_DEPTH)
        return tr_fail(b->job->err, TR_LIMIT, "its nodes are nested too deeply");
    b->depth++;
    bool added = add_by_type(b, node, parent);
    b->depth--;
    return added;
}

static void warn_of_skipped(builder *b)
{
    tr_buffer text = {0};
    TR_EACH (name, b->skipped)
        tr_buffer_print(&text, "%s%s", text.count ? ", " : "these parts of VRML are skipped: ", *name);
    if (text.items)
        tr_import_job_warn(b->job, text.items);
}

static bool read_vrml(tr_import_job *job, tr_bytes bytes)
{
    job->names_are_uris = true;
    builder b = {job, .corners_left = 20000000 + bytes.size * 2};
    tr_vrml_file *file = parse_file(&b, bytes);
    if (file)
        expect_side_files(job, file);
    bool read = file && add_nodes(&b, &file->top, TR_NONE);
    warn_of_skipped(&b);
    tr_texts_free(&b.skipped);
    tr_vrml_free(file);
    return read;
}

static bool recognise_vrml(const tr_file_head *head)
{
    return tr_starts_with(head->text, "#VRML");
}

const tr_format_reader TR_VRML_READER = {recognise_vrml, read_vrml};
