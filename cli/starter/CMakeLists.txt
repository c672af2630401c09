cmake_minimum_required(VERSION 3.24)
project(game LANGUAGES C)

find_package(troupe REQUIRED COMPONENTS document tool)

set(classes classes.c walker.c)

# The classes twice: as a module for the troupe tool and its editor, and as a part of the game.
troupe_add_module(classes ${classes})

add_executable(game main.c ${classes})
target_link_libraries(game PRIVATE troupe::document)
target_compile_definitions(game PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
