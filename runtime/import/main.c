/* troupe-import: cooks a model, a picture or a sound. */
#include "import/format.h"
#include "import/serve.h"

int main(void)
{
    return tr_serve_import(NULL, tr_import);
}
