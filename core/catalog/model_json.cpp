#include "core/catalog/model_json.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/catalog/model_layers.h"

#include <nlohmann/json.hpp>

#include <regex>

namespace railyard {
namespace {

int layerCountOf(ModelKeys& keys) {
    constexpr int mostLayers = 2000;
    const Json* list = keys.find({"layers_block_type", "layer_types", "block_configs"});
    const int layers = keys.count({"num_hidden_layers", "n_layer", "n_layers", "num_layers"},
                                  list != nullptr && !list->empty() ? std::optional<int>(list->size()) : std::nullopt);
    if (layers > mostLayers) {
        fail("it has {} layers, and a model may have {}", layers, mostLayers);
    }
    return layers;
}

void readHeads(ModelKeys& keys, LanguageModel& model) {
    model.kvHeads = keys.count({"num_key_value_heads", "num_kv_heads", "kv_n_heads", "n_kv_heads", "n_head_kv",
                                "multi_query_group_num", "num_query_groups", "num_attention_groups"},
                               keys.flag("multi_query") ? 1 : model.heads);
    if (model.heads % model.kvHeads != 0) {
        fail("its {} key and value heads do not divide its {} attention heads", model.kvHeads, model.heads);
    }
    // A Gemma's file leaves out what is usual for the family.
    const int usual = keys.text({"model_type"}).starts_with("gemma") ? 256 : std::max(1, model.hidden / model.heads);
    model.headSize = keys.count({"head_dim", "attention_head_dim", "kv_channels"}, usual);
}

/// The family's code decides this, and the configuration only hints at it.
void readGating(ModelKeys& keys, const std::string& type, LanguageModel& model) {
    static const std::set<std::string> ungated = {"bloom",    "falcon",     "gpt2",      "gpt3", "gpt_bigcode",
                                                  "gpt_neox", "gptj",       "mpt",       "opt",  "nemotron",
                                                  "phi",      "nemotron_h", "starcoder2"};
    static const std::regex ofPlainBlocks("gelu.*|relu.*|xielu");
    const std::string activation =
        excerpt(keys.text({"hidden_act", "hidden_activation", "mlp_hidden_act", "activation_function"}));
    const bool looksPlain = std::regex_match(activation, ofPlainBlocks) && !type.starts_with("gemma");
    model.isGated = !ungated.contains(type) && !looksPlain;
    if (looksPlain && !ungated.contains(type)) {
        model.notes.push_back(
            fmt::format("Its feed-forward blocks are guessed to have no gate, since they use {}.", activation));
    }
}

void readTying(const Json& config, ModelKeys& keys, const std::string& type, LanguageModel& model) {
    static const std::set<std::string> tied = {"bloom",       "cohere", "cohere2", "falcon",    "gpt2",
                                               "gpt_bigcode", "mpt",    "opt",     "starcoder2"};
    const bool isOuter = config.contains("tie_word_embeddings") && config["tie_word_embeddings"].is_boolean();
    const bool usual = tied.contains(type) || type.starts_with("gemma");
    model.tiesEmbeddings = keys.flag("tie_word_embeddings", isOuter ? flagField(config, "tie_word_embeddings") : usual);
    if (!isOuter && !usual && keys.find({"tie_word_embeddings"}) == nullptr) {
        model.notes.emplace_back("It lacks 'tie_word_embeddings', so it is guessed to have two embedding tables.");
    }
}

/// A key that was not read may be what gives the model its size.
void accountForTheRest(const ModelKeys& keys, LanguageModel& model) {
    static const std::regex unmodelled("compress_ratios|lora_rank|is_encoder_decoder");
    static const std::regex ofExperts("experts$|(num|n)_expert$|moe_(intermediate|ffn|config)");
    std::vector<std::string> fatal = keys.unread(unmodelled);
    if (fatal.empty() && model.experts.count == 0) {
        fatal = keys.unread(ofExperts);
    }
    if (!fatal.empty()) {
        fail("Railyard does not model {}, and would get its size wrong", listed(fatal));
    }
    static const std::regex ofSize(
        "^(?!.*(mtp|nextn|chunk|group|act|rope|rotary|scal|norm|dtype|loss|bias|drop|qk_head|token_id|^ep_|conv|vocab|"
        "overlap))"
        ".*(_size|_dim|_heads|_layers|expert|_ratio$|_mult|_pattern|_indices|per_layer_input|sparse|index_topk)");
    const std::vector<std::string> rest = keys.unread(ofSize);
    if (!rest.empty()) {
        model.notes.push_back(
            fmt::format("Railyard does not model {}, so its sizes and times may be off.", listed(rest, 4)));
    }
}

} // namespace

std::string quantisationOf(const Json& settings) {
    ModelKeys keys(settings);
    const std::string method = keys.text({"quant_algo", "quant_method"});
    std::set<std::string> forms;
    const auto addForm = [&](const Json& weights, const char* bits) {
        if (weights.contains(bits) && weights[bits].is_number()) {
            forms.insert((weights.contains("type") && weights["type"] == "float" ? "fp" : "int") +
                         weights[bits].dump());
        }
    };
    addForm(settings, "bits");
    if (const Json* groups = keys.find({"config_groups"})) {
        for (const Json& group : *groups) {
            addForm(group.contains("weights") ? group["weights"] : group, "num_bits");
        }
    }
    if (forms.size() > 1 || method == "mixed_precision") {
        return "mixed precision";
    }
    if (!forms.empty()) {
        return excerpt(*forms.begin());
    }
    return method.find("fp8") != std::string::npos ? "fp8" : (method.empty() ? "an unnamed form" : excerpt(method));
}

LanguageModel modelFromJson(const Json& config) {
    ModelKeys keys(config);
    const std::string type = keys.text({"model_type"});
    LanguageModel model{.layers = layerCountOf(keys),
                        .hidden = keys.count({"hidden_size", "n_embd", "n_embed", "d_model"}),
                        .heads = keys.count({"num_attention_heads", "n_head", "n_heads"}),
                        .vocabulary = keys.count({"vocab_size", "padded_vocab_size"}),
                        .context = limits::tokensPerRequest};
    if (const Json* context = keys.find({"max_position_embeddings", "n_positions", "max_seq_len", "seq_length"})) {
        model.context =
            static_cast<int>(std::min<double>(model.context, asNumber(*context, "max_position_embeddings", 1, 1e30)));
    }
    readHeads(keys, model);
    readGating(keys, type, model);
    readTying(config, keys, type, model);
    readLayers(keys, model);
    const Json* stored =
        config.contains("quantization_config") ? &config["quantization_config"] : keys.find({"quantization_config"});
    if (stored != nullptr && stored->is_object() && !stored->empty()) {
        model.quantisation = quantisationOf(*stored);
    }
    accountForTheRest(keys, model);
    return model;
}

} // namespace railyard
