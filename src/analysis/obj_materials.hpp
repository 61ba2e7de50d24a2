#pragma once

#include "analysis/coat.hpp"

namespace pliant {

// The one material file that serves all bodies and frames of an exported .obj.
class ObjMaterials {
 public:
  ObjMaterials() = default;  // none: faces stay as they are
  // Writes it beside `obj`, unless no coat has a finish or a picture.
  ObjMaterials(const std::filesystem::path& obj, const Coats& coats);

  bool paints(size_t part) const { return faces_.contains(part); }
  // A part's faces, with their texture points and their finishes' names in that file.
  Faces faces_of(size_t part, Faces own) const;
  void name_file_in(Faces& all) const;

 private:
  std::filesystem::path namesake_;  // the .obj that the file is named after
  std::map<size_t, Faces> faces_;
};

}  // namespace pliant
