#pragma once

// JSON for the model's smallest parts. This header is heavy: include it from source files only.

#include "core/model/value.h"
#include "core/support/numbers.h"

#include <nlohmann/json.hpp>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    template <typename Json>
    static void to_json(Json& json, const std::optional<T>& value) {
        json = value ? Json(*value) : Json();
    }
    template <typename Json>
    static void from_json(const Json& json, std::optional<T>& value) {
        value = json.is_null() ? std::nullopt : std::optional(json.template get<T>());
    }
};

template <>
struct nlohmann::adl_serializer<plateau::Value> {
    template <typename Json>
    static void to_json(Json& json, const plateau::Value& value) {
        if (!value.isNumber())
            json = value.text();
        else if (plateau::isWhole(value.number()))
            json = static_cast<std::int64_t>(value.number());
        else
            json = value.number();
    }
    template <typename Json>
    static void from_json(const Json& json, plateau::Value& value) {
        value = json.is_number() ? plateau::Value(json.template get<double>())
                                 : plateau::Value::word(json.template get<std::string>());
    }
};

namespace plateau {

/// Objects keep their order, since that of axes matters.
using Json = nlohmann::ordered_json;

/// A planned number is kept as typed, since a command gets "0.50" and not 0.5.
inline Json spelledJson(const Value& value) {
    const bool respelt = value.isNumber() && value.text() != formatExact(value.number());
    return respelt ? Json{{"number", value.text()}} : Json(value);
}

inline Value spelledValue(const Json& json) {
    return json.is_object() ? Value::parse(json.at("number").get<std::string>()) : json.get<Value>();
}

/// Bytes that are not UTF-8, as other programs may print, become U+FFFD.
inline std::string dumpJson(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace plateau
