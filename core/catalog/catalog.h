// The part types, language models and constants that Railyard ships with.
#pragma once

#include "core/catalog/language_model.h"
#include "core/catalog/part.h"

namespace railyard {

struct Catalog {
    std::vector<Part> parts;

    const Part* findPart(std::string_view id) const;
    /// It refuses an unknown id, and names the nearest known ones.
    const Part& part(std::string_view id, PartKind kind) const;
    /// A copy in which these parts take the place of any with the same id.
    Catalog with(const std::vector<Part>& others) const;
};

/// The catalogue that the build embeds from resources/catalog/.
const Catalog& builtInCatalog();
const std::vector<LanguageModel>& builtInModels();
/// It refuses an unknown id, and names the nearest known ones.
const LanguageModel& builtInModel(std::string_view id);

/// One line on a catalogue part: "8 GPUs · 8 × 400G".
std::string summaryOf(const Part& part, const Catalog& catalog);

} // namespace railyard
