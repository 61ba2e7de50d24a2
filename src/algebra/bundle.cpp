#include "algebra/bundle.hpp"

namespace pliant {
namespace {

// PETSc's MAIJ does the same without SIMD.
void add_bundle_product(Mat matrix, const Bundle& x, Bundle& product) {
  PetscInt rows = 0;
  const PetscInt* starts = nullptr;
  const PetscInt* columns = nullptr;
  const double* entries = nullptr;
  PetscBool is_done = PETSC_FALSE;
  check(MatGetRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &rows, &starts, &columns, &is_done));
  check(MatSeqAIJGetArrayRead(matrix, &entries));
  for (PetscInt row = 0; row < rows; ++row) {
    Eigen::Vector<double, Bundle::RowsAtCompileTime> sum = product.col(row);
    for (PetscInt k = starts[row]; k < starts[row + 1]; ++k) sum += entries[k] * x.col(columns[k]);
    product.col(row) = sum;
  }
  check(MatSeqAIJRestoreArrayRead(matrix, &entries));
  check(MatRestoreRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &rows, &starts, &columns, &is_done));
}

}  // namespace

BundleMatrix::BundleMatrix(const Comm& comm, Mat matrix) : own_(matrix) {
  PetscBool is_spread = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(matrix), MATMPIAIJ, &is_spread));
  if (is_spread == PETSC_FALSE) return;
  const PetscInt* numbers = nullptr;
  PetscInt owned = 0;
  PetscInt count = 0;
  check(MatMPIAIJGetSeqAIJ(matrix, &own_, &others_, &numbers));
  check(MatGetSize(own_, nullptr, &owned));
  check(MatGetSize(others_, nullptr, &count));
  ghosts_.emplace(comm, owned, std::vector<Index>(numbers, numbers + count));
  received_.resize(Eigen::NoChange, count);
}

void BundleMatrix::times(const Bundle& x, Bundle& product) const {
  PetscInt rows = 0;
  check(MatGetSize(own_, &rows, nullptr));
  product.setZero(Eigen::NoChange, rows);
  add_bundle_product(own_, x, product);
  if (!ghosts_) return;
  ghosts_->to_leaves(x.data(), received_.data(), Bundle::RowsAtCompileTime);
  add_bundle_product(others_, received_, product);
}

}  // namespace pliant
