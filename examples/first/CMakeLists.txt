troupe_example(first first.c)
target_link_libraries(first PRIVATE troupe::document)
