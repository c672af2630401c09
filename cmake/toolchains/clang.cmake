# This machine, with clang.
set(CMAKE_C_COMPILER clang)
