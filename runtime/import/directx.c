/* DirectX .x: text, binary or compressed. Assimp mirrors it in Z, since it is left-handed. */
#include "import/assimp.h"

#include <assimp/material.h>
#include <string.h>

/* The one that Assimp adds has no name. */
static bool is_default_material(const struct aiScene *scene, unsigned index)
{
    return aiGetMaterialString(scene->mMaterials[index], AI_MATKEY_NAME, &(struct aiString){0}) != aiReturn_SUCCESS;
}

/* Assimp looks for the header at the very start. */
static void drop_leading_blanks(tr_buffer *text)
{
    size_t blanks = strspn(text->items, " \t\n");
    text->count -= blanks;
    memmove(text->items, text->items + blanks, text->count + 1);
}

static bool read_directx(tr_job *job, tr_bytes file)
{
    static const tr_dialect dialect = {"DirectX", "x", .is_default_material = is_default_material};
    bool binary = tr_has_mark(file, "xof ") && file.size >= 12 && memcmp(file.data + 8, "txt", 3) != 0;
    return binary ? tr_assimp_read(job, file, &dialect) : tr_assimp_read_text(job, file, &dialect, drop_leading_blanks);
}

static bool recognise_directx(const tr_sample *sample)
{
    return tr_starts_with(sample->text, "xof ");
}

const tr_format_reader TR_DIRECTX_READER = {recognise_directx, read_directx};
