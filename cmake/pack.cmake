# troupe_embed_pack(TARGET NAME PROJECT FOLDER [MODULE MODULE_TARGET] [OUTPUT FILE])
# troupe_embed_pack(TARGET NAME PACK FILE)
#
# Puts a pack inside TARGET, as `const TrpPack NAME`. The first form packs the project with the
# troupe tool whenever one of its files changes, and leaves the pack at OUTPUT or as NAME.pack in the
# current build folder. MODULE is the game's troupe_add_module. The second form needs no tool, so it
# also serves a build for another platform.
function(troupe_embed_pack target name)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "PROJECT;PACK;MODULE;OUTPUT" "")
  if(given_UNPARSED_ARGUMENTS OR (given_PROJECT AND given_PACK) OR NOT (given_PROJECT OR given_PACK)
     OR NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    message(FATAL_ERROR "troupe_embed_pack takes a target, a C name, and then "
      "PROJECT FOLDER [MODULE TARGET] [OUTPUT FILE] or else PACK FILE")
  endif()
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}_${name})

  if(given_PACK)
    get_filename_component(pack ${given_PACK} ABSOLUTE)
  elseif(NOT TARGET troupe::tool)
    message(FATAL_ERROR "troupe_embed_pack needs the troupe tool to pack a PROJECT. Build Troupe "
      "with TROUPE_TOOL=ON, or run `troupe pack` yourself and give the PACK")
  else()
    get_filename_component(folder ${given_PROJECT} ABSOLUTE)
    set(pack ${CMAKE_CURRENT_BINARY_DIR}/${name}.pack)
    if(given_OUTPUT)
      get_filename_component(pack ${given_OUTPUT} ABSOLUTE BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
    endif()
    # As the tool does, this takes the endings in any case, and leaves out hidden files.
    set(patterns ${folder}/troupe.xml)
    foreach(ending prefab scene interface tags struct enum)
      set(pattern "")
      string(REGEX MATCHALL . letters ${ending})
      foreach(letter ${letters})
        string(TOUPPER ${letter} capital)
        string(APPEND pattern "[${letter}${capital}]")
      endforeach()
      list(APPEND patterns "${folder}/[!.]*.${pattern}")
    endforeach()
    file(GLOB_RECURSE files FOLLOW_SYMLINKS CONFIGURE_DEPENDS ${patterns})
    # The list is a file too, so that deleting one of them packs again.
    file(GENERATE OUTPUT ${stem}.files CONTENT "${files}")
    set(module "")
    if(given_MODULE)
      set(module --module $<TARGET_FILE:${given_MODULE}>)
    endif()
    set(tool troupe::tool)
    get_target_property(is_installed troupe::tool IMPORTED)
    if(is_installed AND WIN32 AND NOT CMAKE_HOST_WIN32)
      # CMake starts only the programs that it builds itself through the emulator.
      set(tool ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:troupe::tool>)
    endif()
    add_custom_command(OUTPUT ${pack} COMMAND ${tool} pack ${folder} -o ${pack} ${module}
      DEPENDS troupe::tool ${given_MODULE} ${stem}.files ${files} VERBATIM)
  endif()

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack_embed.cmake)
  add_custom_command(OUTPUT ${stem}.c
    COMMAND ${CMAKE_COMMAND} -DPACK=${pack} -DNAME=${name} -DOUTPUT=${stem}.c -P ${script}
    DEPENDS ${pack} ${script} VERBATIM)
  target_sources(${target} PRIVATE ${stem}.c)
endfunction()
