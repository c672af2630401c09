if(NOT TARGET troupe_tool OR NOT UNIX)
  return()
endif()

add_subdirectory(modules)
troupe_test_folder(troupe_document PkgConfig::jansson)
target_compile_definitions(cli_shared PUBLIC TOOL_PATH="$<TARGET_FILE:troupe_tool>"
  MODULES_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/modules")
add_dependencies(cli_shared troupe_tool cli_test_modules)

# Two modules hold a second copy of the library on purpose: the refusal must be the tool's.
set_tests_properties(cli_cases_test PROPERTIES
  ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::detect_odr_violation=0")
