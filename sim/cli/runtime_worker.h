/* `collsim worker`: serves the jobs of the loggp and symbolic engines. */
#pragma once

/* Returns the exit status. */
int runtime_worker_main(void);
