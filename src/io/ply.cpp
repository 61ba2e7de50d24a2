#include "io/ply.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pliant {
namespace {

constexpr size_t kMostPlyElements = 100;

NumberType ply_type(const Scanner& in, std::string_view word) {
  using enum NumberType;
  constexpr std::pair<std::string_view, NumberType> kOldNames[]{
      {"char", int8}, {"uchar", uint8}, {"short", int16},   {"ushort", uint16},
      {"int", int32}, {"uint", uint32}, {"float", float32}, {"double", float64}};
  for (const auto& [name, type] : kOldNames) {
    if (equal_ignoring_case(word, name)) return type;
  }
  if (const auto type = find_number_type(word)) return *type;
  in.fail_expecting("a type such as float", word);
}

PlyProperty read_ply_property(Scanner& in) {
  PlyProperty property{};
  if (in.accept("list")) {
    property.length_type = ply_type(in, in.field());
    if (!is_integer(*property.length_type)) in.fail_expecting("an integer type", "float");
  }
  property.type = ply_type(in, in.field());
  property.name = in.field();
  return property;
}

std::optional<std::endian> read_ply_format(Scanner& in) {
  if (in.accept("ascii")) return std::nullopt;
  if (in.accept("binary_little_endian")) return std::endian::little;
  if (in.accept("binary_big_endian")) return std::endian::big;
  in.fail_expecting("ascii, binary_little_endian or binary_big_endian", in.word());
}

}  // namespace

std::optional<int> PlyElement::find(std::string_view property) const {
  for (int k = 0; k < std::ssize(properties); ++k) {
    if (equal_ignoring_case(properties[k].name, property)) return k;
  }
  return std::nullopt;
}

bool PlyElement::has_lists() const {
  return std::ranges::any_of(properties, [](const auto& p) { return p.length_type.has_value(); });
}

size_t PlyElement::binary_size() const {
  size_t size = 0;
  for (const PlyProperty& property : properties) {
    size += bytes_in(property.length_type.value_or(property.type));
  }
  return size;
}

const PlyElement* PlyHeader::find(std::string_view element) const {
  for (const PlyElement& candidate : elements) {
    if (equal_ignoring_case(candidate.name, element)) return &candidate;
  }
  return nullptr;
}

PlyHeader read_ply_header(Scanner& in) {
  if (!in.accept("ply")) {
    in.fail("this is not a PLY file: it does not start with 'ply'",
            "check its extension, or export it again");
  }
  PlyHeader header;
  while (!in.accept("end_header")) {
    if (in.accept("format")) {
      header.byte_order = read_ply_format(in);
    } else if (in.accept("element")) {
      header.elements.push_back({std::string(in.field()), in.integer(in.field())});
    } else if (!header.elements.empty() && in.accept("property")) {
      header.elements.back().properties.push_back(read_ply_property(in));
    } else if (!in.accept("comment") && !in.accept("obj_info")) {
      in.fail_expecting("a line of the header", in.word());
    }
    in.rest_of_line();
    if (header.elements.size() > kMostPlyElements || in.offset() > kLongestPlyHeader) {
      in.fail("the header is too long",
              fmt::format("it may have {} elements and {} kB; export the file again",
                          kMostPlyElements, kLongestPlyHeader / 1'000));
    }
  }
  in.rest_of_line();
  if (header.byte_order) in.start_binary(*header.byte_order);
  return header;
}

Index count_ply_entries(const Scanner& in, const PlyElement& element) {
  return in.count(element.count,
                  in.is_binary() ? element.binary_size() : element.properties.size());
}

std::string ply_points_header(size_t count) {
  return "ply\nformat binary_little_endian 1.0\nelement vertex " + std::to_string(count) +
         "\nproperty double x\nproperty double y\nproperty double z\n";
}

void PlyEntry::read(Scanner& in, const PlyElement& element) {
  scalars.resize(element.properties.size());
  lists.resize(element.properties.size());
  for (size_t k = 0; k < scalars.size(); ++k) {
    const PlyProperty& property = element.properties[k];
    scalars[k] = in.number(property.length_type.value_or(property.type));
    if (!property.length_type) continue;
    lists[k].resize(in.count(static_cast<std::int64_t>(std::min(scalars[k], 0x1p53))));
    for (double& value : lists[k]) value = in.number(property.type);
  }
  // Otherwise a missing value would silently shift all that follow.
  if (!in.is_binary() && in.has_field()) in.fail_expecting("the end of the line", in.field());
}

}  // namespace pliant
