troupe_example(rollback rollback.c)
target_link_libraries(rollback PRIVATE troupe::troupe)
