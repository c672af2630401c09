if(TROUPE_THREADS)
  troupe_test_folder(troupe_threads)
endif()
