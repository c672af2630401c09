troupe_test_folder()
