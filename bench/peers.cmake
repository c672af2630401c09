# The peers that a file in rows/ may name. Each that is installed has its target in peer_NAME.
# CMAKE_PREFIX_PATH finds those that are installed in unusual places.

foreach(peer gobject:gobject-2.0 lua:lua5.4 luajit:luajit ode:ode box2d:box2d)
  string(REPLACE ":" ";" peer ${peer})
  list(POP_FRONT peer name module)
  pkg_check_modules(bench_${name} QUIET IMPORTED_TARGET ${module})
  set(peer_${name} PkgConfig::bench_${name})
endforeach()

find_package(flecs CONFIG QUIET)
set(peer_flecs flecs::flecs_static)
if(NOT TARGET flecs::flecs_static)
  set(peer_flecs flecs::flecs)
endif()

find_package(EnTT 3.16 CONFIG QUIET)
set(peer_entt EnTT::EnTT)

# `make bench` fetches this one with npm, where there is npm.
set(colyseus ${CMAKE_CURRENT_LIST_DIR}/colyseus)
find_program(TROUPE_NODE NAMES node nodejs)
set(peer_colyseus bench_colyseus)
if(TROUPE_NODE AND EXISTS ${colyseus}/node_modules/@colyseus/schema)
  add_library(bench_colyseus INTERFACE)
  target_compile_definitions(bench_colyseus INTERFACE NODE_PATH="${TROUPE_NODE}" COLYSEUS_FOLDER="${colyseus}")
endif()
