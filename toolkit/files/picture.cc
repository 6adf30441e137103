#include "toolkit/files/picture.h"

#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>

#include "compiler/bytes.h"
#include "compiler/error.h"
#include "toolkit/data/pixels.h"
#include "toolkit/files/exif.h"
#include "toolkit/text/names.h"

namespace sprat {
namespace {

constexpr int64_t kMaxPixels = int64_t{1} << 27;
constexpr uint16_t kFullLevel = UINT16_MAX;  // White, or opaque. All images are read as 16 bits.

struct PictureSize {
  bool operator==(const PictureSize&) const = default;
  PictureSize Swapped(bool swap) const { return swap ? PictureSize{height, width} : *this; }
  int64_t pixels() const { return int64_t{width} * height; }

  int width = 0;
  int height = 0;
};

struct Layout {
  PictureSize size;
  int channels = 1;
  bool planar = false;  // Channels first.
};

bool IsChannelCount(int64_t count) { return count == 1 || count == 3 || count == 4; }

Layout LayoutOf(const PortInfo& port, PictureSize image) {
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
PictureSize CropSize(PictureSize image, PictureSize wanted) {
  const auto width = int64_t{image.height} * wanted.width / wanted.height;
  const auto height = int64_t{image.width} * wanted.height / wanted.width;
  return {static_cast<int>(std::clamp<int64_t>(width, 1, image.width)),
          static_cast<int>(std::clamp<int64_t>(height, 1, image.height))};
}

// Lays pixels of `colours` levels and an alpha over the background, and closes up the alphas' gaps.
void DropAlpha(std::span<uint16_t> levels, int colours, const std::optional<Rgb>& background) {
  const auto [red, green, blue] = background.value_or(Rgb{});
  const double grey = 0.299 * red + 0.587 * green + 0.114 * blue;
  const double behind[] = {colours == 1 ? grey : red, 1.0 * green, 1.0 * blue};
  uint16_t* out = levels.data();
  for (size_t at = 0; at < levels.size(); at += colours + 1) {
    const uint16_t alpha = levels[at + colours];
    if (alpha != kFullLevel && !background) {
      throw Error(
          "the image is not opaque; say what is behind it with --background black, white or R,G,B");
    }
    for (int i = 0; i < colours; ++i) {
      const double own = static_cast<double>(levels[at + i]) * alpha / kFullLevel;
      *out++ =
          alpha == kFullLevel
              ? levels[at + i]
              : static_cast<uint16_t>(std::lround(own + behind[i] / 255 * (kFullLevel - alpha)));
    }
  }
}

std::vector<uint16_t> Resized(const uint16_t* levels, PictureSize image, PictureSize wanted,
                              int channels, ResizeMode mode) {
  const int64_t count = wanted.pixels() * channels;
  if (image == wanted) return {levels, levels + count};
  const PictureSize part = mode == ResizeMode::kCrop ? CropSize(image, wanted) : image;
  const int stride = image.width * channels;
  levels += (image.height - part.height) / 2 * stride + (image.width - part.width) / 2 * channels;
  std::vector<uint16_t> result(count);
  // A triangle filter is bilinear, and averages when it shrinks.
  if (stbir_resize_uint16_generic(levels, part.width, part.height, stride * 2, result.data(),
                                  wanted.width, wanted.height, 0, channels,
                                  STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                  STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, nullptr) == 0) {
    throw Error("there is not enough memory to resize the image");
  }
  return result;
}

// Turns the picture upright, and puts its channels where the layout has them.
std::string Arranged(const std::vector<uint16_t>& levels, const Layout& layout, Orientation turn) {
  const PictureSize stored = layout.size.Swapped(turn.swaps_axes);
  const int64_t pixels = layout.size.pixels();
  std::string data(levels.size() * sizeof(uint16_t), '\0');
  for (int64_t pixel = 0; pixel < pixels; ++pixel) {
    int64_t x = pixel % layout.size.width;
    int64_t y = pixel / layout.size.width;
    if (turn.swaps_axes) std::swap(x, y);
    if (turn.mirrors_x) x = stored.width - 1 - x;
    if (turn.mirrors_y) y = stored.height - 1 - y;
    for (int64_t i = 0; i < layout.channels; ++i) {
      StoreUnaligned(data.data(), layout.planar ? i * pixels + pixel : pixel * layout.channels + i,
                     levels[(y * stored.width + x) * layout.channels + i]);
    }
  }
  return data;
}

void CheckFit(PictureSize image, const Layout& layout, const InputOptions& options,
              Warnings& warnings) {
  const size_t stated = std::max(options.mean.size(), options.deviation.size());
  if (stated > 1 && stated != static_cast<size_t>(layout.channels)) {
    throw Error(fmt::format("--mean or --std has {} values, but the input has {} channel{}", stated,
                            layout.channels, layout.channels == 1 ? "" : "s"));
  }
  if (image == layout.size) return;
  const std::string sizes =
      fmt::format("the image has {}x{} pixels and the input {}x{}", image.width, image.height,
                  layout.size.width, layout.size.height);
  if (options.resize == ResizeMode::kNone) throw Error(sizes);
  if (!options.resize) warnings.push_back(sizes + ", so it is stretched; --resize chooses");
}

[[noreturn]] void FailToDecode() {
  const char* reason = stbi_failure_reason();
  throw Error(fmt::format("the image is damaged, or of a kind that Sprat cannot read ({})",
                          Printable(reason != nullptr ? reason : "no reason given")));
}

// The decoder would take a BMP's missing rows for black. Its header has been checked.
void ExpectAllRows(std::string_view bmp, PictureSize size) {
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
  PictureSize size;
  if (stbi_info_from_memory(bytes, length, &size.width, &size.height, nullptr) == 0) FailToDecode();
  // A BMP that is stored from the top down states a negative height.
  size.height = static_cast<int>(std::min(std::abs(int64_t{size.height}), kMaxPixels + 1));
  if (size.pixels() <= 0 || size.pixels() > kMaxPixels) {
    throw Error(fmt::format("an image must have 1 to {} pixels, not {}x{}", kMaxPixels, size.width,
                            size.height));
  }
  if (contents.starts_with("BM")) ExpectAllRows(contents, size);
  const Orientation turn = OrientationOf(contents);
  const Layout layout = LayoutOf(port, size.Swapped(turn.swaps_axes));
  CheckFit(size.Swapped(turn.swaps_axes), layout, options, warnings);

  // Only decoding shows whether there is an alpha, which a PNG can also state for one colour.
  const int with_alpha = layout.channels == 1 ? 2 : 4;
  const std::unique_ptr<uint16_t, void (*)(void*)> decoded(
      stbi_load_16_from_memory(bytes, length, &size.width, &size.height, nullptr, with_alpha),
      stbi_image_free);
  if (!decoded) FailToDecode();
  if (layout.channels != with_alpha) {
    DropAlpha({decoded.get(), static_cast<size_t>(size.pixels() * with_alpha)}, layout.channels,
              options.background);
  }
  const std::vector<uint16_t> levels =
      Resized(decoded.get(), size, layout.size.Swapped(turn.swaps_axes), layout.channels,
              options.resize.value_or(ResizeMode::kStretch));
  return FromPixels({DataType::kUint16, port.shape, Arranged(levels, layout, turn)}, port, options,
                    warnings);
}

}  // namespace sprat
