#include "algebra/dense_block.hpp"

#include "algebra/dense.hpp"

namespace pliant {

DenseBlock::DenseBlock(const Comm& comm, int dimension, Index functions, DeferredHessian& deferred)
    : Block(comm, dimension, functions), deferred_(deferred) {
  for (int i = 0; i < dimension; ++i) {
    for (int j = i; j < dimension; ++j) axis_pairs_.push_back({i, j});
  }
  stacked_.setZero(std::ssize(axis_pairs_) * functions, functions);
}

void DenseBlock::add_mass(const Matrix& mass, double factor) {
  inertia_ += factor;
  if (!comm().is_root()) return;
  for (Index pair = 0; const auto& [i, j] : axis_pairs_) {
    if (i == j) stacked_.middleRows(pair * mass.rows(), mass.rows()) += factor * mass;
    ++pair;
  }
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
  deferred_.clear();
  inertia_ = 0;
  summed_.reset();
}

void DenseBlock::keep_hessian(ConstVectorView x, Hessian kind) {
  deferred_.write_out(stacked_);
  kept_[kind] = {x, stacked_};
}

bool DenseBlock::recall_hessian(ConstVectorView x, Hessian kind, double reach) {
  const auto kept = kept_.find(kind);
  if (kept == kept_.end() || (x - kept->second.first).norm() > reach) return false;
  stacked_ = kept->second.second;
  deferred_.clear();
  summed_.reset();
  return true;
}

const Matrix& DenseBlock::summed_hessian() {
  if (summed_) return *summed_;
  deferred_.write_out(stacked_);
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
  comm().broadcast_value(found);
  spread(d);
  return found;
}

bool DenseBlock::factor() {
  const Matrix& hessian = summed_hessian();
  ++factorizations_;
  service_.reset();
  is_fresh_ = true;
  factored_ = free_unknowns();
  if (!comm().is_root()) return true;
  factor_ = hessian(factored_, factored_);
  if (factor_in_place(factor_)) return true;
  factor_ = {};
  return false;
}

// In iterations. Writing out takes as much arithmetic as a product for each function, done faster.
double DenseBlock::factor_cost() const { return 0.5 * static_cast<double>(stacked_.cols()); }

bool DenseBlock::keeps_factor() const {
  return service_ && !summed_ && std::abs(inertia_ - service_->inertia) < 1e-9 * inertia_ &&
         factored_ == free_unknowns();
}

// Zero where held, and on ghosts.
Vector DenseBlock::unwritten_times(const Vector& v) {
  const auto n = stacked_.cols();
  const Matrix by_axis = v.reshaped(dimension(), n).transpose();
  Matrix sums = Matrix::Zero(n, dimension());
  for (Index pair = 0; const auto& [i, j] : axis_pairs_) {
    const auto part = stacked_.middleRows(n * pair++, n);
    sums.col(i).noalias() += part * by_axis.col(j);
    if (i != j) sums.col(j).noalias() += part.transpose() * by_axis.col(i);
  }
  Vector product = sums.transpose().reshaped();
  deferred_.add_times(v, product);
  complete(product);
  for (Index i = 0; i < size(); ++i) product[i] = held()[i] ? 0 : product[i];
  return product;
}

// False if it takes too long, or the Hessian is not positive definite.
bool DenseBlock::solve_by_old_factor(ConstVectorView gradient, double tolerance, VectorView d) {
  Vector residual = Vector::Zero(size());
  residual(factored_) = -gradient(factored_);
  if (comm().any(!d.isZero(0))) residual -= unwritten_times(d);
  Vector step = Vector::Zero(size());
  Vector direction = step;
  Vector rest = step;
  double energy = 0;  // of the step
  double last_size = 1;
  int count = 0;
  for (;; ++count, ++iterations_) {
    precondition(residual, rest);
    spread(rest);
    const double size = comm().sum(residual.dot(rest));
    if (size <= tolerance * tolerance * energy) break;
    if (count > factor_cost() / 2) return false;
    direction = rest + size / std::exchange(last_size, size) * direction;
    const Vector product = unwritten_times(direction);
    const double length = size / comm().sum(direction.dot(product));
    if (!std::isfinite(length) || length <= 0) return false;
    step += length * direction;
    residual -= length * product;
    energy += length * size;
  }
  // Both Hessians treat a translation alike, so the rest leaves no net force to change momentum.
  d += step + rest;
  is_fresh_ = false;

  // Once a digit costs more than it has on average, a new factor lowers that average.
  const double digits = -std::log10(std::clamp(tolerance, 1e-16, 0.1));
  service_->cost += count;
  service_->digits += digits;
  if (count / digits > service_->cost / service_->digits) service_.reset();
  return true;
}

bool DenseBlock::solve(ConstVectorView gradient, double tolerance, VectorView d) {
  if (keeps_factor() && solve_by_old_factor(gradient, tolerance, d)) return true;
  factor();
  Vector load = gradient;
  add_hessian_times(d, load);
  if (!solve_again(load, tolerance, d)) return false;
  if (expects_inertia_) service_ = {inertia_, factor_cost(), 0};
  return true;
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

bool DenseBlock::solve_again(ConstVectorView gradient, double tolerance, VectorView d) {
  if (!is_fresh_) return solve(gradient, tolerance, d);
  ++iterations_;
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
