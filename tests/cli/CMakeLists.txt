if(NOT TARGET troupe_tool)
  return()
endif()

add_subdirectory(modules)
if(NOT UNIX)
  return() # a Linux build's tests drive this build's tool under Wine: see running.h
endif()
troupe_test_folder(troupe_document PkgConfig::jansson)
target_compile_definitions(cli_shared PUBLIC TOOL_PATH="$<TARGET_FILE:troupe_tool>"
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" $<$<TARGET_EXISTS:troupe_enet>:WITH_ENET>)
add_dependencies(cli_shared troupe_tool cli_test_modules)

# Two modules hold a second copy of the library on purpose: the refusal must be the tool's.
set_tests_properties(cli_cases_test PROPERTIES
  ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::detect_odr_violation=0")
