if(NOT TARGET arena OR NOT TARGET troupe_tool OR NOT UNIX)
  return()
endif()

troupe_test_folder(arena_classes troupe_document)
target_compile_definitions(examples_shared PUBLIC
  EXAMPLES_FOLDER="${PROJECT_SOURCE_DIR}/examples" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(examples_shared first rollback arena arena_module troupe_tool)

target_sources(examples_coop_test PRIVATE ${PROJECT_SOURCE_DIR}/examples/arena/coop/stride.c)
target_link_libraries(examples_coop_test PRIVATE troupe_net)
if(TARGET arena_coop)
  add_dependencies(examples_coop_test arena_coop)
  target_compile_definitions(examples_coop_test PRIVATE WITH_ENET)
endif()
add_test(NAME examples_solo_unlinked_test COMMAND ${PROJECT_SOURCE_DIR}/tests/abilities/unlinked_test
  ${CMAKE_NM} $<TARGET_FILE:troupe_net> $<TARGET_FILE:troupe> $<TARGET_FILE:arena>)

find_program(XVFB Xvfb)
find_program(XDOTOOL xdotool)
get_target_property(definitions arena_app COMPILE_DEFINITIONS)
if(NOT XVFB OR NOT XDOTOOL OR NOT WITH_WINDOW IN_LIST definitions)
  set_tests_properties(examples_window_test PROPERTIES DISABLED ON)
endif()
