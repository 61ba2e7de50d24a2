#include "io/mesh/vtu_arrays.hpp"

#include <vtkLZ4DataCompressor.h>
#include <vtkLZMADataCompressor.h>
#include <vtkSmartPointer.h>
#include <vtkZLibDataCompressor.h>

#include "base/error.hpp"
#include "io/limits.hpp"
#include "io/number_text.hpp"

namespace pliant {
namespace {

constexpr int kBase64Blank = 64, kBase64Padding = 65, kNoBase64 = 66;

constexpr auto kBase64Values = [] {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> values{};
  values.fill(kNoBase64);
  for (std::uint8_t value = 0; const unsigned char digit : kDigits) values[digit] = value++;
  for (const unsigned char blank : {' ', '\t', '\r', '\n'}) values[blank] = kBase64Blank;
  values['='] = kBase64Padding;
  return values;
}();

vtkSmartPointer<vtkDataCompressor> vtk_compressor(std::string_view name) {
  vtkObject::GlobalWarningDisplayOff();  // of a damaged block
  if (name == "vtkZLibDataCompressor") return vtkSmartPointer<vtkZLibDataCompressor>::New();
  if (name == "vtkLZ4DataCompressor") return vtkSmartPointer<vtkLZ4DataCompressor>::New();
  if (name == "vtkLZMADataCompressor") return vtkSmartPointer<vtkLZMADataCompressor>::New();
  return nullptr;
}

}  // namespace

// Raw, or in base64, where sizes and data may each be padded.
class VtuArrays::Bytes {
 public:
  Bytes(std::string_view rest, bool is_raw) : rest_(rest), is_raw_(is_raw) {}

  size_t left() const { return rest_.size(); }  // of the file's

  // Fewer where they end.
  std::string take(size_t size) {
    if (is_raw_) {
      std::string taken(rest_.substr(0, size));
      rest_.remove_prefix(taken.size());
      return taken;
    }
    std::string taken;
    for (; taken.size() < size && !rest_.empty(); rest_.remove_prefix(1)) {
      const int value = kBase64Values[static_cast<unsigned char>(rest_[0])];
      if (value == kNoBase64) break;
      if (value == kBase64Padding) bit_count_ = 0;
      if (value >= kBase64Blank) continue;
      bits_ = bits_ << 6 | value;
      bit_count_ += 6;
      if (bit_count_ >= 8) taken += static_cast<char>(bits_ >> (bit_count_ -= 8));
    }
    return taken;
  }

 private:
  std::string_view rest_;
  bool is_raw_;
  unsigned bits_ = 0;
  int bit_count_ = 0;
};

VtuArrays::VtuArrays(const Scanner& in, const XmlTag& file, const XmlTag& last)
    : in_(in),
      compressor_(file["compressor"]),
      order_(file["byte_order"] == "BigEndian" ? std::endian::big : std::endian::little),
      has_wide_sizes_(file["header_type"] == "UInt64"),
      appends_raw_bytes_(last["encoding"] == "raw") {
  const size_t mark = in.unread().find('_', last.end());
  if (last.name() == "AppendedData" && mark != std::string_view::npos)
    appended_ = in.unread().substr(mark + 1);
}

bool VtuArrays::holds_integers(const XmlTag& array) {
  const auto type = find_number_type(array["type"]);
  return type ? is_integer(*type) : array["type"] == "Bit";
}

void VtuArrays::require(bool is_sound, const XmlTag& tag) const {
  if (is_sound) return;
  throw InputError(in_.place_of(tag.start),
                   "the sizes of " + excerpt(tag.find("Name").value_or(tag.name())) +
                       " do not fit the file's data",
                   "it is cut off or damaged; export or copy it again");
}

double VtuArrays::count_in(const XmlTag& tag, std::string_view attribute) const {
  const double count = parse_real(tag[attribute]).value_or(-1);
  require(count >= 0 && count < 1e15 && count == std::trunc(count), tag);
  return count;
}

std::vector<double> VtuArrays::read(const XmlTag& array, double count) {
  if (count == 0) return {};
  const auto type = find_number_type(array["type"]);
  if (!type && array["type"] != "Bit") {
    throw InputError(in_.place_of(array.start), excerpt(array["type"]) + " is no type of number",
                     "open the file in ParaView, and save it again");
  }
  const bool is_text = array["format"] != "binary" && array["format"] != "appended";
  require(count <= (is_text || compressor_.empty() ? 8 : 1e4) * in_.file_size(), array);
  charge(count * sizeof(double));
  const auto wanted = static_cast<size_t>(count);
  if (is_text) return read_text(array, wanted);

  const std::string bytes = unpacked(array, type ? wanted * bytes_in(*type) : (wanted + 7) / 8);
  std::vector<double> values(wanted);
  for (size_t k = 0; k < wanted; ++k) {
    values[k] = type ? number_at(&bytes[k * bytes_in(*type)], *type, order_)
                     : bytes[k / 8] >> (7 - k % 8) & 1;
  }
  return values;
}

std::vector<double> VtuArrays::read_text(const XmlTag& array, size_t count) const {
  std::string_view text = array.is_empty() ? "" : in_.unread().substr(array.end());
  text = text.substr(0, text.find('<'));
  const auto is_blank = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  const bool is_single = array["type"] == "Float32", is_whole = holds_integers(array);
  require(count <= text.size(), array);
  std::vector<double> values(count);
  for (double& value : values) {
    const auto* start = std::ranges::find_if_not(text, is_blank);
    const std::string_view word(start, std::find_if(start, text.end(), is_blank));
    text = {word.end(), text.end()};
    require(!word.empty(), array);
    auto number = parse_real(word);
    if (!number) number = parse_decimal_comma(word);
    if (!number || (is_whole && *number != std::trunc(*number))) {
      throw InputError(in_.place_of(word.data() - in_.unread().data()),
                       excerpt(word) + " is not a number of the type " + excerpt(array["type"]),
                       "correct it, or export the file again");
    }
    value = is_single && std::abs(*number) < 1e38 ? static_cast<float>(*number) : *number;
  }
  return values;
}

VtuArrays::Bytes VtuArrays::bytes_of(const XmlTag& array) const {
  if (array["format"] != "appended") return {in_.unread().substr(array.end()), false};
  const auto offset = static_cast<size_t>(count_in(array, "offset"));
  require(offset < appended_.size(), array);
  return {appended_.substr(offset), appends_raw_bytes_};
}

std::uint64_t VtuArrays::next_size(Bytes& bytes, const XmlTag& array) const {
  const size_t width = has_wide_sizes_ ? 8 : 4;
  const std::string word = bytes.take(width);
  require(word.size() == width, array);
  return has_wide_sizes_ ? binary_at<std::uint64_t>(word.data(), order_)
                         : binary_at<std::uint32_t>(word.data(), order_);
}

std::string VtuArrays::unpacked(const XmlTag& array, size_t size) {
  Bytes bytes = bytes_of(array);
  const size_t left = bytes.left();
  std::string plain;
  if (compressor_.empty()) {
    require(next_size(bytes, array) >= size, array);
    plain = bytes.take(size);
  } else {
    const auto compressor = vtk_compressor(compressor_);
    if (!compressor) {
      throw InputError(in_.path(), "its compressor " + excerpt(compressor_) + " is unknown",
                       "save it with zlib, or without compression");
    }
    const std::uint64_t blocks = next_size(bytes, array), whole_block = next_size(bytes, array);
    const std::uint64_t last_block = next_size(bytes, array);
    require(blocks > 0 && last_block <= whole_block, array);
    charge(static_cast<double>(blocks - 1) * static_cast<double>(whole_block) +
           static_cast<double>(last_block > 0 ? last_block : whole_block));
    std::vector<std::uint64_t> packed_sizes;
    while (packed_sizes.size() < blocks) packed_sizes.push_back(next_size(bytes, array));
    for (size_t k = 0; k < blocks && plain.size() < size; ++k) {
      const std::string packed = bytes.take(packed_sizes[k]);
      const size_t block = k + 1 == blocks && last_block > 0 ? last_block : whole_block;
      require(packed.size() == packed_sizes[k], array);
      plain.resize(plain.size() + block);
      auto* target = reinterpret_cast<unsigned char*>(plain.data() + plain.size() - block);
      require(compressor->Uncompress(reinterpret_cast<const unsigned char*>(packed.data()),
                                     packed.size(), target, block) == block,
              array);
    }
  }
  charge(static_cast<double>(left - bytes.left()));  // many arrays may name the same bytes
  require(plain.size() >= size, array);
  plain.resize(size);
  return plain;
}

void VtuArrays::charge(double bytes) { require_unpackable(in_.path(), charged_ += bytes); }

}  // namespace pliant
