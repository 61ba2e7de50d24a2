#include "space/reduced/skinning_basis.hpp"

#include <Eigen/LU>

#include "algebra/dense.hpp"
#include "algebra/small_product.hpp"
#include "base/quad.hpp"
#include "base/wide.hpp"
#include "geometry/partition.hpp"
#include "space/moved_table.hpp"

namespace pliant {
namespace {

// Products of weights with X are often nearly other weights. What is left of them is noise.
constexpr double kDependentBelow = 1e-9;

void copy_sites(const Table& table, std::span<const Index> which, Table& few) {
  few.sites.clear();
  few.values = table.values(Eigen::all, which);
  few.gradients.resize(table.gradients.rows(), 3 * std::ssize(which));
  for (const Index s : which) {
    few.gradients.middleCols<3>(3 * std::ssize(few.sites)) = table.gradients.middleCols<3>(3 * s);
    few.sites.push_back(table.sites[s]);
  }
}

// The grips' functions, and then those that are orthonormal in the mass, whose matrix is `gram`.
Matrix combinations_for(const Matrix& gram, double total_mass, int grips, int dimension) {
  const auto raw = static_cast<Index>(gram.rows());
  const Index free = raw - 4 * grips;
  const Vector scale = gram.diagonal().tail(free).unaryExpr(
      [](double square) { return square > 0 ? 1 / std::sqrt(square) : 0; });
  const Matrix orthonormal =
      scale.asDiagonal() *
      orthonormalizer(scale.asDiagonal() * gram.bottomRightCorner(free, free) * scale.asDiagonal(),
                      kDependentBelow);

  // A virtual node's function is the grip's weight times that node's barycentric coordinate.
  const int corners = dimension + 1;
  const Index prescribed = grips * corners;
  Eigen::Matrix4d barycentric = Eigen::Matrix4d::Identity();
  barycentric.col(0).segment(1, dimension).setConstant(-1);
  Matrix combined = Matrix::Zero(raw, prescribed + orthonormal.cols());
  for (int grip = 0; grip < grips; ++grip)
    combined.block(4 * grip, corners * grip, 4, corners) = barycentric.leftCols(corners);
  combined.bottomRightCorner(free, orthonormal.cols()) = std::sqrt(total_mass) * orthonormal;
  return combined;
}

}  // namespace

SkinningBasis::SkinningBasis(const Shapes& shapes, Weights weights, int dimension,
                             const Bounds& bounds, Matrix combinations, Matrix mass)
    : shapes_(shapes),
      weights_(std::move(weights)),
      dimension_(dimension),
      frame_(AffineFrame::around(bounds)),
      combinations_(std::move(combinations)),
      mass_(std::move(mass)) {
  const auto columns = static_cast<Index>(weights_.coefficients.cols());
  for (Index row = 0; row < 4 * columns; ++row) {
    if (row / 4 < columns - weights_.plain || row % 4 == 0) table_rows_.push_back(row);
  }
}

SkinningBasis::SkinningBasis(const Shapes& shapes, Weights weights,
                             std::span<const Material> materials, int dimension,
                             const Bounds& bounds)
    : SkinningBasis(shapes, std::move(weights), dimension, bounds, {}, {}) {
  const Index raw = table_height();
  Matrix gram = Matrix::Zero(raw, raw);
  double total_mass = 0;
  for_each_table(Shapes::Rule::mass, [&](Table& table) {
    for (Index s = 0; const Site& site : table.sites) {
      const double mass = site.volume * materials[site.material].density;
      table.values.col(s++) *= std::sqrt(mass);
      total_mass += mass;
    }
    add_gram(gram, table.values);
  });
  comm().sum_each(gram);
  gram = Matrix(gram.selfadjointView<Eigen::Lower>());
  total_mass = comm().sum(total_mass);

  Matrix combined = combinations_for(gram, total_mass, weights_.grips, dimension);
  // All ranks must hold the very same basis, whatever their BLAS rounds to.
  Vector shared = combined.reshaped();
  comm().broadcast(shared);
  combined = shared.reshaped(raw, shared.size() / raw);
  mass_ = combined.transpose() * gram * combined;
  combinations_.setZero(4 * weights_.coefficients.cols(), combined.cols());
  combinations_(table_rows_, Eigen::all) = combined;
}

SkinningBasis SkinningBasis::moved(const Eigen::Affine3d& similarity) const {
  SkinningBasis basis = *this;
  basis.map_ = similarity * map_;
  basis.mass_ *= std::pow(scale_of(similarity), dimension_);
  return basis;
}

std::vector<Vec3> SkinningBasis::virtual_nodes() const {
  std::vector<Vec3> nodes{frame_.centre};
  for (int k = 0; k < dimension_; ++k)
    nodes.emplace_back(frame_.centre + frame_.size * Vec3::Unit(k));
  for (Vec3& node : nodes) node = map_ * node;
  return nodes;
}

Matrix SkinningBasis::handles(ConstVectorView x) const {
  Matrix z = Matrix::Zero(3, combinations_.rows());
  z.topRows(dimension_) =
      Eigen::Map<const Matrix>(x.data(), dimension_, size()) * combinations_.transpose();
  return z;
}

// Fills a table patch by patch, and hands it on whenever it is full.
class SkinningBasis::TableWriter {
 public:
  TableWriter(const SkinningBasis& basis, Shapes::Rule rule,
              const std::function<void(Table&)>& visit)
      : basis_(basis),
        visit_(visit),
        wants_values_(rule == Shapes::Rule::mass),
        plain_(basis.weights_.plain),
        count_(static_cast<Index>(basis.weights_.coefficients.cols()) - plain_) {
    if (!basis.is_of_kernels()) return;
    const Matrix& coefficients = basis.weights_.coefficients;
    by_function_.setZero(rounded_up_to_quads(coefficients.cols()), coefficients.rows());
    by_function_.topRows(coefficients.cols()) = coefficients.transpose();
  }

  void add(std::span<const Index> functions, const Table& shapes) {
    if (basis_.is_of_kernels()) {
      local_.resize(by_function_.rows(), std::ssize(functions));
      for (Index a = 0; const Index function : functions)
        local_.col(a++) = by_function_.col(function);
    } else {
      tabulate_nodes(functions);
    }
    const auto combine = [&](const Matrix& columns, Matrix& sums) {
      add_small_product(sums.setZero(local_.rows(), columns.cols()), 1, local_, columns);
    };
    if (wants_values_ || basis_.is_of_kernels()) combine(shapes.values, values_);
    if (!wants_values_) combine(shapes.gradients, slopes_);
    for (Index s = 0; s < std::ssize(shapes.sites); ++s) add_site(shapes.sites[s], s);
  }

  void flush() {
    if (table_.sites.empty()) return;
    filled().conservativeResize(Eigen::NoChange, columns_per_site() * std::ssize(table_.sites));
    move_table(table_, basis_.map_, basis_.dimension_);
    visit_(table_);
    table_.sites.clear();
  }

 private:
  static constexpr Index kSites = 256;

  Index columns_per_site() const { return wants_values_ ? 1 : 3; }
  Matrix& filled() { return wants_values_ ? table_.values : table_.gradients; }

  void tabulate_nodes(std::span<const Index> functions) {
    local_.setZero(rounded_up_to_quads(basis_.table_height()), std::ssize(functions));
    for (Index a = 0; const Index node : functions) {
      const auto at_node = basis_.weights_.coefficients.row(node);
      Eigen::Matrix4Xd::Map(&local_(0, a), 4, count_) =
          basis_.frame_(basis_.shapes_.nodes()[node]).lazyProduct(at_node.head(count_));
      local_.col(a++).segment(4L * count_, plain_) = at_node.tail(plain_);
    }
  }

  void add_site(const Site& site, Index s) {
    const Index width = columns_per_site();
    if (table_.sites.empty()) filled().resize(basis_.table_height(), width * kSites);
    auto columns = filled().middleCols(width * std::ssize(table_.sites), width);
    if (basis_.is_of_kernels()) {
      run_wide([&] { multiply_by_affine(site.position, s, columns.data()); });
    } else {
      columns = (wants_values_ ? values_ : slopes_).block(0, width * s, columns.rows(), width);
    }
    table_.sites.push_back(site);
    if (std::ssize(table_.sites) == kSites) flush();
  }

  void multiply_by_affine(const Vec3& position, Index s, double* out) const {
    const Eigen::Vector4d functions = basis_.frame_(position);
    const Quad affine = quad_at(functions.data());
    const Index count = count_;
    const double* values = &values_(0, s);
    for (int k = 0; k < columns_per_site(); ++k) {
      const double* own = wants_values_ ? values : &slopes_(0, 3 * s + k);
      Quad affine_slope{};
      if (!wants_values_) affine_slope[k + 1] = 1 / basis_.frame_.size;
      for (Index j = 0; j < count; ++j, out += 4)
        quad_at(out) = own[j] * affine + values[j] * affine_slope;
      out = std::copy_n(own + count, plain_, out);
    }
  }

  const SkinningBasis& basis_;
  const std::function<void(Table&)>& visit_;
  bool wants_values_;
  Index plain_, count_;  // of the weights that stand alone, and of the others
  Table table_;
  Matrix by_function_;  // of kernels, the weights' coefficients
  // On a patch: the weights of kernels, or all functions of cells, by function and by site.
  Matrix local_, values_, slopes_;
};

void SkinningBasis::for_each_table(Shapes::Rule rule, const std::function<void(Table&)>& visit,
                                   const std::function<bool(const Site&)>& is_wanted, int run,
                                   int runs) const {
  TableWriter writer(*this, rule, visit);
  Table room, few;
  std::vector<Index> sites;
  const Index end = part_start(shapes_.patch_count(), run + 1, runs);
  for (Index patch = part_start(shapes_.patch_count(), run, runs); patch < end; ++patch) {
    const Table& shapes = shapes_.tabulated(patch, rule, room);
    sites.clear();
    for (Index s = 0; s < std::ssize(shapes.sites); ++s) {
      if (!is_wanted || is_wanted(shapes.sites[s])) sites.push_back(s);
    }
    if (sites.empty()) continue;
    if (is_wanted) copy_sites(shapes, sites, few);
    writer.add(shapes_.functions(patch), is_wanted ? few : shapes);
  }
  writer.flush();
}

}  // namespace pliant
