#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/expression.hpp"
#include "material/law.hpp"

namespace pliant {

// A law as a user describes it: the keys of a [[body.material]].
struct LawRecipe {
  std::string name;
  // young, poisson, and the law's own: C10, D1, mu1, alpha1, lambda... Those are scaled to give
  // `young`, and get a volume term to give `poisson`.
  Constants numbers;
  std::vector<double> knots, curvatures;  // of a spline
  std::string formula;
  Constants parameters;  // that the formula may use
  double alpha = 1;
  bool barrier = false;

  bool operator==(const LawRecipe&) const = default;
};

struct LawEntry {
  std::string_view name;
  std::string_view energy;                // ψ, for people
  std::vector<std::string_view> numbers;  // its own
  Constants typical;                      // values of those, which serve where none is given
};

// Every law that a user can name.
std::span<const LawEntry> law_entries();
// An unknown name is an InputError at `place`.
const LawEntry& law_entry(std::string_view name, const std::string& place);

using PlaceOfKey = std::function<std::string(std::string_view key)>;

// Throws an InputError if the recipe makes no material.
Law make_law(const LawRecipe& recipe, const PlaceOfKey& place = {});
// With the typical values filled in where they served.
LawRecipe recipe_of(const Law& law);

// ψ = Σ f(σ) + λ/2 log² J with f(1) = f′(1) = 0. f″ has the `curvatures` at the `knots`, which
// ascend, and is linear between them and out to σ = 1. It is constant above them and grows as σ⁻²
// below. ψ is linear in the curvatures and λ, which may have any sign here.
Law spline_law(std::span<const double> knots, std::span<const double> curvatures, double lambda);

// The part of λ that a volume term supplies, because the law cannot have its poisson by itself.
double added_lambda(const Law& law);
// Without `alpha` and `barrier`. If so that term is in log² J, and if not in (J − 1)².
bool has_own_wall(const Law& law);

inline constexpr int kMaterialFormat = 1;

// A file that a [[body.material]] can include. A density of zero is left out.
std::string material_text(const Material& material);

}  // namespace pliant
