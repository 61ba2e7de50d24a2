#include "space/rotation_strain.hpp"

#include <Eigen/LU>

#include "algebra/summed_matrix.hpp"
#include "space/cross_matrix.hpp"

namespace pliant {
namespace {

// Rodrigues' formula for a skew W. In 2D it turns about z.
class Exponential {
 public:
  explicit Exponential(const Mat3& gradient) : w_((gradient - gradient.transpose()) / 2) {
    const double square = w_.squaredNorm() / 2;
    const double angle = std::sqrt(square);
    const bool is_small = angle < 1e-3;
    sine_ = is_small ? 1 - square / 6 : std::sin(angle) / angle;
    versine_ = is_small ? 0.5 - square / 24 : 2 * std::pow(std::sin(angle / 2), 2) / square;
    remainder_ = is_small ? 1.0 / 6 : (1 - sine_) / square;
  }

  Mat3 less_identity() const { return sine_ * w_ + versine_ * w_ * w_; }

  // Ṙ Rᵀ, as the gradient changes at this rate.
  Mat3 spin(const Mat3& rate) const {
    const Vec3 turn =
        Vec3(rate(2, 1) - rate(1, 2), rate(0, 2) - rate(2, 0), rate(1, 0) - rate(0, 1)) / 2;
    return cross_matrix(turn + w_ * (versine_ * turn + remainder_ * (w_ * turn)));
  }

 private:
  Mat3 w_;
  double sine_, versine_, remainder_;  // sin θ / θ, (1 − cos θ) / θ² and (θ − sin θ) / θ³
};

Mat3 linear_stretch(const Mat3& gradient) {
  return Mat3::Identity() + (gradient + gradient.transpose()) / 2;
}

}  // namespace

RotationStrain::RotationStrain(Space& space, const Shapes& shapes, LinearMethod method)
    : shapes_(shapes), dimension_(space.block().dimension()), pieces_(shapes.piece_count()) {
  const Layout& layout = shapes.layout();
  masses_ = space.mass_times(Vector::Ones(space.block().size()))(
      Eigen::seqN(0, layout.owned(), dimension_));
  tabulate();
  const bool factor_fits = layout.total() < (dimension_ == 2 ? 5'000'000 : 200'000);
  set_up(space.block().held(), method != LinearMethod::automatic ? method
                               : factor_fits                     ? LinearMethod::direct
                                                                 : LinearMethod::cg);
}

RotationStrain::~RotationStrain() = default;

void RotationStrain::tabulate() {
  Table table;
  for (Index patch = 0; patch < shapes_.patch_count(); ++patch) {
    shapes_.tabulate(patch, Shapes::Rule::stiffness, table);
    first_sites_.push_back(volumes_.size());
    first_slopes_.push_back(slopes_.size());
    for (Index s = 0; s < std::ssize(table.sites); ++s) {
      volumes_.push_back(table.sites[s].volume);
      for (Index a = 0; a < table.gradients.rows(); ++a)
        slopes_.emplace_back(table.gradients.block<1, 3>(a, 3 * s));
    }
  }
  first_sites_.push_back(volumes_.size());
  slopes_.shrink_to_fit();
}

Vector RotationStrain::piece_sums(ConstVectorView values) const {
  Vector sums = Vector::Zero(pieces_);
  for (Index f = 0; f < masses_.size(); ++f) sums[shapes_.pieces()[f]] += values[f];
  shapes_.layout().comm().sum_each(sums);
  return sums;
}

// A loose piece is held by its heaviest function while it is fitted, and moved afterwards.
RotationStrain::Axis RotationStrain::pin(int axis, const std::vector<bool>& held) const {
  const Layout& layout = shapes_.layout();
  const auto piece_of = shapes_.pieces();
  Axis found;
  std::vector<double> heaviest(pieces_);
  for (Index f = 0; f < layout.owned(); ++f) {
    found.pinned.push_back(held[dimension_ * f + axis]);
    heaviest[piece_of[f]] =
        found.pinned[f] ? HUGE_VAL : std::max(heaviest[piece_of[f]], masses_[f]);
  }
  layout.comm().reduce(heaviest, MPI_MAX);
  std::vector<double> chosen(pieces_, -1);
  for (Index f = 0; f < layout.owned(); ++f) {
    if (masses_[f] == heaviest[piece_of[f]]) chosen[piece_of[f]] = layout.global(f);
  }
  layout.comm().reduce(chosen, MPI_MAX);
  for (Index f = 0; f < layout.owned(); ++f)
    found.pinned[f] = found.pinned[f] || chosen[piece_of[f]] == layout.global(f);
  for (const double function : chosen) found.is_loose.push_back(function >= 0);
  return found;
}

// Axes that are held alike share their Poisson problem.
void RotationStrain::set_up(const std::vector<bool>& held, LinearMethod method) {
  const Layout& layout = shapes_.layout();
  const Graph graph(layout.size(), layout.size(), shapes_.patch_count(),
                    [&](Index patch) { return shapes_.functions(patch); });
  std::vector<double> entries(graph.entries());
  Table table;
  for (Index patch = 0; patch < shapes_.patch_count(); ++patch) {
    shapes_.tabulate(patch, Shapes::Rule::stiffness, table);
    for (Index s = 0; s < std::ssize(table.sites); ++s)
      table.gradients.middleCols<3>(3 * s) *= std::sqrt(table.sites[s].volume);
    Matrix products = table.gradients * table.gradients.transpose();
    products.diagonal() *= 1 + shapes_.regularization();
    graph.add(shapes_.functions(patch), products, entries);
  }
  for (int k = 0; k < dimension_; ++k) {
    Axis axis = pin(k, held);
    for (const Axis& earlier : axes_) {
      if (!layout.comm().any(earlier.pinned != axis.pinned)) axis.laplacian = earlier.laplacian;
    }
    if (!axis.laplacian) {
      axis.laplacian = std::make_shared<SummedMatrix>(layout, graph, entries);
      axis.laplacian->factor(axis.pinned, method);
    }
    axes_.push_back(std::move(axis));
  }
}

void RotationStrain::gradients_at(Index patch, ConstVectorView u,
                                  std::vector<Mat3>& gradients) const {
  gradients.resize(first_sites_[patch + 1] - first_sites_[patch]);
  const auto functions = shapes_.functions(patch);
  const Vec3* slope = &slopes_[first_slopes_[patch]];
  for (Mat3& gradient : gradients) {
    Mat3 sum = Mat3::Zero();
    for (const Index f : functions) {
      const double* at = u.data() + dimension_ * f;
      sum.noalias() += Vec3(at[0], at[1], dimension_ == 3 ? at[2] : 0) * slope++->transpose();
    }
    gradient = sum;
  }
}

Vector RotationStrain::fit(const std::function<void(Index, std::vector<Mat3>&)>& targets) const {
  const Index size = shapes_.layout().size();
  Eigen::Matrix3Xd loads = Eigen::Matrix3Xd::Zero(3, size);
  std::vector<Mat3> wanted;
  for (Index patch = 0; patch < shapes_.patch_count(); ++patch) {
    targets(patch, wanted);
    const auto functions = shapes_.functions(patch);
    const Vec3* slope = &slopes_[first_slopes_[patch]];
    for (size_t s = 0; s < wanted.size(); ++s) {
      const Mat3 weighted = volumes_[first_sites_[patch] + s] * wanted[s];
      for (const Index f : functions) loads.col(f).noalias() += weighted * *slope++;
    }
  }
  const Vector piece_masses = piece_sums(masses_);
  Vector field(dimension_ * size);
  for (int k = 0; const Axis& axis : axes_) {
    const Vector along = axis.laplacian->solve(axis.laplacian->summed(Vector(loads.row(k))));
    const Vector moments = piece_sums(masses_.cwiseProduct(along.head(masses_.size())));
    for (Index f = 0; f < size; ++f) {
      const Index piece = shapes_.pieces()[f];
      field[dimension_ * f + k] =
          along[f] - (axis.is_loose[piece] ? moments[piece] / piece_masses[piece] : 0);
    }
    ++k;
  }
  return field;
}

// Only the correction is fitted, so a small motion keeps its digits.
Vector RotationStrain::corrected(ConstVectorView u) const {
  return u + fit([&](Index patch, std::vector<Mat3>& targets) {
           gradients_at(patch, u, targets);
           for (Mat3& g : targets)
             g = Mat3(Exponential(g).less_identity() * linear_stretch(g) - (g - g.transpose()) / 2);
         });
}

Vector RotationStrain::corrected_rate(ConstVectorView u, ConstVectorView rate) const {
  std::vector<Mat3> gradients;
  return rate + fit([&](Index patch, std::vector<Mat3>& targets) {
           gradients_at(patch, u, gradients);
           gradients_at(patch, rate, targets);
           for (size_t s = 0; Mat3 & change : targets) {
             const Mat3& gradient = gradients[s++];
             const Exponential turn(gradient);
             const Mat3 r = Mat3::Identity() + turn.less_identity();
             change = Mat3(turn.spin(change) * r * linear_stretch(gradient) +
                           r * (change + change.transpose()) / 2 - change);
           }
         });
}

std::pair<double, double> RotationStrain::det_f_range(ConstVectorView u) const {
  double least = HUGE_VAL;
  double largest = -HUGE_VAL;
  std::vector<Mat3> gradients;
  for (Index patch = 0; patch < shapes_.patch_count(); ++patch) {
    gradients_at(patch, u, gradients);
    for (const Mat3& gradient : gradients) {
      const double det_f = Mat3(Mat3::Identity() + gradient).determinant();
      least = std::min(least, det_f);
      largest = std::max(largest, det_f);
    }
  }
  const Comm& comm = shapes_.layout().comm();
  return {comm.min(least), comm.max(largest)};
}

}  // namespace pliant
