# The page's tests are in editor/tests, and drive a browser. A sanitized build leaves them out for
# the sake of time, and has the server's own tests.
if(NOT TARGET troupe_tool OR NOT UNIX OR TROUPE_SANITIZE)
  return()
endif()

add_executable(editor_game game.c)
troupe_settings(editor_game)
target_link_libraries(editor_game PRIVATE troupe_remote)

find_program(TROUPE_CHROMIUM NAMES chromium-headless-shell chromium chromium-browser google-chrome)
add_test(NAME editor_page
  COMMAND ${TROUPE_NPM} test --silent -- --output ${CMAKE_CURRENT_BINARY_DIR}/results
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/editor)
set_tests_properties(editor_page PROPERTIES
  COST 100
  PROCESSORS 2
  ENVIRONMENT "TROUPE_TOOL=$<TARGET_FILE:troupe_tool>;TROUPE_GAME=$<TARGET_FILE:editor_game>;CHROMIUM=${TROUPE_CHROMIUM}")

# CTest lists a disabled test among those that did not run.
get_target_property(sources troupe_remote SOURCES)
if(NOT TROUPE_CHROMIUM OR sources MATCHES "no_page\\.c")
  set_tests_properties(editor_page PROPERTIES DISABLED ON)
endif()
