# The algorithms on a real MPI: a library, and collsim-bench on top of it.
add_folder(sim/native PER_MPI)
add_folder(sim/native/lib PER_MPI USES sim/native algorithms)
add_folder(sim/native/check USES sim/cli/common sim/decision)
add_folder(sim/native/bench PER_MPI USES sim/native/lib sim/native/check)

option(COLLSIM_NATIVE "Build collsim-bench and libcollsim-mpi if there is an MPI" ON)
option(COLLSIM_EVERY_MPI "Also build them for an Open MPI or MPICH that is not the default" ON)
if(COLLSIM_NATIVE)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 COMPONENTS C)
endif()
if(NOT COLLSIM_NATIVE OR NOT MPI_C_FOUND)
  return()
endif()

file(GLOB lib_sources CONFIGURE_DEPENDS lib/*.c)
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)

# GCC takes MPICH's MPI_STATUSES_IGNORE for an array of no elements.
add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)

function(add_native suffix mpi)
  add_library(collsim-mpi${suffix} STATIC ${ALGORITHM_SOURCES} ${lib_sources})
  target_include_directories(collsim-mpi${suffix} PUBLIC include)
  target_link_libraries(collsim-mpi${suffix} PUBLIC ${mpi})
  # Line numbers only: full debugging information would take a third of the time to compile.
  target_compile_options(collsim-mpi${suffix} PRIVATE $<$<CONFIG:RelWithDebInfo>:-g1>)
  set_target_properties(collsim-mpi${suffix} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  add_executable(collsim-bench${suffix} ${bench_sources})
  target_link_libraries(collsim-bench${suffix} PRIVATE sim_native_bench
                        "$<LINK_LIBRARY:WHOLE_ARCHIVE,collsim-mpi${suffix}>")
endfunction()

add_native("" MPI::MPI_C)

function(add_named_mpi name package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${package})
  if(NOT ${name}_FOUND)
    return()
  endif()
  if(MPI_C_HEADER_DIR IN_LIST ${name}_INCLUDE_DIRS)
    file(CREATE_LINK collsim-bench ${PROJECT_BINARY_DIR}/collsim-bench-${name} SYMBOLIC)
  elseif(COLLSIM_EVERY_MPI)
    add_native(-${name} PkgConfig::${name})
  endif()
endfunction()

add_named_mpi(openmpi ompi-c)
add_named_mpi(mpich mpich)
