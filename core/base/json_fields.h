// Checked reading of JSON, with messages that name the field.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <exception>
#include <string>
#include <string_view>

namespace railyard {

using Json = nlohmann::ordered_json;

/// Parses a whole document, within the limit on nesting.
Json parseJson(std::string_view text);
/// Turns one of the JSON library's exceptions into an Error.
[[noreturn]] void failJson(const std::exception& error);
void checkJsonDepth(int depth);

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
