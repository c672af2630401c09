if(TROUPE_THREADS AND TROUPE_DOCUMENTS)
  troupe_test_folder(troupe_threads)
  target_link_libraries(threads_prefabs_test PRIVATE troupe_document)
endif()
