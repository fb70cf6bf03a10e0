/* For the Tcl tests. `pixels A.png` prints its size and then its RGB bytes. `pixels A.png B.png` prints the largest
 * difference in any channel, and the share of pixels that differ by more than 8. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static png_bytep load(const char *path, png_image *image)
{
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    png_bytep bytes = NULL;
    if (png_image_begin_read_from_file(image, path)) {
        image->format = PNG_FORMAT_RGB;
        bytes = calloc((size_t)image->width * image->height, 3);
    }
    if (!bytes || !png_image_finish_read(image, NULL, bytes, 0, NULL)) {
        fprintf(stderr, "%s: %s\n", path, image->message);
        exit(1);
    }
    return bytes;
}

static void compare(const png_byte *a, const png_byte *b, size_t pixels)
{
    int largest = 0;
    size_t differing = 0;
    for (size_t i = 0; i < pixels; i++) {
        int here = 0;
        for (size_t k = i * 3; k < i * 3 + 3; k++)
            here = abs(a[k] - b[k]) > here ? abs(a[k] - b[k]) : here;
        largest = here > largest ? here : largest;
        differing += here > 8;
    }
    printf("%d %f\n", largest, (double)differing / (double)pixels);
}

int main(int count, char **words)
{
    png_image first, second;
    if (count < 2)
        return 2;
    png_bytep a = load(words[1], &first), b = count > 2 ? load(words[2], &second) : NULL;
    size_t pixels = (size_t)first.width * first.height;
    int status = b && (first.width != second.width || first.height != second.height);
    if (!b) {
        printf("%u %u\n", first.width, first.height);
        fwrite(a, 3, pixels, stdout);
    } else if (status == 0) {
        compare(a, b, pixels);
    }
    free(a);
    free(b);
    return status;
}
