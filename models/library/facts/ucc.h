/* What writing and reading UCC's settings share. */
#pragma once

/* UCC's name of one of our collectives. */
const char *ucc_collective(const char *collective);
