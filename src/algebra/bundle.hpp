#pragma once

#include <optional>

#include "algebra/handles.hpp"
#include "parallel/layout.hpp"

namespace pliant {

// Some vectors whose entries lie side by side, so that a sparse matrix is read from memory once for
// all of them. A column holds one unknown of this rank.
using Bundle = Eigen::Matrix<double, 8, Eigen::Dynamic>;

// An AIJ matrix, which it does not own, as it acts on bundles. Calls are collective.
class BundleMatrix {
 public:
  BundleMatrix(const Comm& comm, Mat matrix);

  void times(const Bundle& x, Bundle& product) const;

 private:
  Mat own_ = nullptr, others_ = nullptr;  // the columns of this rank, and the rest if there are any
  std::optional<StarForest> ghosts_;
  mutable Bundle received_;
};

}  // namespace pliant
