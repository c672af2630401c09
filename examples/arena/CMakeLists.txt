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

# What both programs are made of. The project is inside them, and no XML code.
add_library(arena_app STATIC app/start.c)
troupe_settings(arena_app)
target_link_libraries(arena_app PUBLIC arena_classes)
troupe_embed_pack(arena_app arena_pack PROJECT . MODULE arena_module)

find_package(SDL2 2.0.18 CONFIG QUIET)
if(SDL2_FOUND)
  target_sources(arena_app PRIVATE app/play.c app/draw.c app/hud.c app/paint.c app/font.c app/window.c)
  target_compile_definitions(arena_app PUBLIC WITH_WINDOW)
  target_link_libraries(arena_app PRIVATE SDL2::SDL2)
else()
  message(STATUS "SDL2 2.0.18 was not found, so the arena will have no window")
endif()

add_executable(arena app/main.c)
troupe_settings(arena)
target_link_libraries(arena PRIVATE arena_app)
add_custom_target(run_arena COMMAND arena USES_TERMINAL)

# Only this one links the network module.
if(TARGET troupe::enet AND UNIX)
  add_executable(arena_coop coop/main.c coop/stride.c)
  troupe_settings(arena_coop)
  target_compile_definitions(arena_coop PRIVATE _XOPEN_SOURCE=700)
  target_link_libraries(arena_coop PRIVATE arena_app troupe::enet)
endif()
