#include "core/base/json_fields.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace railyard {

void checkJsonDepth(int depth) {
    if (depth > limits::jsonDepth) {
        fail("the JSON is nested more than {} deep", limits::jsonDepth);
    }
}

void failJson(const std::exception& error) {
    // The library writes "[json.exception.parse_error.101] parse error at line 3, column 7: cause; last read: bytes".
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    message = message.substr(0, message.find("; last read"));
    const bool cutShort = message.find("end of input") != std::string_view::npos ||
                          message.find("missing closing quote") != std::string_view::npos;
    fail("{} ({})", cutShort ? "the file is cut short" : "this is not valid JSON", message);
}

Json parseJson(std::string_view text) {
    try {
        return Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
            checkJsonDepth(depth);
            return true;
        });
    } catch (const Json::exception& error) {
        failJson(error);
    }
}

void checkKeys(const Json& object, std::initializer_list<std::string_view> known) {
    if (!object.is_object()) {
        fail("expected an object, not {}", excerpt(object.dump()));
    }
    for (const auto& entry : object.items()) {
        if (std::ranges::count(known, entry.key()) == 0) {
            failUnknown("key", entry.key(), {known.begin(), known.end()});
        }
    }
}

const Json& field(const Json& object, const char* key) {
    if (!object.contains(key)) {
        fail("'{}' is missing", key);
    }
    return object.at(key);
}

const Json& arrayField(const Json& object, const char* key) {
    const Json& value = field(object, key);
    if (!value.is_array()) {
        fail("'{}' must be a list", key);
    }
    return value;
}

std::string asText(const Json& value, std::string_view what) {
    if (!value.is_string()) {
        fail("'{}' must be text, not {}", what, excerpt(value.dump()));
    }
    return value.get<std::string>();
}

double asNumber(const Json& value, std::string_view what, double least, double most) {
    if (!value.is_number() || value.get<double>() < least || value.get<double>() > most) {
        fail("'{}' must be a number from {} to {}, not {}", what, least, most, excerpt(value.dump()));
    }
    return value.get<double>();
}

int asInteger(const Json& value, std::string_view what, int least, int most) {
    const double number = asNumber(value, what, least, most);
    if (number != std::floor(number)) {
        fail("'{}' must be a whole number, not {}", what, number);
    }
    return static_cast<int>(number);
}

std::string textField(const Json& object, const char* key) {
    return asText(field(object, key), key);
}

double numberField(const Json& object, const char* key, double least, double most) {
    return asNumber(field(object, key), key, least, most);
}

int integerField(const Json& object, const char* key, int least, int most) {
    return asInteger(field(object, key), key, least, most);
}

bool flagField(const Json& json, const char* key) {
    if (json.contains(key) && !json[key].is_boolean()) {
        fail("'{}' must be true or false", key);
    }
    return json.value(key, false);
}

Json jsonNumber(double value) {
    if (!std::isfinite(value)) {
        return nullptr;
    }
    return value == std::floor(value) && std::abs(value) <= 0x1p53 ? Json(static_cast<std::int64_t>(value))
                                                                   : Json(value);
}

} // namespace railyard
