#include "material/typed/typed_law.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "material/given_energy.hpp"
#include "material/typed/formula_parser.hpp"

namespace pliant {
namespace {

PointEnergy play_at(const Tape& tape, const Vec3& stretches) {
  Principal p;
  for (int i = 0; i < 3; ++i) std::ranges::fill(p.sigma[i], stretches[i]);
  scalar_stages(3).laws->play(tape.view(), p);
  return {p.psi[0], Vec3::NullaryExpr([&](auto i) { return p.first[i][0]; }),
          Mat3::NullaryExpr([&](auto i, auto j) { return p.second[i][j][0]; })};
}

Tape compile_formula(LawRecipe& recipe, int dimension, double offset, const std::string& place) {
  TapeWriter writer(dimension);
  auto [psi, used] = parse_formula(recipe.formula, recipe.parameters, place, writer);
  recipe.parameters = std::move(used);
  psi.value = writer.add(psi.value, {offset});
  std::optional<Tape> tape = writer.finish(psi);
  if (!tape) {
    throw InputError(place, "the formula has too many parts in use at once",
                     "gather like terms, or use a spline");
  }
  return std::move(*tape);
}

}  // namespace

Law typed_law(const LawRecipe& recipe, const std::string& place) {
  LawDetail detail{.recipe = recipe};
  const Tape plain = compile_formula(detail.recipe, 3, 0, place);
  const double at_rest = examine(
      {[&](const Vec3& sigma) { return play_at(plain, sigma); }, "the formula", place}, detail);
  for (const int dimension : {2, 3}) {
    detail.tapes.push_back(compile_formula(detail.recipe, dimension, -at_rest, place));
    detail.tapes.back().layout.has_wall = detail.has_wall;
  }
  return given_law("formula", std::move(detail));
}

}  // namespace pliant
