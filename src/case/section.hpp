#pragma once

#include "case/case.hpp"
#include "case/document.hpp"

namespace pliant {

// A table of a validated document, whose values it turns into numbers within their ranges.
// A key that is asked for must be there, unless the answer is optional.
class Section {
 public:
  Section(toml::table& table, const std::string& file, const Constants& parameters)
      : table_(&table), file_(&file), parameters_(&parameters) {}

  bool has(std::string_view key) const { return table_->contains(key); }
  bool has_table(std::string_view key) const { return (*table_)[key].is_table(); }
  bool has_list(std::string_view key) const { return (*table_)[key].is_array(); }
  std::string place(std::string_view key = {}) const;
  [[noreturn]] void refuse(std::string_view key, const std::string& fault,
                           const std::string& cure) const;
  // Which of the keys is given, or nothing. Refuses two.
  std::string_view one_of(std::initializer_list<std::string_view> keys) const;

  Section section(std::string_view key) const;
  std::vector<Section> sections(std::string_view key) const;
  Section with(const Constants& parameters) const { return {*table_, *file_, parameters}; }
  // Adds those under `parameters` to `known`, which must be the ones that this section uses.
  void read_parameters(Constants& known) const;

  std::string text(std::string_view key) const { return (*table_)[key].value_or(""); }
  bool flag(std::string_view key) const { return (*table_)[key].value_or(false); }
  std::vector<std::string> texts(std::string_view key) const;
  void set(std::string_view key, const std::string& text) const;
  void set(std::string_view key, double number) const;
  void set_flag(std::string_view key, bool flag) const;
  void add_table(std::string_view key) const;  // unless it is there

  std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most) const;
  double number(std::string_view key) const;
  std::optional<double> positive(std::string_view key) const;
  std::vector<double> numbers(std::string_view key) const;
  Vec3 vector(std::string_view key) const;  // a third component that is left out is zero
  Vec3 direction(std::string_view key) const;
  Quantity quantity(std::string_view key) const;
  Quantities quantities(std::string_view key) const;

 private:
  Quantity quantity_of(const toml::node& node) const;
  double value_of(const Quantity& quantity) const;

  toml::table* table_;
  const std::string* file_;
  const Constants* parameters_;
};

}  // namespace pliant
