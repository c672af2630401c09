if(NOT TARGET cli_shared)
  return()
endif()
troupe_test_folder(cli_shared)
# A sanitizer reserves terabytes of addresses.
if(NOT TROUPE_SANITIZE)
  target_compile_definitions(limits_tool_test PRIVATE CAPS_MEMORY)
endif()
