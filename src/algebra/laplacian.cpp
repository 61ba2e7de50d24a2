#include "algebra/laplacian.hpp"

#include "algebra/preconditioner.hpp"

namespace pliant {

Laplacian::Laplacian(std::span<const std::array<Index, 3>> triangles, std::vector<bool> is_held)
    : triangles_(triangles),
      is_held_(std::move(is_held)),
      graph_(std::ssize(is_held_), std::ssize(is_held_), std::ssize(triangles),
             [&](Index t) { return std::span<const Index>(triangles[t]); }),
      starts_{0},
      entries_(graph_.entries()) {
  for (Index row = 0; row < graph_.rows(); ++row) {
    columns_.insert(columns_.end(), graph_.columns(row).begin(), graph_.columns(row).end());
    starts_.push_back(std::ssize(columns_));
  }
  check(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, graph_.rows(), graph_.rows(), starts_.data(),
                                  columns_.data(), entries_.data(), matrix_.put()));
  check(MatSetOption(matrix_.get(), MAT_SPD, PETSC_TRUE));
  check(MatSetOption(matrix_.get(), MAT_SPD_ETERNAL, PETSC_TRUE));
  check(PCCreate(PETSC_COMM_SELF, factor_.put()));
  check(PCSetOperators(factor_.get(), matrix_.get(), matrix_.get()));
  use_cholesky(factor_.get());
}

bool Laplacian::relax(std::span<const Vec3> weights, Matrix& positions) {
  const auto entry = [&](Index row, Index column) -> double& {
    return entries_[graph_.start(row) + graph_.place(row, column)];
  };
  std::ranges::fill(entries_, 0.0);
  Matrix pulls = Matrix::Zero(positions.rows(), positions.cols());
  const auto tie = [&](Index vertex, Index other, double weight) {
    entry(vertex, vertex) += weight;
    if (is_held_[vertex] || is_held_[other]) {
      pulls.row(vertex) += weight * positions.row(is_held_[vertex] ? vertex : other);
    } else {
      entry(vertex, other) -= weight;
    }
  };
  for (size_t t = 0; t < triangles_.size(); ++t) {
    for (int k = 0; k < 3; ++k) {
      const Index a = triangles_[t][(k + 1) % 3], b = triangles_[t][(k + 2) % 3];
      tie(a, b, weights[t][k]);
      tie(b, a, weights[t][k]);
    }
  }
  finish_assembly(matrix_.get());
  if (!set_up_definite(factor_.get())) return false;
  for (Index axis = 0; axis < positions.cols(); ++axis) {
    check(PCApply(factor_.get(), wrap(PETSC_COMM_SELF, pulls.col(axis).data(), pulls.rows()).get(),
                  wrap(PETSC_COMM_SELF, positions.col(axis).data(), pulls.rows()).get()));
  }
  return positions.allFinite();
}

}  // namespace pliant
