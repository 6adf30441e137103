#include "toolkit/files/input_formats.h"

#include <fmt/core.h>

#include "compiler/error.h"
#include "toolkit/data/convert.h"
#include "toolkit/files/c_array.h"
#include "toolkit/files/file.h"
#include "toolkit/files/mistaken_file.h"
#include "toolkit/files/npy.h"
#include "toolkit/files/npz.h"
#include "toolkit/files/number_table.h"
#include "toolkit/files/picture.h"
#include "toolkit/files/wav.h"
#include "toolkit/text/lines.h"

namespace sprat {
namespace {

template <typename T>
std::string NamesOf(const std::map<std::string, T>& arrays) {
  std::string names;
  for (const auto& [name, array] : arrays) names += (names.empty() ? "" : ", ") + Excerpt(name);
  return names.empty() ? "none" : names;
}

class Reader {
 public:
  Reader(const InputSource& source, const PortInfo& port, const InputOptions& options)
      : source_(source), port_(port), options_(options) {}

  Array Read(std::string_view contents) {
    const std::string extension = Lowercase(source_.path.extension().string());
    // Raw bytes can look like anything, so here the name decides.
    const bool raw = extension == ".bin" || extension == ".raw" || extension == ".pcm";
    if (raw && !contents.empty() && FillsInput(contents) && !IsNpy(contents)) return Raw(contents);
    if (const char* explanation = ExplainPlaceholder(contents)) throw Error(explanation);
    if (contents.starts_with("PK\3\4")) {
      if (extension == ".xlsx" || extension == ".ods") throw Error("save the sheet as CSV");
      return Typed(Choose(ParseNpz(contents).arrays));
    }
    if (std::optional<Array> array = BySignature(contents)) return std::move(*array);
    if (raw) return Raw(contents);
    if (extension == ".npy" || extension == ".npz") {
      throw Error(fmt::format("not a {} file", extension));
    }
    if (contents.find('\0') != std::string_view::npos) {
      throw Error(
          "this is neither UTF-8 text nor a .npy, .npz, PNG, JPEG, BMP or WAV file; save "
          "text as UTF-8, and give raw bytes a name that ends in .bin");
    }
    return Text(contents);
  }

  const Warnings& warnings() const { return warnings_; }

 private:
  std::optional<Array> BySignature(std::string_view contents) {
    if (IsNpy(contents)) return Typed(ParseNpy(contents));
    if (IsPicture(contents)) return ParsePicture(contents, port_, options_, warnings_);
    if (IsWav(contents)) return ParseWav(contents, port_, options_, warnings_);
    return std::nullopt;
  }

  Array Typed(Array array) { return FromTyped(std::move(array), port_, options_, warnings_); }

  bool FillsInput(std::string_view bytes) const {
    return port_.bytes() > 0 && bytes.size() % port_.bytes() == 0;
  }

  Array Raw(std::string_view bytes) const {
    if (!FillsInput(bytes) || ElementBytes(port_.type) == 0) {
      throw Error(
          fmt::format("it holds {} bytes, but the input ({}) takes {}, or a multiple for a "
                      "sequence of invocations",
                      bytes.size(), Describe(port_), port_.bytes()));
    }
    return {port_.type, ShapeFor(std::ssize(bytes) / ElementBytes(port_.type), port_),
            std::string(bytes)};
  }

  Array Text(std::string_view text) {
    std::map<std::string, CArray> arrays;
    for (CArray& array : FindCArrays(text)) {
      const std::string name = array.name;
      if (!arrays.emplace(name, std::move(array)).second) {
        throw Error(fmt::format("array {} is defined twice; keep one", Excerpt(name)));
      }
    }
    if (!arrays.empty()) return FromSource(Choose(std::move(arrays)));
    return FromUntyped(ParseNumberTable(text, port_, options_, warnings_), port_, options_,
                       warnings_);
  }

  Array FromSource(const CArray& source) {
    if (!source.problem.empty()) {
      throw Error(fmt::format("array {}: {}", Excerpt(source.name), source.problem));
    }
    if (source.is_dump && source.type && ElementBytes(*source.type) == 1) {
      const std::string bytes = source.ToBytes();
      if (std::optional<Array> array = BySignature(bytes)) return std::move(*array);
      if (!options_.values && !options_.range) return Raw(bytes);
    }
    Array array = ArrayOf(source.values);
    array.shape = ShapeFor(array.elements(), port_);
    return source.type ? Typed(Cast(array, *source.type))
                       : FromUntyped(array, port_, options_, warnings_);
  }

  template <typename T>
  T Choose(std::map<std::string, T> arrays) const {
    const bool named = !source_.array.empty();
    if (!named && arrays.size() == 1) return std::move(arrays.begin()->second);
    const std::string& name = named ? source_.array : port_.name;
    if (arrays.contains(name)) return std::move(arrays.at(name));
    throw Error(fmt::format("it has no array {}; choose with FILE:ARRAY from those it has: {}",
                            Excerpt(name), NamesOf(arrays)));
  }

  const InputSource& source_;
  const PortInfo& port_;
  const InputOptions& options_;
  Warnings warnings_;
};

}  // namespace

Array ParseInput(std::string_view contents, const InputSource& source, const PortInfo& port,
                 const InputOptions& options, Warnings& warnings) {
  const std::string place = PlaceOf(source.path);
  Reader reader(source, port, options);
  Array array = WithPlace(place, [&] { return reader.Read(contents); });
  for (const std::string& warning : reader.warnings()) {
    warnings.push_back(fmt::format("{}: {}", place, warning));
  }
  return array;
}

Array ReadInput(const InputSource& source, const PortInfo& port, const InputOptions& options,
                Warnings& warnings) {
  return ParseInput(ReadFile(source.path), source, port, options, warnings);
}

std::string ArrayNames(const std::map<std::string, Array>& arrays) { return NamesOf(arrays); }

}  // namespace sprat
