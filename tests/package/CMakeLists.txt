# These use the build that exists. from_source_test builds Troupe afresh: see make test-package.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING
    OR NOT TROUPE_INSTALL OR NOT TROUPE_SHARED OR NOT TROUPE_TOOL)
  return()
endif()
foreach(kind BIN LIB INCLUDE DATA)
  if(IS_ABSOLUTE "${CMAKE_INSTALL_${kind}DIR}")
    return() # installing would write outside the scratch folder
  endif()
endforeach()

set(flags "")
if(TROUPE_SANITIZE)
  set(flags -fsanitize=${TROUPE_SANITIZE})
endif()

foreach(name find_package pkg_config new manual debugger)
  add_test(NAME package_${name}_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed_test
    ${name} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(package_${name}_test PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CFLAGS=${flags};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
