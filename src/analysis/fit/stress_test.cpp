#include "analysis/fit/stress_test.hpp"

namespace pliant {
namespace {

// The principal stretches, if the volume does not change.
Vec3 isochoric_stretches(UniformTest test, double at) {
  if (test == UniformTest::uniaxial) return {at, 1 / std::sqrt(at), 1 / std::sqrt(at)};
  if (test == UniformTest::equibiaxial) return {at, at, 1 / (at * at)};
  const double stretch = test == UniformTest::shear ? std::exp(std::asinh(at / 2)) : at;
  return {stretch, 1, 1 / stretch};
}

class StressTest : public Experiment {
 public:
  StressTest(UniformTest test, Vector at, bool is_true_stress)
      : test_(test),
        at_(std::move(at)),
        stress_(is_true_stress ? &UniformState::cauchy_stress : &UniformState::nominal_stress) {}

  std::optional<LoadResponse> respond(const Law& law, std::span<const Law> nearby) override {
    LoadResponse response{Vector(at_.size()), Matrix(at_.size(), nearby.size())};
    for (Index row = 0; row < at_.size(); ++row) {
      const Vec3 guess = isochoric_stretches(test_, at_[row]);
      auto state = uniform_state(law, test_, guess[0], {.stretches = guess});
      if (!state) state = uniform_state(law, test_, guess[0], {.stretches = Vec3::Ones()});
      if (!state) return std::nullopt;
      response.loads[row] = (*state).*stress_;
      for (const double stretch : state->stretches) response.visited.include(stretch);
      for (Index j = 0; const Law& other : nearby) {
        const auto nudged = uniform_state(other, test_, guess[0], *state);
        if (!nudged) return std::nullopt;
        response.changes(row, j++) = (*nudged).*stress_ - response.loads[row];
      }
    }
    return response;
  }

 private:
  UniformTest test_;
  Vector at_;
  double UniformState::*stress_;
};

}  // namespace

std::unique_ptr<Experiment> make_stress_test(UniformTest test, const Vector& at,
                                             bool is_true_stress) {
  return std::make_unique<StressTest>(test, at, is_true_stress);
}

}  // namespace pliant
