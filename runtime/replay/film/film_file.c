#include "replay/film/film_file.h"

#include "base/rotation.h"

#include <string.h>

enum { MOST_TICKS = 1 << 20, LONGEST_SIDE = 1 << 16, LONGEST_TITLE = 4096 };

/* A view's flags. */
enum { IS_CUT = 1 << 0, HAS_HEIGHT = 1 << 1, HAS_APERTURE = 1 << 2 };

static const double FURTHEST = 1e30;

void tr_put_film_view(tr_buffer *out, const tr_film_view *view)
{
    size_t mark = tr_section_begin(out, TR_FILM_VIEW);
    tr_quat q = view->orientation;
    const double numbers[] = {q.x, q.y, q.z, q.w, view->fov, view->near, view->far};
    tr_put_vector(out, view->eye);
    for (size_t i = 0; i < TR_COUNT(numbers); i++)
        tr_put_double(out, numbers[i]);
    tr_put_count(out, view->unseen);
    tr_put_byte(out, (view->is_cut ? IS_CUT : 0) | (view->height > 0 ? HAS_HEIGHT : 0) |
                         (view->aperture > 0 ? HAS_APERTURE : 0));
    if (view->height > 0)
        tr_put_double(out, view->height);
    if (view->aperture > 0) {
        tr_put_double(out, view->focus);
        tr_put_double(out, view->aperture);
    }
    tr_section_end(out, mark);
}

bool tr_film_view_is_sound(const tr_film_view *view)
{
    return tr_largest(tr_abs(view->eye)) <= FURTHEST &&
           fabs(tr_quat_dot(view->orientation, view->orientation) - 1) < 1e-3 && view->fov > 0 && view->fov < 180 &&
           view->near > 0 && view->far > view->near && view->far <= FURTHEST && view->height >= 0 &&
           view->height <= FURTHEST &&
           (view->aperture == 0 || (view->aperture > 0 && view->focus > 0 && isfinite(view->focus + view->aperture)));
}

bool tr_get_film_view(tr_reader in, tr_film_view *view)
{
    tr_quat *q = &view->orientation;
    double *numbers[] = {&q->x, &q->y, &q->z, &q->w, &view->fov, &view->near, &view->far};
    view->eye = tr_get_vector(&in);
    for (size_t i = 0; i < TR_COUNT(numbers); i++)
        *numbers[i] = tr_get_double(&in);
    view->unseen = tr_get_count(&in);
    unsigned flags = tr_get_byte(&in);
    view->is_cut = flags & IS_CUT;
    view->height = flags & HAS_HEIGHT ? tr_get_double(&in) : 0;
    view->focus = flags & HAS_APERTURE ? tr_get_double(&in) : 0;
    view->aperture = flags & HAS_APERTURE ? tr_get_double(&in) : 0;
    return !in.failed && tr_film_view_is_sound(view);
}

void tr_put_film_asset(tr_buffer *out, const uint8_t *hash, size_t size)
{
    size_t mark = tr_section_begin(out, TR_FILM_ASSET);
    tr_put_sized(out, hash, TR_HASH_SIZE);
    tr_put_count(out, size);
    tr_section_end(out, mark);
}

void tr_put_film_end(tr_buffer *out, int width, int height, const char *title)
{
    size_t mark = tr_section_begin(out, TR_FILM_END);
    tr_put_count(out, (uint64_t)width);
    tr_put_count(out, (uint64_t)height);
    tr_put_sized(out, title, strnlen(title, LONGEST_TITLE));
    tr_section_end(out, mark);
}

static bool read_stamp(tr_reader message, tr_moment *stamp, bool *afresh)
{
    uint64_t type;
    tr_reader body;
    return tr_get_section(&message, &type, &body) && type == TR_SECTION_CLOCK && tr_get_clock(&body, stamp, afresh);
}

static bool read_tick(tr_film_file *film, tr_reader body)
{
    tr_film_tick tick = {.message = body};
    bool afresh;
    if (!read_stamp(body, &tick.stamp, &afresh) || film->ticks.count == MOST_TICKS)
        return false;
    double time = tick.stamp.real;
    if (film->ticks.count ? time < film->seconds || time > TR_LONGEST_FILM : time != 0 || !afresh)
        return false;
    if (afresh)
        tick.key = body;
    film->seconds = time;
    TR_PUSH(film->ticks, tick);
    return true;
}

static bool read_key(tr_film_tick *tick, tr_reader body)
{
    tr_moment stamp;
    bool afresh;
    tick->key = body;
    return read_stamp(body, &stamp, &afresh) && afresh && stamp.real == tick->stamp.real &&
           stamp.world == tick->stamp.world;
}

static bool read_asset(tr_film_file *film, tr_reader body, size_t *total)
{
    tr_reader hash = tr_get_sized(&body);
    uint64_t size = tr_get_count(&body);
    if (body.failed || tr_reader_left(&hash) != TR_HASH_SIZE || size > TR_LARGEST_FILM - *total ||
        film->assets.count == TR_MOST_FILM_ASSETS)
        return false;
    tr_film_asset asset = {.size = (size_t)size};
    tr_spell_hash(hash.at, asset.hash);
    TR_PUSH(film->assets, asset);
    *total += asset.size;
    return true;
}

static bool read_end(tr_film_file *film, tr_reader body)
{
    uint64_t width = tr_get_count(&body), height = tr_get_count(&body);
    tr_reader title = tr_get_sized(&body);
    if (body.failed || !width || !height || width > LONGEST_SIDE || height > LONGEST_SIDE ||
        tr_reader_left(&title) > LONGEST_TITLE)
        return false;
    film->width = (int)width;
    film->height = (int)height;
    film->title = tr_copy((const char *)title.at, tr_reader_left(&title));
    return true;
}

static bool read_section(tr_film_file *film, uint64_t type, tr_reader body, size_t *total)
{
    tr_film_tick *last = film->ticks.count ? &film->ticks.items[film->ticks.count - 1] : NULL;
    switch (type) {
    case TR_FILM_TICK:
        return read_tick(film, body);
    case TR_FILM_KEY:
        return last && read_key(last, body);
    case TR_FILM_VIEW:
        if (last)
            last->view = body;
        return last && tr_get_film_view(body, &(tr_film_view){0});
    case TR_FILM_ASSET:
        return read_asset(film, body, total);
    case TR_FILM_END:
        return last && read_end(film, body);
    default:
        return true;
    }
}

bool tr_film_file_read(tr_film_file *film, const void *bytes, size_t size, tr_error *err)
{
    const size_t magic_size = sizeof TR_FILM_MAGIC - 1;
    *film = (tr_film_file){0};
    if (size <= magic_size || memcmp(bytes, TR_FILM_MAGIC, magic_size) != 0)
        return tr_fail(err, TR_VALUE, "it is not a reel that `troupe export` wrote");
    if (size > TR_LARGEST_FILM)
        return tr_fail(err, TR_LIMIT, "it is over the limit of %d MB", TR_LARGEST_FILM >> 20);
    tr_reader in = tr_reader_of((const char *)bytes + magic_size, size - magic_size), body;
    if (tr_get_count(&in) != TR_FILM_VERSION)
        return tr_fail(err, TR_VALUE, "it is from another version of Troupe; export it again");
    size_t total = size;
    for (uint64_t type; !film->title && tr_get_section(&in, &type, &body);)
        if (!read_section(film, type, body, &total))
            return tr_fail(err, TR_VALUE, "it is damaged at byte %td", body.at - (const uint8_t *)bytes);
    return film->title || tr_fail(err, TR_VALUE, "it is cut short");
}

void tr_film_file_free(tr_film_file *film)
{
    free(film->ticks.items);
    free(film->assets.items);
    free(film->title);
    *film = (tr_film_file){0};
}
