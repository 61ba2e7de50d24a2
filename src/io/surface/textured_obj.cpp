#include "io/surface/textured_obj.hpp"

#include <fmt/format.h>

#include <map>

#include "base/error.hpp"
#include "io/picture/image_reader.hpp"
#include "io/scanner.hpp"
#include "io/surface/surface_file.hpp"

namespace pliant {
namespace {

// A corner at a pole has no longitude of its own, and takes the middle of the others'.
std::vector<Eigen::Vector2d> face_on_sphere(std::span<const Index> face,
                                            std::span<const Vec3> directions) {
  const auto height = [](const Eigen::Vector2d& uv) { return std::abs(uv.y() - 0.5); };
  const auto is_pole = [&](const Eigen::Vector2d& uv) { return height(uv) > 0.5 - 1e-7; };
  std::vector<Eigen::Vector2d> corners;
  for (const Index vertex : face) corners.push_back(equirectangular(directions[vertex]));
  const double meridian = std::ranges::min(corners, {}, height).x();
  double west = meridian, east = meridian;
  for (Eigen::Vector2d& uv : corners) {
    if (is_pole(uv)) continue;
    uv.x() += std::round(meridian - uv.x());
    west = std::min(west, uv.x());
    east = std::max(east, uv.x());
  }
  const bool surrounds_pole = east - west >= 0.5;
  if (surrounds_pole) west = east = meridian;
  for (Eigen::Vector2d& uv : corners) {
    if (surrounds_pole || is_pole(uv)) uv.x() = (west + east) / 2;
    if (west < 0) uv.x() += 1;
  }
  return corners;
}

// Puts `keyword value` at the start, in the place of all lines of that keyword.
void restate(Faces& faces, const std::string& keyword, const std::string& value) {
  std::erase_if(faces.statements,
                [&](const auto& line) { return starts_ignoring_case(line.second, keyword); });
  faces.statements.emplace(faces.statements.begin(), 0, keyword + ' ' + value);
}

// Nobody named these files, so they step aside: to STEM_2, STEM_3...
template <class Test>
std::filesystem::path first_name_not_taken(const std::string& stem, const std::string& ending,
                                           Test is_taken) {
  std::filesystem::path name = stem + ending;
  for (int k = 2; is_taken(name); ++k) name = fmt::format("{}_{}{}", stem, k, ending);
  return name;
}

bool holds_other_than(const std::filesystem::path& file, const Image& image) {
  try {
    return read_image(file).rgb != image.rgb;
  } catch (const InputError&) {
    std::error_code ignored;
    return exists(symlink_status(file, ignored));
  }
}

}  // namespace

void wrap_around_sphere(Faces& faces, std::span<const Vec3> directions) {
  faces.texture.clear();
  faces.texture_points.clear();
  std::map<std::pair<double, double>, Index> point_at;
  for (const Index size : faces.sizes) {
    const auto face = std::span(faces.vertices).subspan(faces.texture_points.size(), size);
    for (const Eigen::Vector2d& uv : face_on_sphere(face, directions)) {
      const auto [entry, is_new] = point_at.try_emplace({uv.x(), uv.y()}, faces.texture.size());
      if (is_new) faces.texture.push_back(uv);
      faces.texture_points.push_back(entry->second);
    }
  }
}

std::optional<std::string> statement_value(std::string_view line, std::string_view keyword) {
  if (!starts_ignoring_case(line, keyword)) return std::nullopt;
  return std::string(trimmed(line.substr(keyword.size())));
}

std::filesystem::path material_file_of(const std::filesystem::path& obj) {
  std::string stem = obj.stem();
  std::ranges::replace(stem, ' ', '_');
  return first_name_not_taken(obj.parent_path() / stem, ".mtl", is_foreign_material_file);
}

Finish picture_finish(const std::filesystem::path& obj, const std::filesystem::path& picture,
                      Wrapping wrapping) {
  const Texture texture(picture, wrapping);  // refuses what is no picture
  if (picture != kChecker) return {.name = "picture", .maps = {{"map_Kd", "", picture}}};
  const std::string name = wrapping == Wrapping::flat ? "checker" : "sphere_checker";
  const std::filesystem::path file = first_name_not_taken(
      material_file_of(obj).replace_extension(name), ".png",
      [&](const auto& path) { return holds_other_than(path, texture.image()); });
  write_png(file, texture.image());
  return {.name = name, .maps = {{"map_Kd", "", file}}};
}

void use_material_file(Faces& faces, const std::filesystem::path& obj) {
  restate(faces, "mtllib", material_file_of(obj).filename());
}

void use_finish(Faces& faces, const std::string& name) { restate(faces, "usemtl", name); }

void write_textured_obj(const std::filesystem::path& obj, std::span<const Vec3> vertices,
                        Faces faces, const std::filesystem::path& picture, Wrapping wrapping) {
  const Finish finish = picture_finish(obj, picture, wrapping);
  use_finish(faces, finish.name);
  use_material_file(faces, obj);
  write_surface(obj, vertices, faces);
  write_material_file(material_file_of(obj), {&finish, 1});
}

}  // namespace pliant
