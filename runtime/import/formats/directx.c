/* DirectX .x: text, binary or compressed. Assimp mirrors it in Z, since it is left-handed. */
#include "import/assimp/assimp.h"

#include <assimp/material.h>
#include <string.h>

/* The one that Assimp adds has no name. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return aiGetMaterialString(scene->mMaterials[index], AI_MATKEY_NAME, &(struct aiString){0}) != aiReturn_SUCCESS;
}

static bool read_directx(tr_import_job *job, tr_bytes file)
{
    static const tr_dialect dialect = {"DirectX", "x", .is_default_material = is_default_material};
    bool binary = tr_has_mark(file, "xof ") && file.size >= 12 && memcmp(file.data + 8, "txt", 3) != 0;
    if (binary)
        return tr_assimp_read(job, file, &dialect);
    tr_buffer text = {0};
    bool read = tr_file_text(job, file, &text);
    size_t blanks = strspn(text.items, " \t\n"); /* Assimp looks for the header at the very start */
    read = read && tr_assimp_read(job, (tr_bytes){text.items + blanks, text.count - blanks}, &dialect);
    free(text.items);
    return read;
}

static bool recognise_directx(const tr_file_head *head)
{
    return tr_starts_with(head->text, "xof ");
}

const tr_format_reader TR_DIRECTX_READER = {recognise_directx, read_directx};
