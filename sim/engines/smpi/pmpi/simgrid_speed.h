/* Makes SimGrid faster, and changes no result. */
#pragma once

/* Call before making that many actors. They take turns at every step, so with thousands of them
 * most of SimGrid's time goes into missing the TLB, unless the heap lies on huge pages. */
void simgrid_speed_prepare_heap(int actors);
