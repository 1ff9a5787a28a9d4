add_folder(sim/support USES algorithms models/support)
add_folder(sim/case USES sim/support models/calibration models/table)
add_folder(sim/decision USES sim/case models/library/facts)
add_folder(sim/cli/common USES sim/case)
# collsim-bench needs no more.
if(NOT WITH_SIMULATOR)
  return()
endif()

pkg_get_variable(SIMGRID_INCLUDE_DIR simgrid includedir)
add_folder(sim/profile USES sim/case)
add_folder(sim/timeline USES models/support)
add_folder(sim/worker USES sim/case)
add_folder(sim/findings USES sim/worker)
add_folder(sim/sweep USES sim/worker LINKS PkgConfig::SQLITE)

add_folder(sim/engines/common USES sim/worker)
add_folder(sim/engines/invocation PER_MPI USES sim/engines/common sim/timeline)
add_folder(sim/engines/instrument USES sim/engines/common)
add_folder(sim/engines/runtime USES sim/engines/instrument LINKS boost_context)
target_include_directories(sim_engines_runtime PUBLIC engines/runtime/include)
add_folder(sim/engines/symbolic USES sim/engines/runtime sim/engines/invocation sim/findings)
add_folder(sim/engines/timed USES sim/engines/runtime sim/engines/invocation sim/timeline sim/worker)
add_folder(sim/engines/loggp USES sim/engines/timed)
add_folder(sim/engines/machine USES sim/worker LINKS PkgConfig::SIMGRID PkgConfig::XML)
add_folder(sim/engines/flow/sharing USES sim/engines/timed models/platform)
add_folder(sim/engines/flow USES sim/engines/flow/sharing sim/engines/machine)
# Small structs are written and at once read again, field by field, and vector moves stall that.
foreach(folder runtime symbolic timed loggp flow_sharing flow)
  target_compile_options(sim_engines_${folder} PRIVATE -fno-tree-slp-vectorize)
endforeach()
add_folder(sim/engines/smpi/resources USES models/loggp LINKS PkgConfig::SIMGRID)
add_folder(sim/engines/smpi/pmpi
           USES sim/engines/smpi/resources sim/engines/machine sim/engines/common sim/timeline)
target_include_directories(sim_engines_smpi_pmpi SYSTEM PUBLIC ${SIMGRID_INCLUDE_DIR}/smpi)
add_folder(sim/engines/smpi USES sim/engines/smpi/pmpi sim/engines/invocation sim/findings
                                 sim/engines/instrument)

add_folder(sim/tools/check USES sim/sweep sim/findings)
add_folder(sim/tools/fit USES sim/sweep)
add_folder(sim/tools/calibrate USES sim/sweep sim/decision LINKS PkgConfig::XML)
add_folder(sim/tools/tune USES sim/tools/calibrate models/library/export)
add_folder(sim/tools/audit USES sim/tools/tune sim/profile)
add_folder(sim/tools/confirm USES sim/decision sim/profile)
add_folder(sim/tools/load USES sim/engines/runtime sim/engines/invocation sim/findings)
target_compile_definitions(sim_tools_load
                           PRIVATE COLLSIM_SMPI_INCLUDE_DIR="${SIMGRID_INCLUDE_DIR}/smpi")
add_folder(sim/tools/plot USES sim/case)
target_compile_definitions(sim_tools_plot PRIVATE COLLSIM_PYTHON="${COLLSIM_PYTHON}")

add_folder(sim/cli/options USES sim/cli/common sim/tools/check sim/tools/tune sim/tools/fit
                                sim/tools/calibrate sim/tools/load sim/tools/plot
                                sim/tools/audit sim/engines/loggp models/library/rules)
add_folder(sim/cli/commands USES sim/cli/options sim/tools/confirm)
add_folder(sim/cli USES sim/cli/commands sim/engines/symbolic)
target_compile_definitions(sim_cli PRIVATE COLLSIM_VERSION="${PROJECT_VERSION}")

# Makes `name`: the library `top`, with the PER_MPI folders compiled for the library `mpi`.
file(GLOB invocation_sources CONFIGURE_DEPENDS engines/invocation/*.c)
set_source_files_properties(${ALGORITHM_SOURCES} PROPERTIES
                            COMPILE_OPTIONS "-include;sim/engines/common/hooks.h")
function(add_on_mpi name top mpi)
  add_library(${name} OBJECT ${ALGORITHM_SOURCES} ${invocation_sources})
  target_link_libraries(${name} PRIVATE ${mpi} INTERFACE ${top})
endfunction()
add_on_mpi(on_runtime sim_cli sim_engines_runtime)
add_on_mpi(on_smpi sim_engines_smpi sim_engines_smpi_pmpi)

# Files given to --load call functions that nothing else does, so their libraries go in whole.
add_executable(collsim)
add_executable(collsim-smpi)
add_executable(collsim-flow $<TARGET_OBJECTS:on_runtime>)
target_link_libraries(collsim PRIVATE on_runtime)
target_link_libraries(collsim-smpi PRIVATE on_smpi)
target_link_libraries(collsim-flow PRIVATE sim_engines_flow)
set(whole sim_engines_instrument,sim_engines_runtime,sim_engines_symbolic,sim_engines_smpi,sim_engines_smpi_pmpi)
set_target_properties(collsim collsim-smpi collsim-flow PROPERTIES ENABLE_EXPORTS ON
                      LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${whole})
# So that flags given for C alone, such as a sanitizer's, reach the linker.
set_target_properties(collsim-smpi PROPERTIES LINKER_LANGUAGE C)
add_dependencies(collsim collsim-smpi collsim-flow includes)

if(NOT SIMGRID_VERSION MATCHES "^(3\\.32|4\\.0)(\\.0)?$")
  message(WARNING "collsim was tested with SimGrid 3.32 and 4.0, not ${SIMGRID_VERSION}. "
                  "The build fails unless it gives some known times.")
  add_custom_command(TARGET collsim POST_BUILD VERBATIM
                     COMMAND ${COLLSIM_PYTHON} ${PROJECT_SOURCE_DIR}/scripts/simgrid_self_test.py
                             $<TARGET_FILE:collsim>)
endif()

# See support/paths.c.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/data)
foreach(folder algorithms platforms scripts sim)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/data/${folder} SYMBOLIC)
endforeach()
