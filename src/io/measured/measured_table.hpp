#pragma once

#include <array>
#include <cmath>
#include <filesystem>

#include "io/measured/column_title.hpp"

// The tables of a testing machine. Their headers say which column is which, and in what unit.
namespace pliant {

// In SI units, and ascending.
using MeasuredPoints = std::vector<std::array<double, 2>>;

// Depth and force, both counted into the sample. Rows from before the touch are left out, and
// those past the `deepest`.
MeasuredPoints read_force_table(const std::filesystem::path& path, double deepest = HUGE_VAL);

struct StressTable {
  MeasuredPoints points;  // stretch, or the amount of simple shear; and stress
  bool is_simple_shear = false;
  StressMeasure measure = StressMeasure::nominal;  // of the stress
};

// `assumed` holds for a stress or strain whose title says neither nominal nor true.
StressTable read_stress_table(const std::filesystem::path& path, bool is_shear,
                              std::optional<StressMeasure> assumed);

}  // namespace pliant
