#include "core/io/runs/model_config.h"

#include "core/base/error.h"
#include "core/catalog/catalog.h"
#include "core/catalog/model_json.h"
#include "core/io/files.h"

#include <nlohmann/json.hpp>

namespace railyard {

LanguageModel readModelConfig(std::string_view text) {
    // The words that JSON lacks are put in quotes.
    static constexpr std::array<std::string_view, 3> words = {"-Infinity", "Infinity", "NaN"};
    std::string json;
    bool isQuoted = false;
    while (!text.empty()) {
        const auto* word = std::ranges::find_if(words, [&](std::string_view own) { return text.starts_with(own); });
        const bool isWord = !isQuoted && word != words.end();
        const std::string_view piece = text.substr(0, isWord ? word->size() : (text.front() == '\\' ? 2 : 1));
        json += isWord ? fmt::format("\"{}\"", piece) : std::string(piece);
        isQuoted = isQuoted != (piece == "\"");
        text.remove_prefix(piece.size());
    }
    return modelFromJson(parseJson(json));
}

LanguageModel loadModel(const std::string& idOrPath) {
    std::filesystem::path path = idOrPath;
    std::error_code ignored;
    const bool isId = std::ranges::count(builtInModels(), lowercased(idOrPath), &LanguageModel::id) > 0;
    if (isId || (!path.has_parent_path() && path.extension() != ".json" && !std::filesystem::exists(path, ignored))) {
        return builtInModel(idOrPath);
    }
    path = std::filesystem::is_directory(path, ignored) ? path / "config.json" : path;
    LanguageModel model = within(path.string(), [&] { return readModelConfig(decodeText(readFile(path))); });
    // NVIDIA's quantiser leaves config.json as it is, and writes a file beside it.
    if (const std::filesystem::path beside = path.parent_path() / "hf_quant_config.json";
        path.filename() == "config.json" && model.quantisation.empty() && std::filesystem::exists(beside, ignored)) {
        model.quantisation = within(beside.string(), [&] {
            return quantisationOf(field(parseJson(decodeText(readFile(beside))), "quantization"));
        });
    }
    const std::filesystem::path folder = std::filesystem::absolute(path, ignored).parent_path().filename();
    model.id = model.name = (path.stem() == "config" && !folder.empty() ? folder : path.stem()).string();
    return model;
}

} // namespace railyard
