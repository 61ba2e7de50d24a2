#include "algebra/prepared_matrix.hpp"

#include "algebra/preconditioner.hpp"
#include "base/hash.hpp"

namespace pliant {
namespace {

bool has_type(PC pc, PCType type) {
  PetscBool is_same = PETSC_FALSE;
  check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(pc), type, &is_same));
  return is_same == PETSC_TRUE;
}

template <class Map>
Matrix by_bundles(const Matrix& columns, Map&& map) {
  constexpr Eigen::Index kWidth = Bundle::RowsAtCompileTime;
  Matrix result(columns.rows(), columns.cols());
  Bundle from = Bundle::Zero(kWidth, columns.rows());
  Bundle to;
  for (Index first = 0; first < columns.cols(); first += kWidth) {
    const auto count = std::min(kWidth, columns.cols() - first);
    for (Index i = 0; i < columns.rows(); ++i) {
      for (Index k = 0; k < count; ++k) from(k, i) = columns(i, first + k);
    }
    map(from, to);
    for (Index i = 0; i < columns.rows(); ++i) {
      for (Index k = 0; k < count; ++k) result(i, first + k) = to(k, i);
    }
  }
  return result;
}

}  // namespace

PreparedMatrix::PreparedMatrix(const Comm& comm, Mat matrix, PC pc, Mat finest_prolongation)
    : comm_(comm), matrix_(matrix), bundled_(matrix), coarsest_(pc) {
  while (has_type(coarsest_, PCMG) || has_type(coarsest_, PCGAMG)) {
    add_levels(coarsest_, finest_prolongation);
    KSP ksp = nullptr;
    check(PCMGGetCoarseSolve(coarsest_, &ksp));
    check(KSPGetPC(ksp, &coarsest_));
  }
  check(PCSetUpOnBlocks(coarsest_));
}

void PreparedMatrix::add_levels(PC multigrid, Mat finest_prolongation) {
  PetscInt count = 0;
  check(PCMGGetLevels(multigrid, &count));
  for (PetscInt level = count - 1; level > 0; --level) {
    KSP smoother = nullptr;
    Mat matrix = nullptr;
    Mat prolongation = nullptr;
    check(PCMGGetSmoother(multigrid, level, &smoother));
    check(KSPGetOperators(smoother, &matrix, nullptr));
    check(PCMGGetInterpolation(multigrid, level, &prolongation));
    if (levels_.empty() && finest_prolongation != nullptr) prolongation = finest_prolongation;
    const Vector diagonal = diagonal_of(matrix);
    const Vector random = Vector::NullaryExpr(diagonal.size(), [&](auto i) {
      return std::sqrt(std::abs(diagonal[i])) *
             (uniform_from(i * comm_.size() + comm_.rank()) - 0.5);
    });
    constexpr double kSafeTop = 10;  // for a level that round-off has left indefinite
    const double top =
        top_eigenvalue(matrix, wrap(comm_.raw(), random.data(), random.size()).get(), PCJACOBI)
            .value_or(kSafeTop);
    levels_.push_back(
        {BundleMatrix(matrix), BundleMatrix(prolongation),
         diagonal.unaryExpr([&](double d) { return d > 0 ? 1 / (1.15 * top * d) : 0; })});
  }
}

bool PreparedMatrix::is_factored() const {
  return levels_.empty() && has_type(coarsest_, PCCHOLESKY);
}

Vector PreparedMatrix::diagonal_of(Mat matrix) const {
  PetscInt rows = 0;
  check(MatGetLocalSize(matrix, &rows, nullptr));
  Vector entries(rows);
  check(MatGetDiagonal(matrix, wrap(comm_.raw(), entries.data(), rows).get()));
  return entries;
}

Matrix PreparedMatrix::times(const Matrix& columns) const {
  return by_bundles(columns, [&](const Bundle& x, Bundle& product) { bundled_.times(x, product); });
}

// Chebyshev's iteration of the fourth kind (Lottes 2023), which needs no lower bound.
void PreparedMatrix::smooth(const Level& level, const Bundle& load, bool starts_at_zero,
                            Bundle& x) const {
  constexpr int kDegree = 2;
  level.step.setZero(Eigen::NoChange, load.cols());
  if (starts_at_zero) x = level.work = level.step;
  for (int k = 1; k <= kDegree; ++k) {
    if (k > 1 || !starts_at_zero) level.matrix.times(x, level.work);
    const double memory = (2.0 * k - 3) / (2 * k + 1);
    const double push = (8.0 * k - 4) / (2 * k + 1);
    for (Index i = 0; i < load.cols(); ++i) {
      level.step.col(i) = memory * level.step.col(i) +
                          push * level.inverse_diagonal[i] * (load.col(i) - level.work.col(i));
      x.col(i) += level.step.col(i);
    }
  }
}

void PreparedMatrix::cycle(size_t depth, const Bundle& load, Bundle& x) const {
  if (depth == levels_.size()) {
    x = solve_coarsest(load.transpose()).transpose();
    return;
  }
  const Level& level = levels_[depth];
  smooth(level, load, true, x);
  level.matrix.times(x, level.work);
  level.work = load - level.work;
  level.prolongation.transpose_times(level.work, level.load);
  cycle(depth + 1, level.load, level.low);
  level.prolongation.times(level.low, level.work);
  x += level.work;
  smooth(level, load, false, x);
}

Matrix PreparedMatrix::solve_coarsest(const Matrix& columns) const {
  Matrix result(columns.rows(), columns.cols());
  const auto dense = [&](const Matrix& entries) {
    OwnedMat view;
    check(MatCreateDense(comm_.raw(), entries.rows(), PETSC_DECIDE, PETSC_DECIDE, entries.cols(),
                         const_cast<double*>(entries.data()), view.put()));
    return view;
  };
  if (columns.cols() > 1 && has_type(coarsest_, PCCHOLESKY)) {
    check(PCMatApply(coarsest_, dense(columns).get(), dense(result).get()));
    return result;
  }
  for (Index k = 0; k < columns.cols(); ++k) {
    check(PCApply(coarsest_, wrap(comm_.raw(), columns.col(k).data(), columns.rows()).get(),
                  wrap(comm_.raw(), result.col(k).data(), result.rows()).get()));
  }
  return result;
}

Matrix PreparedMatrix::precondition(const Matrix& columns) const {
  if (levels_.empty()) return solve_coarsest(columns);
  return by_bundles(columns, [&](const Bundle& load, Bundle& x) { cycle(0, load, x); });
}

}  // namespace pliant
