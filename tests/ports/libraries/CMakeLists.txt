# expat and cmocka for another platform, from the sources in SOURCES. Their own builds spend far
# longer on examining the platform than on compiling these four files.
cmake_minimum_required(VERSION 3.24)
project(libraries C)

file(GLOB expat ${SOURCES}/expat-*/expat/lib)
file(CONFIGURE OUTPUT expat_config.h CONTENT "")
add_library(expat STATIC ${expat}/xmlparse.c ${expat}/xmlrole.c ${expat}/xmltok.c)
target_include_directories(expat PRIVATE ${PROJECT_BINARY_DIR})
target_compile_definitions(expat PRIVATE BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DTD XML_GE=1
  XML_NS $<$<NOT:$<PLATFORM_ID:Windows>>:XML_DEV_URANDOM>)

file(GLOB cmocka ${SOURCES}/cmocka-*/include)
add_library(cmocka STATIC ${cmocka}/../src/cmocka.c)
target_include_directories(cmocka PRIVATE ${cmocka})
# Otherwise cmocka.h declares a uintptr_t of its own, which Emscripten's contradicts.
if(EMSCRIPTEN)
  set(flags -D_UINTPTR_T_DEFINED)
endif()
target_compile_options(cmocka PRIVATE ${flags})
target_compile_definitions(cmocka PRIVATE HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H)
file(CONFIGURE OUTPUT cmocka.pc CONTENT [[
Name: cmocka
Description: Unit tests
Version: 1
Cflags: -I${pcfiledir}/../../include @flags@
Libs: -L${pcfiledir}/.. -lcmocka
]] @ONLY)

install(TARGETS expat cmocka DESTINATION lib)
install(FILES ${expat}/expat.h ${expat}/expat_external.h ${cmocka}/cmocka.h DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/cmocka.pc DESTINATION lib/pkgconfig)
