/* What bare OpenGL needs, with no scene graph, drawn in the fastest way found for llvmpipe: cubes placed on the CPU,
 * without their back faces, and flushed in parts. A frame's time leaves out moving, placing and uploading them.
 *   usage: bare swarm COUNT | bare start FILE.png        env: FRAMES (60) */
#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 640, HEIGHT = 360, WARM_UP = 5, PARTS = 8, MOST_FACES_SEEN = 3 };

typedef struct {
    float position[3], normal[3];
} vertex;

/* The eye is as high above the origin as it is far from it along z, and looks at it through 60 degrees. */
static const char VERTEX_SHADER[] =
    "#version 330\n"
    "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;\n"
    "uniform float height; out float light;\n"
    "void main() {\n"
    "    float up = (position.y - position.z) * 0.7071, ahead = (2.0 * height - position.y - position.z) * 0.7071;\n"
    "    gl_Position = vec4(position.x * 0.9743, up * 1.7321, ahead * 1.001 - 1.0005, ahead);\n"
    "    light = 0.25 + 0.75 * max(dot(normal, normalize(vec3(0.4, 0.8, 0.45))), 0.0);\n"
    "}\n";
static const char FRAGMENT_SHADER[] = "#version 330\n"
                                      "in float light; out vec4 pixel;\n"
                                      "void main() { pixel = vec4(vec3(0.8, 0.5, 0.2) * light, 1.0); }\n";

static void require(bool holds, const char *failure)
{
    if (holds)
        return;
    fprintf(stderr, "bare: %s\n", failure);
    exit(1);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    require(memory, "out of memory");
    return memory;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void open_context(void)
{
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "no EGL display");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "no OpenGL 3.3");
}

static void attach_picture(GLenum attachment, GLenum format)
{
    GLuint picture;
    glGenRenderbuffers(1, &picture);
    glBindRenderbuffer(GL_RENDERBUFFER, picture);
    glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, picture);
}

static void attach_shader(GLuint program, GLenum kind, const char *source)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void prepare_drawing(float eye_height)
{
    open_context();
    GLuint framebuffer, program = glCreateProgram();
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_picture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_picture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    attach_shader(program, GL_VERTEX_SHADER, VERTEX_SHADER);
    attach_shader(program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1f(glGetUniformLocation(program, "height"), eye_height);
    glViewport(0, 0, WIDTH, HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.1F, 0.1F, 0.15F, 1);
}

static void prepare_buffers(size_t most_faces)
{
    static const GLuint corners[] = {0, 1, 2, 0, 2, 3};
    GLuint array, buffers[2], *indices = allocate(most_faces, sizeof corners);
    for (GLuint i = 0; i < most_faces * 6; i++)
        indices[i] = i / 6 * 4 + corners[i % 6];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(most_faces * sizeof corners), indices, GL_STATIC_DRAW);
    free(indices);
    for (GLuint i = 0; i < 2; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribFormat(i, 3, GL_FLOAT, GL_FALSE, i * sizeof(float[3]));
        glVertexAttribBinding(i, 0);
    }
    glBindVertexBuffer(0, buffers[0], 0, sizeof(vertex));
}

static void turn(const float v[3], float sine, float cosine, float out[3])
{
    out[0] = cosine * v[0] + sine * v[2];
    out[1] = v[1];
    out[2] = cosine * v[2] - sine * v[0];
}

/* Writes the faces that the eye sees, and returns their number. */
static size_t place_cube(vertex *out, float x, float z, float yaw, float eye_height)
{
    float sine = sinf(yaw), cosine = cosf(yaw);
    size_t faces = 0;
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float sign = face % 2 ? -1 : 1, own[3] = {0};
        vertex placed;
        own[axis] = sign;
        turn(own, sine, cosine, placed.normal);
        if (placed.normal[0] * -x + placed.normal[1] * eye_height + placed.normal[2] * (eye_height - z) <= 0.5F)
            continue;
        for (int k = 0; k < 4; k++) {
            own[axis] = sign / 2;
            own[(axis + 1) % 3] = k == 1 || k == 2 ? sign / 2 : -sign / 2;
            own[(axis + 2) % 3] = k >= 2 ? 0.5F : -0.5F;
            turn(own, sine, cosine, placed.position);
            placed.position[0] += x;
            placed.position[2] += z;
            *out++ = placed;
        }
        faces++;
    }
    return faces;
}

/* Returns the time taken once the faces were uploaded. */
static double draw(const vertex *vertices, size_t faces)
{
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(faces * 4 * sizeof *vertices), vertices, GL_STREAM_DRAW);
    double began = milliseconds();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (size_t part = 0; part < PARTS; part++) {
        size_t first = faces * part / PARTS, end = faces * (part + 1) / PARTS;
        glDrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)(end - first) * 6, GL_UNSIGNED_INT, NULL, (GLint)first * 4);
        glFlush();
    }
    glFinish();
    require(glGetError() == GL_NO_ERROR, "OpenGL refused to draw");
    return milliseconds() - began;
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* The scene of swarm.tcl. */
static void swarm(int count, size_t frames)
{
    const float eye_height = 150;
    prepare_drawing(eye_height);
    prepare_buffers((size_t)count * MOST_FACES_SEEN);
    vertex *vertices = allocate((size_t)count * MOST_FACES_SEEN, sizeof(vertex[4]));
    double *times = allocate(WARM_UP + frames, sizeof *times);
    int side = (int)ceil(sqrt(count));
    float x = 0, z = 0;
    for (size_t frame = 0; frame < WARM_UP + frames; frame++) {
        float yaw = (float)((double)(frame + 1) * M_PI / 180);
        x -= 0.05F * sinf(yaw);
        z -= 0.05F * cosf(yaw);
        size_t faces = 0;
        for (int i = 0; i < count; i++) {
            int across = i % side * 2 - side + 1, along = i / side * 2 - side + 1;
            faces += place_cube(vertices + faces * 4, x + (float)across, z + (float)along, yaw, eye_height);
        }
        times[frame] = draw(vertices, faces);
    }
    qsort(times + WARM_UP, frames, sizeof *times, compare_times);
    printf("{\"frame_ms\":%.2f,\"build_s\":0,\"visible\":%d}\n", times[WARM_UP + frames / 2], count);
    free(times);
    free(vertices);
}

/* The scene of start.tcl. */
static void start(const char *path)
{
    const float eye_height = 2.5F;
    prepare_drawing(eye_height);
    prepare_buffers(MOST_FACES_SEEN);
    vertex vertices[MOST_FACES_SEEN * 4];
    draw(vertices, place_cube(vertices, 0, 0, (float)M_PI / 6, eye_height));
    void *pixels = allocate(HEIGHT, sizeof(uint8_t[WIDTH][3]));
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    png_image image = {.version = PNG_IMAGE_VERSION, .width = WIDTH, .height = HEIGHT, .format = PNG_FORMAT_RGB};
    require(png_image_write_to_file(&image, path, 0, pixels, -WIDTH * 3, NULL), image.message);
    free(pixels);
}

static int count_from(const char *text)
{
    long count = strtol(text, NULL, 10);
    require(count > 0 && count <= 1000000, "a count must be from 1 to 1000000");
    return (int)count;
}

int main(int argc, char **argv)
{
    require(argc == 3 && (!strcmp(argv[1], "swarm") || !strcmp(argv[1], "start")),
            "usage: bare swarm COUNT | bare start FILE.png");
    const char *frames = getenv("FRAMES");
    if (!strcmp(argv[1], "swarm"))
        swarm(count_from(argv[2]), (size_t)count_from(frames ? frames : "60"));
    else
        start(argv[2]);
    return 0;
}
