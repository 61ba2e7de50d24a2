#include "case/map_law.hpp"

#include "case/material_file.hpp"
#include "material/distortion_law.hpp"
#include "material/recipe.hpp"

namespace pliant {
namespace {

LawRecipe recipe_with_unit_mu(const std::string& file) {
  const Law law = named_material(file, {}, 1, 0).law;
  LawRecipe recipe = recipe_of(law);
  recipe.numbers["young"] = law.young() / law.mu;
  if (recipe.name == "linear") recipe.name = "corotated";
  return recipe;
}

}  // namespace

Law map_law(const std::string& energy, bool barrier, double alpha) {
  const auto has_any = [&](const char* signs) {
    return energy.find_first_of(signs) != std::string::npos;
  };
  const bool is_typed = has_any("(*^+") && !energy.ends_with(".toml");
  // conformal has a wall of its own, and would escape the barrier by growing.
  if (!is_typed && !has_any("./"))
    return distortion_law(energy, barrier && energy != "conformal", alpha);

  LawRecipe recipe =
      is_typed ? LawRecipe{.name = "formula", .formula = energy} : recipe_with_unit_mu(energy);
  recipe.barrier |= barrier;
  if (alpha != 1) recipe.alpha = alpha;
  Law law = make_law(recipe, [](std::string_view /*key*/) { return "the energy"; });
  law.kind.name = "energy";  // a material is not the bare formula that a map knows by its name
  return law;
}

}  // namespace pliant
