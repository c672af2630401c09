# Writes the file PACK to OUTPUT as C, in the TrpPack called NAME.
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

file(WRITE ${OUTPUT}.new "#include <troupe/pack.h>\n")
troupe_append_bytes(${OUTPUT}.new bytes ${PACK})
file(SIZE ${PACK} size)
file(APPEND ${OUTPUT}.new "const TrpPack ${NAME} = {\"${NAME}\", bytes, ${size}, true};\n")
file(RENAME ${OUTPUT}.new ${OUTPUT})
