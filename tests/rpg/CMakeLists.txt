if(NOT TARGET rpg OR NOT UNIX)
  return()
endif()

# A folder of its own, since its classes have the same names as the arena's.
troupe_test_folder(rpg_game troupe_document)
target_sources(rpg_shared PRIVATE ../examples/programs.c)
target_compile_definitions(rpg_shared PUBLIC
  RPG_FOLDER="${PROJECT_SOURCE_DIR}/examples/rpg" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(rpg_shared rpg)

find_program(XVFB Xvfb)
find_program(XDOTOOL xdotool)
get_target_property(definitions rpg COMPILE_DEFINITIONS)
if(NOT XVFB OR NOT XDOTOOL OR NOT WITH_WINDOW IN_LIST definitions)
  set_tests_properties(rpg_window_test PROPERTIES DISABLED ON)
endif()
