#pragma once

#include "io/mesh/xml_tags.hpp"
#include "io/scanner.hpp"

namespace pliant {

// The numbers in the arrays of a .vtu: as text or bytes, inline or appended, packed or not.
class VtuArrays {
 public:
  // `file` is the tag VTKFile, and `last` the file's last, which may start the appended data.
  VtuArrays(const Scanner& in, const XmlTag& file, const XmlTag& last);

  static bool holds_integers(const XmlTag& array);

  // The first `count` of a DataArray. Memory is taken only for what the file does hold.
  std::vector<double> read(const XmlTag& array, double count);

  // An attribute that counts something.
  double count_in(const XmlTag& tag, std::string_view attribute) const;
  void require(bool is_sound, const XmlTag& tag) const;

 private:
  class Bytes;

  std::vector<double> read_text(const XmlTag& array, size_t count) const;
  Bytes bytes_of(const XmlTag& array) const;
  std::string unpacked(const XmlTag& array, size_t size);
  std::uint64_t next_size(Bytes& bytes, const XmlTag& array) const;
  void charge(double bytes);

  const Scanner& in_;
  std::string_view compressor_;
  std::endian order_;
  bool has_wide_sizes_, appends_raw_bytes_;
  std::string_view appended_;
  double charged_ = 0;
};

}  // namespace pliant
