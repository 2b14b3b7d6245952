/* SDL2's renderer as a target of the picture profile. docs/protocol.md explains the messages.
 *
 *   cc examples/sdl2.c -o sdl2 $(pkg-config --cflags --libs sdl2 libcjson)
 *   SDL_VIDEODRIVER=offscreen gpuconform certify --command ./sdl2
 */
#include <SDL.h>
#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>

#define FIELD cJSON_GetObjectItemCaseSensitive
#define NUMBER(object, key) (FIELD(object, key)->valueint)
#define TEXT(object, key) (FIELD(object, key)->valuestring)
#define FORMAT SDL_PIXELFORMAT_RGBA32
#define HELLO \
  "{\"type\": \"hello\", \"protocol\": 1, \"name\": \"SDL %d.%d.%d\", \"bindings\": [{\"profile\": \"picture\"," \
  " \"api\": \"sdl2\", \"driver\": \"%s\", \"kinds\": [\"translucent-sprites\", \"render-layers\"]}]}\n"

typedef struct Resource {
  const char *name;
  SDL_Texture *texture;
  struct Resource *next;
} Resource;

static SDL_Renderer *renderer;
static Resource *resources;
static bool has_failed; /* In the step under way. */

static void check(int status) { has_failed |= status < 0; }

/* The texture that a step or a sprite names. It is NULL until one is put there. */
static SDL_Texture **named(const cJSON *object) {
  const char *name = TEXT(object, "name");
  for (Resource *each = resources; each; each = each->next)
    if (!strcmp(each->name, name)) return &each->texture;
  Resource *added = malloc(sizeof *added);
  *added = (Resource){name, NULL, resources};
  resources = added;
  return &added->texture;
}

static SDL_Rect rect_of(const cJSON *object) {
  return (SDL_Rect){NUMBER(object, "x"), NUMBER(object, "y"), NUMBER(object, "width"), NUMBER(object, "height")};
}

static SDL_Texture *create(const cJSON *step, SDL_TextureAccess access) {
  SDL_Texture *texture = SDL_CreateTexture(renderer, FORMAT, access, NUMBER(step, "width"), NUMBER(step, "height"));
  has_failed |= !texture;
  return texture;
}

static int digit(char hex) { return hex <= '9' ? hex - '0' : hex - 'a' + 10; }

/* A NULL region is the whole texture. */
static void upload(const cJSON *step, const SDL_Rect *region, const char *hex) {
  size_t size = strlen(hex) / 2;
  Uint8 *texels = malloc(size);
  for (size_t at = 0; at < size; at++) texels[at] = digit(hex[2 * at]) << 4 | digit(hex[2 * at + 1]);
  check(SDL_UpdateTexture(*named(step), region, texels, 4 * NUMBER(step, "width")));
  free(texels);
}

static void paint(SDL_Texture *target, const cJSON *sprites) {
  check(SDL_SetRenderTarget(renderer, target));
  check(SDL_SetRenderDrawColor(renderer, 0, 0, 0, SDL_ALPHA_OPAQUE));
  check(SDL_RenderClear(renderer));
  const cJSON *sprite;
  cJSON_ArrayForEach(sprite, sprites) {
    SDL_Texture *texture = *named(sprite);
    SDL_Rect place = rect_of(sprite);
    bool is_translucent = cJSON_IsTrue(FIELD(sprite, "translucent"));
    check(SDL_SetTextureBlendMode(texture, is_translucent ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE));
    check(SDL_RenderCopy(renderer, texture, NULL, &place));
  }
}

static void report_pixels(int width, int height, cJSON *seen) {
  size_t size = (size_t)4 * width * height;
  Uint8 *pixels = calloc(size, 1);
  char *hex = calloc(2 * size + 1, 1);
  check(SDL_RenderReadPixels(renderer, NULL, FORMAT, pixels, 4 * width));
  for (size_t at = 0; at < 2 * size; at++) hex[at] = "0123456789abcdef"[pixels[at / 2] >> (at % 2 ? 0 : 4) & 15];
  cJSON_AddStringToObject(seen, "pixels", hex);
  free(hex);
  free(pixels);
}

/* It draws into a texture, since a window takes its time to change its size. */
static void show(const cJSON *step, cJSON *seen) {
  const cJSON *layer;
  cJSON_ArrayForEach(layer, FIELD(step, "layers")) paint(*named(layer), FIELD(layer, "sprites"));
  SDL_Texture *frame = create(step, SDL_TEXTUREACCESS_TARGET);
  paint(frame, FIELD(step, "sprites"));
  if (cJSON_IsTrue(FIELD(step, "read"))) report_pixels(NUMBER(step, "width"), NUMBER(step, "height"), seen);
  SDL_DestroyTexture(frame);
}

static cJSON *perform(const cJSON *step) {
  const char *op = TEXT(step, "op");
  cJSON *seen = cJSON_CreateObject();
  has_failed = false;
  if (!strcmp(op, "texture")) {
    *named(step) = create(step, SDL_TEXTUREACCESS_STATIC);
    upload(step, NULL, cJSON_GetArrayItem(FIELD(step, "data"), 0)->valuestring);
  } else if (!strcmp(op, "target")) {
    *named(step) = create(step, SDL_TEXTUREACCESS_TARGET);
  } else if (!strcmp(op, "update")) {
    SDL_Rect region = rect_of(step);
    if (cJSON_IsTrue(FIELD(step, "announced"))) upload(step, &region, TEXT(step, "data"));
  } else if (!strcmp(op, "show")) {
    show(step, seen);
  } else if (!strcmp(op, "dispose")) {
    SDL_DestroyTexture(*named(step));
    *named(step) = NULL;
  } else {
    check(SDL_SetError("no such step: %s", op));
  }
  if (has_failed) cJSON_AddStringToObject(seen, "error", SDL_GetError());
  return seen;
}

static void run(const cJSON *request) {
  cJSON *observations = cJSON_CreateArray();
  const cJSON *step;
  cJSON_ArrayForEach(step, FIELD(request, "steps")) cJSON_AddItemToArray(observations, perform(step));
  char *text = cJSON_PrintUnformatted(observations);
  printf("{\"type\": \"result\", \"id\": %d, \"observations\": %s}\n", NUMBER(request, "id"), text);
  cJSON_free(text);
  cJSON_Delete(observations);
  /* Names start afresh in each program. */
  for (Resource *next; resources; resources = next) {
    next = resources->next;
    if (resources->texture) SDL_DestroyTexture(resources->texture);
    free(resources);
  }
}

int main(void) {
  SDL_Window *window;
  SDL_RendererInfo info;
  SDL_version version;
  if (SDL_CreateWindowAndRenderer(1, 1, SDL_WINDOW_HIDDEN, &window, &renderer) < 0) {
    fprintf(stderr, "%s. Without a display, set SDL_VIDEODRIVER=offscreen.\n", SDL_GetError());
    return 1;
  }
  SDL_GetRendererInfo(renderer, &info);
  SDL_GetVersion(&version);
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, stdin) > 0; fflush(stdout)) {
    cJSON *request = cJSON_Parse(line);
    if (!strcmp(TEXT(request, "type"), "hello"))
      printf(HELLO, version.major, version.minor, version.patch, info.name);
    else
      run(request);
    cJSON_Delete(request);
  }
  free(line);
  SDL_Quit();
}
