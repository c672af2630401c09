if(TARGET troupe_document AND TARGET troupe_threads AND UNIX)
  find_package(Threads REQUIRED)
  troupe_test_folder(project_shared Threads::Threads)
endif()
