find_package(Threads REQUIRED)
troupe_test_folder(Threads::Threads)
