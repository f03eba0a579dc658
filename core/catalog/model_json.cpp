#include "core/catalog/model_json.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <nlohmann/json.hpp>

#include <set>

namespace railyard {
namespace {

using Keys = std::initializer_list<const char*>;
constexpr int largest = 10'000'000;

/// Under the first of its names that is there and not null.
int countOf(const Json& json, Keys keys, std::optional<int> otherwise = {}) {
    for (const char* key : keys) {
        if (json.contains(key) && !json[key].is_null()) {
            return integerField(json, key, otherwise == 0 ? 0 : 1, largest);
        }
    }
    if (!otherwise) {
        fail("this is not the configuration of a transformer: it lacks '{}'", *keys.begin());
    }
    return *otherwise;
}

Experts expertsOf(const Json& json, const LanguageModel& model) {
    Experts experts{countOf(json, {"num_local_experts", "n_routed_experts", "num_experts"}, 0)};
    if (experts.count < 2) {
        return {};
    }
    experts.perToken = countOf(json, {"num_experts_per_tok", "experts_per_token"});
    experts.width = countOf(json, {"moe_intermediate_size"}, model.feedForward);
    const double shared = 1.0 * countOf(json, {"n_shared_experts"}, 0) * experts.width;
    experts.sharedWidth =
        countOf(json, {"shared_expert_intermediate_size"}, 0) + static_cast<int>(std::min<double>(shared, largest));
    // Llama 4 has one shared expert, and no key that says so.
    experts.sharedWidth += json.contains("interleave_moe_layer_step") ? experts.width : 0;
    const int step = countOf(json, {"interleave_moe_layer_step", "decoder_sparse_step"}, 1);
    experts.denseLayers = std::max(countOf(json, {"first_k_dense_replace"}, 0), model.layers - model.layers / step);
    if (experts.perToken > experts.count || experts.denseLayers > model.layers) {
        fail("it has more experts a token than experts, or more dense layers than layers");
    }
    return experts;
}

} // namespace

LanguageModel modelFromJson(const Json& config) {
    static const std::set<std::string> ungated = {"bloom", "falcon", "gpt2",     "gpt3", "gpt_bigcode", "gpt_neox",
                                                  "gptj",  "mpt",    "nemotron", "opt",  "phi",         "starcoder2"};
    if (!config.is_object()) {
        fail("a model's configuration is a JSON object");
    }
    // A model that also sees keeps its language part one level down.
    const Json& json =
        config.contains("text_config") && config["text_config"].is_object() ? config["text_config"] : config;
    const std::string type = json.contains("model_type") ? textField(json, "model_type") : "";
    LanguageModel model{
        .layers = countOf(json, {"num_hidden_layers", "n_layer", "n_layers", "num_layers"}),
        .hidden = countOf(json, {"hidden_size", "n_embd", "n_embed", "d_model"}),
        .heads = countOf(json, {"num_attention_heads", "n_head", "n_heads"}),
        .vocabulary = countOf(json, {"vocab_size"}),
        .context = countOf(json, {"max_position_embeddings", "n_positions", "max_seq_len"}, limits::tokensPerRequest),
        .isGated = !ungated.contains(type),
        .tiesEmbeddings = json.contains("tie_word_embeddings") ? flagField(json, "tie_word_embeddings")
                                                               : type.starts_with("gemma") || type == "gpt2"};
    model.kvHeads =
        countOf(json, {"num_key_value_heads", "num_kv_heads"}, flagField(json, "multi_query") ? 1 : model.heads);
    if (model.kvHeads > 0 && model.heads % model.kvHeads != 0) {
        fail("its {} key and value heads do not divide its {} attention heads", model.kvHeads, model.heads);
    }
    model.headSize = countOf(json, {"head_dim"}, std::max(1, model.hidden / model.heads));
    model.feedForward = countOf(json, {"intermediate_size", "n_inner", "ffn_dim"}, 4 * model.hidden);
    model.experts = expertsOf(json, model);
    model.feedForward = countOf(json, {"intermediate_size_mlp"}, model.feedForward);
    if (const int rank = countOf(json, {"kv_lora_rank"}, 0); rank > 0) {
        model.latent = {countOf(json, {"q_lora_rank"}, 0), rank, countOf(json, {"qk_nope_head_dim"}),
                        countOf(json, {"qk_rope_head_dim"}), countOf(json, {"v_head_dim"})};
    }
    return model;
}

} // namespace railyard
