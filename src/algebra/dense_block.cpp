#include "algebra/dense_block.hpp"

#include "algebra/dense.hpp"

namespace pliant {

DenseBlock::DenseBlock(const Comm& comm, int dimension, Index functions)
    : Block(comm, dimension, functions) {
  for (int i = 0; i < dimension; ++i) {
    for (int j = i; j < dimension; ++j) axis_pairs_.push_back({i, j});
  }
  stacked_.setZero(std::ssize(axis_pairs_) * functions, functions);
}

void DenseBlock::complete(VectorView shares) const {
  comm().sum_onto_root(std::span(shares.data(), shares.size()));
  if (!comm().is_root()) shares.setZero();
}

void DenseBlock::spread(VectorView x) const {
  comm().broadcast_numbers({x.data(), x.data() + x.size()});
}

void DenseBlock::clear_hessian(ConstVectorView /*x*/) {
  stacked_.setZero();
  summed_.reset();
}

bool DenseBlock::recall_hessian(ConstVectorView x, Hessian kind, double reach) {
  const auto kept = kept_.find(kind);
  if (kept == kept_.end() || (x - kept->second.first).norm() > reach) return false;
  stacked_ = kept->second.second;
  summed_.reset();
  return true;
}

const Matrix& DenseBlock::summed_hessian() {
  if (summed_) return *summed_;
  comm().sum_onto_root(std::span(stacked_.data(), stacked_.size()));
  if (!comm().is_root()) return summed_.emplace();
  const Index n = static_cast<Index>(stacked_.cols());
  const int d = dimension();
  Matrix& hessian = summed_.emplace(size(), size());
  for (size_t pair = 0; pair < axis_pairs_.size(); ++pair) {
    const auto [i, j] = axis_pairs_[pair];
    for (Index b = 0; b < n; ++b) {
      for (Index a = 0; a < n; ++a) {
        hessian(a * d + i, b * d + j) = hessian(b * d + j, a * d + i) = stacked_(pair * n + a, b);
      }
    }
  }
  return hessian;
}

std::vector<Index> DenseBlock::free_unknowns() const {
  std::vector<Index> free;
  for (Index i = 0; i < size(); ++i) {
    if (!held()[i]) free.push_back(i);
  }
  return free;
}

bool DenseBlock::share(bool found, VectorView d) const {
  Vector copy = d;
  comm().broadcast_value(found);
  comm().broadcast(copy);
  d = copy;
  return found;
}

bool DenseBlock::factor() {
  const Matrix& hessian = summed_hessian();
  if (!comm().is_root()) return true;
  factored_ = free_unknowns();
  factor_ = hessian(factored_, factored_);
  if (factor_in_place(factor_)) return true;
  factor_ = {};
  return false;
}

bool DenseBlock::solve(ConstVectorView gradient, double tolerance, VectorView d) {
  factor();
  Vector load = gradient;
  add_hessian_times(d, load);
  return solve_again(load, tolerance, d);
}

void DenseBlock::add_hessian_times(ConstVectorView v, VectorView product) {
  const Matrix& hessian = summed_hessian();
  if (comm().is_root()) product.noalias() += hessian.selfadjointView<Eigen::Lower>() * v;
}

bool DenseBlock::prepare(Renewal /*renewal*/) { return factor(); }

void DenseBlock::precondition(ConstVectorView residual, VectorView result) {
  result.setZero();
  if (!comm().is_root()) return;
  Matrix step = residual(factored_);
  solve_factored(factor_, step);
  result(factored_) = step.col(0);
}

bool DenseBlock::solve_again(ConstVectorView gradient, double /*tolerance*/, VectorView d) {
  ++solves_;
  bool is_solved = false;
  const auto free = free_unknowns();
  if (comm().is_root() && factor_.rows() == std::ssize(free)) {
    Matrix step = -gradient(free);
    solve_factored(factor_, step);
    is_solved = step.allFinite();
    if (is_solved) d(free) = step.col(0);
  }
  return share(is_solved, d);
}

bool DenseBlock::find_negative_curvature(VectorView d) {
  const Matrix& hessian = summed_hessian();
  bool found = false;
  d.setZero();
  if (comm().is_root()) {
    const auto free = free_unknowns();
    const Matrix reduced = hessian(free, free);
    found = !solve_positive_definite(reduced, Vector::Zero(std::ssize(free)));
    if (found) d(free) = symmetric_eigenpairs(reduced).vectors.col(0);
  }
  return share(found, d);
}

}  // namespace pliant
