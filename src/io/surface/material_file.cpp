#include "io/surface/material_file.hpp"

#include <fmt/format.h>

#include "io/files.hpp"
#include "io/scanner.hpp"

namespace pliant {
namespace {

bool is_map_keyword(std::string_view word) {
  return starts_ignoring_case(word, "map_") ||
         std::ranges::any_of(std::array{"bump", "disp", "decal", "refl", "norm"},
                             [&](const char* name) { return equal_ignoring_case(word, name); });
}

// Both options and names have blanks, so the name is the longest end of the line that is a file.
Finish::Map map_of_line(std::string_view keyword, std::string line,
                        const std::filesystem::path& folder) {
  std::ranges::replace(line, '\\', '/');
  std::ranges::replace(line, '\t', ' ');
  const size_t last_word = line.rfind(' ') + 1;
  std::error_code ignored;
  for (size_t start = 0;; start = line.find(' ', start) + 1) {
    const std::filesystem::path name = line.substr(start);
    // A path of the author's machine often stands for a file beside this one.
    for (const auto& file : {folder / name, folder / name.filename()}) {
      if (is_regular_file(file, ignored) && (start > 0 || !line.starts_with('-')))
        return {std::string(keyword), line.substr(0, start), file};
    }
    if (start == last_word) break;
  }
  const size_t start = line.starts_with('-') ? last_word : 0;
  return {std::string(keyword), line.substr(0, start), folder / line.substr(start)};
}

// One number is a grey.
Colour read_material_colour(Scanner& in) {
  Colour colour = Colour::Constant(static_cast<float>(in.real(in.field())));
  for (int k = 1; k < 3 && in.has_field(); ++k) colour[k] = static_cast<float>(in.real(in.field()));
  if (!colour.allFinite()) in.fail("a colour is not finite", "give three numbers from 0 to 1");
  in.rest_of_line();
  return colour;
}

}  // namespace

const Finish::Map* Finish::picture() const {
  const auto found = std::ranges::find_if(
      maps, [](const Map& map) { return equal_ignoring_case(map.keyword, "map_Kd"); });
  return found == maps.end() ? nullptr : &*found;
}

std::vector<Finish> read_material_file(const std::filesystem::path& path) {
  std::vector<Finish> finishes;
  for (Scanner in(path); in.has_word();) {
    const std::string_view keyword = in.word();
    if (equal_ignoring_case(keyword, "newmtl")) {
      finishes.push_back({std::string(in.rest_of_line())});
    } else if (finishes.empty()) {
      in.rest_of_line();
    } else if (equal_ignoring_case(keyword, "Kd")) {
      finishes.back().colour = read_material_colour(in);
    } else if (const std::string rest(in.rest_of_line()); !is_map_keyword(keyword)) {
      finishes.back().other_lines.push_back(fmt::format("{} {}", keyword, rest));
    } else if (!rest.empty()) {
      finishes.back().maps.push_back(map_of_line(keyword, rest, path.parent_path()));
    }
  }
  return finishes;
}

void write_material_file(const std::filesystem::path& path, std::span<const Finish> finishes) {
  const std::filesystem::path folder = absolute(path).parent_path();
  std::string text;
  for (const auto& [name, colour, maps, other_lines] : finishes) {
    text += fmt::format("newmtl {}\nKd {} {} {}\n", name, colour[0], colour[1], colour[2]);
    for (const std::string& line : other_lines) text += line + '\n';
    for (const auto& [keyword, options, file] : maps) {
      std::error_code ignored;
      const std::filesystem::path name_from_here = proximate(absolute(file), folder, ignored);
      text += fmt::format("{} {}{}\n", keyword, options, name_from_here.string());
    }
  }
  write_file(path, text);
}

}  // namespace pliant
