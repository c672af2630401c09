if(NOT TARGET troupe_document)
  return()
endif()
troupe_test_folder(troupe_abilities troupe_document)

# scripts/test-ports takes a name that ends in _test for a program to build.
if(TARGET first AND CMAKE_NM AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME abilities_unlinked COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unlinked_test
    ${CMAKE_NM} $<TARGET_FILE:troupe_abilities> $<TARGET_FILE:troupe> $<TARGET_FILE:first>)
endif()
