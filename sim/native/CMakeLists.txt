# The algorithms on a real MPI: a library, and on top of it the preload library and collsim-bench.
add_folder(sim/native PER_MPI)
add_folder(sim/native/lib PER_MPI USES sim/native algorithms)
add_folder(sim/native/table USES algorithms)
set_target_properties(sim_native_table PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_folder(sim/native/preload PER_MPI USES sim/native/lib sim/native/table)
if(WITH_BENCH)
  add_folder(sim/native/check USES sim/cli/common sim/decision)
  add_folder(sim/native/bench PER_MPI USES sim/native/lib sim/native/check)
endif()

option(COLLSIM_NATIVE "Build collsim-bench and the libraries if there is an MPI" ON)
option(COLLSIM_EVERY_MPI "Also build them for an Open MPI or MPICH that is not the default" ON)
if(COLLSIM_NATIVE)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3.0 COMPONENTS C)
endif()
if(NOT COLLSIM_NATIVE OR NOT MPI_C_FOUND)
  if(NOT WITH_SIMULATOR)
    message(FATAL_ERROR "Nothing can be built: collsim needs SimGrid and GLib, and the rest an MPI")
  endif()
  return()
endif()

file(GLOB lib_sources CONFIGURE_DEPENDS lib/*.c)
file(GLOB preload_sources CONFIGURE_DEPENDS preload/*.c)
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)

# GCC takes MPICH's MPI_STATUSES_IGNORE for an array of no elements.
add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)

function(add_native suffix mpi)
  add_library(collsim-mpi${suffix} STATIC ${ALGORITHM_SOURCES} ${lib_sources})
  target_include_directories(collsim-mpi${suffix} PUBLIC include)
  target_link_libraries(collsim-mpi${suffix} PUBLIC ${mpi})
  set_target_properties(collsim-mpi${suffix} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/preload/exports.map)
  add_library(collsim-preload${suffix} MODULE ${preload_sources})
  target_compile_definitions(collsim-preload${suffix} PRIVATE _GNU_SOURCE)
  target_link_libraries(collsim-preload${suffix} PRIVATE sim_native_table collsim-mpi${suffix} m)
  target_link_options(collsim-preload${suffix} PRIVATE LINKER:--as-needed,--version-script=${exports})
  foreach(call Send Ssend Isend Recv Irecv Sendrecv) # see preload/channel.c
    target_link_options(collsim-preload${suffix} PRIVATE LINKER:--wrap=MPI_${call})
  endforeach()
  set_target_properties(collsim-preload${suffix} PROPERTIES LINK_DEPENDS ${exports}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  if(WITH_BENCH)
    add_executable(collsim-bench${suffix} ${bench_sources})
    target_link_libraries(collsim-bench${suffix} PRIVATE sim_native_bench
                          "$<LINK_LIBRARY:WHOLE_ARCHIVE,collsim-mpi${suffix}>")
  endif()
endfunction()

add_native("" MPI::MPI_C)

function(add_named_mpi name package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${package})
  if(NOT ${name}_FOUND)
    return()
  endif()
  if(MPI_C_HEADER_DIR IN_LIST ${name}_INCLUDE_DIRS)
    file(CREATE_LINK libcollsim-preload.so ${PROJECT_BINARY_DIR}/libcollsim-preload-${name}.so SYMBOLIC)
    if(WITH_BENCH)
      file(CREATE_LINK collsim-bench ${PROJECT_BINARY_DIR}/collsim-bench-${name} SYMBOLIC)
    endif()
  elseif(COLLSIM_EVERY_MPI)
    add_native(-${name} PkgConfig::${name})
  endif()
endfunction()

add_named_mpi(openmpi ompi-c)
add_named_mpi(mpich mpich)
