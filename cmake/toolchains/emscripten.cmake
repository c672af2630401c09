# WebAssembly, with Debian's Emscripten. Programs run under Node.js, with this machine's files and
# a 64 KB stack, and stop if they overrun it.
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-experimental-fetch)
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT -sTOTAL_STACK=65536 -sSTACK_OVERFLOW_CHECK=2
  -sALLOW_MEMORY_GROWTH -sNODERAWFS -sEXIT_RUNTIME)
