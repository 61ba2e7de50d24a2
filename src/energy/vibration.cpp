#include "energy/vibration.hpp"

#include <numeric>

#include "algebra/band_matrix.hpp"
#include "algebra/block_lanczos.hpp"
#include "base/error.hpp"

namespace pliant {
namespace {

double small_shift(std::span<const Material> materials, const Bounds& bounds, double thinness) {
  // Bending is about that much softer than shear, at most.
  const double slenderness = std::min(1e-4, 0.1 * thinness * thinness);
  double shift = std::numeric_limits<double>::infinity();
  for (const auto& [law, density] : materials)
    shift = std::min(shift, slenderness * law.mu / density / bounds.sizes().squaredNorm());
  return shift;
}

// A basis needs few digits, but that of distributed cells must not vary with the rank count.
double mode_tolerance(const Shapes& shapes) { return shapes.interpolates() ? 1e-8 : 1e-4; }

std::vector<bool> for_each_axis(const std::vector<bool>& held, int d) {
  std::vector<bool> unknowns;
  for (const bool is_held : held) unknowns.insert(unknowns.end(), d, is_held);
  return unknowns;
}

[[noreturn]] void refuse_singular_stiffness() {
  throw ConvergenceError("the stiffness at rest is singular, so it has no vibration modes",
                         "set enrich = false");
}

struct Vibration {
  int dimension;
  double shift;
  BlockOperators operators;
  bool takes_blocks = false;  // or else one column at a time
};

Matrix lowest_components(const Vibration& vibration, const Shapes& shapes,
                         const std::vector<bool>& held, const Pieces& pieces, int count) {
  const int d = vibration.dimension;
  const Layout& layout = shapes.layout();
  const Vector favour = pieces.favour().transpose().replicate(d, 1).reshaped();
  const BlockOperators operators{
      [&](const Matrix& x) -> Matrix { return favour.asDiagonal() * vibration.operators.mass(x); },
      vibration.operators.inverse};
  const EigenProblem problem{
      .layout = layout,
      .width = d,
      .keys = shapes.function_keys(),
      .held = for_each_axis(held, d),
      .mass = operators.mass,
      .inverse = operators.inverse,
      .shift = -vibration.shift,
      .tolerance = mode_tolerance(shapes),
      .known = rigid_motions(shapes, pieces.loose_constants(), d, shapes.node_bounds())};
  count = std::min(count, room_for_modes(problem));
  std::optional<Eigenpairs> pairs;
  if (vibration.takes_blocks) pairs = lowest_modes_by_block_lanczos(problem, operators, count);
  if (!pairs) pairs = lowest_modes(problem, count);
  const Matrix modes = pieces.separated(pairs->vectors.leftCols(count), d);
  Matrix components(layout.size(), d * modes.cols());
  for (Index k = 0; k < modes.cols(); ++k)
    components.middleCols(d * k, d) = modes.col(k).reshaped(d, layout.size()).transpose();
  return components;
}

// At rest every law is Hooke's. With S = ∫ ∇φa ∇φbᵀ, a block of K is λ S + μ Sᵀ + μ tr(S) I.
void assemble_at_rest(const Band& band, const Shapes& kernels, std::span<const Material> materials,
                      double shift, BandMatrix& mass, BandMatrix& shifted) {
  Table room;
  Matrix values, slopes, masses, products;
  std::vector<Index> rows, nodes;  // in the band's order
  for (const Index patch : band.patches) {
    const Table& table = kernels.tabulated(patch, Shapes::Rule::stiffness, room);
    const auto functions = kernels.functions(patch);
    const auto n = std::ssize(functions);
    rows.resize(n);
    std::iota(rows.begin(), rows.end(), 0);
    std::ranges::sort(rows, {}, [&](Index row) { return band.places[functions[row]]; });
    nodes.clear();
    for (const Index row : rows) nodes.push_back(functions[row]);

    const Material& material = materials[table.sites[0].material];
    values.resize(n, table.values.cols());
    slopes.resize(3 * n, values.cols());
    for (Index s = 0; s < values.cols(); ++s) {
      const double root = std::sqrt(table.sites[s].volume);
      for (Index a = 0; a < n; ++a) {
        values(a, s) = root * table.values(rows[a], s);
        for (int k = 0; k < 3; ++k)
          slopes(3 * a + k, s) = root * table.gradients(rows[a], 3 * s + k);
      }
    }
    masses.noalias() = material.density * values * values.transpose();
    masses.diagonal() *= 1 + kernels.regularization();
    mass.add(nodes, masses);
    add_gram(products.setZero(3 * n, 3 * n), slopes);
    for (Index a = 0; a < n; ++a) {
      auto own = products.block<3, 3>(3L * a, 3L * a);
      own.triangularView<Eigen::StrictlyUpper>() = own.transpose();
      own.diagonal() *= 1 + kernels.regularization();
    }
    const double lambda = material.law.lambda, mu = material.law.mu;
    shifted.add_blocks(nodes, [&](Index a, Index b) {
      const auto s = [first = &products(3L * a, 3L * b), n](int i, int j) {
        return first[i + 3 * n * j];
      };
      const double diagonal = mu * (s(0, 0) + s(1, 1) + s(2, 2)) + shift * masses(a, b);
      return
          [=](int i, int j) { return lambda * s(i, j) + mu * s(j, i) + (i == j ? diagonal : 0); };
    });
  }
}

}  // namespace

Matrix rigid_motions(const NodeSet& shapes, const Matrix& constants, int d, const Bounds& bounds) {
  const int each = d == 3 ? 6 : 3;
  Matrix motions(d * constants.rows(), each * constants.cols());
  for (Index f = 0; f < constants.rows(); ++f) {
    const Vec3 arm = (shapes.nodes()[f] - bounds.center()) / bounds.sizes().norm();
    for (Index k = 0; k < motions.cols(); ++k) {
      const int kind = k % each;
      const Vec3 motion = kind < d ? Vec3::Unit(kind) : Vec3::Unit(2 + d - kind).cross(arm);
      motions.col(k).segment(d * f, d) = constants(f, k / each) * motion.head(d);
    }
  }
  return motions;
}

double assemble_shifted(Space& space, std::span<const Material> materials, const Bounds& bounds,
                        double thinness) {
  const double shift = small_shift(materials, bounds, thinness);
  const Vector rest = Vector::Zero(space.block().size());
  space.block().clear_hessian(rest);
  Elastic(space, materials).add_hessian(rest, Hessian::exact);
  space.add_mass_to_hessian(shift);
  return shift;
}

Matrix vibration_modes(Space& space, const Shapes& shapes, std::span<const Material> materials,
                       const std::vector<bool>& held, const Pieces& pieces, int count) {
  Block& block = space.block();
  block.hold(for_each_axis(held, block.dimension()));
  const double shift = assemble_shifted(space, materials, shapes.node_bounds());
  const auto mass = [&](Matrix x) -> Matrix {
    shapes.layout().update_ghosts(x.data(), block.dimension());
    return space.mass_times(x.col(0));
  };
  const auto inverse = [&, is_first = true](const Matrix& load) mutable -> Matrix {
    const double tolerance = 0.1 * mode_tolerance(shapes);
    Vector x = Vector::Zero(load.size());
    if (!(std::exchange(is_first, false) ? block.solve(-load.col(0), tolerance, x)
                                         : block.solve_again(-load.col(0), tolerance, x)))
      refuse_singular_stiffness();
    return x;
  };
  return lowest_components({block.dimension(), shift, {mass, inverse}}, shapes, held, pieces,
                           count);
}

Matrix vibration_modes(const Band& band, const Shapes& shapes, std::span<const Material> materials,
                       const std::vector<bool>& held, const Pieces& pieces, int count) {
  const double shift = small_shift(materials, shapes.node_bounds(), 1);
  BandMatrix scalar_mass(band, 1);
  BandMatrix shifted(band, 3);
  assemble_at_rest(band, shapes, materials, shift, scalar_mass, shifted);
  if (!shifted.factor(for_each_axis(held, 3))) refuse_singular_stiffness();
  const auto mass = [&](const Matrix& x) {
    const auto axis = [&](int i) { return Eigen::seqN(i, x.rows() / 3, 3); };
    Matrix product(x.rows(), x.cols());
    for (int i = 0; i < 3; ++i)
      product(axis(i), Eigen::all) = scalar_mass.times(x(axis(i), Eigen::all));
    return product;
  };
  const auto inverse = [&](const Matrix& loads) { return shifted.solve(loads); };
  return lowest_components({3, shift, {mass, inverse}, true}, shapes, held, pieces, count);
}

}  // namespace pliant
