#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/scanner.hpp"

namespace pliant {

// A line of a table, cut into its fields. It refers to the line's text.
class TextRow {
 public:
  // At semicolons, commas, tabs or blanks, whichever the line itself suggests.
  void split(std::string_view line);
  // At `separator`, where ' ' stands for any run of blanks.
  void split(std::string_view line, char separator);

  char separator() const { return separator_; }
  int size() const { return static_cast<int>(fields_.size()); }  // without empty ones at the end
  std::string_view field(int k) const { return fields_[k]; }

  // With a decimal point or comma.
  std::optional<double> number(int k) const;
  int count_numbers() const;

 private:
  std::vector<std::string_view> fields_;
  char separator_ = ' ';
};

// Where some numbers have a decimal point, the comma of 1,234 may group thousands.
class DecimalMarks {
 public:
  void check(const Scanner& in, std::string_view number);

 private:
  bool has_point_ = false, has_comma_ = false;
};

}  // namespace pliant
