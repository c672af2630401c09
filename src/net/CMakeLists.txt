# A library of its own, so that a game with no network links none of it.
troupe_library(troupe_net net)
target_link_libraries(troupe_net PUBLIC troupe)
