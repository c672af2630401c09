/* Runs the samples of renderers.md, on SDL's dummy driver with a scripted clock and keyboard. */
#include "stage.h"

#ifdef WITH_SDL
#define SDL_MAIN_HANDLED
#include <SDL.h>

static Uint64 frames;
static Uint8 first_blue, last_blue;

static const Uint8 *holding_d(int *count) {
    static const Uint8 keys[SDL_NUM_SCANCODES] = {[SDL_SCANCODE_D] = 1};
    return keys;
}

/* Looks at where the gem starts: it is yellow there, and the hero is pink. */
static void present(SDL_Renderer *renderer) {
    Uint8 pixel[4];
    SDL_Rect gem = {6 * 64, 180, 1, 1};
    assert_int_equal(SDL_RenderReadPixels(renderer, &gem, SDL_PIXELFORMAT_RGBA32, pixel, 4), 0);
    *(frames == 0 ? &first_blue : &last_blue) = pixel[2];
    if (++frames > 10) {
        SDL_PushEvent(&(SDL_Event){SDL_QUIT});
    }
}

#define SDL_GetKeyboardState holding_d
#define SDL_GetTicks64() (frames * 100)
#define SDL_RenderPresent present
#define main window_main
/* NOLINTBEGIN(bugprone-suspicious-include): these are the names that the pages give them */
#include "renderers/window.c"
#include "tutorial/classes.c"
/* NOLINTEND(bugprone-suspicious-include) */
#undef main
#endif

TEST(the_hero_walks_to_where_the_gem_was) {
#ifdef WITH_SDL
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "tutorial/Hero.prefab", "Hero.prefab");
    stage_copy(&stage, "tutorial/Coin.prefab", "Coin.prefab");
    stage_copy(&stage, "tutorial/Gem.prefab", "Gem.prefab");
    stage_copy(&stage, "tutorial/main.scene", "main.scene");
    SDL_setenv("SDL_VIDEODRIVER", "dummy", true);
    assert_int_equal(window_main(0, NULL), 0);
    assert_int_equal(first_blue, 0);
    assert_int_equal(last_blue, 255);
    stage_close(&stage);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hero_walks_to_where_the_gem_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
