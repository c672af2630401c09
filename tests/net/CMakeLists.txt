if(NOT TARGET troupe_document)
  return()
endif()
troupe_test_folder(troupe_net troupe_abilities troupe_document)

if(TARGET first AND CMAKE_NM AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME net_unlinked_test COMMAND ${PROJECT_SOURCE_DIR}/tests/support/unlinked_test
    ${CMAKE_NM} trp_net_host $<TARGET_FILE:troupe_net> $<TARGET_FILE:troupe> $<TARGET_FILE:first>)
endif()
