#include "toolkit/text/json.h"

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "compiler/error.h"

namespace sprat {
namespace {

using Document = nlohmann::ordered_json;

constexpr int kMaxDepth = 64;

Document ToDocument(const Json& json) {
  return std::visit(
      []<typename T>(const T& value) {
        if constexpr (std::same_as<T, Json::List>) {
          Document list = Document::array();
          for (const Json& item : value) list.push_back(ToDocument(item));
          return list;
        } else if constexpr (std::same_as<T, Json::Object>) {
          Document object = Document::object();
          for (const auto& [key, member] : value) object[key] = ToDocument(member);
          return object;
        } else {
          return Document(value);
        }
      },
      json.value());
}

Json FromDocument(const Document& document) {
  if (document.is_array()) {
    Json::List list;
    for (const Document& item : document) list.push_back(FromDocument(item));
    return list;
  }
  if (document.is_object()) {
    Json::Object object;
    for (const auto& member : document.items()) {
      object.emplace_back(member.key(), FromDocument(member.value()));
    }
    return object;
  }
  if (document.is_boolean()) return document.get<bool>();
  if (document.is_number_integer()) return document.get<int64_t>();
  if (document.is_number()) return document.get<double>();
  if (document.is_string()) return document.get<std::string>();
  return {};
}

template <typename T>
const T& Expect(const Json::Value& value, const char* kind) {
  if (const T* held = std::get_if<T>(&value)) return *held;
  throw Error(fmt::format("expected {}", kind));
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(int64_t value) : value_(value) {}
Json::Json(float value) : value_(std::strtod(fmt::format("{}", value).c_str(), nullptr)) {}
Json::Json(double value) : value_(value) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(List value) : value_(std::move(value)) {}
Json::Json(Object value) : value_(std::move(value)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  value_ = std::move(other.value_);
  return *this;
}

Json Json::Parse(std::string_view text) {
  const auto limit_depth = [](int depth, Document::parse_event_t, const Document&) {
    if (depth > kMaxDepth) throw Error("the JSON is nested too deeply");
    return true;
  };
  try {
    return FromDocument(Document::parse(text, limit_depth));
  } catch (const Document::exception& error) {
    const std::string_view message = error.what();
    throw Error(fmt::format("not JSON: {}", message.substr(message.find(' ') + 1)));
  }
}

std::string Json::Dump(bool indent) const {
  return ToDocument(*this).dump(indent ? 2 : -1, ' ', false, Document::error_handler_t::replace) +
         '\n';
}

Json& Json::Set(const std::string& key, Json member) {
  if (std::holds_alternative<std::nullptr_t>(value_)) value_ = Object();
  auto& members = std::get<Object>(value_);
  for (auto& [name, old] : members) {
    if (name != key) continue;
    old = std::move(member);
    return *this;
  }
  members.emplace_back(key, std::move(member));
  return *this;
}

const Json* Json::Find(std::string_view key) const {
  if (const auto* members = std::get_if<Object>(&value_)) {
    for (const auto& [name, member] : *members) {
      if (name == key) return &member;
    }
  }
  return nullptr;
}

double Json::number() const {
  if (const auto* whole = std::get_if<int64_t>(&value_)) return static_cast<double>(*whole);
  return Expect<double>(value_, "a number");
}

const std::string& Json::text() const { return Expect<std::string>(value_, "a string"); }
const Json::List& Json::list() const { return Expect<List>(value_, "a list"); }
const Json::Object& Json::object() const { return Expect<Object>(value_, "an object"); }

}  // namespace sprat
