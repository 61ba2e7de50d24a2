#pragma once

#include <cstdint>

#include "material/recipe.hpp"

namespace pliant {

// A typed law Σ f(σ) + h(J) with these moduli. f is convex and rises, and h is convex and has a
// wall, so the law is polyconvex; and rest is its lowest state.
LawRecipe generated_law(std::uint64_t seed, double young, double poisson);

}  // namespace pliant
