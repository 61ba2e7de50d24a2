#include "algebra/eigensolver.hpp"

#include <fmt/format.h>
#include <slepceps.h>

#include "algebra/shell.hpp"
#include "base/hash.hpp"

namespace pliant {
namespace {

constexpr double kSameEigenvalue = 1e-7;

std::vector<Index> free_entries(const EigenProblem& problem) {
  std::vector<Index> free;
  for (Index i = 0; i < problem.width * problem.layout.owned(); ++i) {
    if (!problem.held[i]) free.push_back(i);
  }
  return free;
}

// Krylov-Schur with shift and invert, on the free unknowns. SLEPc sees (K − shift M) / −shift, and
// only through its inverse.
class Eigensolver {
 public:
  explicit Eigensolver(const EigenProblem& problem)
      : problem_(problem), comm_(problem.layout.comm()), free_(free_entries(problem)) {
    const Vector probe = random(0);
    mass_unit_ = comm_.sum(probe.dot(mass_times(probe))) / comm_.sum(probe.squaredNorm());
    for (const auto column : problem.known.colwise()) found_.push_back({0, column(free_)});

    const auto size = static_cast<PetscInt>(free_.size());
    mass_ = shell_matrix(comm_.raw(), size, as_map(&Eigensolver::mass_times));
    // SLEPc only multiplies by it to look for null vectors, of which it has none.
    check(MatCreateConstantDiagonal(comm_.raw(), size, size, PETSC_DETERMINE, PETSC_DETERMINE, 1,
                                    stand_in_.put()));
    check(EPSCreate(comm_.raw(), eps_.put()));
    check(EPSSetOperators(eps_.get(), stand_in_.get(), mass_.get()));
    check(EPSSetProblemType(eps_.get(), EPS_GHEP));
    check(EPSSetTarget(eps_.get(), 0));
    check(EPSSetWhichEigenpairs(eps_.get(), EPS_TARGET_MAGNITUDE));
    check(EPSSetPurify(eps_.get(), PETSC_FALSE));
    ST transform = nullptr;
    check(EPSGetST(eps_.get(), &transform));
    KSP ksp = nullptr;
    PC pc = nullptr;
    check(STSetType(transform, STSINVERT));
    check(STGetKSP(transform, &ksp));
    check(KSPSetOptionsPrefix(ksp, "st_"));
    check(KSPSetType(ksp, KSPPREONLY));
    check(KSPGetPC(ksp, &pc));
    use_function(pc, "shifted inverse", as_map(&Eigensolver::inverse_times));
    check(EPSSetFromOptions(eps_.get()));
  }

  Eigenpairs lowest(int count) {
    const size_t first = found_.size();
    const auto sort = [&] {
      std::ranges::stable_sort(std::span(found_).subspan(first), {}, &Mode::value);
    };
    const auto is_as_low = [&](const Mode& mode, const Mode& other, double margin) {
      return mode.value <= other.value + margin * (other.value - problem_.shift);
    };
    std::ranges::move(search(count, problem_.tolerance, random(0)), std::back_inserter(found_));
    // One Krylov space holds only one copy of a repeated eigenvalue. Look again from a new start.
    for (sort(); std::ssize(found_) + 2 <= comm_.count(std::ssize(free_)); sort()) {
      const Mode rough = search(1, 3e-3, random(found_.size()))[0];
      if (!is_as_low(rough, found_[first + count - 1], 3e-3)) break;
      found_.push_back(search(1, problem_.tolerance, rough.vector)[0]);
      if (!is_as_low(found_.back(), found_[first + count - 1], kSameEigenvalue)) break;
    }
    sort();

    const size_t size = found_.size() - first;
    Eigenpairs pairs{Vector(size), Matrix(problem_.held.size(), size)};
    for (Index k = 0; k < pairs.values.size(); ++k) {
      pairs.values[k] = found_[first + k].value;
      pairs.vectors.col(k) = expanded(found_[first + k].vector) / std::sqrt(mass_unit_);
    }
    return settled(problem_, std::move(pairs), count);
  }

 private:
  struct Mode {
    double value;
    Vector vector;  // its owned, free entries
  };

  Vector expanded(ConstVectorView free) const {
    Vector all = Vector::Zero(std::ssize(problem_.held));
    all(free_) = free;
    return all;
  }
  Vector mass_times(ConstVectorView x) const {
    return problem_.mass(expanded(x))(free_) / mass_unit_;
  }
  Vector inverse_times(ConstVectorView x) const {
    return -problem_.shift * mass_unit_ * problem_.inverse(expanded(x))(free_);
  }
  LinearMap as_map(Vector (Eigensolver::*times)(ConstVectorView) const) const {
    return [this, times](const double* from, double* to) {
      Vector::Map(to, std::ssize(free_)) = (this->*times)(Vector::Map(from, std::ssize(free_)));
    };
  }

  Vector random(std::uint64_t draw) const { return seeded_vector(problem_, draw)(free_); }

  // The next `count` modes after those found.
  std::vector<Mode> search(int count, double tolerance, const Vector& start) {
    EPS eps = eps_.get();
    std::vector<OwnedVec> owners;
    std::vector<Vec> deflated;
    deflated.reserve(found_.size());
    for (const Mode& mode : found_)
      deflated.push_back(
          owners.emplace_back(wrap(comm_.raw(), mode.vector.data(), start.size())).get());
    const OwnedVec start_vec = wrap(comm_.raw(), start.data(), start.size());
    Vec first = start_vec.get();
    const PetscInt room = comm_.count(start.size()) - std::ssize(found_);
    check(EPSSetTolerances(eps, tolerance, problem_.max_iterations));
    check(EPSSetDimensions(eps, count, std::min<PetscInt>(2 * count + 8, room), PETSC_DEFAULT));
    check(EPSSetInitialSpace(eps, 1, &first));
    if (!found_.empty()) check(EPSSetDeflationSpace(eps, std::ssize(deflated), deflated.data()));
    check(EPSSolve(eps));
    PetscInt converged = 0;
    check(EPSGetConverged(eps, &converged));
    if (converged < count) throw TooFewModes(converged + std::ssize(found_));
    std::vector<Mode> modes(count, Mode{0, Vector(start.size())});
    for (int k = 0; k < count; ++k) {
      double above_shift = 0;
      check(EPSGetEigenpair(eps, k, &above_shift, nullptr,
                            wrap(comm_.raw(), modes[k].vector.data(), start.size()).get(),
                            nullptr));
      modes[k].value = problem_.shift * (1 - above_shift);
    }
    return modes;
  }

  const EigenProblem& problem_;
  Comm comm_;
  std::vector<Index> free_;
  double mass_unit_ = 1;  // keeps SLEPc's numbers near 1 in any units
  std::vector<Mode> found_;
  OwnedMat mass_, stand_in_;
  Owned<EPS, EPSDestroy> eps_;
};

}  // namespace

TooFewModes::TooFewModes(Index count)
    : ConvergenceError(fmt::format("the eigensolver found only {} modes", count),
                       "ask for fewer modes"),
      found(count) {}

Vector seeded_vector(const EigenProblem& problem, std::uint64_t draw) {
  const int width = problem.width;
  return Vector::NullaryExpr(width * problem.layout.owned(), [&](auto i) {
    const std::uint64_t key = std::uint64_t{3} * problem.keys[i / width] + i % width;
    return problem.held[i] ? 0 : uniform_from(draw << 40 | key) - 0.5;
  });
}

Eigenpairs settled(const EigenProblem& problem, Eigenpairs pairs, int count) {
  const Vector& values = pairs.values;
  const Index owned = problem.width * problem.layout.owned();
  Index end = 0;
  while (end < count) {
    const Index start = end++;
    const double same = values[start] + kSameEigenvalue * (values[start] - problem.shift);
    while (end < values.size() && values[end] <= same) ++end;
    const Matrix vectors = pairs.vectors.block(0, start, owned, end - start);
    Matrix seeded(owned, end - start);
    for (Index k = 0; k < seeded.cols(); ++k) seeded.col(k) = seeded_vector(problem, k);
    Matrix overlaps = vectors.transpose().lazyProduct(seeded);
    problem.layout.comm().sum_each(overlaps);
    const Matrix turn = overlaps * gram_schmidt(overlaps.transpose() * overlaps, 0).transpose();
    pairs.vectors.block(0, start, owned, end - start) = vectors.lazyProduct(turn);
  }
  pairs.values.conservativeResize(end);
  pairs.vectors.conservativeResize(std::ssize(problem.held), end);
  for (auto column : pairs.vectors.colwise())
    problem.layout.update_ghosts(column.data(), problem.width);
  return pairs;
}

Eigenpairs lowest_modes(const EigenProblem& problem, int count) {
  if (count <= 0) return {Vector(), Matrix(problem.held.size(), 0)};
  return Eigensolver(problem).lowest(count);
}

Index room_for_modes(const EigenProblem& problem) {
  const auto free = problem.layout.comm().count(std::ssize(free_entries(problem)));
  return static_cast<Index>(std::max<std::int64_t>(free - problem.known.cols() - 2, 0));
}

}  // namespace pliant
