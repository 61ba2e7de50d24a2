#include "material/lab/uniform_response.hpp"

#include <algorithm>
#include <optional>

#include "material/lab/stability.hpp"
#include "material/psi_at.hpp"

namespace pliant {
namespace {

class Specimen {
 public:
  Specimen(const Law& law, UniformTest test)
      : law_(law),
        test_(test),
        free_(0, test == UniformTest::uniaxial ? 1 : 0, test <= UniformTest::planar ? 1 : 0) {}

  // Newton finds the free stretch, from that of a state nearby.
  std::optional<UniformState> at(double t, const UniformState& near) const {
    Vec3 sigma = driven(t);
    double free = near.stretches[2];
    for (int iteration = 0; iteration < 100 && free > 1e-6; ++iteration) {
      sigma = (free_.array() > 0).select(free, sigma);
      const Psi<double, 3> psi = psi_at(law_, sigma);
      const Vec3 first(psi.first.data());
      if (!std::isfinite(psi.value) || !first.allFinite()) break;
      if (free_.isZero()) return state(t, sigma, psi);
      const double stiffness = free_.dot(Vec3(psi.second[2].data()));
      if (!(stiffness > 0)) break;
      const double step = -first[2] / stiffness;
      if (std::abs(step) < 1e-14 * free || (iteration > 20 && std::abs(step) < 1e-9 * free))
        return state(t, sigma, psi);
      free += std::clamp(step, -0.2 * free, 0.2 * free);
    }
    return std::nullopt;
  }

  bool is_stable(const UniformState& state) const {
    const auto before = at(state.stretch * (1 - 1e-5), state);
    const auto after = at(state.stretch * (1 + 1e-5), state);
    return before && after && after->nominal_stress > before->nominal_stress;
  }

  // The stretch at which `holds` first fails along the states, which lead away from rest.
  template <class Test>
  double reach(const std::vector<UniformState>& states, double step, Test holds) const {
    const auto failed = std::ranges::find_if_not(states, holds);
    if (failed == states.begin()) return 1;
    UniformState good = failed[-1];
    if (good.stretch == kLeastStretch || good.stretch == kMostStretch) return good.stretch;
    for (double bad = good.stretch * step; std::abs(bad / good.stretch - 1) > 1e-9;) {
      const double middle = (good.stretch + bad) / 2;
      if (const auto state = at(middle, good); state && holds(*state)) {
        good = *state;
      } else {
        bad = middle;
      }
    }
    return good.stretch;
  }

 private:
  Vec3 driven(double t) const {
    if (test_ == UniformTest::shear && law_.kind.is_small_strain)
      return Vec3::Ones() + (t - 1 / t) / 2 * Vec3(1, -1, 0);
    if (test_ == UniformTest::shear) return {t, 1 / t, 1};
    return {t, test_ == UniformTest::planar ? 1 : t, t};
  }

  UniformState state(double t, const Vec3& sigma, const Psi<double, 3>& psi) const {
    const bool is_small = law_.kind.is_small_strain;
    const auto& [along, across, third] = psi.first;
    if (test_ != UniformTest::shear)
      return {t, sigma, psi.value, along, is_small ? along : along / (sigma[1] * sigma[2])};
    const double stress = is_small ? (along - across) / 2 : (t * t * along - across) / (t * t + 1);
    return {t, sigma, psi.value, stress, stress};
  }

  const Law& law_;
  UniformTest test_;
  Vec3 free_;  // 1 for each free stretch
};

}  // namespace

std::optional<UniformState> uniform_state(const Law& law, UniformTest test, double stretch,
                                          const UniformState& near) {
  return Specimen(law, test).at(stretch, near);
}

UniformResponse uniform_response(const Law& law, UniformTest test) {
  constexpr int kSteps = 200;  // each way
  const Specimen specimen(law, test);
  const UniformState rest{1, Vec3::Ones(), 0, 0, 0};
  UniformResponse response{.states = {rest}};
  for (const int side : {0, 1}) {
    const double end = side == 0 ? kLeastStretch : kMostStretch;
    std::vector<UniformState> states{rest};
    for (int k = 1; k <= kSteps; ++k) {
      const auto next = specimen.at(std::pow(end, static_cast<double>(k) / kSteps), states.back());
      if (!next) break;
      states.push_back(*next);
    }
    const double step = std::pow(end, 1.0 / kSteps);
    response.stable[side] =
        specimen.reach(states, step, [&](const UniformState& s) { return specimen.is_stable(s); });
    response.elliptic[side] = specimen.reach(
        states, step, [&](const UniformState& s) { return is_elliptic(law, s.stretches); });
    response.states.insert(response.states.end(), states.begin() + 1, states.end());
  }
  std::ranges::sort(response.states, {}, &UniformState::stretch);
  return response;
}

}  // namespace pliant
