# Builds the page in SOURCE into the folder PAGE with NPM, and writes it to OUTPUT as C.

# Every build folder shares the packages, so only a newer lock file installs them again.
if(${SOURCE}/package-lock.json IS_NEWER_THAN ${SOURCE}/node_modules/.package-lock.json)
  execute_process(COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
    WORKING_DIRECTORY ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)
endif()
set(ENV{TROUPE_EDITOR_OUT} ${PAGE})
execute_process(COMMAND ${NPM} run --silent build -- --logLevel=error
  WORKING_DIRECTORY ${SOURCE} COMMAND_ERROR_IS_FATAL ANY)

# String literals compile far quicker than lists of numbers, but C promises only short ones. So a
# file is an array of rows, each filled to the brim, with no room for a zero byte after it.
set(row_size 4000)
set(index 0)
set(table "")
file(WRITE ${OUTPUT}.new "#include \"remote/page.h\"\n")
file(GLOB_RECURSE files RELATIVE ${PAGE} ${PAGE}/*)
foreach(name ${files})
  file(SIZE ${PAGE}/${name} size)
  set(text "static const unsigned char file_${index}[][${row_size}] = {\n")
  foreach(offset RANGE 0 ${size} ${row_size})
    file(READ ${PAGE}/${name} row OFFSET ${offset} LIMIT ${row_size} HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" row "${row}")
    string(APPEND text "\"${row}\",\n")
  endforeach()
  file(APPEND ${OUTPUT}.new "${text}};\n")
  string(APPEND table "{\"/${name}\", file_${index}, ${size}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(APPEND ${OUTPUT}.new "const TrpPageFile trp_page_files[] = {\n${table}{0}};\n")
file(RENAME ${OUTPUT}.new ${OUTPUT})
