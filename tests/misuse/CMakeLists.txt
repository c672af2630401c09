if(TARGET troupe_import)
  troupe_test_folder(troupe_import)
endif()
