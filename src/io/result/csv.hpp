#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/disk.hpp"
#include "io/grid.hpp"

namespace pliant {

// A number, a flag or a list as one field.
std::string csv_field(const std::string& value);

// A user's text as one field, in UTF-8. What a spreadsheet would take for a formula gets an
// apostrophe before it.
std::string csv_text(const std::string& text);

// A row for each point: its position, and then its fields.
void write_points_csv(const std::filesystem::path& path, const Grid& grid);

// A table of numbers that grows by a whole row at a time. The first row's names are the header.
class CsvWriter {
 public:
  using Row = std::vector<std::pair<std::string, double>>;

  // It goes on after the file's first `bytes`.
  explicit CsvWriter(const std::filesystem::path& path, std::int64_t bytes = 0);
  void append(const Row& row);
  // Puts it on the disk, and returns its bytes.
  std::int64_t secure();

 private:
  DiskFile file_;
};

}  // namespace pliant
