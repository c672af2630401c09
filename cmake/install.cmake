# What `cmake --install` gives. No file names the prefix, so the installed tree can be moved.
#
# The CMake package and the pkg-config files learn what a library needs from what it links to:
#   troupe, troupe_NAME   another of ours
#   PkgConfig::NAME       a module that pkg_check_modules found
#   Package::Target       find_package(Package), or for pkg-config its name in lower case
#   anything else         a library, by its name or path

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(TROUPE_BUNDLE "" CACHE PATH "A prefix of dependencies, to install along with Troupe")

set(staged ${PROJECT_BINARY_DIR}/install)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/troupe)
get_property(libraries GLOBAL PROPERTY TROUPE_LIBRARIES)

# `troupe` is the shared library's name, so the static core is `troupe-core`.
function(troupe_pkg_config_name result library)
  string(REGEX REPLACE "^troupe$" "troupe_core" name ${library})
  string(REPLACE _ - name ${name})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

# A further argument is what only a link with -static requires.
function(troupe_install_pkg_config name requires flags)
  set(static_requires "${ARGN}")
  list(JOIN requires " " requires)
  list(JOIN flags " " flags)
  file(RELATIVE_PATH to_headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/troupe.pc.in ${staged}/${name}.pc @ONLY)
  install(FILES ${staged}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Installs a static library's pkg-config file, and adds its lines to `package_needs`.
function(troupe_describe library)
  get_target_property(component ${library} EXPORT_NAME)
  get_property(links TARGET ${library} PROPERTY LINK_LIBRARIES)
  # By its path, since -ltroupe would find the shared library.
  set(flags "\${libdir}/${CMAKE_STATIC_LIBRARY_PREFIX}${library}${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(requires "")
  foreach(link ${links})
    if(link IN_LIST libraries)
      troupe_pkg_config_name(name ${link})
      list(APPEND requires ${name})
      get_target_property(other ${link} EXPORT_NAME)
      string(APPEND package_needs "_troupe_needs_component(${component} ${other})\n")
    elseif(link MATCHES "^PkgConfig::(.+)")
      set(module ${${CMAKE_MATCH_1}_MODULE_NAME})
      list(APPEND requires ${module})
      if(TROUPE_BUNDLE)
        list(JOIN ${CMAKE_MATCH_1}_LIBRARIES " " names)
        string(APPEND package_needs "_troupe_bundles(${link} ${names})\n")
      else()
        string(APPEND package_needs "_troupe_needs_module(${component} ${CMAKE_MATCH_1} ${module})\n")
      endif()
    elseif(link MATCHES "^(.+)::")
      string(APPEND package_needs "_troupe_needs_package(${component} ${CMAKE_MATCH_1} ${link})\n")
      string(TOLOWER ${CMAKE_MATCH_1} module)
      if(module STREQUAL "threads")
        list(APPEND flags -pthread)
      else()
        list(APPEND requires ${module})
      endif()
    elseif(IS_ABSOLUTE ${link})
      list(APPEND flags ${link})
      string(APPEND package_needs "_troupe_needs_file(${component} \"${link}\")\n")
    else()
      list(APPEND flags -l${link})
    endif()
  endforeach()
  troupe_pkg_config_name(name ${library})
  troupe_install_pkg_config(${name} "${requires}" "${flags}")
  set(package_needs "${package_needs}" PARENT_SCOPE)
endfunction()

set(package_needs "")
foreach(library ${libraries})
  troupe_describe(${library})
endforeach()

set(all_static troupe-core)
if(TARGET troupe_document)
  set(all_static troupe-document)
endif()
set(targets ${libraries})
if(TARGET troupe_shared)
  list(APPEND targets troupe_shared)
  troupe_install_pkg_config(troupe "" "-L\${libdir};-ltroupe;-lm" ${all_static})
else()
  troupe_install_pkg_config(troupe ${all_static} "")
endif()
if(TARGET troupe_tool)
  list(APPEND targets troupe_tool)
  install(FILES cmake/module.cmake DESTINATION ${package_folder})
endif()

set(to_bundle "")
if(TROUPE_BUNDLE)
  install(DIRECTORY ${TROUPE_BUNDLE}/ DESTINATION .)
  file(RELATIVE_PATH to_bundle ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/troupe ${CMAKE_INSTALL_PREFIX})
endif()

install(FILES cmake/pack.cmake cmake/pack_embed.cmake cmake/embed.cmake DESTINATION ${package_folder})
# By default, CMake would leave out the import library through which a module reaches troupe.exe.
install(TARGETS ${targets} EXPORT troupe
  RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR}
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT troupe NAMESPACE troupe:: FILE troupe-targets.cmake DESTINATION ${package_folder})
configure_file(cmake/troupe-config.cmake.in ${staged}/troupe-config.cmake @ONLY)
write_basic_package_version_file(${staged}/troupe-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/troupe-config.cmake ${staged}/troupe-config-version.cmake
  DESTINATION ${package_folder})

install(DIRECTORY include/troupe TYPE INCLUDE)
install(FILES scripts/gdb/troupe_printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/troupe)
# They lie as they do in the source, so that the links between them hold.
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/troupe
  PATTERN build EXCLUDE PATTERN *.save EXCLUDE PATTERN *.pack EXCLUDE)
install(FILES LICENSE CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/troupe)

find_program(TROUPE_AWK awk)
if(TROUPE_AWK)
  set(reference ${PROJECT_BINARY_DIR}/reference.html)
  set(script ${PROJECT_SOURCE_DIR}/scripts/api-reference)
  file(GLOB headers CONFIGURE_DEPENDS include/troupe/*.h)
  add_custom_command(OUTPUT ${reference} COMMAND ${TROUPE_AWK} -f ${script} ${headers} > ${reference}
    DEPENDS ${script} ${headers} VERBATIM)
  add_custom_target(troupe_reference ALL DEPENDS ${reference})
  install(FILES ${reference} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/troupe)
endif()
