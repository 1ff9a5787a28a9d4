! Every collective from Fortran, on three ranks. BINDING is 77 for mpif.h, 90 for "use mpi" or 2008.
! Each rank prints how many results are wrong.
program preloaded
#if BINDING == 2008
  use mpi_f08
#define HANDLE(kind) type(kind)
#define ERROR
#else
#define HANDLE(kind) integer
#define ERROR , code
#endif
#if BINDING == 90
  use mpi
#endif
  implicit none
#if BINDING == 77
  include 'mpif.h'
#endif
  integer, parameter :: ones(3) = 1, backwards(3) = [2, 1, 0]
  integer :: code, rank, level, wrong, own(1), got(1), each(3), list(3)
  integer, volatile :: absolute(2)
  integer(kind=MPI_ADDRESS_KIND) :: address(1)
  HANDLE(MPI_Comm) :: comm
  HANDLE(MPI_Datatype) :: placed, t

#if BINDING == 90
  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, code)
#elif BINDING == 2008
  call MPI_Init()
#else
  call MPI_Init(code)
#endif
  comm = MPI_COMM_WORLD
  t = MPI_INTEGER
  call MPI_Comm_rank(comm, rank ERROR)
  wrong = 0
  own = rank + 1
  each = [1, 10, 100] * own(1)

  list = each
  call MPI_Allreduce(MPI_IN_PLACE, list, 3, t, MPI_SUM, comm ERROR)
  call expect(list, [6, 60, 600])
  call MPI_Reduce(own, got, 1, t, MPI_MAX, 1, comm ERROR)
  if (rank == 1) call expect(got, [3])
  call MPI_Scan(own, got, 1, t, MPI_SUM, comm ERROR)
  call expect(got, own * (own + 1) / 2)
  call MPI_Exscan(own, got, 1, t, MPI_SUM, comm ERROR)
  if (rank > 0) call expect(got, own * rank / 2)
  call MPI_Reduce_scatter_block(each, got, 1, t, MPI_SUM, comm ERROR)
  call expect(got, [6 * 10**rank])
  call MPI_Reduce_scatter(each, got, ones, t, MPI_MIN, comm ERROR)
  call expect(got, [10**rank])
  code = -1
  call MPI_Barrier(comm, code)
  call expect([code], [MPI_SUCCESS])

  absolute = [rank, 7 * rank]
  call MPI_Get_address(absolute, address(1) ERROR)
  call MPI_Type_create_hindexed(1, [2], address, t, placed ERROR)
  call MPI_Type_commit(placed ERROR)
  call MPI_Bcast(MPI_BOTTOM, 1, placed, 2, comm ERROR)
  call expect(absolute, [2, 14])
  call MPI_Type_free(placed ERROR)

  list = own(1)
  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, list, 1, t, comm ERROR)
  call expect(list, [1, 2, 3])
  call MPI_Allgatherv(own, 1, t, list, ones, backwards, t, comm ERROR)
  call expect(list, [3, 2, 1])
  call MPI_Alltoall(each, 1, t, list, 1, t, comm ERROR)
  call expect(list, [1, 2, 3] * 10**rank)
  call MPI_Alltoallv(each, ones, backwards, t, list, ones, [0, 1, 2], t, comm ERROR)
  call expect(list, [1, 2, 3] * 10**(2 - rank))
  call MPI_Gather(own, 1, t, list, 1, t, 2, comm ERROR)
  if (rank == 2) call expect(list, [1, 2, 3])
  call MPI_Gatherv(own, 1, t, list, ones, backwards, t, 2, comm ERROR)
  if (rank == 2) call expect(list, [3, 2, 1])
  if (rank == 1) then
    call MPI_Scatter(each, 1, t, MPI_IN_PLACE, 1, t, 1, comm ERROR)
  else
    call MPI_Scatter(each, 1, t, got, 1, t, 1, comm ERROR)
    call expect(got, [2 * 10**rank])
  end if
  call MPI_Scatterv(each, ones, backwards, t, got, 1, t, 1, comm ERROR)
  call expect(got, [2 * 10**(2 - rank)])

  print '(i0, " wrong")', wrong
  call MPI_Finalize(code)

contains

  subroutine expect(found, wanted)
    integer, intent(in) :: found(:), wanted(:)
    wrong = wrong + count(found /= wanted)
  end subroutine

end program
