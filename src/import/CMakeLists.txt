find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.14)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)

troupe_library(troupe_import import)
target_include_directories(troupe_import SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_link_libraries(troupe_import
  PUBLIC troupe_document
  PRIVATE PkgConfig::jansson PkgConfig::zstd ZLIB::ZLIB)
