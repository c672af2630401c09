if(NOT TARGET troupe_document)
  return()
endif()
troupe_test_folder(troupe_net troupe_abilities troupe_document)
