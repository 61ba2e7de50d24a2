#include "algebra/prepared_matrix.hpp"

namespace pliant {

bool PreparedMatrix::is_factored() const {
  PetscBool is_cholesky = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(pc_), PCCHOLESKY, &is_cholesky));
  return is_cholesky == PETSC_TRUE;
}

Vector PreparedMatrix::diagonal() const {
  PetscInt rows = 0;
  check(MatGetLocalSize(matrix_, &rows, nullptr));
  Vector entries(rows);
  check(MatGetDiagonal(matrix_, wrap(comm_.raw(), entries.data(), rows).get()));
  return entries;
}

OwnedMat PreparedMatrix::dense(const Matrix& columns) const {
  OwnedMat view;
  check(MatCreateDense(comm_.raw(), columns.rows(), PETSC_DECIDE, PETSC_DECIDE, columns.cols(),
                       const_cast<double*>(columns.data()), view.put()));
  return view;
}

Matrix PreparedMatrix::times(const Matrix& columns) const {
  Matrix product(columns.rows(), columns.cols());
  const OwnedMat view = dense(product);
  Mat target = view.get();
  check(MatMatMult(matrix_, dense(columns).get(), MAT_REUSE_MATRIX, PETSC_DEFAULT, &target));
  return product;
}

// A factor is read from memory once for all columns.
Matrix PreparedMatrix::precondition(const Matrix& columns) const {
  Matrix result(columns.rows(), columns.cols());
  if (columns.cols() > 1 && is_factored()) {
    check(PCMatApply(pc_, dense(columns).get(), dense(result).get()));
    return result;
  }
  for (Index k = 0; k < columns.cols(); ++k) {
    check(PCApply(pc_, wrap(comm_.raw(), columns.col(k).data(), columns.rows()).get(),
                  wrap(comm_.raw(), result.col(k).data(), result.rows()).get()));
  }
  return result;
}

}  // namespace pliant
