#include "io/table_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace pliant {
namespace {

size_t table_comment_start(std::string_view line) {
  return line.starts_with('%') ? 0 : std::min(line.find('#'), line.find("//"));
}

// #REF! or #N/A, which starts no comment.
bool is_spreadsheet_error(std::string_view cell) {
  const auto is_lower = [](unsigned char c) { return std::islower(c) != 0; };
  return cell.size() > 2 && cell[0] == '#' && cell[1] >= 'A' && cell[1] <= 'Z' &&
         std::ranges::none_of(cell, is_lower);
}

}  // namespace

TableRows::TableRows(const std::filesystem::path& path, int columns)
    : in_(path), text_(in_.unread()), columns_(columns) {
  in_.skip_byte_order_mark();
  start_ = in_.offset();
}

void TableRows::split(std::string_view line) {
  line_ = line;
  if (separator_) return row_.split(line, *separator_);
  row_.split(line);
  // Words in a cell make blanks look like the separator.
  if (row_.size() < columns_ && row_.separator() == ' ' &&
      std::ranges::count(line, ',') >= columns_ - 1)
    row_.split(line, ',');
}

void TableRows::split_at(char separator) {
  separator_ = separator;
  split(line_);
}

bool TableRows::next() {
  while (!in_.unread().empty()) {
    const std::string_view rest = in_.unread();
    const std::string_view line = in_.rest_of_line();
    // A leading tab stands for an empty cell.
    split(separator_ == '\t' && table_comment_start(line) > 0
              ? rest.substr(0, rest.find_first_of("\r\n"))
              : line);
    if (row_.size() >= columns_ && is_spreadsheet_error(row_.field(0)) &&
        2 * count_numbers() >= columns_)
      return true;
    split(line_.substr(0, table_comment_start(line_)));
    if (row_.size() > 0) return true;
  }
  return false;
}

double TableRows::number(int column, std::string_view name) {
  const std::string_view field = row_.field(column);
  const double value = row_.number(column).value_or(NAN);
  if (!(std::abs(value) < 1e100)) {
    in_.fail(fmt::format("{} is {}, which is not a finite number", name, excerpt(field)),
             "write a plain number there, or remove the line");
  }
  marks_.check(in_, field);
  return value;
}

std::vector<LineAbove> TableRows::lines_above() const {
  const std::string_view above = text_.substr(0, in_.last_offset());
  constexpr size_t kMostLinesAbove = 10'000;
  std::vector<LineAbove> lines;
  for (size_t start = start_, end = 0; start < above.size(); start = end + 1) {
    end = std::min(above.find_first_of("\r\n", start), above.size());
    const std::string_view whole = above.substr(start, end - start);
    std::string_view text = trimmed(whole);
    if (text.empty()) continue;
    if (lines.size() == kMostLinesAbove) {
      in_.fail(fmt::format("over {} lines stand above the table", kMostLinesAbove), "remove them");
    }
    const bool is_comment = table_comment_start(text) == 0;
    if (is_comment) text.remove_prefix(text.find_first_of("#%/") + 1);
    lines.push_back({whole, text.substr(0, table_comment_start(text)), is_comment, start});
  }
  return lines;
}

}  // namespace pliant
