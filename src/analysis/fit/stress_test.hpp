#pragma once

#include <memory>

#include "analysis/fit/experiment.hpp"
#include "material/lab/uniform_response.hpp"

namespace pliant {

// The stress at each stretch, or in simple shear at each amount of it.
std::unique_ptr<Experiment> make_stress_test(UniformTest test, const Vector& at,
                                             bool is_true_stress);

}  // namespace pliant
