#include "core/catalog/model_layers.h"

#include "core/base/error.h"
#include "core/base/quantities.h"

#include <nlohmann/json.hpp>

#include <map>

namespace railyard {
namespace {

/// The block of a layer that mixes tokens, and the block that follows it.
enum class Mixer { None, Full, Windowed, Mamba, DeltaNet };
enum class Feeder { None, Dense, Sparse };

struct LayerPlan {
    Mixer mixer = Mixer::Full;
    Feeder feeder = Feeder::Dense;
    int kvHeads = 0; ///< It is 0 where the layer has as many as the model says, and so is the width.
    int width = 0;
};
using LayerPlans = std::vector<LayerPlan>;

Experts expertsOf(ModelKeys& keys, int hidden, int usualWidth) {
    Experts experts{.count = keys.count({"num_local_experts", "n_routed_experts", "num_experts", "moe_num_experts",
                                         "num_routed_experts", "n_experts"},
                                        0)};
    experts.perToken = keys.count({"num_experts_per_tok", "experts_per_token", "num_experts_per_token", "top_k_experts",
                                   "moe_top_k", "moe_topk", "moe_k", "num_selected_experts", "n_activated_experts"},
                                  0);
    if (experts.count < 2) {
        return {};
    }
    if (experts.perToken < 1 || experts.perToken > experts.count) {
        fail("it has {} experts, so 'num_experts_per_tok' must say how many of them a token takes", experts.count);
    }
    experts.width = keys.count(
        {"moe_intermediate_size", "moe_ffn_hidden_size", "expert_ffn_hidden_size", "expert_intermediate_size"},
        usualWidth);
    if (experts.width == 0) {
        fail("it has {} experts, and lacks their width, 'moe_intermediate_size'", experts.count);
    }
    experts.inputSize = keys.count({"moe_latent_size", "routed_expert_hidden_size"}, hidden);
    // Llama 4 has one shared expert, and no key that says so.
    const bool hasOne = keys.find({"interleave_moe_layer_step"}) != nullptr;
    const double shared =
        keys.count({"n_shared_experts", "num_shared_experts", "moe_num_shared_experts", "num_shared_expert"}, 0);
    const int stated = keys.count({"shared_expert_intermediate_size", "moe_shared_expert_intermediate_size",
                                   "shared_intermediate_size", "share_expert_dim"},
                                  0);
    experts.sharedWidth = stated > 0 ? stated : (hasOne ? 1 : shared) * experts.width;
    // Gemma 4 keeps its dense block beside the experts.
    experts.sharedWidth += keys.flag("enable_moe_block") ? usualWidth : 0;
    return experts;
}

void placeExperts(ModelKeys& keys, LayerPlans& plans) {
    const int layers = static_cast<int>(plans.size());
    const int first = keys.count({"first_k_dense_replace", "num_dense_layers", "moe_layer_start_index"}, 0);
    if (first > layers) {
        fail("it has more dense layers than layers");
    }
    std::vector<std::string> marks = keys.byLayer("moe_layer_freq", layers);
    const int period = marks.empty() ? keys.count({"moe_layer_freq"}, 1) : 1;
    marks = marks.empty() ? keys.byLayer("mlp_layer_types", layers) : marks;
    const int step = keys.count({"interleave_moe_layer_step", "decoder_sparse_step", "moe_layer_interval"}, 1);
    for (int i = 0; i < layers; ++i) {
        const bool isMarked = marks.empty() || (marks[i] != "0" && marks[i] != "dense");
        plans[i].feeder =
            isMarked && i >= first && i % period == 0 && (i + 1) % step == 0 ? Feeder::Sparse : Feeder::Dense;
    }
    if (const Json* dense = keys.find({"mlp_only_layers"})) {
        for (const Json& layer : *dense) {
            plans[asInteger(layer, "mlp_only_layers", 0, layers - 1)].feeder = Feeder::Dense;
        }
    }
}

/// Where no list names each layer's kind, every so-many-th layer has full attention.
void placeMixersByPeriod(ModelKeys& keys, LayerPlans& plans, int window) {
    const std::string type = keys.text({"model_type"});
    const int interval = keys.count({"full_attention_interval"}, 0);
    int usual = keys.find({"attention_chunk_size"}) != nullptr ? 4 : 0;
    usual = type.starts_with("gemma") ? (type == "gemma2" ? 2 : 6) : usual;
    const Json* stated = keys.find({"sliding_window_pattern", "_sliding_window_pattern"});
    const int period =
        stated != nullptr && stated->is_number() ? asInteger(*stated, "sliding_window_pattern", 1, 1000) : usual;
    const int firstWindowed = keys.count({"max_window_layers"}, 0);
    for (int i = 0; i < std::ssize(plans); ++i) {
        if (interval > 0 && (i + 1) % interval != 0) {
            plans[i].mixer = Mixer::DeltaNet;
        } else if (window > 0 && i >= firstWindowed && (period == 0 || (i + 1) % period != 0)) {
            plans[i].mixer = Mixer::Windowed;
        }
    }
}

void placeListedKinds(ModelKeys& keys, LayerPlans& plans) {
    using enum Mixer;
    static const std::map<std::string, LayerPlan> known = {{"full_attention", {Full}},
                                                           {"attention", {Full}},
                                                           {"deepseek_sparse_attention", {Full}},
                                                           {"*", {Full}},
                                                           {"0", {Full}},
                                                           {"sliding_attention", {Windowed}},
                                                           {"chunked_attention", {Windowed}},
                                                           {"1", {Windowed}},
                                                           {"mamba", {Mamba}},
                                                           {"M", {Mamba}},
                                                           {"linear_attention", {DeltaNet}},
                                                           {"mlp", {None, Feeder::Dense}},
                                                           {"-", {None, Feeder::Dense}},
                                                           {"moe", {None, Feeder::Sparse}},
                                                           {"E", {None, Feeder::Sparse}}};
    // MiniMax marks its layers of linear attention with 0.
    if (std::ranges::count(keys.byLayer("attn_type_list", static_cast<int>(plans.size())), "0") > 0) {
        fail("it is a hybrid with lightning attention ('attn_type_list'), which Railyard does not model");
    }
    for (const char* key : {"layer_types", "hybrid_layer_pattern", "layers_block_type", "hybrid_override_pattern"}) {
        LayerPlans listed;
        for (const std::string& kind : keys.byLayer(key, static_cast<int>(plans.size()))) {
            if (!known.contains(kind)) {
                fail("it is a hybrid with layers of the kind '{}' ('{}'), which Railyard does not model", excerpt(kind),
                     key);
            }
            listed.push_back(known.at(kind));
        }
        // Where feed-forward blocks have entries of their own, each entry is one block and no more.
        const bool areSingle = std::ranges::count(listed, None, &LayerPlan::mixer) > 0;
        for (std::size_t i = 0; i < listed.size(); ++i) {
            plans[i].mixer = listed[i].mixer;
            if (areSingle) {
                plans[i].feeder = listed[i].mixer == None ? listed[i].feeder : Feeder::None;
            }
        }
    }
}

/// Models that a search has pruned describe each layer by itself.
void placeBlockConfigs(ModelKeys& keys, LayerPlans& plans, LanguageModel& model) {
    const std::vector<std::string> entries = keys.byLayer("block_configs", model.layers);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Json entry = parseJson(entries[i]);
        const Json& attention = field(entry, "attention");
        const Json& feeder = field(entry, "ffn");
        const auto isLeftOut = [&](const Json& block) {
            const bool isOneMatrix = flagField(block, "replace_with_linear");
            model.mixingParameters += isOneMatrix ? 1.0 * model.hidden * model.hidden : 0;
            return isOneMatrix || flagField(block, "no_op");
        };
        if (isLeftOut(attention)) {
            plans[i].mixer = Mixer::None;
        } else {
            plans[i].kvHeads = model.heads / integerField(attention, "n_heads_in_group", 1, model.heads);
        }
        if (isLeftOut(feeder)) {
            plans[i].feeder = Feeder::None;
        } else if (feeder.contains("intermediate_size") && !feeder["intermediate_size"].is_null()) {
            plans[i].width = integerField(feeder, "intermediate_size", 1, 10'000'000);
        } else {
            // This is DeciLM's rule, as TensorRT-LLM and vLLM have it.
            const double width = std::floor(2 * numberField(feeder, "ffn_mult", 1e-3, 100) * model.hidden / 3);
            plans[i].width = static_cast<int>(std::ceil(width / 256)) * 256;
        }
    }
    if (const int most = std::ranges::max(plans, {}, &LayerPlan::kvHeads).kvHeads; most > 0) {
        model.kvHeads = most;
    }
}

void addAttention(ModelKeys& keys, const LayerPlan& plan, bool keepsCache, LanguageModel& model) {
    const bool isFull = plan.mixer == Mixer::Full;
    const double hidden = model.hidden;
    const double heads = keys.count({isFull ? "num_attention_heads" : "swa_num_attention_heads"}, model.heads);
    AttentionCost& cost = isFull || model.window == 0 ? model.full : model.windowed;
    double cached = 0;
    if (const double rank = keys.count({"kv_lora_rank"}, 0); rank > 0) {
        const double queryRank = keys.count({"q_lora_rank"}, 0);
        const double plain = keys.count({"qk_nope_head_dim"});
        const double rotary = keys.count({"qk_rope_head_dim"});
        const double value = keys.count({"v_head_dim"});
        const double queries = heads * (plain + rotary);
        model.hasLatentCache = true;
        cached = rank + rotary;
        model.mixingParameters += (queryRank > 0 ? queryRank * (hidden + queries) : hidden * queries) +
                                  hidden * cached + rank * heads * (plain + value) + hidden * heads * value;
        cost.flops += 2 * heads * (plain + rotary + value);
    } else {
        const int kvHeads = keys.count({isFull ? "num_global_key_value_heads" : "swa_num_key_value_heads"},
                                       plan.kvHeads > 0 ? plan.kvHeads : model.kvHeads);
        const int key = keys.count({isFull ? "global_head_dim" : "swa_head_dim"}, model.headSize);
        const int value = keys.count({isFull ? "v_head_dim" : "swa_v_head_dim", "v_head_dim"}, key);
        const bool hasGate = keys.flag("attn_output_gate", keys.text({"model_type"}) == "qwen3_next");
        const bool keysAreValues = keys.flag("attention_k_eq_v") && isFull;
        cached = 1.0 * kvHeads * (key + value);
        model.mixingParameters +=
            hidden * (heads * (key + value * (hasGate ? 2 : 1)) + (keysAreValues ? cached / 2 : cached));
        cost.flops += 2 * heads * (key + value);
    }
    ++cost.layers;
    cost.kvValues += keepsCache ? cached : 0;
}

/// The projections into and out of a Mamba-2 block, or a gated DeltaNet.
double recurrentParameters(ModelKeys& keys, Mixer mixer, int hidden) {
    const auto size = [&](ModelKeys::KeyNames names) {
        const double count = keys.count(names, 0);
        if (count == 0) {
            fail("it is a hybrid whose recurrent layers Railyard cannot size: it lacks '{}'", *names.begin());
        }
        return count;
    };
    if (mixer == Mixer::Mamba) {
        const double heads = size({"mamba_num_heads", "mamba_n_heads"});
        const double inner = heads * size({"mamba_head_dim", "mamba_d_head"});
        const double state = size({"n_groups", "mamba_n_groups"}) * size({"ssm_state_size", "mamba_d_state"});
        return hidden * (3 * inner + 2 * state + heads);
    }
    const double heads = size({"linear_num_value_heads"});
    const double values = heads * size({"linear_value_head_dim"});
    return hidden * (3 * values + 2 * size({"linear_num_key_heads"}) * size({"linear_key_head_dim"}) + 2 * heads);
}

} // namespace

void readLayers(ModelKeys& keys, LanguageModel& model) {
    int usualWidth = keys.count({"intermediate_size", "n_inner", "ffn_dim", "ffn_hidden_size"}, 0);
    // The first Qwen counts the gate's width in with the block's.
    usualWidth /= keys.text({"model_type"}) == "qwen" ? 2 : 1;
    model.window = keys.count({"sliding_window", "sliding_window_size", "attention_chunk_size"}, 0);
    model.window = keys.flag("use_sliding_window", true) ? model.window : 0;
    model.experts = expertsOf(keys, model.hidden, usualWidth);
    LayerPlans plans(model.layers);
    if (model.experts.count > 0) {
        placeExperts(keys, plans);
    }
    placeMixersByPeriod(keys, plans, model.window);
    placeListedKinds(keys, plans);
    within("'block_configs'", [&] { placeBlockConfigs(keys, plans, model); });

    // The last layers of some models use the cache of earlier ones.
    const int withOwnCache = model.layers - keys.count({"num_kv_shared_layers"}, 0);
    int recurrent = 0;
    const int denseWidth = keys.count({"intermediate_size_mlp", "dense_intermediate_size"}, usualWidth);
    bool lacksWidth = false;
    for (int i = 0; i < model.layers; ++i) {
        const LayerPlan& plan = plans[i];
        model.blocks += (plan.mixer == Mixer::None ? 0 : 1) + (plan.feeder == Feeder::None ? 0 : 1);
        if (plan.mixer == Mixer::Full || plan.mixer == Mixer::Windowed) {
            addAttention(keys, plan, i < withOwnCache, model);
        } else if (plan.mixer != Mixer::None) {
            model.mixingParameters += recurrentParameters(keys, plan.mixer, model.hidden);
            ++recurrent;
        }
        if (plan.feeder == Feeder::Dense) {
            const int width = plan.width > 0 ? plan.width : denseWidth;
            lacksWidth = lacksWidth || width == 0;
            model.denseWidth += width > 0 ? width : 4 * model.hidden;
        }
        model.experts.layers += plan.feeder == Feeder::Sparse ? 1 : 0;
    }
    // That width is the rule of the families that have no gate.
    if (lacksWidth && model.isGated) {
        model.notes.emplace_back("It lacks 'intermediate_size', so its feed-forward blocks are guessed to be four "
                                 "times as wide as its hidden size.");
    }
    if (model.experts.layers > 0 && model.experts.count == 0) {
        fail("it has layers of experts, and lacks their number, 'n_routed_experts'");
    }
    if (model.kvValuesPerToken() == 0) {
        fail("none of its layers keeps a KV cache, and Railyard models only transformers and their hybrids");
    }
    static const std::regex ofHybrids("mamba|ssm|linear_att|attn_layer_|block_types|conv_");
    if (recurrent > 0) {
        model.notes.push_back(fmt::format("It is a hybrid: {} of its {} keep a KV cache. The {} recurrent ones are "
                                          "costed by their matrices, without their state of a fixed size.",
                                          model.full.layers + model.windowed.layers, counted(model.layers, "layer"),
                                          recurrent));
    } else if (const auto signs = keys.unread(ofHybrids); !signs.empty()) {
        fail("it is a hybrid of a kind that Railyard does not model, as {} shows", signs.front());
    }
}

} // namespace railyard
