troupe_test_folder(world_shared)

# Calls tell a reference from a pointer in another way where gcc's extensions are missing.
add_executable(reflect_standard_c_test arguments_test.c)
troupe_settings(reflect_standard_c_test)
target_compile_definitions(reflect_standard_c_test PRIVATE TRP_STANDARD_C_)
target_compile_options(reflect_standard_c_test PRIVATE
  -Wno-missing-braces -Wno-missing-field-initializers)
target_link_libraries(reflect_standard_c_test PRIVATE troupe_test_support world_shared)
add_test(NAME reflect_standard_c_test COMMAND reflect_standard_c_test)

if(TARGET troupe_shared)
  add_library(reflect_monsters SHARED dll/monsters.c)
  add_executable(reflect_dll_test dll/program.c)
  foreach(target reflect_monsters reflect_dll_test)
    troupe_settings(${target})
    # Windows looks for a DLL beside the program.
    set_target_properties(${target} PROPERTIES
      C_VISIBILITY_PRESET hidden RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    if(MINGW)
      # Otherwise this linker makes up for a missing dllexport or dllimport.
      target_link_options(${target} PRIVATE LINKER:--exclude-all-symbols,--disable-auto-import)
    endif()
  endforeach()
  set_target_properties(reflect_monsters PROPERTIES DEFINE_SYMBOL BUILDING_MONSTERS)
  target_link_libraries(reflect_monsters PUBLIC troupe::shared)
  target_link_libraries(reflect_dll_test PRIVATE reflect_monsters)
  add_test(NAME reflect_dll_test COMMAND reflect_dll_test)
endif()

# A test for each of the named compilers that is installed.
function(check_compilers language)
  if(TROUPE_SANITIZE)
    return() # they would do just what they do in any other build
  endif()
  foreach(name ${ARGN})
    string(MAKE_C_IDENTIFIER TROUPE_COMPILER_${name} path)
    find_program(${path} ${name})
    if(${path})
      add_test(NAME reflect_compile_${name} COMMAND ${CMAKE_COMMAND} -DCOMPILER=${${path}}
        -DLANGUAGE=${language} -DROOT=${PROJECT_SOURCE_DIR}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/compile/check.cmake)
    endif()
  endforeach()
endfunction()

check_compilers(C gcc clang)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  check_compilers(CXX g++ clang++)
endif()

if(CMAKE_CXX_COMPILER AND TROUPE_TOOL)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/troupe/*.h)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/compile/every_function.cmake)
  add_custom_command(OUTPUT every_function.cpp
    COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include/troupe
      -DOUTPUT=every_function.cpp -P ${script}
    DEPENDS ${headers} ${script} VERBATIM)
  add_executable(reflect_cpp_test compile/game.cpp compile/game_tables.c every_function.cpp)
  troupe_settings(reflect_cpp_test)
  target_compile_features(reflect_cpp_test PRIVATE cxx_std_17)
  get_property(libraries GLOBAL PROPERTY TROUPE_LIBRARIES)
  target_link_libraries(reflect_cpp_test PRIVATE ${libraries})
  add_test(NAME reflect_cpp_test COMMAND reflect_cpp_test)
endif()
