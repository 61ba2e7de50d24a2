#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/types.hpp"
#include "io/number_type.hpp"

namespace pliant {

bool equal_ignoring_case(std::string_view a, std::string_view b);
bool starts_ignoring_case(std::string_view text, std::string_view start);
std::string_view trimmed(std::string_view text);

// Shortened, and without the bytes that would upset a terminal.
std::string printable(std::string_view text, size_t longest);
std::string excerpt(std::string_view text);  // the same, in quotes

// Walks through the words, lines and binary numbers of a file. Any kind of line end will do, and
// '#' starts a comment. What it cannot read is an InputError at the current line or byte.
class Scanner {
 public:
  explicit Scanner(const std::filesystem::path& path);
  // Reads at most `size` bytes from disk, from byte `first` on.
  Scanner(const std::filesystem::path& path, size_t first, size_t size);

  const std::filesystem::path& path() const { return path_; }
  size_t offset() const { return first_ + at_; }
  size_t last_offset() const { return first_ + last_; }  // of what was read last
  size_t file_size() const { return file_size_; }
  std::string_view unread() const { return std::string_view(bytes_).substr(at_); }

  void skip_byte_order_mark();  // at the start; `has_word` does it too

  bool has_word();   // on this line or a later one
  bool has_field();  // a word on this line
  std::string_view word();
  std::string_view field();
  std::string_view rest_of_line();  // trimmed; moves on to the next line
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);
  void expect_end();

  double real(std::string_view text) const;  // may be infinite or NaN
  std::int64_t integer(std::string_view text) const;
  double real() { return real(word()); }
  std::int64_t integer() { return integer(word()); }
  double number(NumberType type);  // in text or binary
  Vec3 point_on_line(int dimension = 3);

  // A number of items to come, refused if the rest of the file is too short to hold them.
  Index count(std::int64_t items, size_t least_bytes_each = 1) const;

  // For a part of a file that has been read whole: the part alone may leave its commas in doubt.
  void trust_decimal_commas() { has_decimal_commas_ = true; }

  void start_binary(std::endian order);
  bool is_binary() const { return is_binary_; }
  std::string_view take(size_t size);

  template <class T>
  T binary() {
    return binary_at<T>(take(sizeof(T)).data(), order_);
  }

  std::string place_of(size_t offset) const;

  // At the place of what was read last.
  [[noreturn]] void fail(const std::string& fault, const std::string& cure) const;
  [[noreturn]] void fail_expecting(std::string_view wanted, std::string_view found) const;
  [[noreturn]] void fail_cut_off() const;

 private:
  std::string_view cut_word();

  std::filesystem::path path_;
  std::string bytes_;
  size_t file_size_ = 0;
  size_t first_ = 0;  // where `bytes_` starts in the file
  size_t at_ = 0;
  size_t last_ = 0;
  bool is_binary_ = false;
  mutable bool has_decimal_commas_ = false;  // found out at the first number that has a comma
  std::endian order_ = std::endian::little;
};

}  // namespace pliant
