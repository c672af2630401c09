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

# A library made of every C file in the named folders of src/.
function(troupe_library target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE patterns)
  list(TRANSFORM patterns APPEND /*.c)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${target} STATIC ${sources})
  troupe_settings(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wconversion -Wmissing-prototypes)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
endfunction()
