/* Paints soft boxes in a grey room, set for a camera that looks along -Z. */
#include "render/environment/studio.h"

enum { WIDTH = 1024, HEIGHT = WIDTH / 2 };

/* A rectangle, one metre from the subject and facing it. */
typedef struct {
    tr_vec3 toward;
    double half_width, half_height;
    double edge; /* over which it fades, in metres */
    tr_vec3 radiance;
} soft_box;

static const soft_box BOXES[] = {
    {{-0.62, 0.55, 0.56}, 0.36, 0.28, 0.04, {5.6, 5.4, 5.1}}, /* the key light */
    {{0.86, 0.2, 0.47}, 0.17, 0.42, 0.04, {1.2, 1.3, 1.45}},  /* the fill light */
    {{0.05, 0.98, -0.2}, 0.55, 0.16, 0.05, {2.2, 2.2, 2.2}},  /* overhead */
    {{-0.8, 0.3, -0.56}, 0.06, 0.45, 0.025, {4.6, 4.8, 5.2}}, /* a rim light on each side */
    {{0.76, 0.34, -0.6}, 0.06, 0.45, 0.025, {5.2, 5.1, 4.8}},
    {{0, 0.3, -0.95}, 0.35, 0.16, 0.6, {0.3, 0.31, 0.35}}, /* a glow on the backdrop, which a glossy table catches */
};

static double smooth_step(double from, double to, double x)
{
    return tr_smooth_clamped((x - from) / (to - from));
}

/* The floor fades into the dark, and meets walls that fade towards the ceiling and the backdrop. */
static void paint_room(tr_panorama *studio, const tr_vec3 *bearings)
{
    float *pixel = studio->rgb;
    for (int y = 0; y < HEIGHT; y++) {
        double up = cos(TR_PI * (y + 0.5) / HEIGHT), is_wall = smooth_step(-0.02, 0.02, up);
        double ground = 0.02 + 0.2 * smooth_step(0.1, 1, -up), glow = smooth_step(0.65, -0.1, up);
        for (int x = 0; x < WIDTH; x++, pixel += 3) {
            double wall = 0.05 + glow * (0.29 + 0.27 * bearings[x].z);
            pixel[0] = pixel[1] = pixel[2] = (float)(ground + (wall - ground) * is_wall);
        }
    }
}

static void paint_box(tr_panorama *studio, const soft_box *box, const tr_vec3 *bearings)
{
    tr_vec3 toward = box->toward, right = {toward.z, 0, -toward.x};
    tr_normalize(&toward);
    tr_normalize(&right);
    tr_vec3 up = tr_cross(toward, right);
    double corner = hypot(box->half_width + box->edge / 2, box->half_height + box->edge / 2),
           widest = cos(atan(corner));
    float *pixel = studio->rgb;
    for (int y = 0; y < HEIGHT; y++) {
        tr_vec3 rise = tr_panorama_direction(0.5, (y + 0.5) / HEIGHT);
        for (int x = 0; x < WIDTH; x++, pixel += 3) {
            double ahead = (bearings[x].x * toward.x + bearings[x].z * toward.z) * rise.x + rise.y * toward.y;
            if (ahead < widest)
                continue;
            tr_vec3 way = {bearings[x].x * rise.x, rise.y, bearings[x].z * rise.x};
            double across = tr_dot(way, right) / ahead, high = tr_dot(way, up) / ahead;
            double inside = smooth_step(box->edge / 2, -box->edge / 2, fabs(across) - box->half_width) *
                            smooth_step(box->edge / 2, -box->edge / 2, fabs(high) - box->half_height);
            /* Its cloth is brightest in front of the lamp. */
            inside *= 1 - 0.6 * (across * across + high * high) / (corner * corner);
            pixel[0] += (float)(inside * box->radiance.x);
            pixel[1] += (float)(inside * box->radiance.y);
            pixel[2] += (float)(inside * box->radiance.z);
        }
    }
}

tr_panorama tr_studio_panorama(void)
{
    tr_panorama studio = {WIDTH, HEIGHT, tr_alloc((size_t)WIDTH * HEIGHT, 3 * sizeof(float))};
    tr_vec3 *bearings = tr_alloc(WIDTH, sizeof *bearings);
    for (int x = 0; x < WIDTH; x++)
        bearings[x] = tr_panorama_direction((x + 0.5) / WIDTH, 0.5);
    paint_room(&studio, bearings);
    for (size_t i = 0; i < TR_COUNT(BOXES); i++)
        paint_box(&studio, &BOXES[i], bearings);
    free(bearings);
    return studio;
}
