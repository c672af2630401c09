if(UNIX)
  add_test(NAME scripts_folder_order_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/folder_order_test
    ${PROJECT_SOURCE_DIR}/scripts/check-folder-order)
endif()
