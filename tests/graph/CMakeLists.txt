if(TARGET troupe_document)
  troupe_test_folder(troupe_document)
  target_link_libraries(graph_public_calls_test PRIVATE troupe_abilities troupe_net)
endif()
