#include <cmath>

#include "splat_slices.hpp"

namespace pliant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// One stored block, which needs no compressor.
std::string gzip_of(const std::string& data) {
  std::uint32_t sum = ~0U;
  for (const unsigned char byte : data) {
    sum ^= byte;
    for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1) ^ (sum & 1 ? 0xEDB88320 : 0);
  }
  const std::uint16_t size = data.size();
  return test::pack("\x1F\x8B\x08", std::string(7, '\0'), '\1', size,
                    static_cast<std::uint16_t>(~size), data, ~sum, std::uint32_t{size});
}

// One raw block.
std::string zstd_of(const std::string& data) {
  return test::pack(0xFD2FB528, '\x20', static_cast<std::uint8_t>(data.size()),
                    static_cast<std::uint16_t>(8 * data.size() + 1), '\0', data);
}

// Two splats of degree 1. The first is all zero bytes.
std::vector<std::string> spz_arrays(int version) {
  using namespace std::string_literals;
  std::vector arrays{
      version == 1 ? "\x00\x3E\x00\xC0\x00\x34"s : "\x00\x18\x00\x00\xE0\xFF\x00\x04\x00"s,
      "\x33"s,
      "\xFF\x00\x99"s,
      "\xA0\xB0\x90"s,
      version < 3 ? "\xCC\x33\x99"s : test::pack(1U << 30 | (512 + 511) << 20 | 0 << 10 | 365),
      "\x80\x90\xA0\x00\x40\x60\xC0\xE0\xF0"s};
  for (std::string& array : arrays) array.insert(0, array.size(), '\0');
  return arrays;
}

std::string spz_file(int version, int count = 2, const std::string& extension = "") {
  const std::string header = test::pack("NGSP", version, count, '\1', '\x0C',
                                        extension.empty() ? '\0' : '\2', version < 4 ? '\0' : '\6');
  std::string table, data;
  for (const std::string& array : spz_arrays(version)) {
    data += version < 4 ? array : zstd_of(array);
    table += test::pack(zstd_of(array).size(), array.size() / 2 * count);
  }
  if (version < 4) return gzip_of(header + data + extension);
  return test::pack(header, static_cast<int>(32 + extension.size()), std::string(12, '\0'),
                    extension, table, data);
}

TEST(SpzFile, DecodesEveryVersion) {
  for (int version = 1; version <= 4; ++version) {
    for (const char* extension : {"", "a record"}) {
      const Splats splats = test::splats_from("a.spz", spz_file(version, 2, extension)).splats;
      const Splat& splat = splats.items.at(1);
      EXPECT_EQ(splat.centre, Vec3(1.5, -2, 0.25));
      EXPECT_FLOAT_EQ(splat.opacity, 0.2F);
      EXPECT_TRUE(splat.color.isApprox(Eigen::Vector3f(1.440316F, -0.440316F, 0.688063F)));
      EXPECT_TRUE(splat.scale.isApprox(Eigen::Vector3f(1, 2.7182818F, 0.3678794F)));
      const Eigen::Quaternionf rotation =
          version < 3 ? Eigen::Quaternionf(0.4898979F, 0.6F, -0.6F, 0.2F)
                      : Eigen::Quaternionf(0.505076F, -0.707107F, 0.494872F, 0);
      EXPECT_TRUE(splat.rotation.isApprox(rotation)) << splat.rotation;
      EXPECT_THAT(std::span(splats.harmonics).subspan(9),
                  ElementsAre(0, -1, 0.5, 0.125, -0.5, 0.75, 0.25, -0.25, 0.875));
    }
  }
}

TEST(SpzFile, RefusesACountThatDiffersFromTheData) {
  for (const int version : {2, 4}) {
    EXPECT_THAT(test::splat_refusal("a.spz", spz_file(version, 20000)), HasSubstr("too short"));
    EXPECT_THAT(test::splat_refusal("a.spz", spz_file(version, 2000000000)),
                HasSubstr("would unpack"));
    EXPECT_THAT(test::splat_refusal("a.spz", spz_file(version, 1)), HasSubstr("go on past"));
  }
  EXPECT_THAT(test::splat_refusal("a.spz", spz_file(5)), HasSubstr("version 5"));
}

TEST(SpzFile, SurvivesDamage) {
  for (const int version : {1, 4}) {
    test::expect_refused_if_cut_off("a.spz", spz_file(version));
    test::expect_splats_survive_damage("a.spz", spz_file(version));
  }
}

// All splats have the same words, and the ranges of chunk c start at c.
std::string compressed_ply(int count, bool has_color_ranges) {
  const int chunks = (count + 255) / 256;
  std::string header = "ply\nformat binary_little_endian 1.0\n", data;
  header += "element chunk " + std::to_string(chunks) + "\n";
  std::vector<std::string> names{"x", "y", "z", "scale_x", "scale_y", "scale_z"};
  if (has_color_ranges) names.insert(names.end(), {"r", "g", "b"});
  for (const std::string& name : names) {
    header += test::pack("property float min_", name, "\nproperty float max_", name, "\n");
  }
  for (int c = 0; c < chunks; ++c) {
    for (size_t k = 0; k < names.size(); ++k) data += test::pack(c + 0.F, c + 2.F);
  }
  header += "element vertex " + std::to_string(count) + "\n";
  for (const char* name : {"position", "rotation", "scale", "color"}) {
    header += test::pack("property uint packed_", name, "\n");
  }
  for (int i = 0; i < count; ++i) {
    data += test::pack(2047U << 21 | 341 << 11, 2U << 30 | 1023 << 20 | 682 << 10 | 341, 2047,
                       0xFF330066);
  }
  header += "element sh " + std::to_string(count) + "\n";
  for (int k = 0; k < 9; ++k) header += "property uchar f_rest_" + std::to_string(k) + "\n";
  for (int k = 0; k < 9 * count; ++k) data += static_cast<char>(128 + k % 9);
  return header + "end_header\n" + data;
}

TEST(CompressedPly, DecodesEachSplatInTheRangesOfItsChunk) {
  const Splats splats = test::splats_from("a.ply", compressed_ply(600, true)).splats;
  EXPECT_TRUE(splats.items.at(255).centre.isApprox(Vec3(2, 2.0 / 3, 0)));
  const Splat& splat = splats.items.at(256);
  EXPECT_TRUE(splat.centre.isApprox(Vec3(3, 5.0 / 3, 1)));
  EXPECT_TRUE(splat.scale.isApprox(Eigen::Vector3f(2.7182818F, 2.7182818F, 20.085537F)));
  EXPECT_TRUE(splat.rotation.isApprox(Eigen::Quaternionf(3, 1, std::sqrt(7.F), -1).normalized()));
  EXPECT_TRUE(splat.color.isApprox(Eigen::Vector3f(3, 1.4F, 1)));
  EXPECT_FLOAT_EQ(splat.opacity, 0.4F);
  EXPECT_EQ(splats.harmonics.back(), 17.0 / 64);

  const Splat older = test::splats_from("a.ply", compressed_ply(1, false)).splats.items.at(0);
  EXPECT_TRUE(older.color.isApprox(Eigen::Vector3f(1, 0.2F, 0)));
}

TEST(CompressedPly, RefusesElementsThatDoNotMatch) {
  const auto changed = [](const std::string& from, const std::string& to) {
    return test::splat_refusal("a.ply", test::replaced(compressed_ply(300, false), from, to));
  };
  EXPECT_THAT(changed("chunk 2", "chunk 1"), HasSubstr("the splats need 2"));
  EXPECT_THAT(changed("sh 300", "sh 299"), HasSubstr("the splats need 300"));
  EXPECT_THAT(changed("uint", "float"), HasSubstr("not a uint"));
}

TEST(CompressedPly, SurvivesDamage) {
  test::expect_refused_if_cut_off("a.ply", compressed_ply(2, false));
  test::expect_splats_survive_damage("a.ply", compressed_ply(2, false));
}

}  // namespace
}  // namespace pliant
