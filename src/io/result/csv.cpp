#include "io/result/csv.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace pliant {

std::string csv_field(const std::string& text) {
  if (text.find_first_of(",;\"\r\n\t") == text.npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void CsvWriter::append(const Row& row) {
  std::vector<std::string> names;
  std::vector<double> values;
  for (const auto& [name, value] : row) {
    names.push_back(csv_field(name));
    values.push_back(value);
  }
  if (!file_.is_open()) {
    file_.open(path_);
    file_ << fmt::format("{}\n", fmt::join(names, ","));
  }
  file_ << fmt::format("{}\n", fmt::join(values, ",")) << std::flush;
  if (!file_) throw InputError(path_, "cannot be written", "check that the disk has room");
}

}  // namespace pliant
