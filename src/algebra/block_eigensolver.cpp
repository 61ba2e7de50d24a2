#include "algebra/block_eigensolver.hpp"

namespace pliant {
namespace {

using Columns = Eigen::Ref<const Matrix>;

Matrix scaled_orthonormalizer(const Matrix& gram, double floor) {
  const Vector scales =
      gram.diagonal().unaryExpr([](double x) { return x > 0 ? 1 / std::sqrt(x) : 0; });
  return scales.asDiagonal() *
         orthonormalizer(scales.asDiagonal() * gram * scales.asDiagonal(), floor);
}

// Seeks the largest μ of M x = μ A x, for A = K − shift M, where round-off harms the low modes
// least. A basis V starts from some random vectors, and grows by the preconditioned residuals of as
// many Ritz vectors, so it sees that many copies of a repeated eigenvalue. With a factor this is
// shift-and-invert by blocks. A full basis restarts from the Ritz vectors and their last steps, as
// LOBPCG does at every step.
class Davidson {
 public:
  Davidson(const EigenProblem& problem, const PreparedMatrix& shifted, int count)
      : problem_(problem),
        shifted_(shifted),
        comm_(problem.layout.comm()),
        rows_(problem.width * problem.layout.owned()),
        count_(count),
        known_(problem.known.topRows(rows_)),
        known_forces_(mass_times_columns(problem, known_)),
        diagonal_(shifted.diagonal()) {
    for (Index i = 0; i < rows_; ++i) {
      if (problem.held[i]) held_.push_back(i);
    }
    room_ = comm_.count(rows_ - std::ssize(held_)) - known_.cols();
    block_ = std::min<std::int64_t>(count + std::max(4, count / 5), room_);
    const auto capacity = std::min<std::int64_t>(kBlocksInBasis * block_, room_);
    for (Matrix* tall : {&basis_, &stiff_, &heavy_}) tall->resize(rows_, capacity);
  }

  // With a factor, narrow blocks need the fewest solves.
  Eigenpairs lowest() {
    if (shifted_.is_factored() && basis_.cols() < room_) {
      width_ = std::min(block_, std::max(8, block_ / 3));
      if (converge() && largest_cluster() < width_ - 2) return finish();
    }
    width_ = block_;
    if (!converge()) give_up();
    return finish();
  }

 private:
  static constexpr int kBlocksInBasis = 4;
  static constexpr int kFreshIterations = 30;

  Index size() const { return static_cast<Index>(stiff_gram_.rows()); }

  [[noreturn]] void give_up() const { throw TooFewModes(std::min(found_, count_) + known_.cols()); }

  // False if the basis cannot grow any more.
  bool converge() {
    stiff_gram_ = heavy_gram_ = {};
    found_ = 0;
    Matrix start(rows_, basis_.cols() == room_ ? room_ : width_);
    for (Index k = 0; k < start.cols(); ++k) start.col(k) = seeded_vector(problem_, k);
    extend(std::move(start));
    Matrix previous;
    for (int iteration = 0;; ++iteration) {
      find_ritz_pairs();
      const bool is_ritz_first = make_room(previous, iteration);
      std::vector<Index> open;
      Matrix residuals = open_residuals(found_, width_ + width_ / 2, is_ritz_first, open);
      if (open.empty() || open[0] >= wanted())
        residuals = open_residuals(0, block_, is_ritz_first, open);
      found_ = open.empty() ? static_cast<Index>(values_.size()) : open[0];
      if (found_ >= wanted()) return true;
      if (open.empty() || size() == room_) return false;
      if (iteration == problem_.max_iterations) give_up();
      previous = ritz_(Eigen::all, open);
      extend(shifted_.precondition(residuals));
    }
  }

  Index largest_cluster() const {
    Index largest = 0;
    for (const double value : values_.head(count_))
      largest = std::max<Index>(
          largest, ((values_.array() - value).abs() < kNearEigenvalue * value).count());
    return largest;
  }

  Matrix products(const Columns& left, const Columns& right) const {
    Matrix sums = left.transpose() * right;
    comm_.sum_each(sums);
    return sums;
  }

  void extend(Matrix more) {
    const Index old = size();
    const auto clean = [&] {
      more(held_, Eigen::all).setZero();
      if (old > 0 && orthogonalizes_) {
        const Matrix shares = unit_.transpose() * products(stiff_.leftCols(old), more);
        more.noalias() -= basis_.leftCols(old) * Matrix(unit_ * shares);
      }
      if (known_.cols() > 0) more.noalias() -= known_ * products(known_forces_, more);
    };
    clean();
    // Before A and M are applied, or their round-off would grow by what cancels here.
    const Matrix mix = scaled_orthonormalizer(products(more, more), 1e-13);
    more = more * mix;
    if (mix.size() == 0) return;
    clean();

    const auto added = more.cols();
    basis_.middleCols(old, added) = more;
    const auto append = [&](Matrix& tall, Matrix& gram, const Matrix& forces) {
      tall.middleCols(old, added) = forces;
      gram.conservativeResize(old + added, old + added);
      gram.rightCols(added) = products(basis_.leftCols(old + added), forces);
      gram.triangularView<Eigen::StrictlyLower>() = gram.transpose();
    };
    append(stiff_, stiff_gram_, shifted_.times(more));
    Matrix unit = scaled_orthonormalizer(stiff_gram_, 1e-14);
    if (old > 0 && !orthogonalizes_ && is_nearly_dependent(unit)) {
      orthogonalizes_ = true;
      stiff_gram_.conservativeResize(old, old);
      return extend(std::move(more));
    }
    append(heavy_, heavy_gram_, mass_times_columns(problem_, more));
    unit_ = std::move(unit);
  }

  bool is_nearly_dependent(const Matrix& unit) const {
    const Vector lengths = stiff_gram_.diagonal().cwiseSqrt();
    return unit.cols() < size() || (lengths.asDiagonal() * unit).norm() > 1e3;
  }

  void find_ritz_pairs() {
    const Eigenpairs pairs = symmetric_eigenpairs(unit_.transpose() * Matrix(heavy_gram_ * unit_));
    const auto kept = std::min<Index>(block_, (pairs.values.array() > 0).count());
    values_ = pairs.values.tail(kept).reverse();
    ritz_ = unit_ * Matrix(pairs.vectors.rightCols(kept).rowwise().reverse());
  }

  // With those that may yet turn out to be copies of the last.
  Index wanted() const {
    Index end = count_;
    while (end < values_.size() && values_[end] > (1 - kNearEigenvalue) * values_[count_ - 1])
      ++end;
    return end;
  }

  // Lists the first unconverged ones among `count` Ritz pairs, as many as a step takes.
  Matrix open_residuals(Index first, Index count, bool is_ritz_first,
                        std::vector<Index>& open) const {
    constexpr double kRoundOff = 2e-14;
    constexpr double kRough = 1e-2;  // for those that only keep the wanted ones apart from the rest
    first = std::min<Index>(first, values_.size() - 1);
    count = std::min<Index>(count, values_.size() - first);
    const auto combined = [&](const Matrix& tall) -> Matrix {  // from V, or a product of it
      if (is_ritz_first) return tall.middleCols(first, count);
      return tall.leftCols(size()) * ritz_.middleCols(first, count);
    };
    const auto values = values_.segment(first, count).asDiagonal();
    Matrix squares(3, count);
    squares.row(0) = (diagonal_.asDiagonal() * combined(basis_) * values).colwise().squaredNorm();
    Matrix residuals = combined(heavy_);
    squares.row(1) = residuals.colwise().squaredNorm();
    residuals -= combined(stiff_) * values;
    if (known_.cols() > 0) residuals.noalias() -= known_forces_ * products(known_, residuals);
    squares.row(2) = residuals.colwise().squaredNorm();
    comm_.sum_each(squares);
    open.clear();
    for (Index k = 0; k < count && std::ssize(open) < width_; ++k) {
      const Vec3 norms = squares.col(k).cwiseSqrt();
      const double tolerance = std::max(problem_.tolerance, first + k < wanted() ? 0 : kRough);
      if (norms[2] <= std::max(tolerance * norms[1], kRoundOff * norms[0])) continue;
      residuals.col(std::ssize(open)) = residuals.col(k);
      open.push_back(first + k);
    }
    residuals.conservativeResize(Eigen::NoChange, std::ssize(open));
    return residuals;
  }

  // Restarts a basis that is full. True if its first columns then are the Ritz vectors.
  bool make_room(const Matrix& previous, int iteration) {
    if (size() >= room_ || size() + width_ <= basis_.cols()) return false;
    restart(previous);
    if (iteration < kFreshIterations) return true;
    renew_products();
    return false;
  }

  void restart(const Matrix& previous) {
    Matrix steps = Matrix::Zero(size(), previous.cols());
    steps.topRows(previous.rows()) = previous;
    for (int pass = 0; pass < 2; ++pass)  // they differ ever less from the Ritz vectors
      steps -= ritz_ * Matrix(ritz_.transpose() * Matrix(stiff_gram_ * steps));
    steps *= scaled_orthonormalizer(steps.transpose() * Matrix(stiff_gram_ * steps), 1e-8);
    Matrix kept(size(), ritz_.cols() + steps.cols());
    kept << ritz_, steps;

    constexpr Index kRun = 2048;  // of rows, so that no second basis is needed
    for (Matrix* tall : {&basis_, &stiff_, &heavy_}) {
      for (Index first = 0; first < rows_; first += kRun) {
        auto run = tall->middleRows(first, std::min(kRun, rows_ - first));
        run.leftCols(kept.cols()) = Matrix(run.leftCols(size()) * kept);
      }
    }
    for (Matrix* gram : {&stiff_gram_, &heavy_gram_})
      *gram = Matrix(kept.transpose() * Matrix(*gram * kept));
    unit_ = scaled_orthonormalizer(stiff_gram_, 1e-14);
    ritz_ = Matrix::Identity(size(), ritz_.cols());
  }

  // In a slender body, each restart magnifies the round-off of A V, until the residuals grow again.
  void renew_products() {
    const Matrix basis = basis_.leftCols(size());
    const auto renew = [&](Matrix& tall, Matrix& gram, const Matrix& forces) {
      tall.leftCols(basis.cols()) = forces;
      const Matrix sums = products(basis, forces);
      gram = (sums + sums.transpose()) / 2;
    };
    renew(stiff_, stiff_gram_, shifted_.times(basis));
    renew(heavy_, heavy_gram_, mass_times_columns(problem_, basis));
    unit_ = scaled_orthonormalizer(stiff_gram_, 1e-14);
    find_ritz_pairs();
  }

  Eigenpairs finish() {
    stiff_ = heavy_ = {};
    const Vector above_shift = values_.head(found_).cwiseInverse();
    const Matrix scaled = ritz_.leftCols(found_) * above_shift.cwiseSqrt().asDiagonal();
    return settled(
        problem_, {above_shift.array() + problem_.shift, basis_.leftCols(size()) * scaled}, count_);
  }

  const EigenProblem& problem_;
  const PreparedMatrix& shifted_;
  Comm comm_;
  Index rows_, count_;
  Index block_;        // the Ritz pairs that are kept
  Index width_ = 0;    // the vectors that a step adds, at most
  Index found_ = 0;    // the lowest pairs, which have converged
  std::int64_t room_;  // the unknowns that are free, less the known solutions
  // Residuals are orthogonal to V, so what multigrid makes of them mostly stays well apart from it.
  bool orthogonalizes_ = !shifted_.is_multigrid();
  std::vector<Index> held_;
  Matrix known_, known_forces_;
  Vector diagonal_;
  Matrix basis_, stiff_, heavy_;    // V, A V and M V, in their first size() columns
  Matrix stiff_gram_, heavy_gram_;  // Vᵀ A V and Vᵀ M V
  Matrix unit_;                     // combinations of V that are orthonormal in A
  Vector values_;                   // μ, descending
  Matrix ritz_;                     // their combinations of V
};

}  // namespace

Matrix mass_times_columns(const EigenProblem& problem, const Matrix& columns) {
  Matrix forces(columns.rows(), columns.cols());
  for (Index k = 0; k < columns.cols(); ++k) {
    Vector x = Vector::Zero(std::ssize(problem.held));
    x.head(columns.rows()) = columns.col(k);
    x = problem.mass(std::move(x));
    for (Index i = 0; i < columns.rows(); ++i) forces(i, k) = problem.held[i] ? 0 : x[i];
  }
  return forces;
}

Eigenpairs lowest_modes_in_blocks(const EigenProblem& problem, const PreparedMatrix& shifted,
                                  int count) {
  if (count <= 0) return {Vector(), Matrix(problem.held.size(), 0)};
  return Davidson(problem, shifted, count).lowest();
}

}  // namespace pliant
