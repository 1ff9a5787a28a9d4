/* One rank of a job that `collsim-bench check` launched. See sim/native/check/launch.h. */
#pragma once

/* Takes main()'s arguments, and returns its status. */
int check_rank_main(int argc, char **argv);
