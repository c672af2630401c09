# A good module, the same with another layout, one with a system, and one for each way in which a
# module can be wrong.
add_custom_target(cli_test_modules)
foreach(kind good reshaped with_system second_copy hidden_copy other_version no_entry refusing)
  troupe_add_module(${kind}_module module.c)
  troupe_settings(${kind}_module)
  string(TOUPPER ${kind} macro)
  target_compile_definitions(${kind}_module PRIVATE ${macro})
  add_dependencies(cli_test_modules ${kind}_module)
endforeach()

target_link_libraries(second_copy_module PRIVATE troupe)
target_link_libraries(hidden_copy_module PRIVATE troupe)
if(WIN32)
  # Otherwise the tool's own functions would be found first, and no copy linked in.
  set_property(TARGET second_copy_module hidden_copy_module PROPERTY LINK_LIBRARIES troupe)
elseif(NOT APPLE)
  target_link_options(hidden_copy_module PRIVATE LINKER:--exclude-libs,ALL)
endif()
