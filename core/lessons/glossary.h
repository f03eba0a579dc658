// The terms of AI networking, from resources/lessons/glossary.json, and finding them in a text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace railyard {

struct Term {
    std::string id;                 ///< As it is written.
    std::vector<std::string> forms; ///< Every way that it appears, in small letters.
    std::string meaning;
};

/// In alphabetical order.
const std::vector<Term>& glossary();
/// By any of its forms. Refuses an unknown one.
const Term& termNamed(std::string_view name);

struct Mention {
    std::size_t at = 0;
    std::size_t length = 0;
    const Term* term = nullptr;
};

/// The first of each term, as whole words, in the order of the text. The longer of two that start together wins.
std::vector<Mention> findTerms(std::string_view text);

} // namespace railyard
