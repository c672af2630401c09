# Builds the page in SOURCE into the folder PAGE with NPM, and writes it to OUTPUT as C.

# Every build folder shares the packages, so only a newer lock file installs them again.
if(${SOURCE}/package-lock.json IS_NEWER_THAN ${SOURCE}/node_modules/.package-lock.json)
  execute_process(COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
    WORKING_DIRECTORY ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
endif()
set(ENV{TROUPE_EDITOR_OUT} ${PAGE})
execute_process(COMMAND ${NPM} run --silent build -- --logLevel=error
  WORKING_DIRECTORY ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)

include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
set(index 0)
set(table "")
file(WRITE ${OUTPUT}.new "#include \"remote/page.h\"\n")
file(GLOB_RECURSE files RELATIVE ${PAGE} ${PAGE}/*)
foreach(name ${files})
  file(SIZE ${PAGE}/${name} size)
  troupe_append_bytes(${OUTPUT}.new file_${index} ${PAGE}/${name})
  string(APPEND table "{\"/${name}\", file_${index}, ${size}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(APPEND ${OUTPUT}.new "const TrpPageFile trp_page_files[] = {\n${table}{0}};\n")
file(RENAME ${OUTPUT}.new ${OUTPUT})
