#include "analysis/materials/law_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "material/lab/stability.hpp"
#include "material/recipe.hpp"

namespace pliant {
namespace {

Json moduli_of(const Law& law) {
  const LawRecipe recipe = recipe_of(law);
  Json report{
      {"law", recipe.name},
      {"energy", recipe.formula.empty() ? law_entry(recipe.name, "").energy : recipe.formula},
      {"young", law.young()},
      {"poisson", law.poisson()},
      {"mu", law.mu},
      {"lambda", law.lambda},
      {"bulk", law.lambda + 2 * law.mu / 3},
      {"alpha", recipe.alpha},
      {"barrier", recipe.barrier},
      {"can_invert", !law.kind.has_wall}};
  const double weight = added_lambda(law);
  if (weight == 0) return report;
  const double own = law.lambda - weight;
  report["volume_term"] = {
      {"energy", fmt::format("{:.8g}/2 {}", weight, has_own_wall(law) ? "log² J" : "(J − 1)²")},
      {"lambda", weight},
      {"reason",
       fmt::format("by itself the law has poisson = {:.6g}", own / (2 * (own + law.mu)))}};
  return report;
}

}  // namespace

Json law_report(const TriedLaw& tried) {
  Json report = moduli_of(tried.law);
  report["tried_stretches"] = {kLeastStretch, kMostStretch};
  for (size_t test = 0; const UniformResponse& response : tried.responses) {
    report["stable"][kUniformTestNames[test]] = response.stable;
    report["elliptic"][kUniformTestNames[test++]] = response.elliptic;
  }
  report["elliptic"]["everywhere"] = is_elliptic_everywhere(tried.law);
  return report;
}

}  // namespace pliant
