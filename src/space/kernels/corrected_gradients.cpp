#include "space/kernels/corrected_gradients.hpp"

#include <Eigen/LU>

#include <map>

#include "algebra/summed_matrix.hpp"
#include "geometry/mesh.hpp"
#include "space/kernels/kernel_skin.hpp"

// The change at a site is D μ, with a vector μ for each function, and D = Ω − Ω P (Pᵀ Ω P)⁻¹ Pᵀ Ω.
// Ω is the diagonal of the |φk| there, and P has the rows (1, Xk), so D leaves linear fields alone.
// For a flat fix P also has ℓ(Xk) on its held functions, since a linear field may leave those out.
namespace pliant {
namespace {

// Q with D = Ω − Q Qᵀ.
Matrix linear_part(const Kernels& kernels, Index patch, Index site) {
  const Table& table = kernels.table(patch);
  const Rkpm::Definition& definition = kernels.rkpm().definition();
  const auto fixes = static_cast<int>(definition.fix_planes.cols());
  Matrix q = Matrix::Zero(table.values.rows(), 4 + fixes);
  for (Index a = 0; const Index function : kernels.functions(patch)) {
    const Vec3& node = kernels.nodes()[function];
    const Vec3 offset = node - table.sites[site].position;
    q.row(a).head<4>() << 1,
        offset.cwiseProduct(definition.metric).transpose() / definition.radii[0];
    for (int fix = 0; fix < fixes; ++fix) {
      if (Rkpm::is_held(definition.functions[kernels.function_keys()[function]].roles[fix]))
        q(a, 4 + fix) = definition.fix_planes.col(fix).dot(node.homogeneous());
    }
    ++a;
  }
  const Vector sizes = table.values.col(site).cwiseAbs();
  // What is left of an ℓ that depends on the other columns grows with the distance from the origin.
  const double round_off =
      std::max(1e-12, 1e-14 * table.sites[site].position.norm() / definition.radii[0]);
  for (int k = 0; k < q.cols(); ++k) {
    for (int earlier = 0; earlier < 2 * k; ++earlier)  // twice, for round-off's sake
      q.col(k) -= q.col(k).cwiseProduct(sizes).dot(q.col(earlier % k)) * q.col(earlier % k);
    const double norm = std::sqrt(q.col(k).cwiseAbs2().dot(sizes));
    q.col(k) *= norm > round_off ? 1 / norm : 0;
  }
  return sizes.asDiagonal() * q;
}

// Where hull and cells do not bound the same volume, that much of a defect cannot be mended.
void remove_linear_fields(const Kernels& kernels, Matrix& defects) {
  std::map<Index, std::vector<Index>> pieces;
  for (Index f = 0; f < defects.rows(); ++f) pieces[kernels.pieces()[f]].push_back(f);
  const double size = bounds_of(kernels.nodes()).sizes().norm();
  for (const auto& [piece, functions] : pieces) {
    const AffineFrame frame{kernels.nodes()[functions[0]], size};
    Matrix linear(4, functions.size());
    for (Index k = 0; const Index f : functions) linear.col(k++) = frame(kernels.nodes()[f]);
    const Eigen::Matrix4d gram = linear * linear.transpose();
    const Matrix own = defects(functions, Eigen::all);
    defects(functions, Eigen::all) =
        own - linear.transpose() * Matrix(gram.inverse()) * (linear * own);
  }
}

Matrix defects_of(const Kernels& kernels, std::span<const Matrix> gradients, const Hull& hull) {
  const Comm& comm = kernels.layout().comm();
  Matrix defects = Matrix::Zero(kernels.layout().size(), 3);
  for (Index patch = 0; patch < kernels.patch_count(); ++patch) {
    const Table& table = kernels.table(patch);
    for (Index s = 0; const Site& site : table.sites)
      defects(kernels.functions(patch), Eigen::all) -=
          site.volume * gradients[patch].middleCols<3>(3L * s++);
  }
  const std::vector<Vec3> areas = nodal_area_vectors(hull);
  std::vector<Rkpm::Value> values;
  for (size_t p = comm.rank(); p < areas.size(); p += comm.size()) {
    evaluate_carried(kernels.rkpm(), hull.points[p], values);
    for (const auto& [function, jet] : values)
      defects.row(kernels.local(function)) += jet[0] * areas[p];
  }
  Matrix sums = kernels.in_kernel_order(defects);
  comm.sum_each(sums);
  defects = sums(kernels.function_keys(), Eigen::all);
  remove_linear_fields(kernels, defects);
  return defects;
}

// Σ v D, by which the μ change the integrals of the gradients. Linear fields make it singular, so
// its diagonal is stiffened.
std::vector<double> response_entries(const Kernels& kernels, const Graph& graph) {
  std::vector<double> entries(graph.entries());
  for (Index patch = 0; patch < kernels.patch_count(); ++patch) {
    const Table& table = kernels.table(patch);
    const auto width = 4 + kernels.rkpm().definition().fix_planes.cols();
    Matrix parts(table.values.rows(), width * table.values.cols());
    Vector diagonal = Vector::Zero(parts.rows());
    for (Index s = 0; s < table.values.cols(); ++s) {
      parts.middleCols(width * s, width) =
          std::sqrt(table.sites[s].volume) * linear_part(kernels, patch, s);
      diagonal += table.sites[s].volume * table.values.col(s).cwiseAbs();
    }
    Matrix sum = -parts * parts.transpose();
    sum.diagonal() += (1 + 1e-12) * diagonal;
    graph.add(kernels.functions(patch), sum, entries);
  }
  return entries;
}

}  // namespace

std::vector<Matrix> corrected_gradients(const Kernels& kernels, const Hull& hull) {
  const Layout& layout = kernels.layout();
  const Graph graph(layout.size(), layout.size(), kernels.patch_count(),
                    [&](Index patch) { return kernels.functions(patch); });
  const std::vector<double> entries = response_entries(kernels, graph);
  SummedMatrix matrix(layout, graph, entries);
  matrix.factor(std::vector<bool>(layout.size()));

  std::vector<Matrix> gradients;
  gradients.reserve(kernels.patch_count_with_ghosts());
  for (Index patch = 0; patch < kernels.patch_count_with_ghosts(); ++patch)
    gradients.push_back(kernels.table(patch).gradients);
  for (int pass = 0; pass < 2; ++pass) {  // the second mends what the stiffened diagonal left
    Matrix mu = defects_of(kernels, gradients, hull);
    for (auto column : mu.colwise()) column = matrix.solve(column);
    for (Index patch = 0; patch < kernels.patch_count_with_ghosts(); ++patch) {
      const Matrix& values = kernels.table(patch).values;
      const Matrix local = mu(kernels.functions(patch), Eigen::all);
      for (Index s = 0; s < values.cols(); ++s) {
        const Matrix q = linear_part(kernels, patch, s);
        gradients[patch].middleCols<3>(3 * s) +=
            values.col(s).cwiseAbs().asDiagonal() * local -
            q.lazyProduct(Matrix(q.transpose().lazyProduct(local)));
      }
    }
  }
  return gradients;
}

}  // namespace pliant
