#include "core/lessons/glossary.h"

#include "core/base/json_fields.h"
#include "core/base/text.h"
#include "core/catalog/embedded.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

namespace railyard {

const std::vector<Term>& glossary() {
    static const std::vector<Term> terms = [] {
        std::vector<Term> read;
        const Json entries = parseJson(embedded::glossary());
        for (const auto& [names, meaning] : entries.items()) {
            Term term{names.substr(0, names.find(',')), {}, asText(meaning, names)};
            std::istringstream forms(lowercased(names));
            for (std::string form; std::getline(forms >> std::ws, form, ',');) {
                term.forms.insert(term.forms.end(), {form, form + "s"});
            }
            read.push_back(std::move(term));
        }

        std::ranges::sort(read, {}, [](const Term& term) { return term.forms.front(); });
        return read;
    }();
    return terms;
}

const Term& termNamed(std::string_view name) {
    for (const Term& term : glossary()) {
        if (std::ranges::count(term.forms, lowercased(trimmed(name))) > 0) {
            return term;
        }
    }

    return entryWithId(glossary(), "term", name);
}

std::vector<Mention> findTerms(std::string_view text) {
    const std::string small = lowercased(text);
    const auto isInWord = [&](std::size_t at) {
        return at < small.size() && (std::isalnum(static_cast<unsigned char>(small[at])) != 0 || small[at] == '-');
    };
    std::vector<Mention> mentions;
    for (std::size_t at = 0; at < small.size(); ++at) {
        if (at > 0 && isInWord(at - 1)) {
            continue;
        }
        Mention longest{at};
        for (const Term& term : glossary()) {
            for (const std::string& form : term.forms) {
                if (form.size() > longest.length && small.compare(at, form.size(), form) == 0 &&
                    !isInWord(at + form.size())) {
                    longest = {at, form.size(), &term};
                }
            }
        }
        if (longest.term != nullptr && std::ranges::count(mentions, longest.term, &Mention::term) == 0) {
            mentions.push_back(longest);
        }
        at += longest.length;
    }

    return mentions;
}

} // namespace railyard
