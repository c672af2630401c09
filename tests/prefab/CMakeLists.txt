# These link the core library alone.
troupe_test_folder()
