/* Chooses a reader for a glTF file. Version 2 has its own, in import/gltf/; Assimp reads version 1. */
#include "import/assimp/assimp.h"

#include "base/encoding.h"
#include "base/json.h"

extern const tr_format_reader TR_GLTF_READER;

/* Version 1 keeps its meshes by name, where version 2 has a list. */
static bool is_version_1(tr_bytes file)
{
    if (tr_has_mark(file, "glTF"))
        return file.size >= 8 && tr_little_endian(file.data + 4, 4) == 1;
    tr_buffer text = {0};
    tr_decode_text(file.data, file.size, &text);
    tr_json json = tr_json_parse_members(text.items, text.count, (const char *[]){"meshes", NULL});
    bool is_named = tr_json_member(&json, "meshes", TR_JSON_OBJECT) != NULL;
    tr_json_free(&json);
    free(text.items);
    return is_named;
}

static bool read_through_assimp(tr_import_job *job, tr_bytes file)
{
    tr_model_release(job->model);
    job->model = tr_model_create();
    job->origins.count = 0;
    bool packed = tr_has_mark(file, "glTF");
    const tr_dialect dialect = {"glTF", packed ? "glb" : "gltf"};
    tr_buffer text = {0};
    bool read =
        (packed || tr_file_text(job, file, &text)) && tr_assimp_read(job, packed ? file : tr_bytes_of(&text), &dialect);
    free(text.items);
    return read;
}

/* Assimp overlooks more mistakes, so it also gets a stored model that is refused, which nobody could correct. */
static bool read_any_gltf(tr_import_job *job, tr_bytes file)
{
    return TR_GLTF_READER.read(job, file) || ((job->is_stored || is_version_1(file)) && read_through_assimp(job, file));
}

static bool recognise_any_gltf(const tr_file_head *head)
{
    return TR_GLTF_READER.recognise(head);
}

const tr_format_reader TR_ANY_GLTF_READER = {recognise_any_gltf, read_any_gltf};
