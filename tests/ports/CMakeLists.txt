# The scripted match whose hashes scripts/test-ports compares between platforms.
if(NOT TARGET arena_classes)
  return()
endif()

set(arena ${PROJECT_SOURCE_DIR}/examples/arena)
set(copy "${CMAKE_CURRENT_BINARY_DIR}/żółw 雪")
add_custom_target(ports_arena COMMAND ${CMAKE_COMMAND} -E rm -rf ${copy}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${arena} ${copy} VERBATIM)

function(add_match name)
  add_executable(${name} EXCLUDE_FROM_ALL match.c ${ARGN})
  troupe_settings(${name})
  add_dependencies(${name} ports_arena)
  target_compile_definitions(${name} PRIVATE PROJECT_FOLDER="${copy}")
  # Windows looks for a DLL beside the program.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_custom_target(run_${name} COMMAND ${name} > ${PROJECT_BINARY_DIR}/${name}.txt VERBATIM)
endfunction()

add_match(ports_match)
target_link_libraries(ports_match PRIVATE arena_classes troupe_document)

if(MINGW AND TARGET troupe_shared)
  file(GLOB classes CONFIGURE_DEPENDS ${arena}/classes/*.c)
  add_match(ports_match_dll ${classes})
  target_include_directories(ports_match_dll PRIVATE ${arena})
  target_link_libraries(ports_match_dll PRIVATE troupe::shared)
  # Otherwise this linker makes up for a missing dllimport, which Microsoft's does not.
  target_link_options(ports_match_dll PRIVATE LINKER:--disable-auto-import)
endif()
