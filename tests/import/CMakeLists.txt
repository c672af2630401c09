if(TARGET troupe_import)
  find_package(ZLIB REQUIRED)
  troupe_test_folder(troupe_import PkgConfig::jansson PkgConfig::zstd ZLIB::ZLIB)
endif()
