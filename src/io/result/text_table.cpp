#include "io/result/text_table.hpp"

#include <fmt/format.h>

#include "io/result/csv.hpp"

namespace pliant {

void TextTable::set(int group, const std::string& column, const std::string& value) {
  cell(group, column) = csv_field(value);
}

void TextTable::set_text(int group, const std::string& column, const std::string& text) {
  cell(group, column) = csv_text(text);
}

std::string& TextTable::cell(int group, const std::string& column) {
  const auto [known, is_new] = numbers_.emplace(column, numbers_.size());
  if (is_new) order_[{group, known->second}] = column;
  rows_.back().resize(numbers_.size());
  return rows_.back()[known->second];
}

std::string TextTable::csv() const {
  std::vector<std::string> fields;
  for (const auto& [place, name] : order_) fields.push_back(csv_text(name));
  std::string text = fmt::format("{}\n", fmt::join(fields, ","));
  for (const std::vector<std::string>& row : rows_) {
    fields.clear();
    for (const auto& [place, name] : order_)
      fields.push_back(place.second < row.size() ? row[place.second] : "");
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

}  // namespace pliant
