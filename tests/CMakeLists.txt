# Each file is one test: unit/ calls the C code, cli/ uses collsim as its users do.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
add_custom_target(unit_tests)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE on_runtime sim_native_table)
  add_dependencies(unit_tests ${name})
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit TIMEOUT 300
                       ENVIRONMENT G_TEST_SRCDIR=${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(source IN LISTS cli_tests)
  cmake_path(GET source STEM name)
  add_test(NAME cli/${name} COMMAND ${COLLSIM_PYTHON} -B -m pytest ${source})
  set_tests_properties(cli/${name} PROPERTIES LABELS cli TIMEOUT 600 SKIP_RETURN_CODE 77
                       ENVIRONMENT COLLSIM=$<TARGET_FILE:collsim>)
endforeach()

# cli/test_call_order builds these with mpicc. Here they only meet the warnings and the linter.
pkg_check_modules(OPEN_MPI QUIET IMPORTED_TARGET ompi-c<5)
if(OPEN_MPI_FOUND)
  add_library(call_order OBJECT openmpi/call_log.c openmpi/call_order.c)
  target_link_libraries(call_order PRIVATE PkgConfig::OPEN_MPI)
  add_library(mixed_types OBJECT libraries/mixed_types.c)
  target_link_libraries(mixed_types PRIVATE PkgConfig::OPEN_MPI)
  # Likewise for cli/test_real_libraries.
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_library(library_probe OBJECT libraries/probe.c libraries/tracer.c)
    target_link_libraries(library_probe PRIVATE PkgConfig::OPEN_MPI)
  endif()
endif()

target_sources(test_fuzz_cases PRIVATE fuzz/targets.c)
add_library(fuzzer_entry OBJECT fuzz/fuzzer.c)
target_link_libraries(fuzzer_entry PRIVATE on_runtime)
if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzzer fuzz/targets.c)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry on_runtime sim_native_table -fsanitize=fuzzer)
endif()

# The tests compile these with mpicc. This target only tells clang-tidy their flags.
if(TARGET collsim-mpi)
  file(GLOB real_mpi_sources CONFIGURE_DEPENDS native/*.c ucx/*.c data/calls_the_library.c
       ../scripts/benchmarks/*.c)
  add_library(real_mpi_programs OBJECT EXCLUDE_FROM_ALL ${real_mpi_sources})
  target_compile_definitions(real_mpi_programs PRIVATE _GNU_SOURCE)
  target_link_libraries(real_mpi_programs PRIVATE collsim-mpi)
endif()
