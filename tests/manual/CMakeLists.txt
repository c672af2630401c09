# The manual's samples are taken from its Markdown, and each page's test includes or loads them.
if(NOT TROUPE_TOOL OR NOT TROUPE_THREADS OR CMAKE_CROSSCOMPILING)
  return()
endif()

include(extract.cmake)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/samples)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(samples "")
foreach(page ${pages})
  extract_samples(${page} ${folder})
endforeach()

# A test must not go on using a sample that has left the manual.
file(GLOB_RECURSE stale RELATIVE ${folder} ${folder}/*)
list(REMOVE_ITEM stale ${samples})
foreach(name ${stale})
  file(REMOVE ${folder}/${name})
endforeach()

add_library(manual_settings INTERFACE)
target_include_directories(manual_settings INTERFACE ${folder})
target_compile_definitions(manual_settings INTERFACE SAMPLES_FOLDER="${folder}")
target_compile_options(manual_settings INTERFACE -Wno-unused-parameter) # as hooks often leave them
troupe_test_folder(manual_settings troupe_abilities troupe_import troupe_net troupe_threads)
if(TARGET troupe_enet)
  target_link_libraries(manual_network_test PRIVATE troupe_enet)
  target_compile_definitions(manual_network_test PRIVATE WITH_ENET)
endif()

find_package(OpenMP COMPONENTS C QUIET)
if(OpenMP_C_FOUND AND NOT TROUPE_SANITIZE MATCHES thread) # which cannot see its locks
  target_link_libraries(manual_threads_test PRIVATE OpenMP::OpenMP_C)
endif()

troupe_lua_test(manual_bindings_test bindings_test.lua ${folder})
add_test(NAME manual_coverage_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/coverage_test ${folder})
add_test(NAME manual_reference_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference_test)
if(NOT TROUPE_INSTALL OR TROUPE_SANITIZE)
  return()
endif()

function(add_tutorial_test name)
  add_test(NAME ${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test ${folder} ${PROJECT_BINARY_DIR} ${ARGN})
  cmake_path(CONVERT "${CMAKE_PREFIX_PATH}" TO_NATIVE_PATH_LIST prefixes)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}"
    ENVIRONMENT_MODIFICATION "CMAKE_PREFIX_PATH=path_list_prepend:${prefixes}")
endfunction()
add_tutorial_test(manual_tutorial_test)

# CTest lists a disabled test among those that did not run. Debian 12 has only SDL.
find_program(XVFB_RUN xvfb-run)
find_program(XDOTOOL xdotool)
find_path(sdl_FOLDER SDL2/SDL.h)
find_path(raylib_FOLDER raylib.h)
find_path(sokol_FOLDER sokol_app.h)
foreach(library sdl raylib sokol)
  add_tutorial_test(manual_${library}_test ${library})
  if(NOT ${library}_FOLDER OR NOT XVFB_RUN OR NOT XDOTOOL)
    set_tests_properties(manual_${library}_test PROPERTIES DISABLED ON)
  endif()
endforeach()
