if(TARGET troupe_remote)
  troupe_test_folder(troupe_remote PkgConfig::jansson PkgConfig::libuv)
endif()
