# This folder builds with Troupe, and also by itself against an installed one.
if(NOT TARGET troupe::troupe)
  cmake_minimum_required(VERSION 3.24)
  project(rpg LANGUAGES C)
  find_package(troupe REQUIRED COMPONENTS abilities tool)
endif()

file(GLOB classes CONFIGURE_DEPENDS classes/*.c)
list(APPEND classes art/pictures.c art/creatures.c art/things.c)
troupe_add_module(rpg_module ${classes})

# All of the game that needs no window, so that tests can play it too.
add_library(rpg_game STATIC ${classes} app/game.c app/script.c app/route.c)
target_include_directories(rpg_game PUBLIC .)
target_link_libraries(rpg_game PUBLIC troupe::abilities)

add_executable(rpg app/main.c art/tiles.c art/sheets.c)
target_link_libraries(rpg PRIVATE rpg_game)
troupe_embed_pack(rpg rpg_pack PROJECT . MODULE rpg_module)

find_package(SDL2 2.0.18 CONFIG QUIET)
if(SDL2_FOUND)
  target_sources(rpg PRIVATE app/window.c app/sound.c app/scenery.c app/hud.c app/paint.c art/font.c)
  target_compile_definitions(rpg PRIVATE WITH_WINDOW)
  target_link_libraries(rpg PRIVATE SDL2::SDL2)
else()
  message(STATUS "SDL2 2.0.18 was not found, so the RPG will have no window")
endif()
