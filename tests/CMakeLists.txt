find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

set(TROUPE_REAL_FILES ${PROJECT_SOURCE_DIR}/../shared/real CACHE PATH
  "Files from public projects; the tests that need them are skipped when it is missing")

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(troupe_test_support STATIC ${support})
troupe_settings(troupe_test_support)
target_link_libraries(troupe_test_support PUBLIC troupe PkgConfig::cmocka)
target_include_directories(troupe_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
# An assertion inside another macro quotes its calls after they have been expanded.
target_compile_options(troupe_test_support PUBLIC -Wno-overlength-strings)
target_compile_definitions(troupe_test_support PUBLIC _XOPEN_SOURCE=700
  TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" REAL_FOLDER="${TROUPE_REAL_FILES}")

# Makes a test of each *_test.c in the calling folder. Its other C files are shared between them.
# The arguments are further libraries to link.
function(troupe_test_folder)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS *_test.c)
  file(GLOB shared CONFIGURE_DEPENDS *.c)
  list(FILTER shared EXCLUDE REGEX "_test\\.c$")
  set(libraries troupe_test_support ${ARGN})
  if(shared)
    add_library(${folder}_shared STATIC ${shared})
    troupe_settings(${folder}_shared)
    target_link_libraries(${folder}_shared PUBLIC ${libraries})
    set(libraries ${folder}_shared)
  endif()
  foreach(source ${tests})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source})
    troupe_settings(${folder}_${name})
    target_link_libraries(${folder}_${name} PRIVATE ${libraries})
    add_test(NAME ${folder}_${name} COMMAND ${folder}_${name})
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
