# The thread pool is a library of its own, so that the core links nothing but the C library.
find_package(Threads REQUIRED)
troupe_library(troupe_threads threads)
target_link_libraries(troupe_threads PUBLIC troupe PRIVATE Threads::Threads)
