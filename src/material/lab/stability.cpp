#include "material/lab/stability.hpp"

#include <algorithm>

#include "material/eigensystem.hpp"
#include "material/psi_at.hpp"

namespace pliant {
namespace {

// A stiff volume term brings the conditions this close to their limits.
constexpr double kStabilitySlack = 1e-9;

// Whether xᵀ M x ≥ 0 for all x ≥ 0, where M has ones on its diagonal and `off` beside it.
bool is_copositive(const Vec3& off) {
  const Vec3 lifted = off.array() + 1 + kStabilitySlack;
  return lifted.minCoeff() >= 0 && lifted.sum() - 2 + std::sqrt(2 * lifted.prod()) >= 0;
}

// Simpson and Spector's conditions, which are necessary and sufficient. `sigma` descends.
bool is_rank_one_convex(const Vec3& sigma, const Psi<double, 3>& psi, bool is_small_strain) {
  if (!std::isfinite(psi.value)) return false;
  auto modes = eigensystem<double, 3>({sigma[0], sigma[1], sigma[2]}, psi);
  if (is_small_strain) modes.twist = {};
  Vec3 alike;    // for each pair, where a direction's components have one sign
  Vec3 opposed;  // and where they differ
  for (int k = 0; k < 3; ++k) {
    const int i = k == 0 ? 1 : 0;
    const int j = k == 2 ? 1 : 2;
    const double flip = modes.flip[i][j];
    const double twist = modes.twist[i][j];
    if (!(psi.second[k][k] > 0) || !(flip + twist >= -kStabilitySlack * std::abs(flip)))
      return false;
    const double size = std::sqrt(psi.second[i][i]) * std::sqrt(psi.second[j][j]);
    alike[k] = (flip + psi.second[i][j]) / size;
    opposed[k] = (twist - psi.second[i][j]) / size;
  }
  for (int k = 0; k < 3; ++k) {
    Vec3 off = opposed;
    off[k] = alike[k];
    if (!is_copositive(off)) return false;
  }
  return is_copositive(alike);
}

}  // namespace

bool is_elliptic(const Law& law, const Vec3& stretches) {
  Vec3 sigma = stretches;
  std::sort(sigma.begin(), sigma.end(), std::greater());
  return is_rank_one_convex(sigma, psi_at(law, sigma), law.kind.is_small_strain);
}

bool is_elliptic_everywhere(const Law& law) {
  static const std::vector<Vec3> grid = [] {
    constexpr int kSteps = 24;
    const auto at = [](double k) {
      return kLeastStretch * std::pow(kMostStretch / kLeastStretch, k / kSteps);
    };
    std::vector<Vec3> points;
    for (int i = 0; i <= kSteps; ++i) {
      for (int j = 0; j <= i; ++j) {
        for (int k = 0; k <= j; ++k) points.emplace_back(at(i), at(j), at(k));
      }
    }
    return points;
  }();
  const std::vector<Psi<double, 3>> answers = psi_at(law, grid);
  for (size_t k = 0; k < grid.size(); ++k) {
    if (!is_rank_one_convex(grid[k], answers[k], law.kind.is_small_strain)) return false;
  }
  return true;
}

}  // namespace pliant
