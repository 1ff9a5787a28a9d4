cmake_minimum_required(VERSION 3.24)
project(collsim VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Simulator, checker and cost modeler for MPI collective algorithms")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
# Line numbers only: full debugging information would take a third of the time to compile.
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g1")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-add would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
include_directories(${PROJECT_SOURCE_DIR})

include(scripts/parts.cmake)

set(COLLSIM_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with matplotlib and, to test, pytest")

file(GLOB_RECURSE ALGORITHM_SOURCES CONFIGURE_DEPENDS algorithms/*.c)

include(scripts/folders.cmake)
add_subdirectory(algorithms)
if(WITH_BENCH)
  add_subdirectory(models)
  add_subdirectory(sim)
endif()
add_subdirectory(sim/native)
if(WITH_SIMULATOR)
  check_includes(algorithms models sim)
endif()
add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING AND WITH_SIMULATOR)
  add_subdirectory(tests)
endif()
