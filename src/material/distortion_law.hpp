#pragma once

#include "material/law.hpp"

namespace pliant {

// A law as a map's measure of distortion: its bare formula, not equalized, and zero at rest. Laws
// with Lamé constants get μ = λ = 1. An unknown name is an InputError.
Law distortion_law(std::string_view name, bool barrier = false, double alpha = 1);

// What the usual formula of such a law has at rest: symmetric_dirichlet 2d, conformal d.
double rest_value(const Law& law, int dimension);

}  // namespace pliant
