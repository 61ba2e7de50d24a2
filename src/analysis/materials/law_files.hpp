#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "material/lab/uniform_response.hpp"

// What the materials laboratory writes.
namespace pliant {

struct TriedLaw {
  TriedLaw(std::string law_name, Law tried);

  std::string name;
  Law law;
  std::vector<UniformResponse> responses;  // in the order of UniformTest
};

struct NamedText {
  std::string name, text;
};

// curves.csv, and a plot of each test for stretches from `low` to `high`.
std::vector<NamedText> curve_files(std::span<const TriedLaw> laws, double low, double high);

// landscape.csv and landscape.svg: ψ over σ1 and σ2 up to `high`, with σ3 = 1.
std::vector<NamedText> landscape_files(const TriedLaw& tried, double high);

NamedText distance_file(std::span<const TriedLaw> laws, const Matrix& distances);

// Writes none of them if one exists, unless `overwrite`.
void write_law_files(const std::filesystem::path& folder, std::span<const NamedText> files,
                     bool overwrite);

}  // namespace pliant
