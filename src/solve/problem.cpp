#include "solve/problem.hpp"

#include "algebra/skew_part.hpp"

namespace pliant {

namespace {

void mind_skew(Block& block, std::span<Term* const> terms, ConstVectorView x, VectorView d) {
  std::vector<const SkewPart*> parts;
  for (const Term* term : terms) {
    if (const auto* part = dynamic_cast<const SkewPart*>(term)) parts.push_back(part);
  }
  if (!parts.empty()) correct_for_skew(block, parts, x, d);
}

}  // namespace

void Problem::add(Block& block, double length) {
  parts_.push_back({&block, size(), length});
  coupled_.add(block, size());
  targets_ = Vector::Zero(size() + block.size());
  length_ = std::min(length_, length);
}

void Problem::add(Term& term) { parts_.back().terms.push_back(&term); }

Vector Problem::remaining_motion(const Vector& x) const {
  Vector motion = targets_ - x;
  for (const auto& [block, offset, length, terms] : parts_) {
    for (Index i = 0; i < block->size(); ++i) {
      if (!block->held()[i]) motion[offset + i] = 0;
    }
  }
  return motion;
}

Vector Problem::advanced(const Vector& x, double step, const Vector& d) const {
  Vector next = x + step * d;
  // A whole step lands on the targets to the last bit.
  for (Index i = 0; i < size() && step == 1; ++i) {
    if (d[i] == targets_[i] - x[i]) next[i] = targets_[i];
  }
  return next;
}

Evaluation Problem::evaluate(const Vector& x) const {
  Evaluation at{.gradient = Vector::Zero(size())};
  // For each block a column: the squared residual, the bridge's squared forces, and then each
  // term's squared forces and value. The last column holds the bridge's value.
  size_t most_terms = 0;
  for (const Part& part : parts_) most_terms = std::max(most_terms, part.terms.size());
  Matrix sums = Matrix::Zero(2 + 2 * most_terms, std::ssize(parts_) + 1);
  auto values = sums.bottomRows(most_terms);
  if (bridge_ != nullptr) {
    const Timed timed(timings_.contact);
    values(0, std::ssize(parts_)) = bridge_->evaluate(x, at.gradient);
  }
  const Timed timed(timings_.assemble);
  for (Index b = 0; b < std::ssize(parts_); ++b) {
    const auto& [block, offset, length, terms] = parts_[b];
    auto gradient = of_block(at.gradient, b);
    if (bridge_ != nullptr) block->complete(gradient);
    sums(1, b) = gradient.squaredNorm();
    Vector forces(block->size());
    for (Index t = 0; const Term* term : terms) {
      values(t, b) = term->evaluate(of_block(x, b), forces.setZero());
      block->complete(forces);
      sums(2 + t++, b) = forces.squaredNorm();
      gradient += forces;
    }
    for (Index i = 0; i < block->size(); ++i)
      sums(0, b) += block->held()[i] ? 0 : gradient[i] * gradient[i];
  }
  comm_.sum_each(sums);
  at.value = sums.allFinite() ? values.sum() : std::numeric_limits<double>::infinity();
  if (most_terms > 0) at.first_terms = values.row(0).head(parts_.size()).sum();
  at.magnitude = values.cwiseAbs().sum();
  const Vector at_work = sums.middleRows(1, 1 + most_terms).colwise().maxCoeff();
  // A body that coasts among others has no force at work but round-off.
  const double least = bridge_ != nullptr ? 1e-6 * at_work.maxCoeff() : 0;
  for (Index b = 0; b < std::ssize(parts_); ++b) {
    if (sums(0, b) > 0)
      at.imbalance = std::max(at.imbalance, std::sqrt(sums(0, b) / std::max(at_work[b], least)));
  }
  return at;
}

double Problem::safe_step(const Vector& x, const Vector& d) {
  double step = 1;
  for (size_t b = 0; b < parts_.size(); ++b) {
    const Timed timed(timings_.assemble);
    for (Term* term : parts_[b].terms)
      step = std::min(step, term->safe_step(of_block(x, b), of_block(d, b)));
  }
  step = comm_.min(step);
  if (bridge_ == nullptr) return step;
  const Timed timed(timings_.contact);
  return comm_.min(bridge_->safe_step(x, d, step));
}

bool Problem::refresh(const Vector& x) {
  bool changed = false;
  for (size_t b = 0; b < parts_.size(); ++b) {
    for (Term* term : parts_[b].terms) changed |= term->refresh(of_block(x, b));
  }
  const Timed timed(timings_.contact);
  return (bridge_ != nullptr && bridge_->refresh(x, changed)) || changed;
}

void Problem::begin_solve() {
  for (const Part& part : parts_) part.block->drop_kept_hessians();
}

void Problem::assemble(const Vector& x, Hessian kind) {
  for (size_t b = 0; b < parts_.size(); ++b) {
    const Timed timed(timings_.assemble);
    const auto& [block, offset, length, terms] = parts_[b];
    // In a crowd most bodies have settled while Newton still works on a few contacts.
    if (solves_together_ &&
        block->recall_hessian(of_block(x, b), kind, std::min(5e-4 * length, 10 * last_stride_)))
      continue;
    block->clear_hessian(of_block(x, b));
    for (const Term* term : terms) term->add_hessian(of_block(x, b), kind);
    if (solves_together_) block->keep_hessian(of_block(x, b), kind);
  }
  const Timed timed(timings_.contact);
  if (bridge_ != nullptr) bridge_->add_hessian(x, kind);
}

bool Problem::solve_apart(const Vector& gradient, double tolerance, Vector& d) {
  Vector dragged = Vector::Zero(size());  // by obstacles that move
  const bool drags = bridge_ != nullptr && largest(d) > 0;
  if (drags) bridge_->add_rest_times(d, dragged);
  for (size_t b = 0; b < parts_.size(); ++b) {
    Block& block = *parts_[b].block;
    if (drags) block.complete(of_block(dragged, b));
    if (!block.solve(of_block(gradient, b) + of_block(dragged, b), tolerance, of_block(d, b)))
      return false;
  }
  return true;
}

// True if any block has a sturdier method to try.
bool Problem::fall_back() {
  bool has_changed = false;
  for (const Part& part : parts_) has_changed |= part.block->fall_back();
  return has_changed;
}

std::optional<Vector> Problem::direction(const Vector& x, const Vector& gradient, Hessian kind,
                                         double tolerance) {
  for (;;) {
    assemble(x, kind);
    const Timed timed(timings_.solve);
    Vector d = remaining_motion(x);
    if (is_coupled() ? coupled_.solve(*bridge_, gradient, tolerance, d)
                     : solve_apart(gradient, tolerance, d)) {
      if (kind == Hessian::exact && !is_coupled()) {
        for (size_t b = 0; b < parts_.size(); ++b)
          mind_skew(*parts_[b].block, parts_[b].terms, of_block(x, b), of_block(d, b));
      }
      if (solves_together_) last_stride_ = largest(d);
      return d;
    }
    // A projected Hessian should be definite, so its failure is the method's.
    if (kind == Hessian::exact || !fall_back()) return std::nullopt;
  }
}

std::optional<Vector> Problem::direction_again(const Vector& gradient, double tolerance) {
  if (is_coupled()) return std::nullopt;
  const Timed timed(timings_.solve);
  Vector d = Vector::Zero(size());
  for (size_t b = 0; b < parts_.size(); ++b) {
    if (!parts_[b].block->solve_again(of_block(gradient, b), tolerance, of_block(d, b)))
      return std::nullopt;
  }
  return d;
}

bool Problem::solves_again_cheaply() const {
  return std::ranges::all_of(parts_, &Block::solves_again_cheaply, &Part::block);
}

std::optional<Vector> Problem::negative_curvature(const Vector& x) {
  assemble(x, Hessian::exact);
  const Timed timed(timings_.solve);
  for (size_t b = 0; b < parts_.size(); ++b) {
    Vector d = Vector::Zero(size());
    if (parts_[b].block->find_negative_curvature(of_block(d, b))) return d;
  }
  return std::nullopt;
}

std::int64_t Problem::linear_iterations() const {
  std::int64_t sum = coupled_.iterations();
  for (const Part& part : parts_) sum += part.block->linear_iterations();
  return sum;
}

}  // namespace pliant
