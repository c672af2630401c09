# Compiler settings for Troupe's own targets. Nothing here reaches a game's targets.

function(troupe_settings target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
  if(MSVC)
    return()
  endif()
  # Fused multiply-add would make results differ between platforms.
  target_compile_options(${target} PRIVATE -Wall -Wextra -ffp-contract=off
    $<$<COMPILE_LANGUAGE:C>:-pedantic -Wshadow -Wvla -Wstrict-prototypes>)
  if(TROUPE_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(TROUPE_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${TROUPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${TROUPE_SANITIZE})
  endif()
endfunction()

# What links to the target can include <troupe/troupe.h>.
function(troupe_give_headers target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${target} PUBLIC c_std_11)
endfunction()

# CMake then refuses a game that links both kinds, which would hold two copies of the library.
function(troupe_set_linkage target kind)
  set_target_properties(${target} PROPERTIES
    INTERFACE_TROUPE_LINKAGE ${kind} COMPATIBLE_INTERFACE_STRING TROUPE_LINKAGE)
endfunction()

# A static library, troupe_NAME, made of every C file in the named folders of src/. It joins the
# global property TROUPE_LIBRARIES, from which the tool, the shared library, the CMake package and
# the pkg-config files all take it. Link it to what it needs by plain names: see install.cmake.
function(troupe_library target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
  string(REGEX REPLACE "^troupe_" "" name ${target})
  set_property(GLOBAL APPEND PROPERTY TROUPE_LIBRARIES ${target})
  troupe_set_linkage(${target} static)
  troupe_settings(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wconversion -Wmissing-prototypes)
  endif()
  if(MINGW)
    # Its own isnan and isfinite draw this warning for every double.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()

# Gives each library the name that it has in the installed package, troupe::NAME.
function(troupe_alias_libraries)
  get_property(libraries GLOBAL PROPERTY TROUPE_LIBRARIES)
  foreach(library ${libraries})
    get_target_property(name ${library} EXPORT_NAME)
    if(NOT TARGET troupe::${name})
      add_library(troupe::${name} ALIAS ${library})
    endif()
  endforeach()
endfunction()
