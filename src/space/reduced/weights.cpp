#include "space/reduced/weights.hpp"

#include <fmt/format.h>

#include <optional>

#include "algebra/band_matrix.hpp"
#include "algebra/block_lanczos.hpp"
#include "algebra/summed_matrix.hpp"
#include "base/error.hpp"
#include "space/reduced/pieces.hpp"

namespace pliant {
namespace {

// Entries on a graph, which are handed to PETSc once they are all there.
class GraphMatrix : public PatchMatrix {
 public:
  GraphMatrix(const Layout& layout, const Graph& graph)
      : layout_(layout), graph_(graph), entries_(graph.entries()) {}

  void add(std::span<const Index> nodes, const Matrix& symmetric) override {
    graph_.add(nodes, symmetric, entries_);
  }
  Matrix times(const Matrix& x) override {
    return by_columns(x, [&](ConstVectorView column) { return summed().times(column); });
  }
  bool factor(const std::vector<bool>& held) override { return summed().factor(held), true; }
  Matrix solve(const Matrix& loads) const override {
    return by_columns(loads, [&](ConstVectorView load) { return summed_->solve(load); });
  }

 private:
  static Matrix by_columns(Matrix columns, const std::function<Vector(ConstVectorView)>& map) {
    for (auto column : columns.colwise()) column = map(column);
    return columns;
  }

  SummedMatrix& summed() {
    return summed_ ? *summed_ : summed_.emplace(layout_, graph_, std::exchange(entries_, {}));
  }

  const Layout& layout_;
  const Graph& graph_;
  std::vector<double> entries_;
  std::optional<SummedMatrix> summed_;
};

// About the first eigenvalue.
double lowest_scale(const Shapes& shapes, std::span<const Material> materials) {
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [law, density] : materials)
    least = std::min(least, (law.lambda + 4 * law.mu) / density);
  return least / shapes.node_bounds().sizes().squaredNorm();
}

// Each solve uses up its matrix, so there is one of each kind.
class WeightProblem {
 public:
  WeightProblem(const Shapes& shapes, std::span<const Material> materials,
                const WeightRequest& request, MassKind kind)
      : shapes_(shapes),
        request_(request),
        lowest_scale_(lowest_scale(shapes, materials)),
        band_(band_of(shapes)) {
    if (!band_) {
      graph_.emplace(shapes.layout().size(), shapes.layout().size(), shapes.patch_count(),
                     [&](Index patch) { return shapes.functions(patch); });
    }
    mass_ = new_matrix();
    shifted_ = new_matrix();
    if (request.grips > 1) stiffness_ = new_matrix();
    for (const int grip : request.grip_of) held_.push_back(grip >= 0);
    integrate(materials, kind);
  }

  const std::vector<bool>& held() const { return held_; }

  // `favour` scales the mass of each function's piece.
  Eigenpairs lowest(const Matrix& known, const Vector& favour, double tolerance) {
    const auto shifted = std::move(shifted_);
    factor(*shifted, held_);
    const BlockOperators operators{
        [&](const Matrix& x) -> Matrix { return favour.asDiagonal() * mass_->times(x); },
        [&](const Matrix& loads) { return shifted->solve(loads); }};
    const EigenProblem problem{.layout = shapes_.layout(),
                               .width = 1,
                               .keys = shapes_.function_keys(),
                               .held = held_,
                               .mass = operators.mass,
                               .inverse = operators.inverse,
                               .shift = -lowest_scale_,
                               .tolerance = tolerance,
                               .known = known};
    if (const Index room = room_for_modes(problem); request_.modes > room) {
      throw InputError(request_.place,
                       fmt::format("{} modes are too many for the nodes or kernels that are free",
                                   request_.modes),
                       fmt::format("ask for at most {}, refine the body or fix less of it", room));
    }
    const int count = request_.modes - request_.replaced;
    auto pairs = band_ ? lowest_modes_by_block_lanczos(problem, operators, count) : std::nullopt;
    return pairs ? std::move(*pairs) : lowest_modes(problem, count);
  }

  // They sum to `total`, so that the grips together feel the whole weight of what they hold.
  Matrix harmonic_weights(const Vector& total) {
    Matrix weights = Matrix::Zero(total.size(), request_.grips);
    for (Index i = 0; i < weights.rows(); ++i) {
      if (request_.grip_of[i] > 0) weights(i, request_.grip_of[i]) = 1;
    }
    if (request_.grips > 1) {
      auto later = weights.rightCols(request_.grips - 1);
      const Matrix loads = stiffness_->times(later);
      std::vector<bool> known = held_;
      for (Index i = 0; i < total.size(); ++i) known[i] = held_[i] || total[i] == 0;
      factor(*stiffness_, known);
      later -= stiffness_->solve(loads);
    }
    if (request_.grips > 0) weights.col(0) = total - weights.rowwise().sum();
    return weights;
  }

 private:
  std::unique_ptr<PatchMatrix> new_matrix() const {
    if (band_) return std::make_unique<BandMatrix>(*band_, 1);
    return std::make_unique<GraphMatrix>(shapes_.layout(), *graph_);
  }

  static void factor(PatchMatrix& matrix, const std::vector<bool>& held) {
    if (!matrix.factor(held)) {
      throw ConvergenceError("the kernels depend on each other, so they give no skinning weights",
                             "change `kernels`");
    }
  }

  void integrate(std::span<const Material> materials, MassKind kind) {
    Table table;
    for (Index k = 0; k < shapes_.patch_count(); ++k) {
      const Index patch = band_ ? band_->patches[k] : k;
      shapes_.tabulate(patch, Shapes::Rule::mass, table);
      for (Index s = 0; s < std::ssize(table.sites); ++s) {
        const Site& site = table.sites[s];
        const auto& [law, density] = materials[site.material];
        table.values.col(s) *= std::sqrt(site.volume * density);
        table.gradients.middleCols<3>(3 * s) *= std::sqrt(site.volume * (law.lambda + 4 * law.mu));
      }
      Matrix stiffness = table.gradients * table.gradients.transpose();
      Matrix mass = table.values * table.values.transpose();
      stiffness.diagonal() *= 1 + shapes_.regularization();
      if (kind == MassKind::lumped) lump(mass);
      const auto functions = shapes_.functions(patch);
      mass_->add(functions, mass);
      if (stiffness_) stiffness_->add(functions, stiffness);
      shifted_->add(functions, stiffness += lowest_scale_ * mass);
    }
  }

  const Shapes& shapes_;
  const WeightRequest& request_;
  double lowest_scale_;
  std::optional<Band> band_;
  std::optional<Graph> graph_;  // if there is no band
  std::unique_ptr<PatchMatrix> mass_, shifted_, stiffness_;
  std::vector<bool> held_;
};

}  // namespace

std::optional<Band> band_of(const Shapes& shapes) {
  if (shapes.interpolates() || shapes.layout().comm().size() > 1) return std::nullopt;
  return Band::if_narrow(shapes.nodes(), shapes.patch_count(),
                         [&](Index patch) { return shapes.functions(patch); });
}

Weights skinning_weights(const Shapes& shapes, std::span<const Material> materials,
                         const WeightRequest& request) {
  WeightProblem problem(shapes, materials, request, MassKind::consistent);
  const Pieces pieces(shapes, problem.held(), request.place);
  const Matrix& constants = pieces.loose_constants();
  // A basis needs few digits, but that of distributed cells must not vary with the rank count.
  const double tolerance = shapes.interpolates() ? 1e-10 : 1e-5;
  const Matrix modes =
      pieces.separated(problem.lowest(constants, pieces.favour(), tolerance).vectors, 1);
  Weights weights{Matrix(modes.rows(), request.grips + constants.cols() + modes.cols()),
                  request.grips};
  weights.coefficients << problem.harmonic_weights(1 - constants.rowwise().sum().array()),
      constants, modes;
  return weights;
}

Eigenpairs weight_spectrum(const Shapes& shapes, std::span<const Material> materials,
                           const WeightRequest& request, MassKind mass) {
  const Index size = shapes.layout().size();
  const Eigenpairs pairs =
      WeightProblem(shapes, materials, request, mass)
          .lowest(Matrix::Ones(size, request.grips == 0 ? 1 : 0), Vector::Ones(size), 1e-10);
  return {pairs.values.head(request.modes).cwiseMax(0), pairs.vectors.leftCols(request.modes)};
}

}  // namespace pliant
