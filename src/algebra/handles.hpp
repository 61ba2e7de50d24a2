#pragma once

#include <petscksp.h>

#include "parallel/petsc.hpp"

namespace pliant {

using OwnedKsp = Owned<KSP, KSPDestroy>;
using OwnedMat = Owned<Mat, MatDestroy>;
using OwnedVec = Owned<Vec, VecDestroy>;

// A PETSc vector whose entries on this rank are `size` numbers of ours. Collective.
inline OwnedVec wrap(MPI_Comm comm, const double* numbers, PetscInt size, PetscInt block_size = 1) {
  OwnedVec vec;
  int ranks = 1;
  MPI_Comm_size(comm, &ranks);
  check(ranks == 1
            ? VecCreateSeqWithArray(comm, block_size, size, numbers, vec.put())
            : VecCreateMPIWithArray(comm, block_size, size, PETSC_DECIDE, numbers, vec.put()));
  return vec;
}

inline void finish_assembly(Mat matrix) {
  check(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
}

}  // namespace pliant
