// A language model from the keys of a Hugging Face config.json, which the catalogue uses too.
#pragma once

#include "core/base/json_fields.h"
#include "core/catalog/language_model.h"

namespace railyard {

/// Without its id and name. Keys that say nothing of the shape are passed over.
LanguageModel modelFromJson(const Json& config);

} // namespace railyard
