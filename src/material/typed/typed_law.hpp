#pragma once

#include "material/law_detail.hpp"

namespace pliant {

// The recipe's formula as it is typed, less its value at rest. One that has no value at rest, is
// not symmetric, is stressed at rest or has no stiffness there is an InputError at `place`.
Law typed_law(const LawRecipe& recipe, const std::string& place);

}  // namespace pliant
