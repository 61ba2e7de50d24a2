#include "io/mesh/vtu_check.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"

namespace pliant {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct XmlTag {
  std::string_view text;  // from < to >
  size_t start;

  size_t end() const { return start + text.size(); }
  std::string_view name() const { return text.substr(1, text.find_first_of(" \t\r\n/>", 2) - 1); }

  std::string_view operator[](std::string_view attribute) const {
    return find(attribute).value_or("");
  }

  std::optional<std::string_view> find(std::string_view attribute) const {
    for (std::string_view rest = text; rest.find_first_of("\"'") != kNowhere;) {
      const size_t open = rest.find_first_of("\"'"), close = rest.find(rest[open], open + 1);
      if (close == kNowhere) break;
      const std::string_view key = trimmed(rest.substr(0, std::min(open, rest.find('='))));
      if (key.substr(key.find_last_of(" \t\r\n") + 1) == attribute) {
        return trimmed(rest.substr(open + 1, close - open - 1));
      }
      rest.remove_prefix(close + 1);
    }
    return std::nullopt;
  }
};

// Those before the appended data, which is not XML.
std::vector<XmlTag> xml_tags(std::string_view bytes) {
  std::vector<XmlTag> tags;
  for (size_t start = bytes.find('<'), end = 0; start != kNowhere; start = bytes.find('<', end)) {
    end = bytes.find(bytes.substr(start).starts_with("<!--") ? "-->" : ">", start);
    if (end == kNowhere) break;
    tags.push_back({bytes.substr(start, end + 1 - start), start});
    if (tags.back().name() == "AppendedData") break;
  }
  return tags;
}

// The sizes in front of a binary array.
class SizeWords {
 public:
  SizeWords(const XmlTag& file, std::string_view data, bool is_base64)
      : data_(data),
        is_base64_(is_base64),
        is_big_endian_(file["byte_order"] == "BigEndian"),
        width_(file["header_type"] == "UInt64" ? 8 : 4) {}

  // Infinite where the data has ended.
  double next() {
    std::uint64_t word = 0;
    for (int k = 0; k < width_; ++k) {
      const auto byte = next_byte();
      if (!byte) return std::numeric_limits<double>::infinity();
      word |= std::uint64_t{*byte} << 8 * (is_big_endian_ ? width_ - 1 - k : k);
    }
    return static_cast<double>(word);
  }

 private:
  std::optional<std::uint8_t> next_byte() {
    constexpr std::string_view kDigits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const int step = is_base64_ ? 6 : 8;
    for (; bit_count_ < 8; bit_count_ += step, data_.remove_prefix(1)) {
      if (data_.empty()) return std::nullopt;
      const size_t digit = is_base64_ ? kDigits.find(data_[0]) : std::uint8_t(data_[0]);
      if (digit == kNowhere) return std::nullopt;
      bits_ = bits_ << step | digit;
    }
    bit_count_ -= 8;
    return static_cast<std::uint8_t>(bits_ >> bit_count_);
  }

  std::string_view data_;
  bool is_base64_, is_big_endian_;
  int width_;
  size_t bits_ = 0;
  int bit_count_ = 0;
};

class VtuCheck {
 public:
  explicit VtuCheck(const std::filesystem::path& path)
      : in_(path), bytes_(in_.unread()), tags_(xml_tags(bytes_)) {}

  std::string run() {
    const auto file = std::ranges::find(tags_, "VTKFile", &XmlTag::name);
    if (file == tags_.end() || (*file)["type"] != "UnstructuredGrid") {
      throw InputError(in_.path(), "this is not an unstructured grid in VTK's XML format",
                       "check its extension, or save it again as .vtu");
    }
    if (bytes_.rfind("</VTKFile") == kNowhere) {
      throw InputError(in_.path(), "the file ends too early", "it is cut off; copy it again");
    }
    file_ = *file;

    std::string kept(bytes_);
    bool in_field_data = false;
    for (auto tag = tags_.begin(); tag != tags_.end(); ++tag) {
      if (tag->name() == "FieldData") in_field_data = !tag->text.ends_with("/>");
      if (tag->name() == "/FieldData") in_field_data = false;
      if (in_field_data && tag + 1 != tags_.end()) {
        blank(kept, tag->name() == "FieldData" ? tag->end() : tag->start, tag[1].start);
      } else {
        check_tag(*tag);
      }
    }
    return kept;
  }

 private:
  // Field data is of no use here, and VTK reads it with the least care. Lines keep their numbers.
  static void blank(std::string& text, size_t start, size_t end) {
    std::replace_if(
        &text[start], &text[end], [](char c) { return c != '\n'; }, ' ');
  }

  void require(bool condition, const XmlTag& tag) const {
    if (condition) return;
    throw InputError(in_.place_of(tag.start),
                     "the sizes of " + excerpt(tag.name()) + " do not fit the file's data",
                     "it is cut off or damaged; export or copy it again");
  }

  double number(const XmlTag& tag, std::string_view attribute, double otherwise) const {
    if (!tag.find(attribute)) return otherwise;
    const std::string_view digits = tag[attribute];
    require(
        !digits.empty() && digits.size() < 16 && digits.find_first_not_of("0123456789") == kNowhere,
        tag);
    return static_cast<double>(in_.integer(digits));
  }

  void check_tag(const XmlTag& tag) {
    if (tag.name() == "Piece") {
      piece_ = tag;
      require(!tag["NumberOfPoints"].empty() && !tag["NumberOfCells"].empty(), tag);
      // Even compressed, a point or a cell takes some bits.
      require(
          number(tag, "NumberOfPoints", 0) + number(tag, "NumberOfCells", 0) <= 8.0 * bytes_.size(),
          tag);
    } else if (tag.name() == "Points" || tag.name() == "PointData") {
      tuples_ = number(piece_, "NumberOfPoints", 0);
    } else if (tag.name() == "Cells" || tag.name() == "CellData") {
      tuples_ = number(piece_, "NumberOfCells", 0);
    } else if (tag.name() == "DataArray" || tag.name() == "Array") {
      const double components = number(tag, "NumberOfComponents", 1);
      require(!tag["type"].empty() && components <= bytes_.size(), tag);
      // A bit array is the densest.
      require(tuples_ == 0 || tuples_ * components <= 8 * bytes_held_by(tag), tag);
    }
  }

  double bytes_held_by(const XmlTag& array) {
    std::string_view data = trimmed(bytes_.substr(array.end()));
    bool is_base64 = true;
    if (array["format"] == "ascii") return data.size();
    if (array["format"] == "appended") {
      const XmlTag& appended = tags_.back();
      data = trimmed(bytes_.substr(appended.end()));
      const auto offset = static_cast<size_t>(number(array, "offset", 0)) + 1;
      require(appended.name() == "AppendedData" && data.starts_with('_') && offset < data.size(),
              array);
      data.remove_prefix(offset);
      is_base64 = appended["encoding"] != "raw";
    }
    SizeWords words(file_, data, is_base64);
    if (file_["compressor"].empty()) return std::min<double>(words.next(), data.size());

    constexpr double kBestCompression = 1e4;
    const double blocks = words.next(), block_size = words.next(), last_size = words.next();
    require(blocks <= data.size() && block_size > 0 && last_size <= block_size, array);
    double packed = 0;
    for (size_t k = 0; k < blocks; ++k) packed += words.next();
    const double plain = blocks * block_size - (last_size > 0 ? block_size - last_size : 0);
    require(packed <= data.size() && plain <= kBestCompression * packed, array);
    require_unpackable(in_.path(), unpacked_ += plain);
    return plain;
  }

  Scanner in_;
  std::string_view bytes_;
  std::vector<XmlTag> tags_;
  XmlTag file_{}, piece_{};
  double tuples_ = 0;  // in each array of the current section
  double unpacked_ = 0;
};

}  // namespace

std::string checked_vtu(const std::filesystem::path& path) { return VtuCheck(path).run(); }

}  // namespace pliant
