find_package(EXPAT REQUIRED)

troupe_library(troupe_document document)
add_library(troupe::document ALIAS troupe_document)
target_link_libraries(troupe_document PUBLIC troupe PRIVATE EXPAT::EXPAT)
