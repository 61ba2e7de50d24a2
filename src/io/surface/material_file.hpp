#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/picture/colour_map.hpp"

// The .mtl files that say how the faces of an .obj look.
namespace pliant {

struct Finish {
  // A line such as `map_Kd -s 2 2 1 coat.png`, cut before its file.
  struct Map {
    std::string keyword, options;
    std::filesystem::path file;
  };

  std::string name;
  Colour colour = Colour::Ones();
  std::vector<Map> maps;
  std::vector<std::string> other_lines;

  const Map* picture() const;  // the map of its colour, if it has one
};

// Files are found from where the program runs, although the text names them from its own folder.
std::vector<Finish> read_material_file(const std::filesystem::path& path);
void write_material_file(const std::filesystem::path& path, std::span<const Finish> finishes);
// Whether there is a file at this path that `write_material_file` did not write.
bool is_foreign_material_file(const std::filesystem::path& path);

}  // namespace pliant
