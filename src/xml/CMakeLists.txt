find_package(EXPAT REQUIRED)

troupe_library(troupe_document xml merge project text_save reload)
target_link_libraries(troupe_document PUBLIC troupe PRIVATE EXPAT::EXPAT)
