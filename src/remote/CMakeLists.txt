find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.14)
pkg_check_modules(libuv REQUIRED IMPORTED_TARGET GLOBAL libuv)
if(WIN32)
  pkg_check_modules(civetweb REQUIRED IMPORTED_TARGET GLOBAL civetweb)
  set(CIVETWEB_LIBRARY PkgConfig::civetweb)
else()
  # Debian's has no pkg-config file, and its CMake package names files that it does not install.
  find_path(CIVETWEB_INCLUDE_DIR civetweb.h REQUIRED)
  find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
endif()

troupe_library(troupe_remote remote)
target_include_directories(troupe_remote SYSTEM PRIVATE ${CIVETWEB_INCLUDE_DIR})
target_compile_definitions(troupe_remote PRIVATE $<$<BOOL:${UNIX}>:_XOPEN_SOURCE=700>
  $<$<BOOL:${APPLE}>:_DARWIN_C_SOURCE>)
target_link_libraries(troupe_remote
  PUBLIC troupe_document
  PRIVATE troupe_import troupe_net PkgConfig::jansson PkgConfig::libuv ${CIVETWEB_LIBRARY})

include(${PROJECT_SOURCE_DIR}/cmake/editor.cmake)
troupe_embed_editor(troupe_remote)
