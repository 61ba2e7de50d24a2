#pragma once

#include "io/text_row.hpp"

namespace pliant {

// A line that may be a table's header. NumPy and many loggers write theirs as a comment.
struct LineAbove {
  std::string_view whole;
  std::string_view text;  // without the mark that makes it a comment, or a remark at its end
  bool is_comment;
  size_t offset;
};

// Walks through a table of numbers as people and spreadsheets save it.
class TableRows {
 public:
  // A full row has at least `columns` fields.
  TableRows(const std::filesystem::path& path, int columns);

  // Moves to the next line that is neither empty nor a comment.
  bool next();
  // From this row on, in place of the separator that each line suggests.
  void split_at(char separator);

  const Scanner& in() const { return in_; }
  const TextRow& row() const { return row_; }
  int count_numbers() const { return row_.count_numbers(); }
  // Refuses a field that is no finite number, or whose decimal mark is in doubt.
  double number(int column, std::string_view name);

  // The lines above this row that are not blank, from the top.
  std::vector<LineAbove> lines_above() const;

 private:
  void split(std::string_view line);

  Scanner in_;
  std::string_view text_;  // of the whole file
  size_t start_;           // past a byte order mark
  int columns_;
  std::optional<char> separator_;
  std::string_view line_;
  TextRow row_;
  DecimalMarks marks_;
};

}  // namespace pliant
