#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "material/law.hpp"

namespace pliant {

// The material of a law's name, or of a file that a case could include. `settings` are KEY=VALUE,
// and win over the file. A law that only young and poisson define gets `young` and `poisson` where
// they are not set.
Material named_material(const std::string& name_or_file, const std::vector<std::string>& settings,
                        double young, double poisson);

}  // namespace pliant
