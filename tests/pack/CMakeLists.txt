if(TARGET troupe_document AND TARGET troupe_threads)
  troupe_test_folder(project_shared troupe_threads)
endif()
