# A library of its own, so that a game which does not use it links none of it.
troupe_library(troupe_abilities abilities)
target_link_libraries(troupe_abilities PUBLIC troupe)
