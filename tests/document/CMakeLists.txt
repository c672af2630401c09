if(NOT TARGET troupe_document)
  return()
endif()
troupe_test_folder(troupe_document)

# This test makes system calls fail, which takes the GNU linker's --wrap.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_compile_definitions(document_files_test PRIVATE WRAPS_SYSTEM_CALLS)
  target_link_options(document_files_test PRIVATE
    LINKER:--wrap=write,--wrap=fsync,--wrap=close,--wrap=rename,--wrap=fchmod)
endif()
