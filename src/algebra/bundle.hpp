#pragma once

#include "algebra/handles.hpp"
#include "base/types.hpp"

namespace pliant {

// Some vectors whose entries lie side by side, so that a sparse matrix is read from memory once for
// all of them. A column holds one unknown of this rank.
using Bundle = Eigen::Matrix<double, 8, Eigen::Dynamic>;

// A sparse matrix as it acts on bundles. Calls are collective.
class BundleMatrix {
 public:
  explicit BundleMatrix(Mat matrix) {
    check(MatCreateMAIJ(matrix, Bundle::RowsAtCompileTime, bundled_.put()));
    check(MatGetLocalSize(matrix, &rows_, &columns_));
  }

  void times(const Bundle& x, Bundle& product) const {
    product.resize(Eigen::NoChange, rows_);
    check(MatMult(bundled_.get(), flat(x).get(), flat(product).get()));
  }
  void transpose_times(const Bundle& x, Bundle& product) const {
    product.resize(Eigen::NoChange, columns_);
    check(MatMultTranspose(bundled_.get(), flat(x).get(), flat(product).get()));
  }

 private:
  OwnedVec flat(const Bundle& x) const {
    return wrap(PetscObjectComm(reinterpret_cast<PetscObject>(bundled_.get())), x.data(), x.size());
  }

  OwnedMat bundled_;
  PetscInt rows_ = 0, columns_ = 0;
};

}  // namespace pliant
