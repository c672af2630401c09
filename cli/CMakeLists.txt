find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET GLOBAL libuv)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(troupe_tool ${sources})
add_executable(troupe::tool ALIAS troupe_tool)
troupe_settings(troupe_tool)
target_include_directories(troupe_tool
  PRIVATE .
  INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(troupe_tool PUBLIC c_std_11)
target_compile_definitions(troupe_tool PRIVATE
  MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}" $<$<BOOL:${UNIX}>:_XOPEN_SOURCE=700>)
target_link_libraries(troupe_tool PRIVATE troupe_import troupe_remote PkgConfig::libuv)

# Modules may call any part of the library, whether or not the tool does.
set_target_properties(troupe_tool PROPERTIES
  OUTPUT_NAME troupe
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>
  ARCHIVE_OUTPUT_NAME troupe_tool
  C_VISIBILITY_PRESET hidden
  ENABLE_EXPORTS ON
  WINDOWS_EXPORT_ALL_SYMBOLS ON
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,troupe,troupe_document,troupe_import")

include(${PROJECT_SOURCE_DIR}/cmake/module.cmake)
