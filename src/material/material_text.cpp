#include <fmt/format.h>

#include "material/recipe.hpp"

namespace pliant {

std::string material_text(const Material& material) {
  const LawRecipe recipe = recipe_of(material.law);
  std::string text = fmt::format("format = {}\nlaw = \"{}\"\n", kMaterialFormat, recipe.name);
  // A formula that was accepted has no quotes or backslashes.
  if (!recipe.formula.empty()) {
    text += fmt::format("formula = {0}{1}{0}\n",
                        recipe.formula.find('\n') == text.npos ? "\"" : "\"\"\"", recipe.formula);
  }
  // Fifteen digits are what a number keeps on its way to μ and λ and back.
  const auto add = [&](std::string_view key, double value) {
    text += fmt::format("{} = {:.15g}\n", key, value);
  };
  for (const auto& [key, value] : recipe.numbers) add(key, value);
  if (!recipe.knots.empty()) {
    text += fmt::format("knots = [{}]\ncurvatures = [{}]\n", fmt::join(recipe.knots, ", "),
                        fmt::join(recipe.curvatures, ", "));
  }
  if (recipe.alpha != 1) add("alpha", recipe.alpha);
  if (recipe.barrier) text += "barrier = true\n";
  if (material.density > 0) add("density", material.density);
  if (!recipe.parameters.empty()) text += "\n[parameters]\n";
  for (const auto& [name, value] : recipe.parameters) text += fmt::format("{} = {}\n", name, value);
  return text;
}

}  // namespace pliant
