#include "io/scanner.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/number_text.hpp"

namespace pliant {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Control codes count as blanks, but a zero byte is a sign of damage.
bool is_blank(char c) { return c > 0 && c <= ' '; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
char lowered(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

}  // namespace

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowered, lowered);
}

bool starts_ignoring_case(std::string_view text, std::string_view start) {
  return equal_ignoring_case(text.substr(0, start.size()), start);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string printable(std::string_view text, size_t longest) {
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > longest ? shown + "..." : shown;
}

std::string excerpt(std::string_view text) { return fmt::format("'{}'", printable(text, 40)); }

Scanner::Scanner(const std::filesystem::path& path) : Scanner(path, 0, std::string::npos) {}

Scanner::Scanner(const std::filesystem::path& path, size_t first, size_t size)
    : path_(path), bytes_(read_file(path, first, size)), file_size_(size_of(path)), first_(first) {
  if (file_size_ == 0) throw InputError(path, "the file is empty", "export or copy it again");
}

void Scanner::skip_byte_order_mark() {
  if (unread().starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
  if (unread().starts_with("\xFF\xFE") || unread().starts_with("\xFE\xFF")) {
    fail("the text is in UTF-16", "save it as UTF-8 or ASCII");
  }
}

bool Scanner::has_field() {
  while (is_blank(bytes_[at_]) && !is_line_end(bytes_[at_])) ++at_;
  return at_ < bytes_.size() && !is_line_end(bytes_[at_]) && bytes_[at_] != '#';
}

bool Scanner::has_word() {
  if (offset() == 0) skip_byte_order_mark();
  while (true) {
    while (is_blank(bytes_[at_])) ++at_;
    if (bytes_[at_] != '#') return at_ < bytes_.size();
    while (at_ < bytes_.size() && !is_line_end(bytes_[at_])) ++at_;
  }
}

std::string_view Scanner::cut_word() {
  last_ = at_;
  while (at_ < bytes_.size() && !is_blank(bytes_[at_]) && bytes_[at_] != '#') ++at_;
  return {bytes_.data() + last_, at_ - last_};
}

std::string_view Scanner::word() {
  if (!has_word()) fail_cut_off();
  return cut_word();
}

std::string_view Scanner::field() {
  if (has_field()) return cut_word();
  if (at_ == bytes_.size()) fail_cut_off();
  fail("the line has too few values", "complete the line, or export the file again");
}

std::string_view Scanner::rest_of_line() {
  last_ = at_;
  while (at_ < bytes_.size() && !is_line_end(bytes_[at_])) ++at_;
  if (at_ < bytes_.size()) at_ += unread().starts_with("\r\n") ? 2 : 1;
  return trimmed({bytes_.data() + last_, at_ - last_});
}

bool Scanner::accept(std::string_view keyword) {
  if (!has_word()) return false;
  if (equal_ignoring_case(cut_word(), keyword)) return true;
  at_ = last_;
  return false;
}

void Scanner::expect(std::string_view keyword) {
  if (!accept(keyword)) fail_expecting(keyword, word());
}

void Scanner::expect_end() {
  if (has_word()) fail_expecting("the end of the file", word());
}

double Scanner::real(std::string_view text) const {
  if (const auto value = parse_real(text)) return *value;
  if (const auto value = parse_decimal_comma(text)) {
    has_decimal_commas_ = has_decimal_commas_ || proves_decimal_commas(bytes_);
    if (has_decimal_commas_) return *value;
    fail(excerpt(text) + " may have three decimals, or a comma between thousands",
         "write decimals with a point, and do not group thousands");
  }
  if (text.find(',') != text.npos) {
    fail(excerpt(text) + " is not a number", "write decimals with a point, and blanks in between");
  }
  fail_expecting("a number", text);
}

std::int64_t Scanner::integer(std::string_view text) const {
  const std::string_view digits = without_plus(text);
  const char* end = digits.data() + digits.size();
  std::int64_t value = 0;
  const auto result = std::from_chars(digits.data(), end, value);
  constexpr std::int64_t kLargest = std::int64_t{1} << 53;  // sums of these cannot overflow
  if (result.ec == std::errc() && result.ptr == end && -kLargest < value && value < kLargest) {
    return value;
  }
  // Scripts often save their indices as reals.
  const double whole = parse_real(text).value_or(NAN);
  if (std::abs(whole) < kLargest && whole == std::trunc(whole))
    return static_cast<std::int64_t>(whole);
  fail_expecting("a whole number", text);
}

double Scanner::number(NumberType type) {
  if (is_binary_) return number_at(take(bytes_in(type)).data(), type, order_);
  return is_integer(type) ? static_cast<double>(integer()) : real();
}

Vec3 Scanner::point_on_line(int dimension) {
  Vec3 point = Vec3::Zero();
  for (int axis = 0; axis < dimension; ++axis) point[axis] = real(field());
  return point;
}

Index Scanner::count(std::int64_t items, size_t least_bytes_each) const {
  if (items < 0) fail_expecting("a count", std::to_string(items));
  if (items > (file_size_ - offset()) / std::max<size_t>(least_bytes_each, 1)) {
    fail(fmt::format("the file is too short for the {} entries that it announces", items),
         "it is cut off or damaged; export or copy it again");
  }
  if (items > std::numeric_limits<Index>::max()) {
    fail(fmt::format("{} entries are more than one body can have", items), "split the body");
  }
  return static_cast<Index>(items);
}

void Scanner::start_binary(std::endian order) {
  is_binary_ = true;
  order_ = order;
}

std::string_view Scanner::take(size_t size) {
  last_ = at_;
  if (size > bytes_.size() - at_) fail_cut_off();
  at_ += size;
  return {bytes_.data() + last_, size};
}

std::string Scanner::place_of(size_t offset) const {
  if (is_binary_) return fmt::format("{}, byte {}", path_.string(), offset);
  size_t line = 1;
  for (size_t i = 0; i < offset - first_; ++i) {
    line += bytes_[i] == '\n' || (bytes_[i] == '\r' && bytes_[i + 1] != '\n');
  }
  return fmt::format("{}:{}", path_.string(), line);
}

void Scanner::fail(const std::string& fault, const std::string& cure) const {
  throw InputError(place_of(last_offset()), fault, cure);
}

void Scanner::fail_expecting(std::string_view wanted, std::string_view found) const {
  if (found.find("\xC2\xA0") != found.npos)
    fail(excerpt(found) + " has a no-break space", "replace each with an ordinary one");
  fail(fmt::format("expected {}, found {}", wanted, excerpt(found)),
       fmt::format("check that this is a whole {} file, and that its counts match its contents",
                   extension_of(path_)));
}

void Scanner::fail_cut_off() const {
  fail("the file ends too early", "it is cut off; export or copy it again");
}

}  // namespace pliant
