# Appends to the C file `output` a static array called `name`, with the bytes of the file `input`.
#
# String literals compile far quicker than lists of numbers, but C promises only short ones. So it
# is an array of rows, each filled to the brim, with no room for a zero byte after it.
function(troupe_append_bytes output name input)
  set(row_size 4000)
  file(SIZE ${input} size)
  file(APPEND ${output} "static const unsigned char ${name}[][${row_size}] = {\n")
  foreach(offset RANGE 0 ${size} ${row_size})
    file(READ ${input} row OFFSET ${offset} LIMIT ${row_size} HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" row "${row}")
    file(APPEND ${output} "\"${row}\",\n")
  endforeach()
  file(APPEND ${output} "};\n")
endfunction()
