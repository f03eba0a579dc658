#include "core/io/lab_labels.h"

#include <fmt/format.h>

#include <charconv>

namespace railyard {

std::string encodeLabel(std::string_view text) {
    std::string encoded;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool isPlain =
            byte < 128 && (std::isalnum(byte) != 0 || std::string_view(" ./_-").find(letter) != std::string_view::npos);
        encoded += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return encoded;
}

std::string labelOr(const LabLabels& all, const char* key, const std::string& otherwise) {
    const auto found = all.find(key);
    if (found == all.end()) {
        return otherwise;
    }
    const std::string& text = found->second;
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const bool isCoded = text[i] == '%' && i + 2 < text.size() &&
                             std::from_chars(&text[i + 1], &text[i + 3], byte, 16).ptr == &text[i + 3];
        decoded += isCoded ? static_cast<char>(byte) : text[i];
        i += isCoded ? 2 : 0;
    }
    return decoded;
}

} // namespace railyard
