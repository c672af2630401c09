if(TARGET troupe_document)
  troupe_test_folder(saves_shared)
endif()
