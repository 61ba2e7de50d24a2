#include <array>
#include <functional>
#include <unordered_map>

#include "io/surface/surface_formats.hpp"

namespace pliant {
namespace {

constexpr size_t kStlTitleBytes = 80, kStlTriangleBytes = 50;

// STL repeats a corner for each triangle. Equal corners become one vertex.
class CornerJoiner {
 public:
  explicit CornerJoiner(SurfaceDraft& draft) : draft_(draft) {}

  std::int64_t vertex_at(const Vec3& position) {
    const auto [entry, is_new] = vertices_.try_emplace(position);
    if (is_new) entry->second = draft_.add_vertex(position);
    return entry->second;
  }

 private:
  struct Hash {
    size_t operator()(const Vec3& p) const {
      const std::hash<double> hash;
      return (hash(p.x()) * 31 + hash(p.y())) * 31 + hash(p.z());
    }
  };

  SurfaceDraft& draft_;
  std::unordered_map<Vec3, Index, Hash> vertices_;
};

// The title of a binary file may start with "solid" too. But the top byte of its count is a control
// code, short of 150 million triangles.
bool is_binary_stl(std::string_view bytes) {
  return bytes.size() >= kStlTitleBytes + 4 &&
         static_cast<unsigned char>(bytes[kStlTitleBytes + 3]) < '\t' &&
         !bytes.starts_with("\xFF\xFEs");
}

// The format is little-endian, but some workstations wrote their own order.
bool is_big_endian_stl(std::string_view bytes) {
  if (bytes.size() <= kStlTitleBytes + 4) return false;
  const size_t big = binary_at<std::uint32_t>(&bytes[kStlTitleBytes], std::endian::big);
  const size_t little = binary_at<std::uint32_t>(&bytes[kStlTitleBytes], std::endian::little);
  return big != little && bytes.size() == kStlTitleBytes + 4 + big * kStlTriangleBytes &&
         big < 1 << 24;
}

void read_binary_stl(Scanner& in, std::endian order, SurfaceDraft& draft) {
  CornerJoiner joiner(draft);
  in.start_binary(order);
  in.take(kStlTitleBytes);
  const Index count = in.count(in.binary<std::uint32_t>(), kStlTriangleBytes);
  for (Index k = 0; k < count; ++k) {
    in.take(3 * sizeof(float));  // the normal
    std::array<std::int64_t, 3> corners;
    for (std::int64_t& corner : corners) {
      Vec3 position;
      for (double& x : position) x = in.binary<float>();
      corner = joiner.vertex_at(position);
    }
    draft.add_polygon(corners);
    in.take(2);  // a colour, or nothing
  }
  const std::string_view rest = in.unread();
  if (rest.size() >= kStlTriangleBytes && rest.find_first_not_of('\0') != rest.npos) {
    in.fail("the file goes on past the triangles that it announces", "export it again");
  }
}

void read_text_stl(Scanner& in, SurfaceDraft& draft) {
  CornerJoiner joiner(draft);
  std::vector<std::int64_t> corners;
  do {
    in.expect("solid");
    in.rest_of_line();
    while (!in.accept("endsolid")) {
      if (in.accept("color")) {
        in.rest_of_line();
        continue;
      }
      in.expect("facet");
      // The normal is not used, and writers spell a missing one in many ways.
      if (in.accept("normal")) {
        for (int k = 0; k < 3 && in.has_field(); ++k) in.field();
      }
      in.expect("outer");
      in.expect("loop");
      corners.clear();
      while (corners.size() < 3 || !in.accept("endloop")) {
        in.expect("vertex");
        corners.push_back(joiner.vertex_at(in.point_on_line()));
      }
      in.expect("endfacet");
      draft.add_polygon(corners);
    }
    in.rest_of_line();
  } while (in.has_word());
}

}  // namespace

void read_stl(Scanner& in, SurfaceDraft& draft) {
  if (is_big_endian_stl(in.unread())) return read_binary_stl(in, std::endian::big, draft);
  if (is_binary_stl(in.unread())) return read_binary_stl(in, std::endian::little, draft);
  read_text_stl(in, draft);
}

}  // namespace pliant
