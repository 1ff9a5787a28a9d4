/* The overheads that SMPI charges. From SimGrid 3.34 its own reading of smpi/os and its like gives
 * none to an empty message, or to any up to the size of the first piece. */
#pragma once

void overheads_replace_smpis(void);
