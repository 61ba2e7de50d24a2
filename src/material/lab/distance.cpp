#include "material/lab/distance.hpp"

#include "material/psi_at.hpp"

namespace pliant {

Matrix law_distances(std::span<const Law> laws) {
  // Gauss's rule of three points on each of eight panels, in log₂ σ.
  constexpr int kPanels = 8;
  std::vector<std::pair<double, double>> rule;
  for (int panel = 0; panel < kPanels; ++panel) {
    for (const int k : {-1, 0, 1}) {
      rule.emplace_back(std::exp2((2 * panel + 1 + k * std::sqrt(0.6)) / kPanels - 1),
                        (k == 0 ? 8.0 : 5.0) / (18 * kPanels));
    }
  }
  std::vector<Vec3> points;
  std::vector<double> roots;  // of their weights
  for (const auto& [x, wx] : rule) {
    for (const auto& [y, wy] : rule) {
      for (const auto& [z, wz] : rule) {
        points.emplace_back(x, y, z);
        roots.push_back(std::sqrt(3 * wx * wy * wz));  // ψ1 stands for all three, by symmetry
      }
    }
  }
  Matrix stresses(points.size(), laws.size());
  for (Index column = 0; const Law& law : laws) {
    for (Index k = 0; const Psi<double, 3>& psi : psi_at(law, points)) {
      stresses(k, column) =
          std::isfinite(psi.value) ? roots[k] * psi.first[0] / law.young() : HUGE_VAL;
      ++k;
    }
    ++column;
  }
  return Matrix::NullaryExpr(std::ssize(laws), std::ssize(laws), [&](auto a, auto b) {
    const double distance = a == b ? 0 : (stresses.col(a) - stresses.col(b)).norm();
    return std::isnan(distance) ? HUGE_VAL : distance;
  });
}

}  // namespace pliant
