#include "algebra/sparse_block.hpp"

#include "algebra/fronts/front_preconditioner.hpp"
#include "algebra/multigrid/turns.hpp"
#include "algebra/preconditioner.hpp"
#include "algebra/shell.hpp"
#include "algebra/solver_choice.hpp"
#include "base/hash.hpp"

namespace pliant {
namespace {

constexpr int kStalledIterations = 400;

}  // namespace

SparseBlock::SparseBlock(Nodes nodes, int dimension, LinearMethod method)
    : Block(nodes.layout.comm(), dimension, nodes.layout.size()),
      nodes_(std::move(nodes)),
      method_(method),
      factors_(is_factored(method, dimension, std::int64_t{dimension} * nodes_.layout.total())),
      matrix_(nodes_.layout, dimension, nodes_.graph),
      positions_(nodes_.rest.begin(), nodes_.rest.end()),
      product_(shell_matrix(comm().raw(), owned_size(), [this](const double* x, double* product) {
        matrix_.times(x, product);
      })) {}

std::int64_t SparseBlock::total_size() const {
  return std::int64_t{dimension()} * nodes_.layout.total();
}

void SparseBlock::hold(std::vector<bool> held) {
  if (comm().any(held != this->held())) forget();
  Block::hold(std::move(held));
}

// Every cell that touches an owned node has been evaluated here, so nothing is sent.
void SparseBlock::complete(VectorView shares) const {
  shares.tail(size() - owned_size()).setZero();
}

void SparseBlock::clear_hessian(ConstVectorView x) {
  matrix_.set_zero();
  has_followed_ = false;
  const int d = dimension();
  for (Index node = 0; node < nodes_.layout.size(); ++node) {
    for (int i = 0; i < d; ++i) positions_[node][i] = nodes_.rest[node][i] + x[d * node + i];
  }
}

void SparseBlock::forget() {
  ksp_ = {};
  multigrid_.reset();
  small_factor_.reset();
}

bool SparseBlock::can_fall_back() const {
  return !factors_ && method_ == LinearMethod::automatic && factor_fits(dimension(), total_size());
}

bool SparseBlock::fall_back() {
  if (among_others_ == Shortcut::diagonal) return choose_shortcut(false), true;
  if (!can_fall_back()) return false;
  forget();
  return factors_ = true;
}

bool SparseBlock::uses_fronts() const {
  return fronts_win(comm(), nodes_.is_thin ? 2 : dimension(), total_size());
}

// In iterations.
double SparseBlock::set_up_cost() const { return !factors_ ? 30 : uses_fronts() ? 10 : 20; }

OwnedVec SparseBlock::owned_part(const double* numbers) const {
  return wrap(comm().raw(), numbers, owned_size(), dimension());
}

Vector SparseBlock::random_load() const {
  Vector load(size());
  for (Index i = 0; i < size(); ++i) {
    const auto key = std::int64_t{3} * nodes_.input_numbers[i / dimension()] + i % dimension();
    load[i] = held()[i] ? 0 : uniform_from(key) - 0.5;
  }
  return load;
}

// Since it was factored. For a small body that is not worth asking.
bool SparseBlock::has_hardly_turned() const {
  return total_size() >= 50'000 && !comm().any(has_turned(nodes_.graph, factored_at_, positions_));
}

OwnedKsp SparseBlock::conjugate_gradients() const {
  OwnedKsp ksp;
  check(KSPCreate(comm().raw(), ksp.put()));
  check(KSPSetOperators(ksp.get(), product_.get(), product_.get()));
  check(KSPSetType(ksp.get(), KSPCG));
  check(KSPSetNormType(ksp.get(), KSP_NORM_NATURAL));
  return ksp;
}

PC SparseBlock::preconditioner() const {
  PC pc = nullptr;
  check(KSPGetPC(ksp_.get(), &pc));
  return pc;
}

bool SparseBlock::build_preconditioner() {
  wear_.renew();
  if (renews_factor()) factored_at_ = positions_;
  const bool is_new = ksp_.get() == nullptr || !factors_;  // a factor keeps its symbolic part
  if (is_new) {
    forget();
    ksp_ = conjugate_gradients();
  }
  if (factors_ || is_chosen_by_user()) {
    check(KSPSetOperators(ksp_.get(), product_.get(), matrix_.assembled()));
    if (is_new && factors_)
      uses_fronts() ? use_front_factor(preconditioner(), dimension())
                    : use_cholesky(preconditioner());
  } else {
    multigrid_ = Multigrid::make(matrix_.upper(),
                                 {dimension(), nodes_.graph, positions_, held(), nodes_.parents});
    if (!multigrid_) return forget(), false;
    use_function(preconditioner(), "multigrid",
                 [this](const double* load, double* answer) { multigrid_->apply(load, answer); });
  }
  if (is_new) check(KSPSetFromOptions(ksp_.get()));
  check(KSPSetReusePreconditioner(ksp_.get(), PETSC_FALSE));
  if (!set_up_definite(preconditioner())) return forget(), false;
  check(KSPSetReusePreconditioner(ksp_.get(), PETSC_TRUE));
  return true;
}

// For the present Hessian. False if that proves not to be positive definite.
bool SparseBlock::keep_preconditioner() {
  if (!has_followed_) has_followed_ = !multigrid_ || multigrid_->follow(positions_);
  return has_followed_;
}

std::optional<PreparedMatrix> SparseBlock::prepared() {
  matrix_.isolate(held());
  if (!build_preconditioner()) return std::nullopt;
  return PreparedMatrix(matrix_, preconditioner(), !factors_);
}

void SparseBlock::apply_preconditioner(const double* load, double* answer) const {
  check(PCApply(preconditioner(), owned_part(load).get(), owned_part(answer).get()));
}

SparseBlock::Run SparseBlock::run(KSP ksp, const Vector& load, double tolerance,
                                  int most_iterations, double* answer) const {
  check(KSPSetTolerances(ksp, tolerance, 0, 1e30, most_iterations));
  check(KSPSolve(ksp, owned_part(load.data()).get(), owned_part(answer).get()));
  Run result;
  check(KSPGetConvergedReason(ksp, &result.reason));
  check(KSPGetIterationNumber(ksp, &result.iterations));
  return result;
}

bool SparseBlock::solves_random_load(KSP ksp, double tolerance, int most_iterations) const {
  Vector answer = Vector::Zero(size());
  return run(ksp, random_load(), tolerance, most_iterations, answer.data()).has_converged();
}

bool SparseBlock::converges_within(int iterations) {
  return solves_random_load(ksp_.get(), 1e-4, iterations);
}

Solved SparseBlock::iterate(const Vector& load, double tolerance, bool is_fresh, Vector& step) {
  is_fresh_ = is_fresh;
  const double digits = -std::log10(tolerance);
  const double fresh_limit =
      can_fall_back() || factors_ ? kStalledIterations : 10 * kStalledIterations;
  const double limit = is_fresh ? fresh_limit : wear_.most_iterations(digits, set_up_cost());
  const auto [reason, count] =
      run(ksp_.get(), load, tolerance, static_cast<int>(limit), step.data());
  iterations_ += count;
  // The first digit of a solve comes cheaper than the others.
  if (is_fresh) wear_.set_fresh_rate(count / std::max(digits - 1, 0.5));
  // A loose first solve tells that rate poorly, so coarse levels are renewed now and then anyway.
  wear_.add_solve(count, digits, factors_ ? 0 : 0.05 * count);

  if (reason > 0) return Solved::yes;
  if (reason == KSP_DIVERGED_ITS) return Solved::slowly;
  if (reason == KSP_DIVERGED_INDEFINITE_MAT) {
    if (is_fresh && !factors_) forget();  // its levels were made from this Hessian
    return Solved::indefinite;
  }
  forget();  // the preconditioner has broken down, which only a new one can blame on the Hessian
  return is_fresh ? Solved::indefinite : Solved::slowly;
}

bool SparseBlock::solve(ConstVectorView gradient, double tolerance, VectorView d) {
  Vector load = Vector::Zero(size());
  if (comm().any(!d.isZero(0))) matrix_.times(d.data(), load.data());
  for (Index i = 0; i < size(); ++i) load[i] = held()[i] ? 0 : -gradient[i] - load[i];
  matrix_.isolate(held());

  Vector step = Vector::Zero(size());
  Solved solved = Solved::slowly;
  if (ksp_.get() != nullptr && wear_.is_bearable(set_up_cost()) &&
      (!renews_factor() || has_hardly_turned())) {
    if (!keep_preconditioner()) return false;
    // What is left of its stretch must not hide its bending.
    solved = iterate(load, renews_factor() ? std::min(tolerance, 1e-3) : tolerance, false, step);
  }
  while (solved == Solved::slowly) {
    if (!build_preconditioner()) return false;
    solved = iterate(load, tolerance, true, step);
    if (solved == Solved::slowly && !fall_back())
      break;  // an unfinished solve still points downhill
  }
  if (solved == Solved::indefinite) return false;
  nodes_.layout.update_ghosts(step.data(), dimension());
  for (Index i = 0; i < size(); ++i) d[i] = held()[i] ? d[i] : step[i];
  return !comm().any(!d.allFinite());
}

bool SparseBlock::solve_again(ConstVectorView gradient, double tolerance, VectorView d) {
  if (!factors_ || !is_fresh_) return solve(gradient, tolerance, d);
  Vector load(size());
  for (Index i = 0; i < size(); ++i) load[i] = held()[i] ? 0 : -gradient[i];
  apply_preconditioner(load.data(), d.data());
  nodes_.layout.update_ghosts(d.data(), dimension());
  return true;
}

// From a random load, conjugate gradients cannot converge without meeting negative curvature, if
// there is any. With a huge trust region, Steihaug's variant then returns that direction.
bool SparseBlock::find_negative_curvature(VectorView d) {
  matrix_.isolate(held());
  if (ksp_.get() == nullptr) return false;
  keep_preconditioner();  // it serves even for a Hessian that is not definite
  OwnedKsp probe;
  check(KSPCreate(comm().raw(), probe.put()));
  check(KSPSetPC(probe.get(), preconditioner()));  // which brings the matrix along
  check(KSPSetType(probe.get(), KSPSTCG));
  check(KSPSetNormType(probe.get(), KSP_NORM_NATURAL));
  check(KSPCGSetRadius(probe.get(), 1e50));
  d.setZero();
  const Run probed = run(probe.get(), random_load(), 1e-3, kStalledIterations, d.data());
  iterations_ += probed.iterations;
  nodes_.layout.update_ghosts(d.data(), dimension());
  for (Index i = 0; i < size(); ++i) d[i] = held()[i] ? 0 : d[i];
  return probed.has_converged() && comm().max(d.lpNorm<Eigen::Infinity>()) > 1e25;
}

}  // namespace pliant
