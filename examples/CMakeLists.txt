function(troupe_example name)
  add_executable(${name} ${ARGN})
  troupe_settings(${name})
  # So that it finds its files wherever it is started.
  target_compile_definitions(${name} PRIVATE PROJECT_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

add_subdirectory(rollback)
if(TARGET troupe::document)
  add_subdirectory(first)
  add_subdirectory(arena)
  add_subdirectory(rpg)
endif()
