cmake_minimum_required(VERSION 3.24)
project(guest LANGUAGES C)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(troupe GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(troupe)
elseif(SUBDIRECTORY)
  add_subdirectory(${SUBDIRECTORY})
else()
  find_package(troupe ${VERSION} REQUIRED COMPONENTS ${COMPONENTS})
endif()

# A program for each item of GAMES, which names the targets that it links: a or a+b.
add_library(objects OBJECT main.c classes.c walker.c)
target_include_directories(objects PRIVATE
  $<TARGET_PROPERTY:troupe::troupe,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(objects PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
foreach(game ${GAMES})
  string(REPLACE "+" ";troupe::" libraries troupe::${game})
  add_executable(${game}_game $<TARGET_OBJECTS:objects>)
  target_link_libraries(${game}_game PRIVATE ${libraries})
endforeach()

add_executable(core core.c classes.c walker.c)
target_link_libraries(core PRIVATE troupe::troupe)

if(TOOLS)
  add_executable(tools tools.c)
  target_link_libraries(tools PRIVATE troupe::import troupe::remote)
endif()
if(TARGET troupe::tool)
  troupe_add_module(classes classes.c walker.c)
endif()
