if(TARGET troupe_enet AND UNIX)
  troupe_test_folder(troupe_enet)
endif()
