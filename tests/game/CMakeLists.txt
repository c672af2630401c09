if(TARGET troupe_document)
  troupe_test_folder(troupe_net troupe_abilities troupe_document)
endif()
