file(GLOB classes CONFIGURE_DEPENDS classes/*.c)

# The same classes twice: as a module for the troupe tool, and as a part of the game.
if(TARGET troupe::tool)
  troupe_add_module(arena_module ${classes})
  troupe_settings(arena_module)
endif()

add_library(arena_classes STATIC ${classes})
troupe_settings(arena_classes)
target_include_directories(arena_classes PUBLIC .)
target_link_libraries(arena_classes PUBLIC troupe::abilities)

if(NOT TARGET troupe::tool)
  return() # the game is made with its pack, and the tool makes that
endif()

# One executable, with the project inside it and no XML code.
add_executable(arena app/main.c)
troupe_settings(arena)
target_link_libraries(arena PRIVATE arena_classes)
troupe_embed_pack(arena arena_pack PROJECT . MODULE arena_module)

find_package(SDL2 2.0.18 CONFIG QUIET)
if(SDL2_FOUND)
  target_sources(arena PRIVATE app/play.c app/draw.c app/hud.c app/paint.c app/font.c app/window.c)
  target_compile_definitions(arena PRIVATE WITH_WINDOW)
  target_link_libraries(arena PRIVATE SDL2::SDL2)
else()
  message(STATUS "SDL2 2.0.18 was not found, so the arena will have no window")
endif()

add_custom_target(run_arena COMMAND arena USES_TERMINAL)
