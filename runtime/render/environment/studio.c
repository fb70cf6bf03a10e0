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
    {{-0.62, 0.55, 0.56}, 0.36, 0.28, 0.04, {7.6, 7.3, 6.9}}, /* the key light */
    {{0.86, 0.2, 0.47}, 0.2, 0.42, 0.04, {2.3, 2.45, 2.7}},   /* the fill light */
    {{0.05, 0.98, -0.2}, 0.55, 0.2, 0.05, {3.2, 3.2, 3.2}},   /* overhead */
    {{-0.8, 0.22, -0.56}, 0.07, 0.5, 0.025, {6.5, 6.7, 7.2}}, /* rim lights */
    {{0.76, 0.26, -0.6}, 0.07, 0.5, 0.025, {7.2, 7.0, 6.6}},
    {{0.1, 0.12, 0.99}, 0.9, 0.45, 0.9, {0.45, 0.45, 0.45}}, /* the wall behind the camera, which they all light */
};

static double smooth_step(double from, double to, double x)
{
    return tr_smooth_clamped((x - from) / (to - from));
}

/* A pool of light on the floor curves up into a backdrop, and the ceiling is dark. */
static double room_radiance(double up)
{
    double ground = 0.1 + 0.16 * smooth_step(0.05, 0.8, -up), wall = 0.2 - 0.14 * smooth_step(0, 0.7, up);
    return ground + (wall - ground) * smooth_step(-0.06, 0.04, up);
}

static void paint_box(tr_panorama *studio, const soft_box *box, const tr_vec3 *bearings)
{
    tr_vec3 toward = box->toward, right = {toward.z, 0, -toward.x};
    tr_normalize(&toward);
    tr_normalize(&right);
    tr_vec3 up = tr_cross(toward, right);
    double corner = hypot(box->half_width + box->edge, box->half_height + box->edge), widest = cos(atan(corner));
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
    float *value = studio.rgb;
    for (int y = 0; y < HEIGHT; y++) {
        float radiance = (float)room_radiance(cos(TR_PI * (y + 0.5) / HEIGHT));
        for (int i = 0; i < 3 * WIDTH; i++)
            *value++ = radiance;
    }
    tr_vec3 *bearings = tr_alloc(WIDTH, sizeof *bearings);
    for (int x = 0; x < WIDTH; x++)
        bearings[x] = tr_panorama_direction((x + 0.5) / WIDTH, 0.5);
    for (size_t i = 0; i < TR_COUNT(BOXES); i++)
        paint_box(&studio, &BOXES[i], bearings);
    free(bearings);
    return studio;
}
