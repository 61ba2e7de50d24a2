#include "io/result/csv.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <span>

#include "io/files.hpp"
#include "io/utf8.hpp"

namespace pliant {

std::string csv_field(const std::string& value) {
  if (value.find_first_of(",;\"\r\n\t") == value.npos) return value;
  std::string quoted = "\"";
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_text(const std::string& text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool needs_guard =
      first != text.npos && std::string_view("=+-@'").find(text[first]) != std::string_view::npos;
  return csv_field((needs_guard ? "'" : "") + valid_utf8(text));
}

void write_points_csv(const std::filesystem::path& path, const Grid& grid) {
  std::string text = "x,y,z";
  for (const auto& [name, components, values] : grid.point_data) {
    for (int k = 0; k < components; ++k) {
      const std::string suffix = components == 3 ? std::string(1, "xyz"[k]) : std::to_string(k);
      text += ',' + csv_text(components == 1 ? name : fmt::format("{}.{}", name, suffix));
    }
  }
  const auto end = std::back_inserter(text);
  for (size_t p = 0; p < grid.points.size(); ++p) {
    fmt::format_to(end, "\n{}", fmt::join(std::span(grid.points[p].data(), 3), ","));
    for (const auto& [name, components, values] : grid.point_data)
      fmt::format_to(end, ",{}", fmt::join(std::span(&values[p * components], components), ","));
  }
  write_file(path, text + '\n');
}

CsvWriter::CsvWriter(const std::filesystem::path& path, std::int64_t bytes) : file_(path) {
  if (!file_.cut_to(bytes)) refuse_writing(path, errno);
}

void CsvWriter::append(const Row& row) {
  std::vector<std::string> names;
  std::vector<double> values;
  for (const auto& [name, value] : row) {
    names.push_back(csv_text(name));
    values.push_back(value);
  }
  const std::string header = file_.size() == 0 ? fmt::format("{}\n", fmt::join(names, ",")) : "";
  file_.append(fmt::format("{}{}\n", header, fmt::join(values, ",")));
}

std::int64_t CsvWriter::secure() {
  file_.sync();
  return file_.size();
}

}  // namespace pliant
