#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/error.hpp"
#include "io/limits.hpp"
#include "io/splats/decompressor.hpp"
#include "io/splats/splat_formats.hpp"

namespace pliant {
namespace {

constexpr size_t kSpzHeaderBytes = 16;
constexpr const char* kSpzCure = "the file is cut off or damaged; export or copy it again";

// Number k of those that take `size` bytes each.
std::uint32_t spz_number(std::string_view bytes, size_t k, size_t size = 1) {
  std::uint32_t number = 0;
  for (size_t b = 0; b < size; ++b) {
    number |= std::uint32_t{static_cast<unsigned char>(bytes[k * size + b])} << (8 * b);
  }
  return number;
}

struct SpzArray {
  std::string_view name;
  size_t bytes_each;
  std::string bytes;  // of one part's splats
};

struct SpzContents {
  std::uint32_t version;
  Index count;
  int degree, fractional_bits, streams;
  bool has_extensions;
  SpzArray centres, opacities, colors, scales, rotations, harmonics;

  std::vector<SpzArray*> stored_arrays() {
    std::vector arrays{&centres, &opacities, &colors, &scales, &rotations};
    if (degree > 0) arrays.push_back(&harmonics);
    return arrays;
  }
};

// The arrays are still empty.
SpzContents parse_spz_header(const std::string& place, std::string_view header) {
  if (header.size() < kSpzHeaderBytes || !header.starts_with("NGSP")) {
    throw InputError(place, "this is not an SPZ file: it does not start with a whole 'NGSP' header",
                     "check its extension, or export it again");
  }
  const std::uint32_t version = spz_number(header, 1, 4), count = spz_number(header, 2, 4);
  const int degree = spz_number(header, 12);
  if (version < 1 || version > 4) {
    throw InputError(place, fmt::format("SPZ version {} is not supported", version),
                     "export version 1 to 4, or a .ply");
  }
  if (count == 0 || count > std::numeric_limits<Index>::max() || degree > kHighestSplatDegree) {
    throw InputError(place,
                     fmt::format("the header announces {} splats of degree {}", count, degree),
                     "export at least one splat, of degree 0 to 4");
  }
  constexpr double kBytesWithoutHarmonics = 20;
  require_unpackable(place, count * (kBytesWithoutHarmonics + 3 * degree * (degree + 2)));
  return {.version = version,
          .count = static_cast<Index>(count),
          .degree = degree,
          .fractional_bits = static_cast<int>(spz_number(header, 13)),
          .streams = static_cast<int>(spz_number(header, 15)),
          .has_extensions = (spz_number(header, 14) & 2) != 0,
          .centres = {"centres", version == 1 ? 6U : 9U},
          .opacities = {"opacities", 1},
          .colors = {"colours", 3},
          .scales = {"scales", 3},
          .rotations = {"rotations", version < 3 ? 3U : 4U},
          .harmonics = {"harmonics", 3U * degree * (degree + 2)}};
}

// Goes through the whole array, so that every part finds the same faults.
void read_spz_array(Decompressor& stream, const std::string& place, Index count, SlicePart part,
                    SpzArray& array) {
  const size_t size = count * array.bytes_each;
  size_t found = stream.skip(part.first(count) * array.bytes_each);
  array.bytes = stream.take(part.size(count) * array.bytes_each);
  found += array.bytes.size();
  if (found + stream.skip(size - found) == size) return;
  throw InputError(fmt::format("{}, in the {}", place, array.name),
                   fmt::format("the data are too short for the {} splats announced", count),
                   kSpzCure);
}

// Reaching the end also checks the stream's sum.
void finish_spz_stream(Decompressor& stream, const std::string& place, bool may_go_on) {
  constexpr size_t kLongestExtensions = 1 << 26;
  const size_t allowed = may_go_on ? kLongestExtensions : 0;
  if (stream.skip(allowed + 1) <= allowed) return;
  throw InputError(place, "the data go on past the splats announced", kSpzCure);
}

SpzContents unpack_gzip_spz(const Scanner& in, SlicePart part) {
  const auto stream = open_gzip(in.unread(), in.path());
  SpzContents spz = parse_spz_header(in.path(), stream->take(kSpzHeaderBytes));
  for (SpzArray* array : spz.stored_arrays()) {
    read_spz_array(*stream, in.path(), spz.count, part, *array);
  }
  finish_spz_stream(*stream, in.path(), spz.has_extensions);
  return spz;
}

SpzContents unpack_zstd_spz(Scanner& in, SlicePart part) {
  in.start_binary(std::endian::little);
  SpzContents spz = parse_spz_header(in.path(), in.take(kSpzHeaderBytes));
  if (spz.version < 4) in.fail("the file has been unzipped", "compress it with gzip again");
  const std::vector<SpzArray*> arrays = spz.stored_arrays();
  if (spz.streams != arrays.size()) {
    in.fail(fmt::format("expected {} streams, found {}", arrays.size(), spz.streams), kSpzCure);
  }
  const size_t table = in.binary<std::uint32_t>();
  if (table < in.offset()) in.fail("the table of streams lies inside the header", kSpzCure);
  in.take(table - in.offset());

  std::vector<size_t> frame_sizes;
  for (const SpzArray* array : arrays) {
    frame_sizes.push_back(in.binary<std::uint64_t>());
    if (in.binary<std::uint64_t>() == spz.count * array->bytes_each) continue;
    in.fail(fmt::format("the {} do not fit the {} splats announced", array->name, spz.count),
            kSpzCure);
  }
  for (size_t k = 0; k < arrays.size(); ++k) {
    const std::string place = in.place_of(in.offset());
    const auto stream = open_zstd(in.take(frame_sizes[k]), place);
    read_spz_array(*stream, place, spz.count, part, *arrays[k]);
    finish_spz_stream(*stream, place, false);
  }
  return spz;
}

double spz_coordinate(const SpzContents& spz, size_t k) {
  if (spz.version == 1) {
    const auto bits = static_cast<std::uint16_t>(spz_number(spz.centres.bytes, k, 2));
    return static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(bits));
  }
  const auto fixed = static_cast<std::int32_t>(spz_number(spz.centres.bytes, k, 3) << 8) >> 8;
  return std::ldexp(fixed, -spz.fractional_bits);
}

Eigen::Quaternionf spz_rotation(const SpzContents& spz, size_t i) {
  Vec3 others;
  int left_out = 3;
  if (spz.version < 3) {
    for (int k = 0; k < 3; ++k) others[k] = spz_number(spz.rotations.bytes, 3 * i + k) / 127.5 - 1;
  } else {
    std::uint32_t word = spz_number(spz.rotations.bytes, i, 4);
    for (int k = 2; k >= 0; --k, word >>= 10) {
      others[k] = (word & 512 ? -1.0 : 1.0) * (word & 511) / (511 * std::numbers::sqrt2);
    }
    left_out = word;
  }
  const Eigen::Vector4d q = with_largest_component(others, left_out);
  return unit_rotation(q[3], q[0], q[1], q[2]);
}

}  // namespace

SplatSlice read_spz(const std::filesystem::path& path, SlicePart part) {
  Scanner in(path);
  const SpzContents spz =
      in.unread().starts_with("\x1F\x8B") ? unpack_gzip_spz(in, part) : unpack_zstd_spz(in, part);
  SplatSlice slice = empty_slice(spz.count, part, spz.degree);
  const size_t per_channel = slice.splats.harmonics_per_splat() / 3;
  for (size_t i = 0; i < slice.splats.items.size(); ++i) {
    Splat& splat = slice.splats.items[i];
    splat.rotation = spz_rotation(spz, i);
    splat.opacity = spz_number(spz.opacities.bytes, i) / 255.0F;
    const std::span<float> harmonics = slice.splats.harmonics_of(i);
    for (int c = 0; c < 3; ++c) {
      splat.centre[c] = spz_coordinate(spz, 3 * i + c);
      splat.scale[c] = std::exp(spz_number(spz.scales.bytes, 3 * i + c) / 16.0 - 10);
      const double constant = (spz_number(spz.colors.bytes, 3 * i + c) / 255.0 - 0.5) / 0.15;
      splat.color[c] = 0.5 + kConstantHarmonic * constant;
      for (size_t k = 0; k < per_channel; ++k) {
        harmonics[c * per_channel + k] =
            spz_number(spz.harmonics.bytes, 3 * (i * per_channel + k) + c) / 128.0F - 1;
      }
    }
  }
  return slice;
}

}  // namespace pliant
