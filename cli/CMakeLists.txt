find_package(PkgConfig REQUIRED)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET GLOBAL libuv)

include(${PROJECT_SOURCE_DIR}/cmake/starter.cmake)
troupe_embed_starter(${CMAKE_CURRENT_SOURCE_DIR}/starter ${CMAKE_CURRENT_BINARY_DIR}/starter.inc)

get_property(libraries GLOBAL PROPERTY TROUPE_LIBRARIES)
list(REVERSE libraries) # each before those it needs, or CMake names a whole archive twice
file(GLOB sources CONFIGURE_DEPENDS *.c commands/*.c)
add_executable(troupe_tool ${sources})
add_executable(troupe::tool ALIAS troupe_tool)
troupe_settings(troupe_tool)
troupe_give_headers(troupe_tool)
target_include_directories(troupe_tool PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(troupe_tool PRIVATE
  MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}" $<$<BOOL:${UNIX}>:_XOPEN_SOURCE=700>
  $<$<TARGET_EXISTS:troupe_enet>:WITH_ENET>)
target_link_libraries(troupe_tool PRIVATE ${libraries} PkgConfig::libuv)

# Modules may call any part of the library, whether or not the tool does.
list(JOIN libraries , whole)
set_target_properties(troupe_tool PROPERTIES
  EXPORT_NAME tool
  OUTPUT_NAME troupe
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>
  ARCHIVE_OUTPUT_NAME troupe_tool
  C_VISIBILITY_PRESET hidden
  ENABLE_EXPORTS ON
  WINDOWS_EXPORT_ALL_SYMBOLS ON
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,${whole}")

if(WIN32)
  enable_language(RC)
  target_sources(troupe_tool PRIVATE troupe.rc)
  set_source_files_properties(troupe.rc PROPERTIES
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/troupe.manifest)
  target_link_libraries(troupe_tool PRIVATE ole32 shell32)
  # A module takes the library from troupe.exe as it would from a DLL.
  target_compile_definitions(troupe_tool INTERFACE TRP_SHARED)
endif()
if(MINGW)
  target_link_options(troupe_tool PRIVATE LINKER:--export-all-symbols)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/module.cmake)
