# Decides how much is built, and finds the libraries for it. Each part includes those after it:
#   simulator  collsim itself, which needs SimGrid
#   bench      collsim-bench, which needs GLib, GSL and libcsv
#   preload    libcollsim-preload.so and libcollsim-mpi.a, which need only an MPI
set(COLLSIM_BUILD auto CACHE STRING "simulator, bench, preload, or auto for the most that can be")
set(part ${COLLSIM_BUILD})
set(glib glib-2.0>=2.74 gio-2.0 gio-unix-2.0 gmodule-2.0 json-glib-1.0)
find_package(PkgConfig QUIET)

if(part STREQUAL auto)
  pkg_check_modules(FOR_SIMULATOR QUIET simgrid>=3.32)
  pkg_check_modules(FOR_BENCH QUIET ${glib} gsl)
  find_library(CSV_LIBRARY csv)
  if(NOT FOR_BENCH_FOUND OR NOT CSV_LIBRARY)
    set(part preload)
    message(NOTICE "Building only the libraries: the programs need GLib, JSON-GLib, GSL and libcsv")
  elseif(NOT FOR_SIMULATOR_FOUND)
    set(part bench)
    message(NOTICE "Building only collsim-bench and the libraries: collsim needs SimGrid 3.32")
  else()
    set(part simulator)
  endif()
elseif(NOT part MATCHES "^(simulator|bench|preload)$")
  message(FATAL_ERROR "COLLSIM_BUILD is simulator, bench, preload or auto, not '${part}'")
endif()

if(NOT part STREQUAL preload)
  set(WITH_BENCH ON)
  pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET ${glib})
  pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
  find_library(CSV_LIBRARY csv REQUIRED) # libcsv has no pkg-config file
endif()
if(part STREQUAL simulator)
  set(WITH_SIMULATOR ON)
  set(CMAKE_CXX_STANDARD 17) # for one file, which reaches SimGrid's C++ interface
  enable_language(CXX)
  pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
  pkg_check_modules(XML REQUIRED IMPORTED_TARGET libxml-2.0)
  pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid>=3.32)
endif()
