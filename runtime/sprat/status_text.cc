#include "sprat/status_text.h"

#include <string.h>

#include "sprat/base/config.h"
#include "sprat/base/data_type.h"
#include "sprat/model/op_code.h"

namespace sprat {
namespace {

class TextWriter {
 public:
  explicit TextWriter(Span<char> buffer) : buffer_(buffer) { buffer_[0] = '\0'; }

  bool empty() const { return length_ == 0; }

  void Char(char c) {
    if (length_ + 1 == buffer_.size()) return;
    buffer_[length_++] = c;
    buffer_[length_] = '\0';
  }

  void Text(const char* text) {
    while (*text != '\0') Char(*text++);
  }

  void Number(int32_t value) {
    if (value < 0) Char('-');
    const uint32_t magnitude = value < 0 ? 0 - static_cast<uint32_t>(value) : value;
    uint32_t unit = 1;
    while (magnitude / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) Char(static_cast<char>('0' + magnitude / unit % 10));
  }

  void Place(const char* what, int32_t index) {
    if (!empty()) Text(", ");
    Text(what);
    Number(index);
  }

 private:
  Span<char> buffer_;
  size_t length_ = 0;
};

void WriteOperator(const Status& status, TextWriter& out) {
  out.Text(" (");
  if (!status.custom_op.empty()) {
    // A name from the model must not carry control characters to a terminal.
    for (const char c : status.custom_op) out.Char(c >= ' ' && c <= '~' ? c : '?');
  } else if (const char* name = SPRAT_TEXT(OpName(status.op))) {
    out.Text(name);
  } else {
    out.Text("builtin ");
    out.Number(static_cast<int32_t>(status.op));
  }
  out.Char(')');
}

void WriteCause(const Status& status, TextWriter& out) {
  constexpr char kTypeField[] = "{type}";
  constexpr size_t kTypeFieldLength = sizeof(kTypeField) - 1;
  int next = 0;
  for (const char* text = status.text; *text != '\0';) {
    if (next < 2 && text[0] == '{' && text[1] == '}') {
      out.Number(status.values[next++]);
      text += 2;
    } else if (next < 2 && strncmp(text, kTypeField, kTypeFieldLength) == 0) {
      out.Text(DataTypeName(static_cast<DataType>(status.values[next++])));
      text += kTypeFieldLength;
    } else {
      out.Char(*text++);
    }
  }
}

}  // namespace

const char* CodeText(Code code) {
  static constexpr const char* kTexts[] = {"ok",
                                           "not a .tflite model",
                                           "the model is damaged",
                                           "the model is invalid",
                                           "not supported",
                                           "the model is over a limit",
                                           "the arena is too small",
                                           "misaligned address",
                                           "bad argument",
                                           "an index is out of range",
                                           "division by zero",
                                           "the data asks for another shape than the planned one",
                                           "a loop reached its iteration limit",
                                           "a value is outside the operator's domain",
                                           "the kernel failed",
                                           "there is no result until more input has come"};
  const auto index = static_cast<size_t>(code);
  return index < sizeof(kTexts) / sizeof(kTexts[0]) ? kTexts[index] : "unknown error";
}

SPRAT_COLD const char* FormatStatus(const Status& status, Span<char> buffer) {
  if (buffer.empty()) return buffer.data();
  TextWriter out(buffer);
  if (status.subgraph > 0) out.Place("subgraph ", status.subgraph);
  if (status.op_index >= 0) {
    out.Place("operator ", status.op_index);
    if (status.op != Op::kNone) WriteOperator(status, out);
  }
  if (status.tensor >= 0) out.Place("tensor ", status.tensor);
  if (!out.empty()) out.Text(": ");
  if (status.text != nullptr) {
    WriteCause(status, out);
  } else {
    out.Text(CodeText(status.code));
    if (status.code == Code::kArenaTooSmall) out.Place("need ", status.values[0]);
  }
  return buffer.data();
}

}  // namespace sprat
