add_folder(algorithms/patterns PER_MPI)
add_folder(algorithms/base PER_MPI USES algorithms/patterns)
add_folder(algorithms/phases PER_MPI USES algorithms/base)
add_folder(algorithms PER_MPI USES algorithms/base)

# Each other folder is a collective, and sees no other.
file(GLOB collectives CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *)
list(FILTER collectives EXCLUDE REGEX "[.]|/(patterns|base|phases)$")
foreach(collective IN LISTS collectives)
  add_folder(${collective} PER_MPI USES algorithms/phases)
endforeach()
