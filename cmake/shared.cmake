# One shared library, made of the objects of the static ones that a game ships with. The modules
# call each other's hidden functions, so they cannot be separate shared libraries.

get_property(supported GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(NOT supported)
  return()
endif()

get_property(shipped GLOBAL PROPERTY TROUPE_LIBRARIES)
list(REMOVE_ITEM shipped troupe_import troupe_remote)
list(TRANSFORM shipped REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)

add_library(troupe_shared SHARED ${objects})
add_library(troupe::shared ALIAS troupe_shared)
troupe_settings(troupe_shared)
troupe_give_headers(troupe_shared)
troupe_set_linkage(troupe_shared shared)
target_compile_definitions(troupe_shared INTERFACE TRP_SHARED)
target_link_libraries(troupe_shared PUBLIC $<$<BOOL:${UNIX}>:m> PRIVATE ${shipped})
set_target_properties(troupe_shared PROPERTIES
  OUTPUT_NAME troupe
  EXPORT_NAME shared
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(MSVC)
  # troupe.lib is the static library.
  set_target_properties(troupe_shared PROPERTIES ARCHIVE_OUTPUT_NAME troupe_shared)
endif()
