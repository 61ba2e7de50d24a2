#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace pliant {

// A user's text as one field.
std::string csv_field(const std::string& text);

// A table of numbers that grows by a whole row at a time. The first row's names are the header.
class CsvWriter {
 public:
  using Row = std::vector<std::pair<std::string, double>>;

  explicit CsvWriter(std::filesystem::path path) : path_(std::move(path)) {}
  void append(const Row& row);

 private:
  std::filesystem::path path_;
  std::ofstream file_;
};

}  // namespace pliant
