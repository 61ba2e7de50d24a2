#include "io/number_text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <string>

namespace pliant {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::optional<double> parse_c_real(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

// Fortran has other letters for its exponents, and none before one of three digits.
std::string with_c_exponent(std::string text) {
  if (const size_t letter = text.find_first_of("dDqQ"); letter != text.npos) {
    text[letter] = 'e';
  } else if (const size_t sign = text.find_last_of("+-");
             sign != text.npos && sign + 4 == text.size() && text.find('.') < sign) {
    text.insert(sign, "e");
  }
  return text;
}

template <class Letters>
size_t leading_digits(const Letters& first, const Letters& last) {
  return std::find_if_not(first, last, is_digit) - first;
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto value = parse_c_real(text)) return value;
  return parse_c_real(with_c_exponent(std::string(text)));
}

std::optional<double> parse_decimal_comma(std::string_view text) {
  const size_t comma = text.find(',');
  if (comma == text.npos || comma == 0 || comma + 1 == text.size() || !is_digit(text[comma - 1]) ||
      !is_digit(text[comma + 1])) {
    return std::nullopt;
  }
  return parse_real(std::string(text).replace(comma, 1, "."));
}

bool proves_decimal_commas(std::string_view text) {
  for (size_t at = text.find(','); at != text.npos; at = text.find(',', at + 1)) {
    const size_t before = leading_digits(text.rend() - at, text.rend());
    const size_t after = leading_digits(text.begin() + at + 1, text.end());
    if (before > 0 && after > 0 && (before > 3 || after != 3 || text[at - before] == '0'))
      return true;
  }
  return false;
}

}  // namespace pliant
