#include "space/kernels/kernel_space.hpp"

#include <map>
#include <numeric>

#include "algebra/sparse_block.hpp"
#include "space/moved_table.hpp"

namespace pliant {
namespace {

// A rank's share of a gradient may lie on any function.
class KernelBlock : public SparseBlock {
 public:
  KernelBlock(const Kernels& kernels, const Graph& graph, LinearMethod method)
      : SparseBlock({kernels.layout(), graph, kernels.nodes(), kernels.function_keys()}, 3, method),
        kernels_(kernels),
        graph_(graph) {}

  // A function that is zero at every site stays where it is.
  void clear_hessian(ConstVectorView x) override {
    SparseBlock::clear_hessian(x);
    for (Index row = 0; row < graph_.rows(); ++row) {
      if (graph_.columns(row).size() == 1) matrix().add(row, row, Mat3::Identity());
    }
  }

  void complete(VectorView shares) const override {
    if (comm().size() == 1) return;
    const Index owned = kernels_.layout().owned();
    Matrix sums = kernels_.in_kernel_order(shares.reshaped(3, size() / 3).transpose());
    comm().sum_each(sums);
    shares.setZero();
    shares.head(3 * owned) =
        sums.middleRows(kernels_.layout().first(), owned).transpose().reshaped();
  }

 private:
  const Kernels& kernels_;
  const Graph& graph_;
};

}  // namespace

KernelSpace::KernelSpace(const Kernels& kernels, std::vector<Matrix> gradients,
                         std::span<const Material> materials, MassKind mass, LinearMethod linear)
    : kernels_(kernels),
      gradients_(std::move(gradients)),
      materials_(materials.begin(), materials.end()),
      graph_(kernels.layout().owned(), kernels.layout().size(), kernels.patch_count_with_ghosts(),
             [&](Index patch) { return kernels.functions(patch); }),
      block_(std::make_unique<KernelBlock>(kernels, graph_, linear)),
      mass_(graph_.entries()),
      dense_(3) {
  for (Index patch = 0; patch < kernels.patch_count_with_ghosts(); ++patch) {
    const Table& table = kernels.table(patch);
    const std::vector<Site> sites = kernels.sites(patch);
    if (!is_identity(kernels.map())) {
      if (patch == std::ssize(gradients_)) gradients_.push_back(table.gradients);
      move_gradients(gradients_[patch], kernels.map());
    }
    const int material = sites[0].material;
    patches_.push_back(
        {material, patch < kernels.patch_count(), samples_.emplace_back(samples_at(sites))});
    local_ = table.values;
    for (Index s = 0; const Site& site : sites)
      local_.col(s++) *= std::sqrt(site.volume * materials[material].density);
    Matrix products = local_ * local_.transpose();
    if (mass == MassKind::lumped) lump(products);
    products.diagonal() *= 1 + kernels.regularization();
    graph_.add(kernels.functions(patch), products, mass_);
  }
}

KernelSpace::~KernelSpace() = default;

Block& KernelSpace::block() { return *block_; }

Eigen::Matrix3Xd KernelSpace::coefficients(ConstVectorView x) const {
  return kernels_.in_kernel_order(x.reshaped(3, x.size() / 3).transpose()).transpose();
}

void KernelSpace::get_slopes(Index patch, ConstVectorView x, Slopes* slopes) {
  local_ = by_function(x, 3)(Eigen::all, kernels_.functions(patch));
  dense_.get_slopes(gradients(patch), local_, slopes);
}

void KernelSpace::add_forces(Index patch, const Forces* forces, VectorView gradient) {
  if (!patches_[patch].is_owned) return;
  by_function(gradient, 3)(Eigen::all, kernels_.functions(patch)) +=
      dense_.forces(gradients(patch), forces);
}

void KernelSpace::add_tangents(Index patch, const Tangents* tangents) {
  const auto functions = kernels_.functions(patch);
  const auto n = static_cast<Index>(functions.size());
  stacked_.setZero(6L * n, n);
  dense_.add_tangents(gradients(patch), tangents, stacked_);
  NodeMatrix& matrix = block_->matrix();
  for (Index a = 0; a < n && functions[a] < graph_.rows(); ++a) {
    for (Index b = a; b < n; ++b) {
      const auto down = [&](int pair) { return stacked_(pair * n + b, a); };
      const auto across = [&](int pair) { return stacked_(pair * n + a, b); };
      Mat3 block{{down(0), across(1), across(2)},
                 {down(1), down(3), across(4)},
                 {down(2), down(4), down(5)}};
      if (a == b) block.diagonal() *= 1 + kernels_.regularization();
      matrix.add(functions[a], functions[b], block);
    }
  }
}

void KernelSpace::add_to_hessian(Index row, Index column, const Mat3& block) {
  const Index place = graph_.place(row, column);
  if (place < std::ssize(graph_.columns(row)) && graph_.columns(row)[place] == column)
    block_->matrix().add(row, column, block);
}

Vector KernelSpace::mass_times(ConstVectorView x) const { return graph_.times(mass_, 3, x); }

void KernelSpace::add_mass_to_hessian(double factor) {
  block_->matrix().add_identities(mass_, factor);
}

Vector KernelSpace::weigh(const VectorField& acceleration) const {
  Matrix load = Matrix::Zero(3, kernels_.layout().size());
  for (Index patch = 0; patch < kernels_.patch_count(); ++patch) {
    const Table& table = kernels_.table(patch);
    load(Eigen::all, kernels_.functions(patch)) += Matrix(
        site_weights(kernels_.sites(patch), materials_, acceleration) * table.values.transpose());
  }
  return load.reshaped();
}

// Exact for linear fields.
Vector KernelSpace::interpolate(const VectorField& field) const {
  Matrix values(3, kernels_.layout().size());
  kernels_.layout().comm().together([&] {
    for (Index f = 0; const Vec3& node : kernels_.nodes()) values.col(f++) = field(node);
  });
  return values.reshaped();
}

std::vector<Vec3> KernelPoints::displacements(ConstVectorView x) const {
  std::vector<Index> all(skin_.size());
  std::iota(all.begin(), all.end(), 0);
  return displacements(x, all);
}

std::vector<Vec3> KernelPoints::displacements(ConstVectorView x,
                                              std::span<const Index> which) const {
  const Eigen::Matrix3Xd coefficients = space_.coefficients(x);
  std::vector<Vec3> u;
  for (const Index point : which) u.emplace_back(skin_.motion(point, coefficients).col(0));
  return u;
}

std::vector<Mat3> KernelPoints::displacement_gradients(ConstVectorView x) const {
  const Eigen::Matrix3Xd coefficients = space_.coefficients(x);
  std::vector<Mat3> gradients;
  gradients.reserve(skin_.size());
  const Mat3 to_kernels = space_.kernels().map().linear().inverse();
  for (Index point = 0; point < skin_.size(); ++point)
    gradients.emplace_back(skin_.motion(point, coefficients).rightCols<3>() * to_kernels);
  return gradients;
}

void KernelPoints::add_forces(std::span<const Index> which, std::span<const Vec3> forces,
                              VectorView gradient) const {
  for (size_t k = 0; k < which.size(); ++k) {
    for (const auto& [function, jet] : skin_.at(which[k]))
      gradient.segment<3>(3 * space_.kernels().local(function)) += jet[0] * forces[k];
  }
}

void KernelPoints::add_stiffness(std::span<const Coupling> couplings) const {
  struct Link {
    Vec3 from, to;
    Mat3 stiffness;
  };
  const Kernels& kernels = space_.kernels();
  std::vector<Link> links;
  for (const auto& [row, column, stiffness] : merged(couplings))
    links.push_back({points_[row], points_[column], stiffness});
  links = kernels.layout().comm().concatenate(links);

  std::vector<Rkpm::Value> values;
  std::map<Index, Mat3> row;  // of the point that the last links came from
  for (size_t k = 0; k < links.size(); ++k) {
    evaluate_carried(kernels.rkpm(), links[k].to, values);
    for (const auto& [function, jet] : values)
      row.try_emplace(kernels.local(function), Mat3::Zero()).first->second +=
          jet[0] * links[k].stiffness;
    if (k + 1 < links.size() && links[k + 1].from == links[k].from) continue;
    evaluate_carried(kernels.rkpm(), links[k].from, values);
    for (const auto& [function, jet] : values) {
      const Index a = kernels.local(function);
      for (auto b = row.lower_bound(a); a < kernels.layout().owned() && b != row.end(); ++b)
        space_.add_to_hessian(a, b->first, jet[0] * b->second);
    }
    row.clear();
  }
}

}  // namespace pliant
