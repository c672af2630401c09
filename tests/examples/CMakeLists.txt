if(NOT TARGET arena OR NOT TARGET troupe_tool OR NOT UNIX)
  return()
endif()

troupe_test_folder(arena_classes troupe_document)
target_compile_definitions(examples_shared PUBLIC
  EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(examples_shared first rollback arena arena_module troupe_tool)

find_program(XVFB Xvfb)
find_program(XDOTOOL xdotool)
get_target_property(definitions arena_app COMPILE_DEFINITIONS)
if(NOT XVFB OR NOT XDOTOOL OR NOT WITH_WINDOW IN_LIST definitions)
  set_tests_properties(examples_window_test PROPERTIES DISABLED ON)
endif()
