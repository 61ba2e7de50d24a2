#include "io/surface/material_file.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/scanner.hpp"

namespace pliant {
namespace {

constexpr std::string_view kMaterialFileMark =
    "# Pliant wrote this file, and may replace it for as long as this line stays.\n";

bool is_map_keyword(std::string_view word) {
  return starts_ignoring_case(word, "map_") ||
         std::ranges::any_of(std::array{"bump", "disp", "decal", "refl", "norm"},
                             [&](const char* name) { return equal_ignoring_case(word, name); });
}

// An option is a word such as `-s`, its value, and perhaps more numbers. The name may have blanks.
size_t length_of_map_options(std::string_view line) {
  const auto next_word = [&](size_t at) { return line.find_first_not_of(' ', line.find(' ', at)); };
  const auto is_number = [&](size_t at) {
    const size_t end = line.find_first_not_of("0123456789+-.eE", at);
    return end != std::string_view::npos && line[end] == ' ';
  };
  size_t at = 0;
  while (line[at] == '-' && next_word(next_word(at)) != std::string_view::npos) {
    at = next_word(next_word(at));
    while (is_number(at) && next_word(at) != std::string_view::npos) at = next_word(at);
  }
  return at;
}

Finish::Map map_of_line(std::string_view keyword, std::string line,
                        const std::filesystem::path& folder) {
  std::ranges::replace(line, '\\', '/');
  std::ranges::replace(line, '\t', ' ');
  const size_t start = length_of_map_options(line);
  std::string name = line.substr(start);
  std::erase(name, '"');
  // A path of the author's machine often stands for a file beside this one.
  const std::filesystem::path named = folder / name, beside = folder / named.filename();
  std::error_code ignored;
  const bool has_moved = !is_regular_file(named, ignored) && is_regular_file(beside, ignored);
  return {std::string(keyword), line.substr(0, start), has_moved ? beside : named};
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
  std::string text(kMaterialFileMark);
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

bool is_foreign_material_file(const std::filesystem::path& path) {
  try {
    return read_file(path, 0, kMaterialFileMark.size()) != kMaterialFileMark;
  } catch (const InputError&) {
    std::error_code ignored;
    return exists(symlink_status(path, ignored));
  }
}

}  // namespace pliant
