#include "energy/linear_modes.hpp"

#include "algebra/block_eigensolver.hpp"
#include "algebra/sparse_block.hpp"
#include "energy/vibration.hpp"

namespace pliant {
namespace {

// Beyond, a solve for one vector waits for memory, and blocks of vectors win.
constexpr std::int64_t kMostUnknownsForLanczos = 20'000;

// The rigid motions of a piece that its held unknowns allow, in no orthogonal form.
Matrix allowed_motions(const Block& block, const NodeSet& shapes, Index piece) {
  const Comm& comm = block.comm();
  Matrix constant(shapes.layout().size(), 1);
  Bounds bounds;
  for (Index f = 0; f < constant.rows(); ++f) {
    constant(f, 0) = shapes.pieces()[f] == piece ? 1 : 0;
    if (shapes.pieces()[f] == piece) bounds.extend(shapes.nodes()[f]);
  }
  Matrix motions = rigid_motions(shapes, constant, block.dimension(), comm.merge(bounds));
  Matrix gram = Matrix::Zero(motions.cols(), motions.cols());
  for (Index i = 0; i < motions.rows(); ++i) {
    if (!block.held()[i]) continue;
    if (i < block.dimension() * shapes.layout().owned())
      gram += motions.row(i).transpose().lazyProduct(motions.row(i));
    motions.row(i).setZero();
  }
  comm.sum_each(gram);
  const Eigenpairs pairs = symmetric_eigenpairs(gram);
  const Matrix barred =
      pairs.vectors.rightCols((pairs.values.array() > 1e-13 * pairs.values.maxCoeff()).count());

  // Translations come before turns, however round-off has mixed the eigenvectors.
  Matrix left = Matrix::Identity(gram.rows(), gram.cols()) - barred.lazyProduct(barred.transpose());
  std::vector<Index> kept;
  for (Index k = 0; k < left.cols(); ++k) {
    for (const Index earlier : kept)
      left.col(k) -= left.col(earlier).dot(left.col(k)) * left.col(earlier);
    if (left.col(k).norm() < 1e-3) continue;
    left.col(k).normalize();
    kept.push_back(k);
  }
  return motions * Matrix(left(Eigen::all, kept));
}

// Orthonormal in the mass, piece after piece until there are `enough`.
Matrix rigid_modes(Space& space, const NodeSet& shapes, int enough) {
  const Block& block = space.block();
  const Index pieces = shapes.piece_count();
  Matrix modes(block.size(), 0);
  for (Index piece = 0; piece < pieces && modes.cols() < enough; ++piece) {
    const Matrix motions = allowed_motions(block, shapes, piece);
    if (motions.cols() == 0) continue;
    Matrix gram(motions.cols(), motions.cols());
    for (Index k = 0; k < motions.cols(); ++k)
      gram.col(k) = motions.transpose() * space.mass_times(motions.col(k));
    block.comm().sum_each(gram);
    modes.conservativeResize(Eigen::NoChange, modes.cols() + motions.cols());
    modes.rightCols(motions.cols()) = motions * Matrix(gram_schmidt(gram, 0).transpose());
  }
  return modes;
}

class ModeFinder {
 public:
  ModeFinder(Space& space, const NodeSet& shapes, std::span<const Material> materials,
             const ModeRequest& request)
      : space_(space),
        block_(dynamic_cast<SparseBlock&>(space.block())),
        count_(request.count),
        owned_(block_.dimension() * shapes.layout().owned()),
        problem_{
            .layout = shapes.layout(),
            .width = block_.dimension(),
            .keys = shapes.function_keys(),
            .held = block_.held(),
            .mass = [this](Vector x) { return mass_times(std::move(x)); },
            .inverse = [this](const Vector& load) { return inverse(load); },
            .shift = -assemble_shifted(space, materials, shapes.node_bounds(), request.thinness),
            .tolerance = request.tolerance,
            .known = rigid_modes(space, shapes, request.count),
            .max_iterations = request.max_iterations} {}

  LinearModes find() {
    const auto rigid = std::min<Index>(problem_.known.cols(), count_);
    const Index elastic = count_ - rigid;
    if (modes_are_factored(block_.dimension(), block_.total_size())) block_.fall_back();
    LinearModes modes{Vector::Zero(count_), {}, rigid};
    const Eigenpairs pairs = elastic_modes(elastic, modes.method);
    modes.eigenvalues.tail(elastic) = pairs.values.head(elastic).cwiseMax(0);
    modes.shapes.resize(block_.size(), count_);
    modes.shapes.leftCols(rigid) = problem_.known.leftCols(rigid);
    modes.shapes.rightCols(elastic) = pairs.vectors.leftCols(elastic);
    measure(modes);
    block_.forget();
    return modes;
  }

 private:
  Vector mass_times(Vector x) const {
    problem_.layout.update_ghosts(x.data(), problem_.width);
    return space_.mass_times(x);
  }

  Vector inverse(const Vector& load) const {
    Vector x = Vector::Zero(load.size());
    x.head(owned_) = shifted_->precondition(load.head(owned_));
    return x;
  }

  bool factor_would_win() {
    constexpr int kBriskIterations = 16;
    return block_.total_size() < 200'000 && !block_.converges_within(kBriskIterations);
  }

  // Where multigrid fails, as it may near incompressibility, a larger factor is put up with.
  Eigenpairs elastic_modes(int count, std::string_view& method) {
    for (;;) {
      try {
        auto prepared = block_.prepared();
        if (!prepared) throw TooFewModes(problem_.known.cols());
        if (prepared->is_multigrid() && factor_would_win() && block_.fall_back()) continue;
        shifted_.emplace(*prepared);
        if (shifted_->is_factored() && block_.total_size() <= kMostUnknownsForLanczos &&
            10 * (count + 4) <= room_for_modes(problem_)) {
          method = "shift-and-invert";
          EigenProblem tighter = problem_;  // its test sees the residual only through the inverse
          tighter.tolerance = std::max(1e-5 * problem_.tolerance, 1e-14);
          return lowest_modes(tighter, count);
        }
        method = shifted_->is_multigrid() ? "multigrid and blocks" : "shift-and-invert in blocks";
        return lowest_modes_in_blocks(problem_, *shifted_, count);
      } catch (const TooFewModes&) {
        shifted_.reset();
        if (!block_.fall_back()) throw;
      }
    }
  }

  void measure(LinearModes& modes) const {
    const int d = block_.dimension();
    const Matrix owned = modes.shapes.topRows(owned_);
    const Matrix stiff = shifted_->times(owned);
    const Matrix heavy = mass_times_columns(problem_, owned);
    Matrix sums = Matrix::Zero(5, count_);
    for (Index k = 0; k < count_; ++k) {
      const double above_shift = modes.eigenvalues[k] - problem_.shift;
      const Vector momenta = space_.mass_times(modes.shapes.col(k));
      for (Index i = 0; i < momenta.size(); ++i) sums(i % d, k) += momenta[i];
      sums(3, k) = (stiff.col(k) - above_shift * heavy.col(k)).squaredNorm();
      sums(4, k) = heavy.col(k).squaredNorm();
    }
    block_.comm().sum_each(sums);
    const double least =
        std::max(-1e-6 * problem_.shift,
                 modes.rigid < count_ ? modes.eigenvalues[modes.rigid] : -problem_.shift);
    modes.effective_masses = sums.topRows(3).cwiseAbs2();
    modes.residuals = (sums.row(3).array() / sums.row(4).array()).sqrt().transpose() /
                      modes.eigenvalues.array().max(least);
  }

  Space& space_;
  SparseBlock& block_;
  int count_;
  Index owned_;
  EigenProblem problem_;
  std::optional<PreparedMatrix> shifted_;
};

}  // namespace

bool modes_are_factored(int dimension, std::int64_t unknowns) {
  return unknowns < (dimension == 2 ? 2'000'000 : 50'000);
}

LinearModes linear_modes(Space& space, const NodeSet& shapes, std::span<const Material> materials,
                         const ModeRequest& request) {
  return ModeFinder(space, shapes, materials, request).find();
}

}  // namespace pliant
