#include "io/number_type.hpp"

#include "io/scanner.hpp"

namespace pliant {
namespace {

struct NumberFacts {
  std::string_view name;
  size_t bytes;
  double (*read)(const char*, std::endian);
};

template <class T>
constexpr NumberFacts number_facts(std::string_view name) {
  return {name, sizeof(T), [](const char* bytes, std::endian order) {
            return static_cast<double>(binary_at<T>(bytes, order));
          }};
}

constexpr NumberFacts kNumberFacts[]{
    number_facts<std::int8_t>("int8"),   number_facts<std::uint8_t>("uint8"),
    number_facts<std::int16_t>("int16"), number_facts<std::uint16_t>("uint16"),
    number_facts<std::int32_t>("int32"), number_facts<std::uint32_t>("uint32"),
    number_facts<std::int64_t>("int64"), number_facts<std::uint64_t>("uint64"),
    number_facts<float>("float32"),      number_facts<double>("float64")};

}  // namespace

std::optional<NumberType> find_number_type(std::string_view name) {
  for (const NumberFacts& facts : kNumberFacts) {
    if (equal_ignoring_case(name, facts.name))
      return static_cast<NumberType>(&facts - kNumberFacts);
  }
  return std::nullopt;
}

size_t bytes_in(NumberType type) { return kNumberFacts[static_cast<int>(type)].bytes; }

double number_at(const char* bytes, NumberType type, std::endian order) {
  return kNumberFacts[static_cast<int>(type)].read(bytes, order);
}

}  // namespace pliant
