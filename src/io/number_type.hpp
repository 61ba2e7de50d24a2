#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <string_view>

// Numbers as binary files hold them.
namespace pliant {

enum class NumberType {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

std::optional<NumberType> find_number_type(std::string_view name);  // as spelled above
size_t bytes_in(NumberType type);
inline bool is_integer(NumberType type) { return type < NumberType::float32; }

template <class T>
T binary_at(const char* bytes, std::endian order) {
  std::array<char, sizeof(T)> raw;
  std::memcpy(raw.data(), bytes, sizeof(T));
  if (order != std::endian::native) std::ranges::reverse(raw);
  return std::bit_cast<T>(raw);
}

double number_at(const char* bytes, NumberType type, std::endian order);

}  // namespace pliant
