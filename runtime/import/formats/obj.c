/* Wavefront OBJ, and its MTL files. */
#include "import/assimp/assimp.h"

#include "base/encoding.h"
#include "import/formats/obj_check.h"
#include "import/side_file.h"
#include "import/text/mend.h"

#include <assimp/material.h>
#include <string.h>
#include <strings.h>

/* Assimp drops a vertex that has a number such as `.5`. */
static void add_leading_zeros(tr_buffer *text)
{
    if (!strstr(text->items, " ."))
        return;
    tr_buffer mended = {0};
    const char *from = text->items, *line = from;
    for (const char *at = from; *at; at++) {
        line = *at == '\n' ? at + 1 : line;
        if (*line == 'v' && *at == '.' && at[-1] == ' ') {
            tr_buffer_append(&mended, from, (size_t)(at - from));
            tr_buffer_append(&mended, "0", 1);
            from = at;
        }
    }
    tr_buffer_append(&mended, from, strlen(from));
    free(text->items);
    *text = mended;
}

/* Assimp would read a remark after a vertex or face as more of it. */
static void blank_remarks(tr_buffer *text)
{
    for (char *mark = strchr(text->items, '#'); mark; mark = strchr(mark, '#')) {
        const char *line = mark;
        while (line > text->items && line[-1] != '\n')
            line--;
        size_t length = strcspn(mark, "\n");
        if (strchr("vflp", *line))
            memset(mark, ' ', length);
        mark += length;
    }
}

/* Assimp drops a vertex whose colour has an alpha, and divides by a fourth number, which would spoil a placeholder. */
static void mend_vertices(tr_buffer *text, tr_points *far_points)
{
    tr_rewriter rewriter = {text, far_points};
    for (tr_words words = {text->items}; *words.at;
         words.at += strcspn(words.at, "\n"), words.at += *words.at != '\0') {
        if (words.at[0] != 'v' || words.at[1] != ' ')
            continue;
        words.at++;
        tr_bytes values[7];
        size_t count = 0;
        while (count < TR_COUNT(values) && tr_take_word(&words, &values[count]))
            count++;
        double weight = 1;
        if (count == 4)
            tr_word_number(values[3], &weight);
        if (count == 7)
            memset(text->items + (values[6].data - text->items), ' ', values[6].size);
        if (count >= 3 && weight == 1)
            tr_rewrite_point(&rewriter, values);
    }
    tr_rewriter_finish(&rewriter);
}

static void mend_obj(tr_buffer *text, tr_points *far_points)
{
    tr_mend_lines(text);
    blank_remarks(text);
    add_leading_zeros(text);
    mend_vertices(text, far_points);
}

/* People rename the pair of files, and the old name stays inside. */
static bool find_namesake(tr_import_job *job, tr_buffer *bytes)
{
    const char *dot = strrchr(job->name, '.');
    char *name = tr_format("%.*s.mtl", (int)(dot ? (size_t)(dot - job->name) : strlen(job->name)), job->name);
    bytes->count = 0;
    bool found = tr_side_file_may_ask(job) && job->source.fetch(job->source.context, name, bytes);
    free(name);
    return found;
}

static bool is_namesake(const tr_import_job *job, const char *name)
{
    size_t stem = strlen(name) > 4 ? strlen(name) - 3 : 0;
    return stem && strncmp(name, job->name, stem) == 0;
}

static void add_library(tr_import_job *job, tr_mtl_maps *maps, const char *name, bool is_alone, tr_buffer *text)
{
    tr_buffer bytes = {0}, why = {0}, lines = {0};
    char *path = NULL;
    tr_search search = tr_side_file_search(job, name, &bytes, &path, &why);
    bool found = search == TR_FOUND ||
                 (search == TR_NOT_FOUND && is_alone && !is_namesake(job, name) && find_namesake(job, &bytes));
    if (!found) {
        tr_side_file_report(job, "material file", name, why.items);
    } else if (!tr_decode_text(bytes.items, bytes.count, &lines) || lines.items[strspn(lines.items, " \t\n")] == '<') {
        tr_import_job_warn(job,
                           tr_format("the material file \"%s\" cannot be used: it is not in the MTL format", name));
    } else if (!tr_check_mtl(job, lines.items)) {
        free(maps->slip);
        maps->slip = tr_format("the material file \"%.300s\", %s", name, job->err->message);
    } else {
        tr_mend_lines(&lines);
        tr_mtl_take_maps(maps, path ? path : "", lines.items, text);
    }
    free(path);
    free(bytes.items);
    free(why.items);
    free(lines.items);
}

/* Spaces part the names, but exporters leave them within names too, so only `.mtl` ends one. */
static tr_texts list_libraries(const char *line)
{
    tr_texts names = {0};
    char *all = tr_copy_text(line), *name = all;
    tr_mtl_drop_remark(all);
    for (char *gap = strchr(all, ' '); gap; gap = strchr(gap + 1, ' ')) {
        size_t quote = gap > name && gap[-1] == '"';
        if ((size_t)(gap - name) < 4 + quote || strncasecmp(gap - quote - 4, ".mtl", 4) != 0)
            continue;
        TR_PUSH(names, tr_copy(name, (size_t)(gap - name)));
        name = gap + strspn(gap, " ");
        gap = name - 1;
    }
    if (*name)
        TR_PUSH(names, tr_copy_text(name));
    free(all);
    return names;
}

/* Always gives Assimp a file, so that it makes no guesses of its own. */
static void fetch_materials(tr_import_job *job, tr_mtl_maps *maps, const char *line, tr_buffer *text)
{
    tr_texts names = list_libraries(line);
    tr_side_files_expect(job, &names);
    TR_EACH (name, names)
        add_library(job, maps, *name, names.count == 1, text);
    tr_buffer_print(text, "# Assimp refuses a file of only a few bytes.\n");
    tr_texts_free(&names);
}

/* Assimp makes up this grey, both for faces with no material and for a material that no file defines. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    const struct aiMaterial *material = scene->mMaterials[index];
    struct aiColor4D diffuse = {0};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    return diffuse.r == 0.6F && diffuse.g == 0.6F && diffuse.b == 0.6F &&
           tr_material_number(material, AI_MATKEY_SHININESS, 0) == 0 &&
           tr_material_number(material, AI_MATKEY_OPACITY, 1) == 1;
}

/* OBJ has no mark at its end, so a cut shows only if it leaves a vertex or face unfinished. */
static bool ends_within_line(const tr_buffer *text)
{
    const char *end = text->items + text->count, *line = end;
    while (line > text->items && line[-1] != '\n')
        line--;
    if (line == end || !strchr("vf", *line) || !strchr(" \t", line[1]))
        return false;
    int words = 0;
    for (const char *at = line; *at; at += strspn(at, " \t"), words++)
        at += strcspn(at, " \t");
    return words < 4 || end[-1] == '/';
}

static bool read_obj(tr_import_job *job, tr_bytes file)
{
    tr_mtl_maps maps = {0};
    tr_points far_points = {0};
    const tr_dialect dialect = {"OBJ",
                                "obj",
                                .is_default_material = is_default_material,
                                .fetch = fetch_materials,
                                .maps = &maps,
                                .far_points = &far_points};
    tr_buffer text = {0};
    bool read = tr_file_text(job, file, &text) &&
                (!ends_within_line(&text) || tr_import_job_fail(job, "the OBJ file is cut short")) &&
                tr_check_obj(job, text.items);
    if (read)
        mend_obj(&text, &far_points);
    read = read && tr_assimp_read(job, tr_bytes_of(&text), &dialect) &&
           (!maps.slip || tr_import_job_fail(job, "%s", maps.slip));
    tr_mtl_maps_free(&maps);
    free(far_points.items);
    free(text.items);
    return read;
}

static bool recognise_obj(const tr_file_head *sample)
{
    return sample->is_text && (tr_has_line(sample->text, "v") || tr_has_line(sample->text, "mtllib"));
}

const tr_format_reader TR_OBJ_READER = {recognise_obj, read_obj};
