#pragma once

#include <map>
#include <string>
#include <vector>

namespace pliant {

// A table whose rows need not have the same columns. Columns stand by their groups, and within a
// group as they first came.
class TextTable {
 public:
  void add_row() { rows_.emplace_back(); }
  // In the last row. A value is a number, a flag or a list.
  void set(int group, const std::string& column, const std::string& value);
  void set_text(int group, const std::string& column, const std::string& text);

  std::string csv() const;

 private:
  std::string& cell(int group, const std::string& column);

  std::map<std::string, size_t> numbers_;                // of the columns, by name
  std::map<std::pair<int, size_t>, std::string> order_;  // their names, by group and number
  std::vector<std::vector<std::string>> rows_;           // of finished fields
};

}  // namespace pliant
