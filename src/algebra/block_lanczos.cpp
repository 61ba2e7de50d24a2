#include "algebra/block_lanczos.hpp"

namespace pliant {
namespace {

constexpr Index kLanczosBlock = 8;

// A basis V of the Krylov space of (K − shift M)⁻¹ M, orthonormal in M, after the known solutions.
class BlockLanczos {
 public:
  BlockLanczos(const EigenProblem& problem, const BlockOperators& operators, Index capacity)
      : problem_(problem),
        operators_(operators),
        known_(static_cast<Index>(problem.known.cols())),
        basis_(problem.held.size(), known_ + capacity + kLanczosBlock),
        heavy_(basis_.rows(), basis_.cols()),
        projected_(Matrix::Zero(capacity + kLanczosBlock, capacity)) {}

  // The vectors that the operator has been applied to.
  Index size() const { return columns_ - known_ - kLanczosBlock; }

  // This and `grow` are false if the new vectors depend on each other.
  bool start() {
    Matrix random(basis_.rows(), kLanczosBlock);
    for (Index k = 0; k < kLanczosBlock; ++k) random.col(k) = seeded_vector(problem_, k);
    return (known_ == 0 || append(problem_.known)) &&
           append(operators_.inverse(operators_.mass(cleared(std::move(random)))));
  }

  bool grow() {
    const Index first = size();
    const Matrix images = operators_.inverse(heavy_.middleCols(known_ + first, kLanczosBlock));
    if (!append(images)) return false;
    projected_.block(first, first, 2L * kLanczosBlock, kLanczosBlock) =
        heavy_.middleCols(known_ + first, 2L * kLanczosBlock).transpose() * images;
    return true;
  }

  // The lowest `count` and those that may be copies of the last, once all have converged.
  std::optional<Eigenpairs> converged(int count) const {
    const Eigenpairs ritz = symmetric_eigenpairs(projected_.topLeftCorner(size(), size()));
    const Vector values = ritz.values.reverse();
    const auto wanted = (values.array() > (1 - kNearEigenvalue) * values[count - 1]).count();
    const Matrix mixes = ritz.vectors.rightCols(wanted).rowwise().reverse();
    const Matrix residuals = projected_.block(size(), 0, kLanczosBlock, size()) * mixes;
    for (Index k = 0; k < wanted; ++k) {
      if (!(residuals.col(k).norm() <= problem_.tolerance * values[k])) return std::nullopt;
    }
    return Eigenpairs{values.head(wanted).cwiseInverse().array() + problem_.shift,
                      basis_.middleCols(known_, size()) * mixes};
  }

 private:
  Matrix cleared(Matrix more) const {
    if (columns_ > 0)
      more -= basis_.leftCols(columns_) * Matrix(heavy_.leftCols(columns_).transpose() * more);
    return more;
  }

  bool append(const Matrix& vectors) {
    Matrix more = cleared(cleared(vectors));
    Matrix forces = operators_.mass(more);
    for (int pass = 0; pass < 2; ++pass) {  // the second mends the round-off of the first
      const Matrix gram = more.transpose() * forces;
      Matrix factor = gram;
      if (!factor_in_place(factor) ||
          !(factor.diagonal().array().square() > 1e-11 * gram.diagonal().array()).all())
        return false;
      const Matrix mix = gram_schmidt(gram, 0).transpose();
      more = more * mix;
      forces = forces * mix;
    }
    basis_.middleCols(columns_, more.cols()) = more;
    heavy_.middleCols(columns_, more.cols()) = forces;
    columns_ += static_cast<Index>(more.cols());
    return true;
  }

  const EigenProblem& problem_;
  const BlockOperators& operators_;
  Index known_;
  Index columns_ = 0;
  Matrix basis_, heavy_;  // V and M V, in their first columns
  Matrix projected_;      // the lower blocks of Vᵀ M times the operator times V
};

bool may_have_missed_copies(const EigenProblem& problem, const Vector& values) {
  return std::ranges::any_of(values, [&](double value) {
    const double near = kNearEigenvalue * (value - problem.shift);
    return ((values.array() - value).abs() < near).count() >= kLanczosBlock - 1;
  });
}

}  // namespace

std::optional<Eigenpairs> lowest_modes_by_block_lanczos(const EigenProblem& problem,
                                                        const BlockOperators& operators,
                                                        int count) {
  const Index usual = 4 * count + 3 * kLanczosBlock;  // vectors
  const Index capacity = std::min(2 * usual + 8 * kLanczosBlock, room_for_modes(problem) / 2);
  if (count <= 0 || capacity < usual) return std::nullopt;
  BlockLanczos lanczos(problem, operators, capacity);
  if (!lanczos.start()) return std::nullopt;
  for (Index next_look = usual; lanczos.size() + kLanczosBlock <= capacity && lanczos.grow();) {
    if (lanczos.size() < next_look) continue;
    if (auto pairs = lanczos.converged(count)) {
      if (may_have_missed_copies(problem, pairs->values)) break;
      return settled(problem, std::move(*pairs), count);
    }
    next_look = lanczos.size() * 9 / 8;
  }
  return std::nullopt;
}

}  // namespace pliant
