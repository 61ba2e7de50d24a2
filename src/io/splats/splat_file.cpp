#include "io/splats/splat_file.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.hpp"
#include "io/files.hpp"
#include "io/splats/splat_formats.hpp"

namespace pliant {
namespace {

using PlyCloudReader = SplatSlice (*)(const PlyTables&, SlicePart);

// None for a surface.
PlyCloudReader ply_cloud_reader(const PlyHeader& header) {
  const PlyElement* vertex = header.find("vertex");
  if (!vertex) return nullptr;
  if (vertex->find("packed_position")) return read_compressed_ply;
  if (vertex->find("scale_0") || vertex->find("rot_0") || vertex->find("f_dc_0")) {
    return read_gaussian_ply;
  }
  for (const char* name : {"face", "tristrips"}) {
    if (const PlyElement* faces = header.find(name); faces && faces->count != 0) return nullptr;
  }
  return read_plain_ply;
}

SplatSlice read_ply_cloud(const std::filesystem::path& path, SlicePart part) {
  const PlyTables ply(path);
  const PlyCloudReader read = ply_cloud_reader(ply.header());
  if (!read) {
    throw InputError(path, "the file holds neither splats nor a cloud of points",
                     "a cloud has vertices and no faces; with faces it is a surface");
  }
  if (ply.element("vertex").count == 0) {
    throw InputError(path, "the file has no points", "export it again");
  }
  return read(ply, part);
}

const auto& splat_readers() {
  static const std::map<std::string, SplatSlice (*)(const std::filesystem::path&, SlicePart)>
      readers{{".ply", read_ply_cloud},
              {".splat", read_dot_splat},
              {".spz", read_spz},
              {".xyz", read_xyz}};
  return readers;
}

void replace_broken_splats(SplatSlice& slice) {
  constexpr float kTinyScale = 1e-12F;
  for (Index i = 0; i < slice.splats.size(); ++i) {
    Splat& splat = slice.splats.items[i];
    const std::span<float> harmonics = slice.splats.harmonics_of(i);
    if (splat.centre.allFinite() && splat.scale.allFinite() &&
        splat.rotation.coeffs().allFinite() && splat.color.allFinite() &&
        std::isfinite(splat.opacity) &&
        std::ranges::all_of(harmonics, [](float value) { return std::isfinite(value); })) {
      continue;
    }
    slice.broken.push_back(i);
    splat = plain_point(Vec3::Zero());
    splat.opacity = 0;
    if (!slice.splats.is_plain) splat.scale.setConstant(kTinyScale);
    std::ranges::fill(harmonics, 0);
  }
}

}  // namespace

bool is_splat_file(const std::filesystem::path& path) {
  if (extension_of(path) != ".ply") return splat_readers().contains(extension_of(path));
  try {
    Scanner in(path, 0, 2 * kLongestPlyHeader);
    return ply_cloud_reader(read_ply_header(in)) != nullptr;
  } catch (const InputError&) {
    return false;  // whichever reader is tried next reports the fault
  }
}

SplatSlice read_splats(const std::filesystem::path& path, int part, int parts) {
  if (!splat_readers().contains(extension_of(path))) {
    throw InputError(path, "its extension is not that of splats or points",
                     "use one of .ply .splat .spz .xyz");
  }
  SplatSlice slice = splat_readers().at(extension_of(path))(path, {part, parts});
  replace_broken_splats(slice);
  return slice;
}

}  // namespace pliant
