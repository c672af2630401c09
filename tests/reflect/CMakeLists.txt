troupe_test_folder(world_shared)

# A test for each of the named compilers that is installed.
function(check_compilers language)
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
