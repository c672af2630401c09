if(TARGET troupe_document)
  troupe_test_folder(project_shared)
endif()
