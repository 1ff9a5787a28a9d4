cmake_minimum_required(VERSION 3.24)
project(collsim VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Simulator, checker and cost modeler for MPI collective algorithms")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17) # for one file, which reaches SimGrid's C++ interface
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-add would make results depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74 gio-2.0 gio-unix-2.0 gmodule-2.0
                  json-glib-1.0)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(XML REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid>=3.32)
find_library(CSV_LIBRARY csv REQUIRED) # libcsv has no pkg-config file

set(COLLSIM_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with matplotlib and, to test, pytest")

file(GLOB_RECURSE ALGORITHM_SOURCES CONFIGURE_DEPENDS algorithms/*.c)

include(scripts/folders.cmake)
add_subdirectory(algorithms)
add_subdirectory(models)
add_subdirectory(sim)
add_subdirectory(sim/native)
check_includes(algorithms models sim)
add_subdirectory(packaging)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
