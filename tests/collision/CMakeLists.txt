troupe_test_folder()

# Without ODE, its comparisons are skipped.
pkg_check_modules(ode QUIET IMPORTED_TARGET ode)
if(ode_FOUND)
  target_link_libraries(collision_ode_test PRIVATE PkgConfig::ode)
  target_compile_definitions(collision_ode_test PRIVATE HAVE_ODE)
endif()
