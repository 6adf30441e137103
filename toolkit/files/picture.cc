#include "toolkit/files/picture.h"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_resize.h>

#include <algorithm>
#include <memory>

#include "compiler/error.h"
#include "toolkit/data/convert.h"
#include "toolkit/files/file.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

constexpr int64_t kMaxPixels = int64_t{1} << 27;

struct Size {
  bool operator==(const Size&) const = default;
  int64_t pixels() const { return int64_t{width} * height; }

  int width = 0;
  int height = 0;
};

struct Layout {
  Size size;
  int channels = 1;
  bool planar = false;  // Channels first.
};

bool IsChannelCount(int64_t count) { return count == 1 || count == 3 || count == 4; }

Layout LayoutOf(const PortInfo& port, Size image) {
  std::vector<int> dims(port.shape.begin(), port.shape.end());
  const int64_t elements = Product(port.shape);
  while (dims.size() > 2 && dims[0] == 1) dims.erase(dims.begin());
  if (elements > 0 && elements <= kMaxPixels) {
    if (dims.size() == 2 && dims[0] > 1 && dims[1] > 1) return {{dims[1], dims[0]}};
    if (dims.size() == 3 && IsChannelCount(dims[2])) return {{dims[1], dims[0]}, dims[2]};
    if (dims.size() == 3 && IsChannelCount(dims[0])) return {{dims[2], dims[1]}, dims[0], true};
    // A flat input states no width, so the image must fit as it is.
    if (dims.size() <= 2 && elements == image.pixels()) return {image};
    if (dims.size() <= 2 && elements == image.pixels() * 3) return {image, 3};
  }
  throw Error(
      fmt::format("an image of {}x{} pixels does not fit input '{}' of shape {}, which "
                  "is not a height, a width and 1, 3 or 4 channels",
                  image.width, image.height, Printable(port.name), ToString(port.shape)));
}

// The largest part of `image` with the proportions of `wanted`.
Size CropSize(Size image, Size wanted) {
  const auto width = int64_t{image.height} * wanted.width / wanted.height;
  const auto height = int64_t{image.width} * wanted.height / wanted.width;
  return {static_cast<int>(std::clamp<int64_t>(width, 1, image.width)),
          static_cast<int>(std::clamp<int64_t>(height, 1, image.height))};
}

std::string Resized(const uint8_t* pixels, Size image, const Layout& layout, ResizeMode mode) {
  const Size wanted = layout.size;
  const Size part = mode == ResizeMode::kCrop ? CropSize(image, wanted) : image;
  const int stride = image.width * layout.channels;
  pixels +=
      (image.height - part.height) / 2 * stride + (image.width - part.width) / 2 * layout.channels;
  std::string result(wanted.pixels() * layout.channels, '\0');
  // A triangle filter is bilinear, averages when it shrinks, and leaves an equal size untouched.
  if (stbir_resize_uint8_generic(
          pixels, part.width, part.height, stride, reinterpret_cast<uint8_t*>(result.data()),
          wanted.width, wanted.height, 0, layout.channels, STBIR_ALPHA_CHANNEL_NONE, 0,
          STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, nullptr) == 0) {
    throw Error("there is not enough memory to resize the image");
  }
  return result;
}

std::string ToPlanes(const std::string& pixels, size_t channels) {
  std::string planes;
  for (size_t channel = 0; channel < channels; ++channel) {
    for (size_t i = channel; i < pixels.size(); i += channels) planes += pixels[i];
  }
  return planes;
}

[[noreturn]] void FailToDecode() {
  const char* reason = stbi_failure_reason();
  throw Error(fmt::format("the image is damaged, or of a kind that Sprat cannot read ({})",
                          Printable(reason != nullptr ? reason : "no reason given")));
}

// The decoder would take a BMP's missing rows for black. Its header has been checked.
void ExpectAllRows(std::string_view bmp, Size size) {
  constexpr size_t kRowsOffsetAt = 10;
  constexpr size_t kHeaderBytesAt = 14;
  constexpr size_t kShortestFile = 30;
  if (bmp.size() >= kShortestFile) {
    const bool old_header = LoadUnaligned<uint32_t>(&bmp[kHeaderBytesAt]) == 12;
    const int64_t pixel_bits = LoadUnaligned<uint16_t>(&bmp[old_header ? 24 : 28]);
    const int64_t rows = LoadUnaligned<uint32_t>(&bmp[kRowsOffsetAt]);
    if (pixel_bits > 0 && rows + size.pixels() * pixel_bits / 8 <= std::ssize(bmp)) return;
  }
  throw Error(fmt::format("the file is cut short: {} bytes cannot hold {}x{} pixels", bmp.size(),
                          size.width, size.height));
}

}  // namespace

bool IsPicture(std::string_view contents) {
  // Text can start with "BM" too, but has no NUL.
  return contents.starts_with("\x89PNG") || contents.starts_with("\xFF\xD8\xFF") ||
         (contents.starts_with("BM") && contents.find('\0') < 18);
}

Array ParsePicture(std::string_view contents, const PortInfo& port, const InputOptions& options,
                   Warnings& warnings) {
  const uint8_t* bytes = AsBytes(contents).data();
  const int length = static_cast<int>(std::min<size_t>(contents.size(), INT32_MAX));
  Size size;
  if (stbi_info_from_memory(bytes, length, &size.width, &size.height, nullptr) == 0) FailToDecode();
  // A BMP that is stored from the top down states a negative height.
  size.height = static_cast<int>(std::min(std::abs(int64_t{size.height}), kMaxPixels + 1));
  if (size.pixels() <= 0 || size.pixels() > kMaxPixels) {
    throw Error(fmt::format("an image must have 1 to {} pixels, not {}x{}", kMaxPixels, size.width,
                            size.height));
  }
  if (contents.starts_with("BM")) ExpectAllRows(contents, size);
  const Layout layout = LayoutOf(port, size);
  const std::unique_ptr<uint8_t, void (*)(void*)> decoded(
      stbi_load_from_memory(bytes, length, &size.width, &size.height, nullptr, layout.channels),
      stbi_image_free);
  if (!decoded) FailToDecode();

  if (size != layout.size) {
    const std::string sizes =
        fmt::format("the image has {}x{} pixels and the input {}x{}", size.width, size.height,
                    layout.size.width, layout.size.height);
    if (options.resize == ResizeMode::kNone) throw Error(sizes);
    if (!options.resize) warnings.push_back(sizes + ", so it is stretched; --resize chooses");
  }
  std::string pixels =
      Resized(decoded.get(), size, layout, options.resize.value_or(ResizeMode::kStretch));
  if (layout.planar) pixels = ToPlanes(pixels, layout.channels);
  return FromPixels({DataType::kUint8, port.shape, std::move(pixels)}, port, options, warnings);
}

}  // namespace sprat
