#include "space/reduced/pieces.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace pliant {

Pieces::Pieces(const Shapes& shapes, const std::vector<bool>& held, const std::string& place)
    : shapes_(shapes), count_(shapes.piece_count()) {
  constexpr size_t kMostLoosePieces = 100;
  const Comm& comm = shapes.layout().comm();
  const auto piece_of = shapes.pieces();
  Matrix counts = Matrix::Zero(count_, 2);  // of functions, and of held ones
  for (Index f = 0; f < shapes.layout().owned(); ++f)
    counts.row(piece_of[f]) += Eigen::RowVector2d(1, held[f] ? 1 : 0);
  comm.sum_each(counts);
  std::vector<Index> loose;
  for (Index piece = 0; piece < count_; ++piece) {
    if (counts(piece, 1) == 0) loose.push_back(piece);
  }
  if (loose.size() > kMostLoosePieces) {
    throw InputError(
        place, fmt::format("the body falls into {} loose pieces", loose.size()),
        fmt::format("skinning modes serve at most {}; select fewer, or set skinning_modes = 0",
                    kMostLoosePieces));
  }
  loose_constants_ =
      Matrix::NullaryExpr(std::ssize(piece_of), std::ssize(loose),
                          [&](auto f, auto k) { return piece_of[f] == loose[k] ? 1.0 : 0.0; });
  // Eigenvalues grow as the volume to the power −2/3. A larger piece still gets more modes.
  favour_ = (counts.col(0).maxCoeff() / counts.col(0)(piece_of).array()).sqrt();
}

Matrix Pieces::separated(const Matrix& modes, int width) const {
  if (count_ == 1) return modes;
  const Comm& comm = shapes_.layout().comm();
  const Index owned = width * shapes_.layout().owned();
  Vector squares = modes.topRows(owned).colwise().squaredNorm();
  comm.sum_each(squares);
  const Matrix units = modes * squares.cwiseSqrt().cwiseInverse().asDiagonal();

  Matrix parts(modes.rows(), 0);
  for (const auto mode : units.colwise()) {
    // What earlier parts span is dropped: two like pieces share their eigenvalues.
    Vector overlaps = parts.topRows(owned).transpose().lazyProduct(mode.head(owned));
    comm.sum_each(overlaps);
    const Vector rest = mode - parts.lazyProduct(overlaps);
    Vector shares = Vector::Zero(count_);
    for (Index i = 0; i < owned; ++i) shares[shapes_.pieces()[i / width]] += rest[i] * rest[i];
    comm.sum_each(shares);
    for (Index piece = 0; piece < count_; ++piece) {
      if (shares[piece] < 1e-6) continue;
      parts.conservativeResize(Eigen::NoChange, parts.cols() + 1);
      for (Index i = 0; i < parts.rows(); ++i)
        parts(i, parts.cols() - 1) =
            shapes_.pieces()[i / width] == piece ? rest[i] / std::sqrt(shares[piece]) : 0;
    }
  }
  return parts;
}

}  // namespace pliant
