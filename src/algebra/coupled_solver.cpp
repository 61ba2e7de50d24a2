#include "algebra/coupled_solver.hpp"

namespace pliant {
namespace {

constexpr double kRenewalCost = 30;  // in iterations
constexpr double kMostCoupledIterations = 2000;

}  // namespace

void CoupledSolver::multiply(Bridge& bridge, const Vector& v, Vector& product) const {
  product.setZero();
  bridge.add_rest_times(v, product);
  for (const Part& part : parts_) {
    part.block->complete(part.of(product));
    part.block->add_hessian_times(part.of(v), part.of(product));
  }
  product.array() *= is_free_.array();
}

void CoupledSolver::precondition(Bridge& bridge, Vector residual, Vector& result) const {
  bridge.before_blocks(residual);
  for (const Part& part : parts_) part.block->collect(part.of(residual));
  for (const Part& part : parts_) part.block->precondition(part.of(residual), part.of(result));
  for (const Part& part : parts_) part.block->spread(part.of(result));
  bridge.after_blocks(result);
  result.array() *= is_free_.array();
}

bool CoupledSolver::prepare(Block::Renewal renewal) {
  bool is_definite = true;
  for (const Part& part : parts_) is_definite &= part.block->prepare(renewal);
  return !comm().any(!is_definite);
}

// The residual is zero on ghosts, so a plain product with it counts each unknown once.
Solved CoupledSolver::iterate(Bridge& bridge, const Vector& load, double tolerance, double limit,
                              Vector& step) {
  Vector residual = load;
  Vector direction = Vector::Zero(load.size());
  Vector work(load.size());
  step.setZero();
  double first_size = 0;
  double gained = 0;  // the step's squared length in the energy norm
  double last_size = 1;
  for (int count = 0;; ++count, ++iterations_) {
    precondition(bridge, residual, work);
    const double size = comm().sum(residual.dot(work));
    if (!(size >= 0)) return Solved::indefinite;
    if (count == 0) first_size = size;
    // The first size overrates the step where the preconditioner is too soft.
    if (size <= tolerance * tolerance * std::min(first_size, gained)) return Solved::yes;
    if (count >= limit) return Solved::slowly;
    direction = work + size / std::exchange(last_size, size) * direction;
    multiply(bridge, direction, work);
    const double curvature = comm().sum(direction.dot(work));
    if (!(curvature > 0)) return Solved::indefinite;
    gained += size * size / curvature;
    step += size / curvature * direction;
    residual -= size / curvature * work;
  }
}

// With what the blocks keep of their preconditioners. Slowly, too, if that is not worth a try.
Solved CoupledSolver::iterate_as_before(Bridge& bridge, const Vector& load, double tolerance,
                                        Vector& step) {
  const bool has_lasting = std::ranges::any_of(parts_, &Block::keeps_preconditioner, &Part::block);
  if (!has_lasting || !wear_.is_bearable(kRenewalCost)) return Solved::slowly;
  if (!prepare(Block::Renewal::cheap)) return Solved::indefinite;
  const double digits = -std::log10(tolerance);
  const std::int64_t before = iterations_;
  const Solved solved =
      iterate(bridge, load, tolerance, wear_.most_iterations(digits, kRenewalCost), step);
  wear_.add_solve(static_cast<double>(iterations_ - before), digits);
  return solved;
}

Solved CoupledSolver::iterate_afresh(Bridge& bridge, const Vector& load, double tolerance,
                                     Vector& step) {
  wear_.wear_out();  // should they fail, the next Hessian gets new ones
  if (!prepare(Block::Renewal::all)) return Solved::indefinite;
  const std::int64_t before = iterations_;
  const Solved solved = iterate(bridge, load, tolerance, kMostCoupledIterations, step);
  if (solved == Solved::indefinite) return solved;
  wear_.set_fresh_rate(static_cast<double>(iterations_ - before) / -std::log10(tolerance));
  wear_.renew();
  return solved;
}

bool CoupledSolver::solve(Bridge& bridge, const Vector& gradient, double tolerance, Vector& d) {
  is_free_.resize(d.size());
  for (const auto& [block, offset] : parts_) {
    for (Index i = 0; i < block->size(); ++i) is_free_[offset + i] = block->held()[i] ? 0 : 1;
  }
  if (!bridge.prepare()) return false;
  Vector load = Vector::Zero(d.size());
  if (comm().any(!d.isZero(0))) multiply(bridge, d, load);
  load = -load - gradient.cwiseProduct(is_free_);

  Vector step(d.size());
  Solved solved = iterate_as_before(bridge, load, tolerance, step);
  if (solved == Solved::slowly) solved = iterate_afresh(bridge, load, tolerance, step);
  if (solved == Solved::indefinite) return false;
  if (solved == Solved::slowly) {  // an unfinished solve still points downhill
    for (const Part& part : parts_) part.block->fall_back();
  }
  d += step;
  return true;
}

}  // namespace pliant
