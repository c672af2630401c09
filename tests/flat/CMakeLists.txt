troupe_test_folder(troupe_flat)

find_program(LUAJIT luajit)

# Runs a script under LuaJIT, which can then require the example's binding and this folder's files.
function(troupe_lua_test name script)
  if(NOT TARGET troupe_shared OR NOT TARGET troupe_document OR NOT TARGET troupe_threads OR
     NOT UNIX OR CMAKE_CROSSCOMPILING)
    return()
  endif()
  set(root ${PROJECT_SOURCE_DIR})
  set(environment TROUPE_LIBRARY=$<TARGET_FILE:troupe_shared> CC=${CMAKE_C_COMPILER}
    TROUPE_HEADER=${root}/include/troupe/flat.h CHECKOUT=${root}
    "LUA_PATH=${root}/examples/lua/?.lua\;${root}/tests/flat/?.lua")
  if(TROUPE_SANITIZE MATCHES address)
    # The sanitizer must be the first library in a program, and LuaJIT was built without it.
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
      OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND environment LD_PRELOAD=${sanitizer})
  endif()
  add_test(NAME ${name} COMMAND ${LUAJIT} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
  if(NOT LUAJIT OR TROUPE_SANITIZE MATCHES thread OR
     (TROUPE_SANITIZE AND NOT CMAKE_C_COMPILER_ID STREQUAL "GNU"))
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

foreach(name calls game misuse)
  troupe_lua_test(flat_${name}_test ${name}_test.lua)
endforeach()
if(NOT TROUPE_SANITIZE)
  troupe_lua_test(flat_header_test header_test.lua)
endif()
