#pragma once

#include <string>

#include "material/law.hpp"

namespace pliant {

// The law that judges a map. `energy` is a law's name, a typed formula or a material file, whose
// law is scaled to μ = 1. An `alpha` other than 1 wins over the file's.
Law map_law(const std::string& energy, bool barrier, double alpha);

}  // namespace pliant
