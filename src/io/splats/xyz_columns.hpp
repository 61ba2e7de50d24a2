#pragma once

#include <array>
#include <optional>
#include <vector>

#include "io/text_row.hpp"

// What the columns of an .xyz file mean: by their titles, or else by their values.
namespace pliant {

using ColumnTriple = std::array<int, 3>;

std::optional<ColumnTriple> titled_coordinates(const TextRow& title);
std::optional<ColumnTriple> titled_colors(const TextRow& title);

class ColumnSurvey {
 public:
  explicit ColumnSurvey(int columns) : columns_(columns) {}

  void add(const TextRow& row);

  // The triples after x y z that could be colours and are not normals, the likeliest first.
  std::vector<ColumnTriple> possible_colors() const;
  double highest(const ColumnTriple& triple) const;

 private:
  struct Column {
    double lowest = 0, highest = 0;  // of zero and the finite values
    bool is_whole = true, is_numeric = true, is_constant = true;
    bool starts_normal = true;  // it and the next two are always of length one or zero
    std::optional<double> latest;
  };

  bool could_be_color(int first) const;

  std::vector<Column> columns_;
};

}  // namespace pliant
