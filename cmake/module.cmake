# troupe_add_module(NAME SOURCE...) builds a game's C classes as a module for the troupe tool.
# It leaves NAME and the platform's suffix in the current build folder, whatever the configuration,
# which is what <project module="build/NAME"/> looks for.
function(troupe_add_module name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
  # The tool, not troupe::troupe: that would be a second copy of the library.
  target_link_libraries(${name} PRIVATE troupe::tool)
  if(UNIX AND NOT APPLE)
    target_link_libraries(${name} PRIVATE m)
    # A missing function is then refused when the module loads, not in the middle of play.
    target_link_options(${name} PRIVATE LINKER:-z,now)
  endif()
endfunction()
