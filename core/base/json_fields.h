// Checked reading of JSON, with messages that name the field.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <exception>
#include <functional>
#include <string>
#include <string_view>

namespace railyard {

using Json = nlohmann::ordered_json;

/// Is offered each value of the top object (at depth 1), and each entry of those (at depth 2), once it is whole.
using JsonTaker = std::function<bool(int depth, const std::string& topKey, const Json& value)>;

/// Within the limits on nesting and size. A value for which `take` returns true is left out, and counts toward neither.
Json parseJson(std::string_view text, const JsonTaker& take = {});

/// Refuses a key that is not understood, which would be lost at the next save.
void checkKeys(const Json& object, std::initializer_list<std::string_view> known);
const Json& field(const Json& object, const char* key);
const Json& arrayField(const Json& object, const char* key);
std::string asText(const Json& value, std::string_view what);
double asNumber(const Json& value, std::string_view what, double least, double most);
int asInteger(const Json& value, std::string_view what, int least, int most);
std::string textField(const Json& object, const char* key);
double numberField(const Json& object, const char* key, double least, double most);
int integerField(const Json& object, const char* key, int least, int most);
/// False where it is absent.
bool flagField(const Json& json, const char* key);

/// A whole number is written without a decimal point, and an infinite one as null.
Json jsonNumber(double value);

} // namespace railyard
