#include "material/psi_at.hpp"

#include "material/instruction_set.hpp"

namespace pliant {

std::vector<Psi<double, 3>> psi_at(const Law& law, std::span<const Vec3> stretches) {
  std::vector<Psi<double, 3>> result(stretches.size());
  Principal p;
  for (size_t start = 0; start < stretches.size(); start += kLanes) {
    const size_t lanes = std::min<size_t>(kLanes, stretches.size() - start);
    for (size_t lane = 0; lane < kLanes; ++lane) {
      for (int i = 0; i < 3; ++i) {
        p.sigma[i][lane] = lane < lanes ? stretches[start + lane][i] : 1;
        p.strain[i][lane] = p.sigma[i][lane] - 1;
      }
    }
    law.respond(fastest_stages(3), p);
    for (size_t lane = 0; lane < lanes; ++lane) {
      Psi<double, 3>& psi = result[start + lane];
      psi.value = p.psi[lane];
      for (int i = 0; i < 3; ++i) {
        psi.first[i] = p.first[i][lane];
        for (int j = 0; j < 3; ++j) psi.second[i][j] = p.second[i][j][lane];
      }
    }
  }
  return result;
}

}  // namespace pliant
