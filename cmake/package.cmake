# What `make package` gives: a source archive, a .deb, and from a build for Windows a zip.

set(CPACK_PACKAGE_CONTACT "The Troupe contributors")
set(CPACK_PACKAGE_DESCRIPTION
  "The libraries, their headers, the troupe tool with its editor, and the manual.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libexpat1-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, gcc | c-compiler, pkg-config")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libcivetweb-dev, libenet-dev, libjansson-dev, libuv1-dev, libzstd-dev, zlib1g-dev")

if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(CPACK_PACKAGE_FILE_NAME troupe-${PROJECT_VERSION}-windows-x64)
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME troupe-${PROJECT_VERSION})
# CPack matches these against whole paths.
set(special "([][+.*?()^$|\\\\])")
string(REGEX REPLACE "${special}" "\\\\\\1" sources "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "${special}" "\\\\\\1" binaries "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
  "^${binaries}/"
  "^${sources}/(\\.git|\\.cache|build[^/]*|compile_commands\\.json)(/|$)"
  "^${sources}/.*/(build|node_modules|dist|test-results|__pycache__)(/|$)")

include(CPack)
