#pragma once

#include "case/section.hpp"

namespace pliant {

// Replaces each material's `include` by the keys of that file which the material lacks, so that the
// saved case stands alone. The document is not validated yet.
void include_materials(toml::table& document, const std::filesystem::path& case_path);

// `parameters` are the case's.
Material read_material(const Section& section, const Constants& parameters, bool needs_mass);

}  // namespace pliant
