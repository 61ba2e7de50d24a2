#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pliant {

// Whether stress and strain refer to the sample at rest, or as it is.
enum class StressMeasure { nominal, true_or_log };

// What a title such as "Nominal stress (kPa)" or "depth_mm" says of its column.
struct ColumnTitle {
  enum class Kind { other, depth, force, stretch, strain, shear_strain, stress };

  std::string text;
  Kind kind = Kind::other;
  int clarity = 0;  // of two titles of one kind, the clearer counts
  std::optional<StressMeasure> measure;
  bool is_compressive = false;
  double to_si = 1;
  std::string unknown;  // a word where its unit should be
  std::string foreign;  // a word, such as "Green", that makes it another strain or stress
};

ColumnTitle parse_column_title(std::string_view text);

// The titles of a header that has only blanks between them, and within them.
std::vector<std::string> titles_between_blanks(std::string_view line);

// As a cell in a row of units has it, bare or in brackets.
bool is_unit_cell(std::string_view cell);

std::string known_units(ColumnTitle::Kind kind);

}  // namespace pliant
