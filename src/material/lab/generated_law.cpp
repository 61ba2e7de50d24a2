#include "material/lab/generated_law.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"

namespace pliant {
namespace {

// Numbers of three digits, so that a formula reads well and is the same on every machine.
class ShortDraws {
 public:
  explicit ShortDraws(std::uint64_t seed) : key_(seed << 5) {}

  double uniform(double low, double high) { return rounded(std::lerp(low, high, next())); }
  double log_uniform(double low, double high) {
    return rounded(low * std::pow(high / low, next()));
  }
  bool coin() { return next() < 0.5; }

 private:
  double next() { return uniform_from(key_++); }
  static double rounded(double value) { return std::stod(fmt::format("{:.3g}", value)); }

  std::uint64_t key_;
};

// Its second derivative is J^(q − 2), and at rest it has no slope.
std::string convex_volume_term(double q) {
  return fmt::format("(J^{0} - 1 {1} {2}*(J - 1))/({2}*{3:.4g})", q, q < 0 ? '+' : '-', std::abs(q),
                     std::abs(q - 1));
}

}  // namespace

// Each term is polyconvex, free of stress at rest and nowhere below its value there.
LawRecipe generated_law(std::uint64_t seed, double young, double poisson) {
  ShortDraws draw(seed);
  LawRecipe recipe{.name = "formula", .numbers = {{"young", young}, {"poisson", poisson}}};
  std::vector<std::string> terms;
  double mu = 0;
  const auto add_power = [&](double weight, double p) {
    terms.push_back(fmt::format("{0}*(sum(s^{1})/{1} - log(J))", weight, p));
    mu += weight * p / 2;
  };
  add_power(1, draw.log_uniform(1, 2.5));
  const double steep = draw.log_uniform(2, 9);
  add_power(draw.log_uniform(0.002, 1), steep);
  if (draw.coin()) {
    const double onset = draw.uniform(1.1, 2);  // of stiffening, as when fibres become taut
    terms.push_back(fmt::format("{}*sum(max(s - {}, 0)^4)", draw.log_uniform(0.3, 30), onset));
  }

  const double ratio = 2 * poisson / (1 - 2 * poisson);  // λ/μ
  if (ratio > 0) {
    const std::string squeezed = convex_volume_term(-draw.uniform(0.2, 2));
    const std::string swollen = convex_volume_term(draw.uniform(1.2, 3));
    const double share = draw.uniform(0.1, 0.9);
    terms.push_back(fmt::format("c*{}*{}", share, squeezed));
    terms.push_back(fmt::format("c*{:.3g}*{}", 1 - share, swollen));
    recipe.parameters["c"] = ratio * mu;
  } else if (ratio < 0) {
    // This term takes c from λ and adds c p/2 to μ. It is bounded below if p ≥ 3.
    const double room = std::min(-2 / ratio - 3, 3.0);
    const double p = std::floor(100 * (3 + draw.uniform(0.1, 0.5) * room)) / 100;
    terms.push_back(fmt::format("c*(sum(s^{0})/{0} - J)", p));
    recipe.parameters["c"] = -ratio * mu / (1 + ratio * p / 2);
  }
  recipe.formula = fmt::format("{}", fmt::join(terms, "\n  + "));
  return recipe;
}

}  // namespace pliant
