#include "analysis/obj_materials.hpp"

#include <fmt/format.h>

namespace pliant {
namespace {

constexpr const char* kPlainFinish = "unpainted";

// A body's own material file may be one of ours, and have the name of the output's.
std::filesystem::path harmless_namesake(std::filesystem::path obj, const Coats& coats) {
  const auto is_replaced = [&](const std::filesystem::path& input) {
    std::error_code ignored;
    return equivalent(input, material_file_of(obj), ignored);
  };
  while (std::ranges::any_of(coats, [&](const auto& entry) {
    return std::ranges::any_of(entry.second.inputs, is_replaced);
  }))
    obj.replace_filename(obj.stem().string() + "_moved.obj");
  return obj;
}

// Bodies may use one name for different finishes.
void prefix_finishes(const std::string& prefix, std::vector<Finish>& finishes, Faces& faces) {
  for (Finish& finish : finishes) finish.name.insert(0, prefix);
  for (auto& [face, line] : faces.statements) {
    if (const auto name = statement_value(line, "usemtl")) line = "usemtl " + prefix + *name;
  }
}

}  // namespace

ObjMaterials::ObjMaterials(const std::filesystem::path& obj, const Coats& coats)
    : namesake_(harmless_namesake(obj, coats)) {
  std::vector<Finish> all{{.name = kPlainFinish, .colour = Colour::Constant(0.8F)}};
  for (const auto& [part, coat] : coats) {
    std::vector<Finish> finishes = coat.finishes;
    if (!coat.picture.empty())
      finishes = {picture_finish(namesake_, coat.picture, coat.wrapping())};
    if (finishes.empty()) continue;
    Faces& faces = faces_[part] = coat.faces;
    if (!coat.picture.empty()) use_finish(faces, finishes[0].name);
    if (coats.size() > 1) prefix_finishes(fmt::format("body_{}_", part), finishes, faces);
    std::ranges::move(finishes, std::back_inserter(all));
  }
  if (!faces_.empty()) write_material_file(material_file_of(namesake_), all);
}

Faces ObjMaterials::faces_of(size_t part, Faces own) const {
  if (paints(part)) return faces_.at(part);
  if (!faces_.empty()) use_finish(own, kPlainFinish);
  return own;
}

void ObjMaterials::name_file_in(Faces& all) const {
  if (!faces_.empty()) use_material_file(all, namesake_);
}

}  // namespace pliant
