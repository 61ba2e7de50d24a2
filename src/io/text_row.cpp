#include "io/text_row.hpp"

#include <algorithm>

#include "io/number_text.hpp"

namespace pliant {

void TextRow::split(std::string_view line) {
  const auto has = [&](char c) { return line.find(c) != line.npos; };
  if (has(';')) return split(line, ';');
  if (!has(',')) return split(line, ' ');
  split(line, ',');
  const auto is_one_word = [](std::string_view field) {
    return std::ranges::none_of(field, [](char c) { return c == ' ' || c == '\t'; });
  };
  if (std::all_of(fields_.begin(), fields_.begin() + std::min(size(), 3), is_one_word)) return;
  split(line, has('\t') ? '\t' : ' ');
}

void TextRow::split(std::string_view line, char separator) {
  separator_ = separator;
  fields_.clear();
  const auto separates = [&](char c) { return c == separator || (separator == ' ' && c == '\t'); };
  for (size_t start = 0, end = 0; start < line.size(); start = ++end) {
    for (bool is_quoted = false; end < line.size() && (is_quoted || !separates(line[end])); ++end) {
      is_quoted ^= line[end] == '"';
    }
    std::string_view field = trimmed(line.substr(start, end - start));
    if (field.size() > 1 && field.starts_with('"') && field.ends_with('"')) {
      field = trimmed(field.substr(1, field.size() - 2));
    }
    if (separator != ' ' || !field.empty()) fields_.push_back(field);
  }
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

std::optional<double> TextRow::number(int k) const {
  if (const auto value = parse_real(fields_[k])) return value;
  return parse_decimal_comma(fields_[k]);
}

int TextRow::count_numbers() const {
  int numbers = 0;
  for (int k = 0; k < size(); ++k) numbers += number(k).has_value();
  return numbers;
}

void DecimalMarks::check(const Scanner& in, std::string_view number) {
  has_point_ |= number.find('.') != number.npos;
  has_comma_ |= number.find(',') != number.npos;
  if (!has_point_ || !has_comma_) return;
  in.fail(excerpt(number) + " is ambiguous, as the numbers have both points and commas",
          "write decimals with a point, and do not group thousands");
}

}  // namespace pliant
