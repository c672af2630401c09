# Troupe's dependencies as static libraries for another platform, from Debian's source packages in
# SOURCES. Their own builds spend far longer on examining the platform than on compiling.
#
# What a game may link is installed under `shipped`, which goes into the Windows zip as it is. What
# only Troupe's build or its tests need is installed under `unshipped`.
cmake_minimum_required(VERSION 3.24)
project(libraries C)

# Sets `source` to a package's folder, and `version`.
function(find_source package)
  file(GLOB found ${SOURCES}/${package}-*/debian)
  cmake_path(GET found PARENT_PATH found)
  string(REGEX REPLACE ".*/${package}-([0-9.]*[0-9])[^/]*" "\\1" version ${found})
  set(source ${found} PARENT_SCOPE)
  set(version ${version} PARENT_SCOPE)
endfunction()

# static_library(NAME MODULE pkg-config-name FILES pattern... HEADERS file...
#                [LICENCE file] [INCLUDES folder...] [DEFINES ...] [CFLAGS ...] [LIBS ...])
# Paths are from `source`. CFLAGS and LIBS are what its users need too. It ships if it has a LICENCE.
function(static_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "MODULE;LICENCE"
    "FILES;HEADERS;INCLUDES;DEFINES;CFLAGS;LIBS")
  foreach(list FILES HEADERS INCLUDES)
    list(TRANSFORM given_${list} PREPEND ${source}/)
  endforeach()
  file(GLOB files ${given_FILES})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PRIVATE ${given_INCLUDES} ${PROJECT_BINARY_DIR})
  target_compile_definitions(${name} PRIVATE NDEBUG ${given_DEFINES})
  target_compile_options(${name} PRIVATE -w ${given_CFLAGS})

  list(JOIN given_CFLAGS " " cflags)
  list(TRANSFORM given_LIBS PREPEND -l)
  list(JOIN given_LIBS " " libs)
  file(CONFIGURE OUTPUT ${given_MODULE}.pc CONTENT [[
Name: @given_MODULE@
Description: A static build for Troupe
Version: @version@
Cflags: -I${pcfiledir}/../../include @cflags@
Libs: -L${pcfiledir}/.. -l@name@ @libs@
]] @ONLY)

  set(root unshipped)
  if(given_LICENCE)
    set(root shipped)
    install_licence(${given_MODULE} ${source}/${given_LICENCE})
  endif()
  install(TARGETS ${name} DESTINATION ${root}/lib)
  install(FILES ${given_HEADERS} DESTINATION ${root}/include)
  install(FILES ${PROJECT_BINARY_DIR}/${given_MODULE}.pc DESTINATION ${root}/lib/pkgconfig)
endfunction()

function(install_licence name file)
  file(REAL_PATH ${file} file)
  install(FILES ${file} DESTINATION shipped/share/doc/troupe/licences RENAME ${name}.txt)
endfunction()

find_source(expat)
file(CONFIGURE OUTPUT expat_config.h CONTENT "")
static_library(expat MODULE expat LICENCE expat/COPYING
  FILES expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c
  HEADERS expat/lib/expat.h expat/lib/expat_external.h
  DEFINES BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DTD XML_GE=1 XML_NS
    $<$<NOT:$<PLATFORM_ID:Windows>>:XML_DEV_URANDOM>)

find_source(cmocka)
# Otherwise cmocka.h declares a uintptr_t of its own, which Emscripten's contradicts.
if(EMSCRIPTEN)
  set(flags -D_UINTPTR_T_DEFINED)
endif()
static_library(cmocka MODULE cmocka FILES src/cmocka.c HEADERS include/cmocka.h INCLUDES include
  DEFINES HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H CFLAGS ${flags})

# The rest is for the tool and the network, which of the ports only Windows builds.
if(NOT WIN32)
  return()
endif()

find_source(jansson)
file(CONFIGURE OUTPUT jansson_private_config.h CONTENT "")
set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file(${source}/src/jansson_config.h.in jansson_config.h @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/jansson_config.h DESTINATION shipped/include)
static_library(jansson MODULE jansson LICENCE LICENSE FILES src/*.c HEADERS src/jansson.h
  INCLUDES src DEFINES HAVE_STDINT_H USE_WINDOWS_CRYPTOAPI LIBS advapi32)

find_source(zlib)
static_library(z MODULE zlib LICENCE LICENSE HEADERS zlib.h zconf.h
  FILES adler32.c *compr*.c crc32.c deflate.c inf*.c trees.c zutil.c)

find_source(libzstd)
static_library(zstd MODULE libzstd LICENCE LICENSE HEADERS lib/zstd.h lib/zstd_errors.h
  FILES lib/common/*.c lib/compress/*.c lib/decompress/*.c
  DEFINES ZSTD_DISABLE_ASM ZSTD_NO_INLINE ZSTD_TRACE=0 DYNAMIC_BMI2=0)

find_source(cglm)
install(DIRECTORY ${source}/include/cglm DESTINATION unshipped/include)
install_licence(cglm ${source}/LICENSE)

find_source(libuv1)
static_library(uv MODULE libuv LICENCE LICENSE FILES src/*.c src/win/*.c HEADERS include/uv.h
  INCLUDES include src DEFINES WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0602
  LIBS psapi user32 advapi32 iphlpapi userenv ws2_32 dbghelp ole32 shell32)
target_compile_options(uv PRIVATE -fno-strict-aliasing)
install(DIRECTORY ${source}/include/uv DESTINATION shipped/include)

find_source(civetweb)
static_library(civetweb MODULE civetweb LICENCE LICENSE.md FILES src/civetweb.c
  HEADERS include/civetweb.h INCLUDES include DEFINES NO_CGI NO_FILES NO_SSL LIBS ws2_32)
# So that it uses its own clock, and not that of libwinpthread-1.dll, which Windows does not have.
file(CONFIGURE OUTPUT own_clock.h CONTENT "#include <time.h>\n#undef WIN_PTHREADS_TIME_H\n")
target_compile_options(civetweb PRIVATE -include own_clock.h)

find_source(enet)
static_library(enet MODULE libenet LICENCE LICENSE FILES *.c INCLUDES include LIBS ws2_32 winmm)
install(DIRECTORY ${source}/include/enet DESTINATION shipped/include)

# A part of the compiler's run-time libraries is linked into every program.
install_licence(mingw-w64 /usr/share/doc/mingw-w64-common/copyright)
